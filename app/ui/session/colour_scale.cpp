#include "ui/session/colour_scale.h"

#include "ui/common/theme.h"

#include <cmath>

namespace
{

constexpr int gap = 6;
constexpr int barHeight = 8;
constexpr double barRadius = 2;
constexpr int gradientStops = 20;

void paintLabel(QPainter &painter, const QRectF &bar, Qt::Alignment side, const QString &text)
{
    const QRectF below(bar.left(), bar.bottom() + 3, bar.width(), painter.fontMetrics().height());
    painter.drawText(below, static_cast<int>(side), text);
}

// Takes the swatch's room from the right end of `bar`.
void paintSwatch(QPainter &painter, QRectF &bar, QRgb colour, const QString &name)
{
    const double width = painter.fontMetrics().horizontalAdvance(name) + 4;
    const QRectF swatch(bar.right() - width, bar.top(), width, bar.height());
    theme::fillRounded(painter, swatch, QColor(colour), barRadius);
    paintLabel(painter, swatch, Qt::AlignHCenter, name);
    bar.setRight(swatch.left() - 2 * gap);
}

} // namespace

int colourScaleHeight(const QFontMetrics &metrics)
{
    return gap + barHeight + 3 + metrics.height();
}

QRectF paintLegend(QPainter &painter, const ga_summary &held, const QRectF &cells,
                   const QPalette &palette)
{
    painter.setFont(theme::font(0.9));
    painter.setPen(theme::faintText(palette));
    QRectF bar(cells.left(), std::round(cells.bottom()) + gap, cells.width(), barHeight);
    if (held.unchecked > 0)
        paintSwatch(painter, bar, GA_UNCHECKED_COLOUR, "not checked");
    if (held.nans > 0)
        paintSwatch(painter, bar, GA_NAN_COLOUR, "NaN");
    if (held.infinities > 0)
        paintSwatch(painter, bar, GA_INFINITY_COLOUR, "±Inf");
    return bar;
}

void paintColourScale(QPainter &painter, const Picture &picture, const QRectF &bar)
{
    paintScaleBar(painter, bar, [&](double fraction) { return picture.scaleColour(fraction); },
                  {picture.scaleLabel(0), picture.scaleLabel(0.5) + (picture.isLog ? " (log)" : ""),
                   picture.scaleLabel(1)});
}

void paintScaleBar(QPainter &painter, const QRectF &bar,
                   const std::function<QRgb(double fraction)> &colourAt,
                   const std::array<QString, 3> &labels)
{
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (int stop = 0; stop <= gradientStops; stop++) {
        const double fraction = static_cast<double>(stop) / gradientStops;
        gradient.setColorAt(fraction, colourAt(fraction));
    }
    theme::fillRounded(painter, bar, gradient, barRadius);

    const auto &[low, middle, high] = labels;
    paintLabel(painter, bar, Qt::AlignLeft, low);
    paintLabel(painter, bar, Qt::AlignRight, high);
    const auto width = [&](const QString &text) {
        return painter.fontMetrics().horizontalAdvance(text);
    };
    if (bar.width() > width(middle) + 2 * (std::max(width(low), width(high)) + gap))
        paintLabel(painter, bar, Qt::AlignHCenter, middle);
}

QColor subjectColour(ga_subject subject, const SideSeries &sides, const QPalette &palette)
{
    constexpr int amber = 3;
    if (subject == GA_DIFFERENCE)
        return theme::series(amber, palette);
    const bool isFirst = subject == GA_FIRST_RESULT || subject == GA_FIRST_ERROR;
    return theme::series(sides[isFirst ? 0 : 1], palette);
}
