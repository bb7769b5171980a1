#include "ui/session/heat_map.h"

#include "ui/common/theme.h"

#include <QGlyphRun>
#include <QRawFont>

#include <cmath>

namespace
{

constexpr QColor faintEdge(128, 128, 128, 60); // tells neighbours of one colour apart
constexpr double mostCellsWithDigits = 300;    // more are slow to draw, and nobody reads them

// Many short texts in a fixed font and one colour. Laying each out by itself would take most of a
// frame's time.
class TextBatch
{
public:
    explicit TextBatch(const QFont &font)
        : m_font(font), m_metrics(font), m_advance(m_metrics.horizontalAdvance('0'))
    {
    }

    void add(const QString &text, QPointF centre)
    {
        const double width = m_advance * static_cast<double>(text.size());
        const QPointF pen(std::round(centre.x() - width / 2),
                          std::round(centre.y() + m_metrics.capHeight() / 2));
        for (qsizetype i = 0; i < text.size(); i++)
            m_positions.push_back(pen + QPointF(m_advance * static_cast<double>(i), 0));
        m_text += text;
    }

    void paint(QPainter &painter, const QColor &colour) const
    {
        QGlyphRun run;
        run.setRawFont(QRawFont::fromFont(m_font));
        run.setGlyphIndexes(run.rawFont().glyphIndexesForString(m_text));
        run.setPositions(m_positions);
        painter.setPen(colour);
        painter.drawGlyphRun({}, run);
    }

private:
    QFont m_font;
    QFontMetricsF m_metrics;
    double m_advance;
    QString m_text;
    QVector<QPointF> m_positions;
};

void drawCells(const Picture &picture, ga_region region, QSize size, uint32_t *pixels)
{
    if (picture.isPhoto)
        ga_colours_draw(picture.matrix.get(), picture.summary, region, size.width(), size.height(),
                        pixels);
    else
        ga_heat_map_draw(picture.heatMap.get(), region, size.width(), size.height(), pixels);
}

void paintDigits(QPainter &painter, const Picture &picture, const Placement &placement)
{
    const bool cramped = placement.cell.width() < 48;
    const double padding = cramped ? placement.cell.width() / 7 : 12;
    QFont font = theme::fixedFont(cramped ? 0.8 : 1);
    font.setStyleStrategy(QFont::NoSubpixelAntialias); // much quicker, and no fringes on colours
    const QFontMetricsF metrics(font);
    const int characters =
        static_cast<int>((placement.cell.width() - padding) / metrics.horizontalAdvance('0'));
    if (characters < 3 || placement.cell.height() < metrics.height())
        return;

    const ga_region region = placement.region();
    if (region.rows * region.cols > mostCellsWithDigits)
        return;
    const auto end = [](double edge, qint64 count) {
        return std::min(count, static_cast<qint64>(std::ceil(edge)));
    };
    const Cell first{static_cast<qint64>(region.top), static_cast<qint64>(region.left)};
    const auto rows =
        static_cast<int>(end(region.top + region.rows, picture.matrix.rows()) - first.row);
    const auto cols =
        static_cast<int>(end(region.left + region.cols, picture.matrix.cols()) - first.col);
    std::vector<uint32_t> colours(static_cast<size_t>(rows) * cols);
    drawCells(picture, {std::floor(region.top), std::floor(region.left), 1.0 * rows, 1.0 * cols},
              {cols, rows}, colours.data());

    TextBatch onLight(font);
    TextBatch onDark(font);
    for (int i = 0; i < rows * cols; i++) {
        const Cell cell{first.row + i / cols, first.col + i % cols};
        const QRectF rect = placement.rectOf(cell);
        if (i < cols)
            painter.fillRect(QRectF(rect.left(), 0, 1, placement.shown.height()), faintEdge);
        if (i % cols == 0)
            painter.fillRect(QRectF(0, rect.top(), placement.shown.width(), 1), faintEdge);
        (qGray(colours[i]) > 135 ? onLight : onDark)
            .add(fittingText(picture, cell, characters), rect.center());
    }
    onLight.paint(painter, Qt::black);
    onDark.paint(painter, Qt::white);
}

} // namespace

QString fittingText(const Picture &picture, Cell cell, int characters)
{
    QString text = picture.text(cell);
    for (int digits = std::min(characters, 17); text.size() > characters; digits--) {
        if (digits < 2)
            return {};
        text = picture.text(cell, digits);
    }
    return text;
}

void paintHeatMap(QPainter &painter, const Picture &picture, const Placement &placement,
                  QImage &image)
{
    // One image pixel per screen pixel: scaling it could drop the one that shows a bad cell.
    const double ratio = painter.device()->devicePixelRatioF();
    const QSize pixels = (placement.shown.size() * ratio).toSize().expandedTo({1, 1});
    if (image.size() != pixels) {
        image = QImage(pixels, QImage::Format_RGB32);
        image.setDevicePixelRatio(ratio);
        drawCells(picture, placement.region(), pixels, reinterpret_cast<uint32_t *>(image.bits()));
    }
    painter.drawImage(placement.shown.topLeft(), image);
    if (!picture.isColour())
        paintDigits(painter, picture, placement);
}
