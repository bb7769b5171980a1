#include "ui/common/theme.h"
#include "ui/timing/charts.h"

namespace
{

bool exists(ga_roof_point point)
{
    return point.gflop_per_s > 0;
}

QPointF place(ga_roof_point point)
{
    return {point.flop_per_byte, point.gflop_per_s};
}

} // namespace

RooflineChart::RooflineChart() : SidesChart("Roofline")
{
    setMinimumSize(320, 210);
    setScale(xAxis, Scale::Logarithmic, countTick);
    setScale(yAxis, Scale::Logarithmic, flopsTick);
    axisRect()->setMinimumMargins({2, 8, 8, 2});
}

void RooflineChart::populate()
{
    if (!m_sides || !exists(roofline().high))
        return;
    const Sides &sides = *m_sides;
    xAxis->setRange(roofline().low.flop_per_byte, roofline().high.flop_per_byte);
    yAxis->setRange(roofline().low.gflop_per_s, roofline().high.gflop_per_s);
    xAxis->setLabel(sides[0].flops > 0 ? "operations per byte"
                                       : "operations per byte; this work has none");
    constexpr int longestInOneRow = 22; // characters of both names
    const bool isCrowded = qstrlen(sides[0].label) + qstrlen(sides[1].label) > longestInOneRow;
    legend->setWrap(isCrowded ? 1 : 0);
    addRoof(sides, 0);
    if (!roofline().is_one_roof)
        addRoof(sides, 1);
    for (size_t side = 0; side < sides.size(); side++)
        addRun(sides, side);
}

void RooflineChart::addRoof(const Sides &sides, size_t side)
{
    const auto &corners = roofline().roofs[side];
    if (!exists(corners[1]))
        return;
    const QColor colour = seriesColour(seriesOf(sides, side));
    QCPGraph *roof = addGraph();
    roof->removeFromLegend();
    roof->setPen(QPen(colour, 2));
    for (const ga_roof_point corner : corners)
        roof->addData(corner.flop_per_byte, corner.gflop_per_s);

    // The run is under its roof, so the name goes over it, unless the other roof is there.
    const double headroom = roofline().roofs[1 - side][1].gflop_per_s / corners[1].gflop_per_s;
    const bool goesOver = headroom <= 1 || headroom > 4;
    QCPItemText *name = addText(sides[side].peak_arithmetic, place(corners[2]),
                                Qt::AlignRight | (goesOver ? Qt::AlignBottom : Qt::AlignTop));
    name->setColor(theme::faintText(palette()));
    name->setPadding({0, 6, 0, 6});
    roof->setBrush(theme::translucent(colour, 22));
}

void RooflineChart::addRun(const Sides &sides, size_t side)
{
    const ga_roof_point point = roofline().runs[side];
    QCPScatterStyle mark = seriesMark(seriesOf(sides, side), side == 0 ? 12 : 11);
    mark.setShape(side == 0 ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle);
    mark.setPen(QPen(palette().base().color(), 1.5));
    QCPGraph *run = addGraph();
    run->setName(sides[side].label);
    run->setLineStyle(QCPGraph::lsNone);
    run->setScatterStyle(mark);
    if (exists(point))
        run->addData(point.flop_per_byte, point.gflop_per_s);
}
