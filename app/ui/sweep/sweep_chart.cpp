#include "ui/sweep/sweep_chart.h"

#include "ui/common/sides.h"
#include "ui/common/theme.h"
#include "ui/sweep/sweep_readout.h"

#include <algorithm>
#include <array>

namespace
{

constexpr int mostTicks = 12;
constexpr int titleWidth = 240;
constexpr double tileRing = 14;

bool isStreamed(const SweepState::Point &point)
{
    return point.tiles > 1;
}

// Sizes that are a whole number of doublings apart, so that they are evenly spaced.
QSharedPointer<QCPAxisTicker> sizeTicker(const std::vector<qint64> &sizes)
{
    const double doublings = std::log2(static_cast<double>(sizes.back()) / sizes.front());
    const int stride = std::max(qCeil(doublings / mostTicks), 1);
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (qint64 n = sizes.front(); n <= sizes.back(); n <<= stride)
        ticker->addTick(static_cast<double>(n), QString::number(n));
    return ticker;
}

} // namespace

SweepChart::SweepChart() : Chart("Sweep"), m_readout(new SweepReadout(this))
{
    setFocusPolicy(Qt::TabFocus);
    setObjectName("sweepChart");
    setScale(xAxis, Scale::Logarithmic, Unit::Count);
    setScale(yAxis, Scale::Logarithmic, Unit::Milliseconds);
    yAxis->ticker()->setTickCount(8);
    legend->setIconSize(34, 16);
    legend->setRowSpacing(2);
}

void SweepChart::present(const SweepState &state)
{
    m_state = state;
    const auto &curves = state.curves;
    const bool areKernels = std::all_of(curves.begin(), curves.end(),
                                        [](const Curve &curve) { return curve.isKernel; });
    const QString device = curves.front().isGpu ? "GPU" : "CPU";
    setTitle((areKernels ? device + " kernel time of " : "Time of ") +
             fontMetrics().elidedText(state.expression.simplified(), Qt::ElideRight, titleWidth));
    setAccessibleDescription(state.headline);
    refresh();
}

// Two series have the colours that the two sides have elsewhere. Among more, only a CPU is grey.
int SweepChart::styleOf(const Curve &curve) const
{
    const Curve &first = m_state->curves.front();
    const Curve &last = m_state->curves.back();
    if (last.series == 1)
        return seriesOfSides(first.isGpu, last.isGpu).at(curve.series);
    return curve.series + (first.isGpu ? 1 : 0);
}

void SweepChart::populate()
{
    if (!m_state)
        return;
    int lanes = 0;
    for (const Curve &curve : m_state->curves) {
        drawCurve(curve);
        if (!curve.isSecondary && markGaps(curve, lanes))
            lanes++;
    }
    setRanges(lanes);
    addTileKey();
    wrapLegend();
    markBreakEvens();

    m_hairline = new QCPItemStraightLine(this);
    m_hairline->setLayer("overlay");
    m_hairline->setPen(theme::faintText(palette()));
    m_hairline->setVisible(false);
    QMetaObject::invokeMethod(
        this, [this] { pick(m_picked); }, Qt::QueuedConnection); // once the axes are laid out
}

void SweepChart::addTileKey()
{
    const auto &curves = m_state->curves;
    const bool hasTiles = std::any_of(curves.begin(), curves.end(), [](const Curve &curve) {
        return std::any_of(curve.points.begin(), curve.points.end(), isStreamed);
    });
    if (hasTiles) {
        QCPGraph *key = addGraph();
        key->setName("in tiles");
        key->setLineStyle(QCPGraph::lsNone);
        key->setScatterStyle({QCPScatterStyle::ssCircle, theme::faintText(palette()), tileRing});
    }
}

// Into as few rows as fit beside the title.
void SweepChart::wrapLegend()
{
    const QList<QCPLayoutElement *> cells = legend->elements(false);
    const auto count = static_cast<int>(cells.size() - cells.count(nullptr));
    for (int rows = 1; rows <= count; rows++) {
        legend->setWrap((count + rows - 1) / rows);
        legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        if (plotLayout()->minimumOuterSizeHint().width() <= width())
            return;
    }
}

void SweepChart::resizeEvent(QResizeEvent *event)
{
    wrapLegend();
    Chart::resizeEvent(event);
}

