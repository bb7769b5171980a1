#include "ui/widgets/colour_scale.h"

#include "ui/widgets/theme.h"

#include <cmath>

namespace
{

constexpr int gap = 8;
constexpr int barHeight = 8;
constexpr int gradientStops = 20;

void paintBar(QPainter &painter, const QRectF &bar, const QBrush &brush)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(brush);
    painter.drawRoundedRect(bar, 2, 2);
    painter.restore();
}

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
    paintBar(painter, swatch, QColor(colour));
    paintLabel(painter, swatch, Qt::AlignHCenter, name);
    bar.setRight(swatch.left() - 2 * gap);
}

} // namespace

int colourScaleHeight(const QFontMetrics &metrics)
{
    return gap + barHeight + 3 + metrics.height();
}

void paintColourScale(QPainter &painter, const Picture &picture, const QRectF &cells,
                      const QPalette &palette)
{
    painter.setFont(theme::font(0.9));
    painter.setPen(theme::faintText(palette));
    QRectF bar(cells.left(), std::round(cells.bottom()) + gap, cells.width(), barHeight);
    if (picture.summary.nans > 0)
        paintSwatch(painter, bar, GA_NAN_COLOUR, "NaN");
    if (picture.summary.infinities > 0)
        paintSwatch(painter, bar, GA_INFINITY_COLOUR, "±Inf");

    const ga_heat_map *map = picture.heatMap.get();
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (int stop = 0; stop <= gradientStops; stop++) {
        const double fraction = static_cast<double>(stop) / gradientStops;
        gradient.setColorAt(fraction, ga_heat_map_colour(map, fraction));
    }
    paintBar(painter, bar, gradient);

    const auto value = [map](double fraction) {
        std::array<char, GA_TEXT_SIZE> label{};
        return QString(ga_heat_map_label(map, fraction, label.data()));
    };
    paintLabel(painter, bar, Qt::AlignLeft, value(0));
    paintLabel(painter, bar, Qt::AlignRight, value(1));
    const QString middle = ga_dtype_is_complex(picture.matrix.dtype()) ? "magnitude" : value(0.5);
    if (bar.width() > 3.5 * painter.fontMetrics().horizontalAdvance(middle))
        paintLabel(painter, bar, Qt::AlignHCenter, middle);
}
