// What SweepChart writes between its curves: the sizes left out, and the break-even sizes.
#include "ui/sweep/sweep_chart.h"

#include "ui/common/theme.h"

#include <algorithm>

namespace
{

bool isGap(const SweepState::Point &point)
{
    return point.state != GA_POINT_PENDING && point.state != GA_POINT_MEASURED;
}

} // namespace

void SweepChart::place(QCPItemPosition *position, double n, double height)
{
    position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    position->setCoords(n, height);
}

QCPItemText *SweepChart::addCaption(const QString &text, double n, double height,
                                    Qt::Alignment side)
{
    QCPItemText *caption = addText(text, {}, side | Qt::AlignVCenter);
    place(caption->position, n, height);
    caption->setPadding({10, 0, 10, 0});
    if (side != Qt::AlignHCenter) {
        // Hides the grid behind the text, and nothing else.
        auto *backing = new QCPItemRect(this);
        backing->setLayer("grid");
        backing->setPen(Qt::NoPen);
        backing->setBrush(palette().base());
        backing->topLeft->setParentAnchor(caption->topLeft);
        backing->topLeft->setCoords(6, 0);
        backing->bottomRight->setParentAnchor(caption->bottomRight);
        backing->bottomRight->setCoords(-6, 0);
    }
    return caption;
}

// Sizes that were left out get a cross in a lane along the top, with the reason beside them.
bool SweepChart::markGaps(const Curve &curve, int lane)
{
    const double height = (lane + 0.6) * laneHeight;
    const auto &points = curve.points;
    auto first = std::find_if(points.begin(), points.end(), isGap);
    const bool hasGaps = first != points.end();
    while (first != points.end()) {
        auto end = first;
        for (; end != points.end() && end->state == first->state; ++end) {
            QCPItemText *cross =
                addCaption("×", static_cast<double>(end->n), height, Qt::AlignHCenter);
            cross->setFont(theme::font(1.4, true));
            cross->setColor(seriesColour(styleOf(curve)));
        }
        const auto before = first - points.begin();
        const bool isBefore = before >= points.end() - end && before > 0;
        const bool isBelow = before == 0 && end == points.end();
        const QString reason = curve.seriesLabel + ": " + ga_point_state_name(first->state);
        addCaption(reason, static_cast<double>(isBefore || isBelow ? first->n : end[-1].n), height,
                   isBefore ? Qt::AlignRight : Qt::AlignLeft)
            ->setColor(theme::faintText(palette()));
        first = std::find_if(end, points.end(), isGap);
    }
    return hasGaps;
}

void SweepChart::markBreakEven(const Curve &curve, int lane)
{
    const ga_break_even &even = curve.breakEven;
    const QColor ink = palette().text().color();
    const double height = 1 - (lane + 0.7) * laneHeight;
    auto *drop = new QCPItemLine(this);
    drop->setPen(QPen(ink, 1, Qt::DotLine));
    drop->start->setCoords(even.n, even.ms);
    place(drop->end, even.n, height + laneHeight / 2);
    auto *ring = new QCPItemTracer(this);
    ring->setStyle(QCPItemTracer::tsCircle);
    ring->setSize(13);
    ring->setPen(QPen(ink, 1.8));
    ring->position->setCoords(even.n, even.ms);

    const bool isPair = m_state->curves.back().series == 1;
    const QString what = !isPair          ? curve.seriesLabel + " breaks even"
                         : curve.isKernel ? "Kernels break even"
                         : curve.isGpu    ? "Break-even with transfers"
                                          : "Break-even";
    const QCPRange range = xAxis->range();
    const bool hasRoom = std::log(range.upper / even.n) > 0.3 * std::log(range.upper / range.lower);
    addCaption(what + QString(" at n ≈ %1").arg(even.about), even.n, height,
               hasRoom ? Qt::AlignLeft : Qt::AlignRight)
        ->setFont(theme::font(1, !curve.isSecondary));
}

void SweepChart::markBreakEvens()
{
    // The captions step down to the left, so that none lies across another's line.
    std::vector<const Curve *> crossing;
    for (const Curve &curve : m_state->curves) {
        if (curve.breakEven.n > 0)
            crossing.push_back(&curve);
    }
    std::sort(crossing.begin(), crossing.end(),
              [](const Curve *a, const Curve *b) { return a->breakEven.n > b->breakEven.n; });
    int lane = static_cast<int>(crossing.size());
    for (const Curve *curve : crossing)
        markBreakEven(*curve, --lane);
}