void SweepChart::setRanges(int lanes)
{
    const auto first = static_cast<double>(m_state->sizes.front());
    const auto last = static_cast<double>(m_state->sizes.back());
    const double margin = std::max(std::pow(last / first, 0.03), 1.05);
    xAxis->setRange(first / margin, last * margin);
    xAxis->setTicker(sizeTicker(m_state->sizes));
    xAxis->setLabel("Size n.  " + m_state->subject);

    yAxis->setRange(0.01, 1);
    yAxis->rescale();
    const QCPRange data = yAxis->range();
    const double span = std::max(data.upper / data.lower, 10.0);
    const double headroom = std::min(lanes * laneHeight, 0.5);
    yAxis->setRange(data.lower / std::pow(span, 0.08),
                    data.lower * std::pow(span, 1.08 / (1 - headroom)));
}

void SweepChart::drawCurve(const Curve &curve)
{
    constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    const int style = styleOf(curve);
    const QColor colour = seriesColour(style);
    const auto addHelper = [this] {
        QCPGraph *graph = addGraph();
        graph->removeFromLegend();
        graph->setPen(Qt::NoPen);
        return graph;
    };
    QCPGraph *lower = addHelper();
    QCPGraph *upper = addHelper();
    QColor band = colour;
    band.setAlphaF(0.2F);
    upper->setBrush(band);
    upper->setChannelFillGraph(lower);
    QCPGraph *streamed = addHelper();
    streamed->setScatterStyle({QCPScatterStyle::ssCircle, colour, tileRing});

    // Beside a total, dashes mean the kernel. Otherwise they help to tell many series apart.
    const bool areMany = m_state->curves.back().series > 1;
    const size_t dash = curve.isSecondary ? 1 : areMany ? curve.series % dashes.size() : 0;
    QCPScatterStyle mark = seriesMark(style, m_state->sizes.size() > 30 ? 5 : 7);
    if (curve.isSecondary)
        mark.setBrush(palette().base());
    QCPGraph *line = addGraph();
    line->setName(curve.label);
    line->setPen(QPen(colour, curve.isSecondary ? 1.4 : 2, dashes[dash]));
    line->setScatterStyle(mark);
    if (curve.isSecondary)
        line->setLayer("grid"); // beneath its total, which it nears at large sizes

    for (const SweepState::Point &point : curve.points) {
        if (point.time.q1 <= 0)
            continue;
        const auto n = static_cast<double>(point.n);
        line->addData(n, point.time.median);
        lower->addData(n, point.time.q1);
        upper->addData(n, point.time.q3);
        if (isStreamed(point))
            streamed->addData(n, point.time.median);
    }
}

void SweepChart::pick(int size)
{
    if (!m_hairline)
        return;
    m_picked = std::min(size, static_cast<int>(m_state->sizes.size()) - 1);
    m_hairline->setVisible(m_picked >= 0);
    m_readout->setVisible(m_picked >= 0);
    if (m_picked >= 0) {
        const auto n = static_cast<double>(m_state->sizes[m_picked]);
        place(m_hairline->point1, n, 0);
        place(m_hairline->point2, n, 1);
        m_readout->present(*m_state, m_picked);
        m_readout->standBeside(qRound(xAxis->coordToPixel(n)), axisRect()->rect());
    }
    m_hairline->layer()->replot();
}

void SweepChart::mouseMoveEvent(QMouseEvent *event)
{
    if (!m_state)
        return;
    const auto distance = [this, event](qint64 n) {
        return std::abs(xAxis->coordToPixel(static_cast<double>(n)) - event->pos().x());
    };
    const auto &sizes = m_state->sizes;
    const auto nearest = std::min_element(
        sizes.begin(), sizes.end(), [&](qint64 a, qint64 b) { return distance(a) < distance(b); });
    const bool isInside = axisRect()->rect().contains(event->pos());
    if (const int size = isInside ? static_cast<int>(nearest - sizes.begin()) : -1;
        size != m_picked)
        pick(size);
}

void SweepChart::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        pick(std::max(m_picked + (event->key() == Qt::Key_Left ? -1 : 1), 0));
    else
        Chart::keyPressEvent(event);
}

void SweepChart::leaveEvent(QEvent * /*event*/)
{
    pick(-1);
}

// The readout shows where the focus is.
void SweepChart::focusInEvent(QFocusEvent *event)
{
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason)
        pick(0);
}

void SweepChart::focusOutEvent(QFocusEvent * /*event*/)
{
    pick(-1);
}
