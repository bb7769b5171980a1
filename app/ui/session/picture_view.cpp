#include "ui/session/picture_view.h"

#include "ui/common/icons.h"
#include "ui/common/input.h"
#include "ui/session/colour_scale.h"
#include "ui/session/heat_map.h"
#include "ui/session/line_plot.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace
{

constexpr double splitStep = 0.05;
constexpr double splitReach = 11; // the radius of its handle
constexpr double smallestMarker = 11;
constexpr QColor markerEdge(0, 0, 0, 170); // white within black shows on any colour

// Words for when there is no picture yet, or it would be a black box.
QString standIn(const Picture &picture)
{
    const ga_summary &summary = picture.summary;
    if (!picture.matrix && picture.subject != GA_FIRST_RESULT)
        return "Needs the reference";
    if (!picture.isDrawn())
        return "Drawing…";
    if (!picture.other || summary.zeros < picture.matrix.rows() * picture.matrix.cols())
        return {};
    return picture.measure == GA_MEASURE_SHARE ? "0 in every cell" : "No cell differs";
}

} // namespace

PictureView::PictureView(Viewport &viewport) : m_viewport(viewport)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    connect(&viewport, &Viewport::moved, this, &PictureView::invalidate);
    connect(&viewport, &Viewport::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&viewport, &Viewport::hoverChanged, this, qOverload<>(&QWidget::update));
}

void PictureView::setPictures(const Picture &first, const Picture &second)
{
    m_layers = {Layer{first, {}}, Layer{second, {}}};
    update();
}

void PictureView::invalidate()
{
    for (Layer &layer : m_layers)
        layer.image = {};
    update();
}

double PictureView::splitX() const
{
    return std::round(m_split * m_viewport.place().shown.width());
}

bool PictureView::isOnSplit(QPointF pixel) const
{
    return isSplit() && std::abs(pixel.x() - splitX()) <= splitReach;
}

void PictureView::moveSplit(double share)
{
    m_split = std::clamp(share, 0.0, 1.0);
    update();
}

void PictureView::paintEvent(QPaintEvent * /*event*/)
{
    const Picture &picture = m_layers[0].picture;
    const Placement placement = m_viewport.place();
    const QRectF &shown = placement.shown;
    QPainter painter(this);
    if (hasFocus()) // below the cells, so that it hides none
        painter.fillRect(QRectF(0, std::round(shown.bottom()) + 2, shown.width(), 2),
                         palette().highlight());
    if (const QString words = standIn(picture); !words.isEmpty()) {
        painter.fillRect(shown, palette().window());
        painter.setPen(theme::faintText(palette()));
        painter.drawText(shown, Qt::AlignCenter | Qt::TextWordWrap, words);
        return;
    }

    const ga_summary held = ga_summary_merge(picture.summary, m_layers[1].picture.summary);
    const QRectF rest = paintLegend(painter, held, shown, palette());
    if (m_viewport.isLine())
        paintIndexAxis(painter, placement, rest, palette());
    else if (!picture.isColour())
        paintColourScale(painter, picture, rest);

    const double divide = isSplit() ? splitX() : shown.right();
    painter.setClipRect(QRectF(shown.topLeft(), QPointF(divide, shown.bottom())));
    paintLayer(painter, m_layers[0], placement);
    if (isSplit()) {
        painter.setClipRect(QRectF(QPointF(divide, shown.top()), shown.bottomRight()));
        paintLayer(painter, m_layers[1], placement);
    }
    painter.setClipRect(shown);
    paintMarkers(painter, placement);
    if (isSplit())
        paintSplit(painter, shown);
}

void PictureView::paintLayer(QPainter &painter, Layer &layer, const Placement &placement) const
{
    painter.save();
    if (m_viewport.isLine())
        paintLinePlot(painter, layer.picture, placement,
                      subjectColour(layer.picture.subject, m_series, palette()), palette());
    else
        paintHeatMap(painter, layer.picture, placement, layer.image);
    painter.restore();
}

