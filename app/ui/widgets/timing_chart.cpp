#include "ui/widgets/timing_chart.h"

#include "ui/model/text.h"
#include "ui/widgets/theme.h"

#include <qcustomplot.h>

namespace
{

using Sides = TimingChart::Sides;

struct Phase {
    const char *name;
    ga_time ga_run_record::*time;
    bool onGpu;
    QRgb colour; // from Okabe and Ito's set, which the colour-blind can tell apart
};

constexpr std::array phases{Phase{"CPU arithmetic", &ga_run_record::kernel, false, 0x8a94a6},
                            Phase{"Upload", &ga_run_record::upload, true, 0x56b4e9},
                            Phase{"Kernel", &ga_run_record::kernel, true, 0x009e73},
                            Phase{"Download", &ga_run_record::download, true, 0xe69f00}};

class TimeTicker : public QCPAxisTicker
{
    QString getTickLabel(double tick, const QLocale & /*locale*/, QChar /*format*/,
                         int /*precision*/) override
    {
        return tick == 0 ? "0" : text::ms(tick);
    }
};

// How far a side's bar or its mark reaches.
double reach(const ga_run_record &side)
{
    return std::max(side.upload.median + side.kernel.median + side.download.median, side.total.q3);
}

QCPBars *addSeries(QCustomPlot &plot, const QString &name, const QColor &colour)
{
    auto *bars = new QCPBars(plot.yAxis, plot.xAxis);
    bars->setName(name);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colour);
    bars->setWidth(0.56);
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
        QCPBars *bars = addSeries(plot, phase.name, phase.colour);
        for (size_t i = 0; i < sides.size(); i++) {
            if (sides[i].is_gpu == phase.onGpu)
                bars->addData(static_cast<double>(i), (sides[i].*phase.time).median);
        }
        bars->moveAbove(below);
        below = bars;
    }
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
        label->setText(text::ms(total.median));
        label->setFont(theme::font(1.1, true));
        label->setColor(ink);
    }
}

} // namespace

TimingChart::TimingChart() : m_plot(new QCustomPlot)
{
    setMinimumHeight(170);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->xAxis->setTicker(QSharedPointer<TimeTicker>::create());
    m_plot->yAxis->setRange(-0.55, 1.55);
    m_plot->yAxis->setRangeReversed(true);
    m_plot->yAxis->grid()->setVisible(false);

    // The legend goes in a row of its own above the bars.
    QCPLegend *legend = m_plot->legend;
    legend->setVisible(true);
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(16, 16);
    legend->setColumnSpacing(18);
    auto *legendRow = new QCPLayoutGrid;
    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, legendRow);
    m_plot->plotLayout()->setRowStretchFactor(0, 0.001);
    m_plot->plotLayout()->setRowSpacing(0);
    legendRow->addElement(0, 0, new QCPLayoutElement(m_plot));
    legendRow->addElement(0, 1, legend);
    legendRow->setColumnStretchFactor(1, 0.001);
}

void TimingChart::present(const Sides &sides)
{
    m_sides = sides;
    redraw();
}

void TimingChart::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        redraw();
}

void TimingChart::styleAxes()
{
    const QPen line(theme::line(palette()));
    m_plot->setBackground(palette().base());
    m_plot->legend->setFont(font());
    m_plot->legend->setTextColor(theme::faintText(palette()));
    for (QCPAxis *axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
    }
    m_plot->xAxis->grid()->setPen(line);
    m_plot->xAxis->grid()->setZeroLinePen(line);
    m_plot->xAxis->setTickLabelFont(font());
    m_plot->xAxis->setTickLabelColor(theme::faintText(palette()));
    m_plot->yAxis->setTickLabelFont(theme::font(1.1, true));
    m_plot->yAxis->setTickLabelColor(palette().text().color());
    m_plot->yAxis->setTickLabelPadding(12);
}

void TimingChart::redraw()
{
    if (!m_sides)
        return;
    const Sides &sides = *m_sides;
    m_plot->clearPlottables();
    m_plot->clearItems();
    styleAxes();

    auto names = QSharedPointer<QCPAxisTickerText>::create();
    names->addTick(0, sides[0].label);
    names->addTick(1, sides[1].label);
    m_plot->yAxis->setTicker(names);
    constexpr double roomForLabels = 1.14;
    m_plot->xAxis->setRange(0, roomForLabels * std::max(reach(sides[0]), reach(sides[1])));
    addPhases(*m_plot, sides);
    addOverhead(*m_plot, sides, palette());
    addTotals(*m_plot, sides, palette());
    m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    m_plot->replot();
}
