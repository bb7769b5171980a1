#include "ui/session/line_plot.h"

#include "ui/common/text.h"
#include "ui/common/theme.h"
#include "ui/session/heat_map.h"

#include <cmath>

namespace
{

constexpr double headroom = 24; // for the top label, and the flags of NaN and infinity
constexpr double footroom = 8;
constexpr double narrowestPoint = 3; // cells of fewer pixels are drawn pixel by pixel
constexpr double narrowestDot = 9;
constexpr double narrowestText = 56;

// The extents in view, one for each cell or one for each pixel, from left to right.
struct Trace {
    QRectF plot;
    std::vector<ga_trace> extents;
    double left = 0;
    double pitch = 1;
    qint64 firstCell = 0; // if there is one for each cell

    QRectF column(size_t i) const
    {
        return {left + static_cast<double>(i) * pitch, plot.top(), pitch, plot.height()};
    }
    double y(double fraction) const
    {
        return plot.bottom() - footroom - fraction * (plot.height() - headroom - footroom);
    }
    bool isFinite(size_t i) const { return extents[i].low <= extents[i].high; }
    QPointF point(size_t i) const { return {column(i).center().x(), y(extents[i].low)}; }
};

Trace traceOf(const Picture &picture, const Placement &placement, double pixelRatio)
{
    const ga_region region = placement.region();
    Trace trace{placement.shown, {}, placement.shown.left(), 1 / pixelRatio};
    double first = region.left;
    double count = region.cols;
    int width = std::max(1, qRound(placement.shown.width() * pixelRatio));
    if (placement.cell.width() >= narrowestPoint) { // with a cell beyond each edge to lead to
        const auto cells = static_cast<double>(picture.matrix.rows() * picture.matrix.cols());
        first = std::max(std::floor(region.left) - 1, 0.0);
        count = std::min(std::ceil(region.left + region.cols) + 1, cells) - first;
        width = qRound(count);
        trace.pitch = placement.cell.width();
        trace.left = placement.cells.left() + first * trace.pitch;
        trace.firstCell = qRound64(first);
    }
    trace.extents.resize(width);
    ga_heat_map_trace(picture.heatMap.get(), first, count, width, trace.extents.data());
    return trace;
}

void paintSpans(QPainter &painter, const Trace &trace, const QColor &colour)
{
    for (size_t i = 0; i < trace.extents.size(); i++) {
        if (!trace.isFinite(i))
            continue;
        ga_trace span = trace.extents[i];
        if (i > 0 && trace.isFinite(i - 1)) { // reaches to its neighbour, to keep the line whole
            span.low = std::min(span.low, trace.extents[i - 1].high);
            span.high = std::max(span.high, trace.extents[i - 1].low);
        }
        const double top = trace.y(span.high) - 1;
        painter.fillRect(
            QRectF(trace.column(i).left(), top, trace.pitch, trace.y(span.low) + 1 - top), colour);
    }
}

void paintPoints(QPainter &painter, const Trace &trace, const QColor &colour)
{
    const double radius = trace.pitch >= narrowestDot ? 3 : 1;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(colour);
    for (size_t i = 0; i < trace.extents.size(); i++) {
        if (!trace.isFinite(i))
            continue;
        painter.setPen(QPen(colour, trace.pitch >= narrowestDot ? 1.5 : 1));
        if (i > 0 && trace.isFinite(i - 1))
            painter.drawLine(trace.point(i - 1), trace.point(i));
        painter.setPen(Qt::NoPen);
        painter.drawEllipse(trace.point(i), radius, radius);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

// A stripe from top to bottom, under a flag that is wide enough to be seen.
void paintOddCells(QPainter &painter, const Trace &trace)
{
    for (size_t i = 0; i < trace.extents.size(); i++) {
        const ga_trace &extent = trace.extents[i];
        const QRectF column = trace.column(i);
        if (extent.has_nan || extent.has_infinity) {
            const QColor colour(extent.has_nan ? GA_NAN_COLOUR : GA_INFINITY_COLOUR);
            const double x = column.center().x();
            painter.fillRect(QRectF(x - 1, column.top(), 2, column.height()), colour);
            painter.fillRect(QRectF(x - 4, column.top(), 8, 6), colour);
        } else if (extent.has_unchecked && !trace.isFinite(i)) {
            painter.fillRect(column, theme::translucent(GA_UNCHECKED_COLOUR, 110));
        }
    }
}

// On a patch of the background, so that the line does not run through it.
void paintTag(QPainter &painter, QPointF bottomLeft, const QString &text, const QPalette &palette)
{
    const QFontMetricsF metrics(painter.font());
    QRectF patch(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height());
    patch.moveBottomLeft(bottomLeft);
    painter.fillRect(patch, theme::translucent(palette.color(QPalette::AlternateBase), 235));
    painter.drawText(patch, Qt::AlignCenter, text);
}

void paintValues(QPainter &painter, const Trace &trace, const Picture &picture,
                 const QPalette &palette)
{
    painter.setFont(theme::fixedFont(0.9));
    painter.setPen(palette.color(QPalette::Text));
    const double advance = QFontMetricsF(painter.font()).horizontalAdvance('0');
    for (size_t i = 0; i < trace.extents.size(); i++) {
        const qint64 index = trace.firstCell + static_cast<qint64>(i);
        const Cell cell = picture.matrix.cols() == 1 ? Cell{index, 0} : Cell{0, index};
        const QString text =
            fittingText(picture, cell, static_cast<int>(trace.pitch / advance) - 1);
        const QPointF at = trace.isFinite(i) ? trace.point(i) : trace.column(i).center();
        if (!text.isEmpty())
            paintTag(painter, at - QPointF(advance * static_cast<double>(text.size()) / 2 + 3, 5),
                     text, palette);
    }
}

} // namespace

void paintLinePlot(QPainter &painter, const Picture &picture, const Placement &placement,
                   const QColor &colour, const QPalette &palette)
{
    constexpr std::array levels{0.0, 0.5, 1.0};
    const Trace trace = traceOf(picture, placement, painter.device()->devicePixelRatioF());
    painter.fillRect(trace.plot, palette.alternateBase());
    for (const double level : levels)
        painter.fillRect(QRectF(0, trace.y(level), trace.plot.width(), 1), theme::line(palette));

    (trace.pitch >= narrowestPoint ? paintPoints : paintSpans)(painter, trace, colour);
    paintOddCells(painter, trace);
    if (trace.pitch >= narrowestText) {
        paintValues(painter, trace, picture, palette);
        return;
    }
    painter.setFont(theme::font(0.9));
    painter.setPen(theme::faintText(palette));
    for (const double level : levels)
        paintTag(painter, {2, trace.y(level) - 1}, picture.scaleLabel(level), palette);
}

void paintIndexAxis(QPainter &painter, const Placement &placement, const QRectF &room,
                    const QPalette &palette)
{
    const auto numberAt = [&placement](double x) {
        return text::count(static_cast<qint64>(placement.toCells({x, 0}).x()) + 1);
    };
    const QRectF line(room.left(), room.top(), room.width(), painter.fontMetrics().height());
    for (const double x : {room.left(), room.right() - 1})
        painter.fillRect(QRectF(x, placement.shown.bottom(), 1, 6), theme::faintText(palette));
    painter.drawText(line, Qt::AlignLeft, numberAt(room.left()));
    painter.drawText(line, Qt::AlignHCenter, placement.isTransposed ? "row" : "column");
    painter.drawText(line, Qt::AlignRight, numberAt(room.right() - 0.01));
}
