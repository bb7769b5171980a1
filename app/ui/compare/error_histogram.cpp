#include "ui/compare/error_histogram.h"

#include "ui/common/text.h"
#include "ui/compare/compare_controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace
{

constexpr double padding = 7;
constexpr double endBarWidth = 10; // of the bars for errors that are in no bin
constexpr double endBarRoom = 24;

bool hasUnbounded(const ga_histogram &histogram)
{
    return histogram.unbounded[0] + histogram.unbounded[1] > 0;
}

} // namespace

ErrorHistogram::ErrorHistogram()
{
    setAccessibleName("Histogram of the errors");
    setFont(theme::font(0.85));
}

void ErrorHistogram::name(const Run &run)
{
    m_names = {run.side(0).label, run.side(1).label};
    m_series = seriesOf(run.sides());
}

void ErrorHistogram::present(const RunCells &cells)
{
    m_histogram = cells.histogram;
    m_hasReference = static_cast<bool>(cells.reference);
    m_measure = cells.pictures[2].measure;
    update();
}

QRectF ErrorHistogram::plotArea() const
{
    const double line = fontMetrics().height();
    return QRectF(contentsRect()).adjusted(0, padding + line + 4, 0, -padding - line);
}

QRectF ErrorHistogram::binArea() const
{
    return plotArea().adjusted(endBarRoom, 0, hasUnbounded(*m_histogram) ? -endBarRoom : 0, 0);
}

std::vector<ErrorHistogram::Bar> ErrorHistogram::bars() const
{
    const ga_histogram &h = *m_histogram;
    const QRectF plot = plotArea();
    std::vector<Bar> bars{{plot.left(), endBarWidth, {h.exact[0], h.exact[1]}, "No error"}};
    for (int bin = 0; bin < h.bins; bin++) {
        const double width = binArea().width() / h.bins;
        bars.push_back(
            {binArea().left() + bin * width,
             width,
             {h.counts[0][bin], h.counts[1][bin]},
             text::number(h.edges[bin], 2) + " to " + text::number(h.edges[bin + 1], 2)});
    }
    if (hasUnbounded(h))
        bars.push_back({plot.right() - endBarWidth,
                        endBarWidth,
                        {h.unbounded[0], h.unbounded[1]},
                        "NaN or infinite"});
    return bars;
}

bool ErrorHistogram::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || !m_histogram)
        return Card::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QString tip =
        "Errors against the reference, on log axes. No cell is allowed more than the limit.";
    for (const Bar &bar : bars()) {
        if (help->pos().x() < bar.left || help->pos().x() >= bar.left + bar.width)
            continue;
        tip = bar.errors;
        for (size_t side = 0; side < m_names.size(); side++)
            tip += '\n' + m_names[side] + ": " + text::count(bar.counts[side], "cell");
    }
    QToolTip::showText(help->globalPos(), text::toolTip(tip), this);
    return true;
}

void ErrorHistogram::paintEvent(QPaintEvent *event)
{
    Card::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintHeading(painter);
    if (!m_histogram) {
        painter.drawText(plotArea(), Qt::AlignCenter,
                         m_hasReference ? "Counting…" : "Needs the reference");
        return;
    }
    paintBars(painter, 0);
    paintBars(painter, 1);
    paintAxis(painter);
    paintAllowance(painter);
}

// The first side is filled and the second outlined, so that neither hides the other.
void ErrorHistogram::takeStyle(QPainter &painter, int side) const
{
    const QColor colour = theme::series(m_series.at(side), palette());
    painter.setBrush(theme::translucent(colour, side == 0 ? 120 : 0));
    painter.setPen(side == 0 ? QPen(Qt::NoPen) : QPen(colour, 1.5));
}

