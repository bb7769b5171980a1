#include "ui/common/text.h"
#include "ui/common/theme.h"
#include "ui/timing/charts.h"

#include <vector>

struct SamplesChart::Row {
    QString name;
    ga_time time;
    const double *samples;
    int series;

    double percent(double ms) const { return time.median > 0 ? 100 * (ms / time.median - 1) : 0; }
    double slowest() const { return samples[time.samples - 1]; }
};

namespace
{

constexpr double leastReach = 2;      // percent to either side of the median
constexpr double outliersBeyond = 25; // percent; or three times the widest upper quartile
constexpr double halfHeight = 0.3;    // of a row's box

// Scatters the dots evenly over a row's height, the same way every time.
double jitter(int64_t index)
{
    constexpr double goldenRatio = 0.6180339887;
    return 1.6 * halfHeight * (std::fmod(0.5 + static_cast<double>(index) * goldenRatio, 1) - 0.5);
}

} // namespace

SamplesChart::SamplesChart() : SidesChart("Spread of the samples")
{
    setMinimumSize(290, 210);
    setAutoAddPlottableToLegend(false);
    setScale(xAxis, Scale::Linear, changeTick);
    xAxis->ticker()->setTickCount(3);
    setToolTip("A dot per sample. A count such as 3› stands for slower ones beyond the edge.");
    xAxis->setLabel("from each median; box: quartiles");
}

void SamplesChart::populate()
{
    if (!m_sides)
        return;
    std::vector<Row> rows;
    for (size_t i = 0; i < m_sides->size(); i++) {
        const ga_run_record &side = (*m_sides)[i];
        const QString label = side.label;
        const int series = seriesOf(*m_sides, i);
        rows.push_back({label + "\ntotal", side.total, side.total_ms, series});
        rows.push_back({label + "\nkernel", side.kernel, side.kernel_ms, series});
    }
    QStringList names;
    QCPRange range(-leastReach, leastReach);
    double limit = outliersBeyond;
    for (const Row &row : rows) {
        names << row.name + ", n = " + text::count(row.time.samples);
        range.expand(row.percent(row.samples[0]));
        range.expand(row.percent(row.slowest()));
        limit = std::max(limit, 3 * row.percent(row.time.q3));
    }
    range.upper = std::min(range.upper, limit);
    xAxis->setRange(range.lower - 0.05 * range.size(), range.upper + 0.05 * range.size());
    xAxis->grid()->setZeroLinePen(QPen(theme::faintText(palette())));
    setRows(names);
    for (size_t i = 0; i < rows.size(); i++)
        addRow(rows[i], static_cast<int>(i), limit);
}

void SamplesChart::addRow(const Row &row, int place, double limit)
{
    QColor colour = seriesColour(row.series);
    auto *box = new QCPItemRect(this);
    box->setLayer("grid");
    box->topLeft->setCoords(row.percent(row.time.q1), place - halfHeight);
    box->bottomRight->setCoords(row.percent(row.time.q3), place + halfHeight);
    box->setPen(theme::blend(palette().base().color(), colour, 0.6));
    box->setBrush(theme::blend(palette().base().color(), colour, 0.16));

    colour.setAlpha(190);
    QCPGraph *dots = addGraph();
    dots->setLineStyle(QCPGraph::lsNone);
    dots->setPen(Qt::NoPen);
    dots->setAdaptiveSampling(false);
    dots->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::NoPen), QBrush(colour),
                           row.time.samples > 50 ? 3.5 : 5.5});
    int64_t shown = 0;
    for (; shown < row.time.samples && row.percent(row.samples[shown]) <= limit; shown++)
        dots->addData(row.percent(row.samples[shown]), place + jitter(shown));
    if (shown < row.time.samples) {
        addText(text::count(row.time.samples - shown) + "›",
                {xAxis->range().upper, static_cast<double>(place)},
                Qt::AlignLeft | Qt::AlignVCenter)
            ->setColor(theme::faintText(palette()));
    }
}
