#include "ui/sweep/sweep_chart.h"

#include "ui/common/sides.h"
#include "ui/common/text.h"
#include "ui/common/theme.h"

#include <QLabel>
#include <QPainter>

#include <algorithm>
#include <array>

namespace
{

constexpr int mostTicks = 12;
constexpr int titleWidth = 240;
constexpr double tileRing = 14;

bool isStreamed(const ga_point *point)
{
    return point->record && point->record->tiles > 1;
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

bool isGap(const ga_point *point)
{
    return point->state != GA_POINT_PENDING && point->state != GA_POINT_MEASURED;
}

} // namespace

ga_time SweepCurve::timeOf(const ga_point &point) const
{
    return !point.record ? ga_time{} : line.is_kernel ? point.record->kernel : point.record->total;
}

// A card over the chart, with every curve's time at one size.
class SweepReadout : public QLabel
{
public:
    explicit SweepReadout(QWidget *chart);

    void present(const std::vector<SweepCurve> &curves, int size);
    void standBeside(int x, const QRect &plot);

protected:
    void paintEvent(QPaintEvent *event) override;
};

SweepReadout::SweepReadout(QWidget *chart) : QLabel(chart)
{
    setObjectName("readout");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setTextFormat(Qt::RichText);
    setContentsMargins(10, 7, 10, 7);
    hide();
}

void SweepReadout::present(const std::vector<SweepCurve> &curves, int size)
{
    const QString row = "<tr><td>%1</td><td align=right style='padding-left: 14px'>%2</td>"
                        "<td style='padding-left: 14px; color: %3'>%4</td></tr>";
    QString rows;
    for (const SweepCurve &curve : curves) {
        const ga_point &point = *curve.points[size];
        const ga_time time = curve.timeOf(point);
        const QString value = point.state == GA_POINT_MEASURED ? text::ms(time.median)
                                                               : ga_point_state_name(point.state);
        const QString spread = time.samples > 1    ? text::ms(time.q1) + " to " + text::ms(time.q3)
                               : time.samples == 1 ? "timed once"
                                                   : "";
        const QString tiles = isStreamed(&point) ? text::count(point.record->tiles, "tile") : "";
        const QString variant = point.record ? point.record->variant : "";
        rows += row.arg(QString(curve.line.label).toHtmlEscaped(), value,
                        theme::faintText(palette()).name(),
                        text::dotted({spread, variant, tiles}).toHtmlEscaped());
    }
    setText(QString("<b>n = %1</b><table cellspacing=1>%2</table>")
                .arg(curves[0].points[size]->n)
                .arg(rows));
    adjustSize();
}

// The curves rise, so the top left is mostly free.
void SweepReadout::standBeside(int x, const QRect &plot)
{
    constexpr int gap = 12;
    const bool isLeft = x - gap - width() >= plot.left();
    move(isLeft ? x - gap - width() : x + gap, plot.top() + gap);
}

void SweepReadout::paintEvent(QPaintEvent *event)
{
    constexpr double radius = 6;
    QPainter painter(this);
    theme::paintBox(painter, rect(), palette().window(), theme::line(palette()), radius);
    painter.end();
    QLabel::paintEvent(event);
}

SweepChart::SweepChart() : Chart("Sweep"), m_readout(new SweepReadout(this))
{
    setFocusPolicy(Qt::TabFocus);
    setObjectName("sweepChart");
    setScale(xAxis, Scale::Logarithmic, countTick);
    setScale(yAxis, Scale::Logarithmic, timeTick);
    yAxis->ticker()->setTickCount(8);
    legend->setIconSize(34, 16);
    legend->setRowSpacing(2);
}

void SweepChart::present(std::shared_ptr<const ga_sweep> sweep)
{
    m_sweep = std::move(sweep);
    m_sizes.assign(m_sweep->sizes, m_sweep->sizes + m_sweep->size_count);
    m_curves.clear();
    bool areKernels = true;
    for (size_t i = 0; i < m_sweep->curve_count; i++) {
        const ga_curve &line = *m_sweep->curves[i];
        const ga_series &series = *m_sweep->series[line.series];
        const bool isSecondary = i > 0 && m_sweep->curves[i - 1]->series == line.series;
        m_curves.push_back(
            {line, series, isSecondary, {series.points, series.points + m_sizes.size()}});
        areKernels &= line.is_kernel;
    }
    const QString device = m_curves.front().series.is_gpu ? "GPU" : "CPU";
    const QString expression = ga_text_is_script(m_sweep->expression)
                                   ? QString("the script")
                                   : QString(m_sweep->expression).simplified();
    setTitle((areKernels ? device + " kernel time of " : "Time of ") +
             fontMetrics().elidedText(expression, Qt::ElideRight, titleWidth));
    setAccessibleDescription(m_sweep->headline);
    refresh();
}

// Two series have the colours that the two sides have elsewhere. Among more, only a CPU is grey.
int SweepChart::styleOf(const Curve &curve) const
{
    const Curve &first = m_curves.front();
    const Curve &last = m_curves.back();
    if (last.line.series == 1)
        return seriesOfSides(first.series.is_gpu, last.series.is_gpu).at(curve.line.series);
    return curve.line.series + (first.series.is_gpu ? 1 : 0);
}

void SweepChart::populate()
{
    if (!m_sweep)
        return;
    int lanes = 0;
    for (const Curve &curve : m_curves) {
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
    const bool hasTiles = std::any_of(m_curves.begin(), m_curves.end(), [](const Curve &curve) {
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
    const auto first = static_cast<double>(m_sizes.front());
    const auto last = static_cast<double>(m_sizes.back());
    const double margin = std::max(std::pow(last / first, 0.03), 1.05);
    xAxis->setRange(first / margin, last * margin);
    xAxis->setTicker(sizeTicker(m_sizes));
    xAxis->setLabel(QString("Size %1.  %2")
                        .arg(m_sweep->size_name[0] ? m_sweep->size_name : "n", m_sweep->subject));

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
    upper->setBrush(theme::translucent(colour, 51));
    upper->setChannelFillGraph(lower);
    QCPGraph *streamed = addHelper();
    streamed->setScatterStyle({QCPScatterStyle::ssCircle, colour, tileRing});

    // Beside a total, dashes mean the kernel. Otherwise they help to tell many series apart.
    const bool areMany = m_curves.back().line.series > 1;
    const size_t dash = curve.isSecondary ? 1 : areMany ? curve.line.series % dashes.size() : 0;
    QCPScatterStyle mark = seriesMark(style, m_sizes.size() > 30 ? 5 : 7);
    if (curve.isSecondary)
        mark.setBrush(palette().base());
    QCPGraph *line = addGraph();
    line->setName(curve.line.label);
    line->setPen(QPen(colour, curve.isSecondary ? 1.4 : 2, dashes[dash]));
    line->setScatterStyle(mark);
    if (curve.isSecondary)
        line->setLayer("grid"); // beneath its total, which it nears at large sizes

    for (const ga_point *point : curve.points) {
        const ga_time time = curve.timeOf(*point);
        if (time.q1 <= 0)
            continue;
        const auto n = static_cast<double>(point->n);
        line->addData(n, time.median);
        lower->addData(n, time.q1);
        upper->addData(n, time.q3);
        if (isStreamed(point))
            streamed->addData(n, time.median);
    }
}

void SweepChart::pick(int size)
{
    if (!m_hairline)
        return;
    m_picked = std::min(size, static_cast<int>(m_sizes.size()) - 1);
    m_hairline->setVisible(m_picked >= 0);
    m_readout->setVisible(m_picked >= 0);
    if (m_picked >= 0) {
        const auto n = static_cast<double>(m_sizes[m_picked]);
        place(m_hairline->point1, n, 0);
        place(m_hairline->point2, n, 1);
        m_readout->present(m_curves, m_picked);
        m_readout->standBeside(qRound(xAxis->coordToPixel(n)), axisRect()->rect());
    }
    m_hairline->layer()->replot();
}

void SweepChart::mouseMoveEvent(QMouseEvent *event)
{
    if (!m_sweep)
        return;
    const auto distance = [this, event](qint64 n) {
        return std::abs(xAxis->coordToPixel(static_cast<double>(n)) - event->pos().x());
    };
    const auto nearest = std::min_element(m_sizes.begin(), m_sizes.end(), [&](qint64 a, qint64 b) {
        return distance(a) < distance(b);
    });
    const bool isInside = axisRect()->rect().contains(event->pos());
    if (const int size = isInside ? static_cast<int>(nearest - m_sizes.begin()) : -1;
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
        for (; end != points.end() && (*end)->state == (*first)->state; ++end) {
            QCPItemText *cross =
                addCaption("×", static_cast<double>((*end)->n), height, Qt::AlignHCenter);
            cross->setFont(theme::font(1.4, true));
            cross->setColor(seriesColour(styleOf(curve)));
        }
        const auto before = first - points.begin();
        const bool isBefore = before >= points.end() - end && before > 0;
        const bool isBelow = before == 0 && end == points.end();
        const QString reason =
            QString(curve.series.label) + ": " + ga_point_state_name((*first)->state);
        addCaption(reason, static_cast<double>(isBefore || isBelow ? (*first)->n : end[-1]->n),
                   height, isBefore ? Qt::AlignRight : Qt::AlignLeft)
            ->setColor(theme::faintText(palette()));
        first = std::find_if(end, points.end(), isGap);
    }
    return hasGaps;
}

void SweepChart::markBreakEven(const Curve &curve, int lane)
{
    const ga_break_even &even = curve.breakEven();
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

    const bool isPair = m_curves.back().line.series == 1;
    const QString what = !isPair                ? QString(curve.series.label) + " breaks even"
                         : curve.line.is_kernel ? "Kernels break even"
                         : curve.series.is_gpu  ? "Break-even with transfers"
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
    for (const Curve &curve : m_curves) {
        if (curve.breakEven().n > 0)
            crossing.push_back(&curve);
    }
    std::sort(crossing.begin(), crossing.end(),
              [](const Curve *a, const Curve *b) { return a->breakEven().n > b->breakEven().n; });
    int lane = static_cast<int>(crossing.size());
    for (const Curve *curve : crossing)
        markBreakEven(*curve, --lane);
}