void ErrorHistogram::paintHeading(QPainter &painter) const
{
    constexpr double swatch = 8;
    QRectF line(contentsRect().left(), padding, contentsRect().width(), fontMetrics().height());
    const QString title = namesOf(m_measure).title;
    const int room = qRound((line.width() - fontMetrics().horizontalAdvance(title)) / 2);
    const bool isTight = fontMetrics().horizontalAdvance(m_names[0] + m_names[1]) > 2 * room - 40;
    for (int side = 1; side >= 0; side--) {
        const QString name =
            isTight ? fontMetrics().elidedText(m_names[side], Qt::ElideMiddle, room - 20)
                    : m_names[side];
        painter.setPen(theme::faintText(palette()));
        painter.drawText(line, Qt::AlignRight, name);
        line.setRight(line.right() - fontMetrics().horizontalAdvance(name) - swatch - 4);
        takeStyle(painter, side);
        painter.drawRect(QRectF(line.right(), line.center().y() - swatch / 2, swatch, swatch));
        line.setRight(line.right() - swatch);
    }
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(line, Qt::AlignLeft, title);
    painter.setPen(theme::faintText(palette()));
}

void ErrorHistogram::paintBars(QPainter &painter, int side) const
{
    const QRectF plot = plotArea();
    const auto level = [](qint64 count) { return 1 + std::log(static_cast<double>(count)) / 2; };
    QPolygonF outline;
    const auto finish = [&] {
        if (!outline.isEmpty())
            painter.drawPolygon(outline << QPointF(outline.last().x(), plot.bottom()));
        outline.clear();
    };
    takeStyle(painter, side);
    for (const Bar &bar : bars()) {
        const bool adjoins = !outline.isEmpty() && bar.left - outline.last().x() < 1;
        if (bar.counts[side] == 0 || !adjoins)
            finish();
        if (bar.counts[side] == 0)
            continue;
        const double top =
            plot.bottom() - plot.height() * level(bar.counts[side]) / level(m_histogram->tallest);
        if (outline.isEmpty())
            outline << QPointF(bar.left, plot.bottom());
        outline << QPointF(bar.left, top) << QPointF(bar.left + bar.width, top);
    }
    finish();
}

void ErrorHistogram::paintAxis(QPainter &painter) const
{
    const QRectF plot = plotArea();
    const QColor faint = theme::faintText(palette());
    painter.setPen(faint);
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme::line(palette()));
    double taken = 0; // up to where there is text already
    const auto tick = [&](double x, const QString &text, double limit) {
        const double width = fontMetrics().horizontalAdvance(text);
        if (x - width / 2 < taken || x + width / 2 > limit)
            return;
        painter.fillRect(QRectF(std::floor(x), plot.bottom(), 1, 3), faint);
        painter.drawText(QPointF(x - width / 2, plot.bottom() + 3 + fontMetrics().ascent()), text);
        taken = x + width / 2 + 6;
    };
    const ga_histogram &h = *m_histogram;
    const double end = width() - 3;
    tick(plot.left() + endBarWidth / 2, "0", end);
    for (int i = 0; i < h.ticks; i++)
        tick(binArea().left() + h.tick_positions[i] * binArea().width(),
             text::number(h.tick_values[i], 4), hasUnbounded(h) ? plot.right() - 14 : end);
    if (hasUnbounded(h))
        tick(plot.right() - endBarWidth / 2, "∞", end);
    if (h.bins == 0 && !hasUnbounded(h))
        painter.drawText(plot, Qt::AlignCenter, "All equal the reference");
}

void ErrorHistogram::paintAllowance(QPainter &painter) const
{
    if (std::isnan(m_histogram->allowed_position))
        return;
    QRectF beyond = binArea();
    beyond.setLeft(std::round(beyond.left() + m_histogram->allowed_position * beyond.width()));
    const QColor red = theme::colour(theme::Tone::Bad, palette());
    painter.fillRect(beyond, theme::translucent(red, 22));
    painter.setPen(QPen(red, 1, Qt::DashLine));
    painter.drawLine(beyond.topLeft() + QPointF(0.5, 0), beyond.bottomLeft() + QPointF(0.5, 0));

    // Along the line, where it covers the least.
    painter.translate(beyond.bottomLeft());
    painter.rotate(-90);
    painter.setFont(theme::font(0.75));
    const double line = painter.fontMetrics().height();
    painter.drawText(QRectF(0, beyond.width() >= line ? 1 : -line, beyond.height(), line),
                     Qt::AlignCenter | Qt::TextDontClip, "limit");
}
