#include "ui/common/text.h"
#include "ui/common/theme.h"
#include "ui/timing/charts.h"

namespace
{

struct Phase {
    const char *name;
    ga_time ga_run_record::*time;
    bool onGpu;
    int series;
};

constexpr std::array phases{Phase{"CPU kernel", &ga_run_record::kernel, false, 0},
                            Phase{"Upload", &ga_run_record::upload, true, 2},
                            Phase{"Kernel", &ga_run_record::kernel, true, 1},
                            Phase{"Download", &ga_run_record::download, true, 3}};
constexpr int networkSeries = 4;

// A CPU's kernel is part of its total, so only noise can make its median the longer of the two.
double phaseLength(const ga_run_record &side, const ga_time &phase)
{
    return side.is_gpu ? phase.median : std::min(phase.median, side.total.median);
}

double barLength(const ga_run_record &side)
{
    return side.upload.median + phaseLength(side, side.kernel) + side.download.median +
           side.network.median;
}

// How far a side's bar or its mark reaches.
double reach(const ga_run_record &side)
{
    return std::max(barLength(side), side.total.q3);
}

// A mark well inside its bar would otherwise look like a mistake.
bool overlaps(const ga_run_record &side)
{
    constexpr double clearlyLess = 0.92;
    return side.is_gpu && side.total.q3 < clearlyLess * barLength(side);
}

QCPBars *addSeries(QCustomPlot &plot, const QString &name, const QColor &colour)
{
    auto *bars = new QCPBars(plot.yAxis, plot.xAxis);
    bars->setName(name);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colour);
    bars->setWidth(0.66);
    bars->setStackingGap(0);
    return bars;
}

// Behind the phases, so that what they leave of the total shows: mostly the trip to the worker.
void addOverhead(QCustomPlot &plot, const Sides &sides, const QPalette &palette)
{
    QCPBars *bars = addSeries(plot, "Overhead", theme::line(palette));
    bars->setLayer("grid");
    for (size_t i = 0; i < sides.size(); i++)
        bars->addData(static_cast<double>(i), sides[i].total.median);
}

void addPhases(QCustomPlot &plot, const Sides &sides)
{
    QCPBars *below = nullptr;
    for (const Phase &phase : phases) {
        if (sides[0].is_gpu != phase.onGpu && sides[1].is_gpu != phase.onGpu)
            continue;
        QCPBars *bars = addSeries(plot, phase.name, theme::series(phase.series, plot.palette()));
        for (size_t i = 0; i < sides.size(); i++) {
            if (sides[i].is_gpu == phase.onGpu)
                bars->addData(static_cast<double>(i), phaseLength(sides[i], sides[i].*phase.time));
        }
        bars->moveAbove(below);
        below = bars;
    }
    if (sides[0].network.samples + sides[1].network.samples == 0)
        return;
    QCPBars *bars = addSeries(plot, "Network", theme::series(networkSeries, plot.palette()));
    for (size_t i = 0; i < sides.size(); i++)
        bars->addData(static_cast<double>(i), sides[i].network.median);
    bars->moveAbove(below);
}

void addTotals(QCustomPlot &plot, const Sides &sides, const QPalette &palette)
{
    const QColor ink = palette.text().color();
    QCPGraph *totals = plot.addGraph(plot.yAxis, plot.xAxis);
    totals->setName("Total, with quartiles");
    totals->setLineStyle(QCPGraph::lsNone);
    totals->setScatterStyle({QCPScatterStyle::ssDiamond, palette.base().color(), ink, 12});
    auto *spread = new QCPErrorBars(plot.yAxis, plot.xAxis);
    spread->removeFromLegend();
    spread->setDataPlottable(totals);
    spread->setSymbolGap(0);
    spread->setPen(QPen(ink, 1.5));

    const double labelGap = 0.012 * plot.xAxis->range().size();
    for (size_t i = 0; i < sides.size(); i++) {
        const ga_time &total = sides[i].total;
        totals->addData(static_cast<double>(i), total.median);
        spread->addData(total.median - total.q1, total.q3 - total.median);
        auto *label = new QCPItemText(&plot);
        label->position->setCoords(reach(sides[i]) + labelGap, static_cast<double>(i));
        label->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        label->setBrush(palette.base()); // over the grid
        label->setClipToAxisRect(false);
        label->setText(text::ms(total.median) + (overlaps(sides[i]) ? ", overlapped" : ""));
        label->setFont(theme::font(1.1, true));
        label->setColor(ink);
    }
}

} // namespace

TimingChart::TimingChart() : SidesChart("Where the time goes")
{
    setMinimumHeight(116);
    setScale(xAxis, Scale::Linear, timeTick);
}

void TimingChart::populate()
{
    if (!m_sides)
        return;
    const Sides &sides = *m_sides;
    setRows({sides[0].label, sides[1].label});
    const auto withLabel = [](const ga_run_record &side) {
        return reach(side) * (overlaps(side) ? 1.22 : 1.09);
    };
    xAxis->setRange(0, std::max(withLabel(sides[0]), withLabel(sides[1])));
    addPhases(*this, sides);
    addOverhead(*this, sides, palette());
    addTotals(*this, sides, palette());
}