void PictureView::paintMarkers(QPainter &painter, const Placement &placement) const
{
    const auto mark = [&](Cell cell, double width) {
        const QRectF exact = placement.rectOf(cell);
        QRectF frame({}, exact.size().expandedTo({smallestMarker, smallestMarker}));
        frame.moveCenter(exact.center());
        if (!frame.intersects(placement.shown))
            return;
        if (m_viewport.isLine()) {
            const QColor ink = theme::translucent(palette().text().color(), qRound(width * 70));
            painter.setPen(QPen(ink, 1, Qt::DashLine));
            const double x = std::floor(exact.center().x()) + 0.5;
            painter.drawLine(QLineF(x, exact.top(), x, exact.bottom()));
            return;
        }
        painter.setPen(QPen(markerEdge, width + 2));
        painter.drawRect(frame);
        painter.setPen(QPen(Qt::white, width));
        painter.drawRect(frame);
    };
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_marksSelection)
        mark(m_viewport.selected(), 2);
    if (const std::optional<Cell> hovered = m_viewport.hovered())
        mark(*hovered, 1);
}

void PictureView::paintSplit(QPainter &painter, const QRectF &shown) const
{
    const QPointF handle(splitX(), shown.bottom() - 2 * splitReach);
    painter.fillRect(QRectF(handle.x() - 2, shown.top(), 4, shown.height()), markerEdge);
    painter.fillRect(QRectF(handle.x() - 1, shown.top(), 2, shown.height()), Qt::white);
    painter.setPen(markerEdge);
    painter.setBrush(Qt::white);
    painter.drawEllipse(handle, splitReach, splitReach);
    const QRectF square(handle - QPointF(6, 6), QSizeF(12, 12));
    paintGlyph(painter, Glyph::Left, square.translated(-4, 0), Qt::black);
    paintGlyph(painter, Glyph::Right, square.translated(4, 0), Qt::black);
}

void PictureView::resizeEvent(QResizeEvent * /*event*/)
{
    // A linked view may be a pixel narrower, and must not lose its last cells.
    m_viewport.setPaneSize(size() - QSize(1, colourScaleHeight(fontMetrics())));
}

void PictureView::wheelEvent(QWheelEvent *event)
{
    m_viewport.zoomBy(zoomOf(*event), event->position());
    m_viewport.hover(m_viewport.cellAt(event->position()));
}

void PictureView::mousePressEvent(QMouseEvent *event)
{
    m_lastMouse = event->pos();
    m_isDraggingSplit = isOnSplit(event->pos());
    const std::optional<Cell> cell = m_viewport.cellAt(event->pos());
    if (cell && !m_isDraggingSplit)
        m_viewport.select(*cell);
}

void PictureView::mouseMoveEvent(QMouseEvent *event)
{
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        setCursor(isOnSplit(event->pos()) ? Qt::SplitHCursor : Qt::CrossCursor);
        m_viewport.hover(m_viewport.cellAt(event->pos()));
    } else if (m_isDraggingSplit) {
        moveSplit(event->pos().x() / m_viewport.place().shown.width());
    } else {
        m_viewport.panBy(event->pos() - m_lastMouse);
    }
    m_lastMouse = event->pos();
}

void PictureView::mouseDoubleClickEvent(QMouseEvent * /*event*/)
{
    if (m_viewport.isZoomed())
        m_viewport.fit();
    else
        m_viewport.zoomToSelected();
}

void PictureView::leaveEvent(QEvent * /*event*/)
{
    m_viewport.hover(std::nullopt);
}

void PictureView::keyPressEvent(QKeyEvent *event)
{
    const QPointF selected = m_viewport.place().rectOf(m_viewport.selected()).center();
    if (const auto step = arrowOf(*event))
        m_viewport.step(step->x(), step->y());
    else if (const auto zoom = zoomOf(*event))
        m_viewport.zoomBy(*zoom, selected);
    else if (event->key() == Qt::Key_0)
        m_viewport.fit();
    else if (event->key() == Qt::Key_Comma || event->key() == Qt::Key_Period)
        moveSplit(m_split + (event->key() == Qt::Key_Comma ? -splitStep : splitStep));
    else
        QWidget::keyPressEvent(event);
}
