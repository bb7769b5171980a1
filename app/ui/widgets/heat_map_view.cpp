#include "ui/widgets/heat_map_view.h"

#include "ui/widgets/colour_scale.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace
{

constexpr double zoomStep = 1.4;
constexpr double smallestMarker = 9;
constexpr QColor faintEdge(128, 128, 128, 50); // tells neighbours of one colour apart

// As many digits as fit, or nothing if that is fewer than two.
QString fittingText(const Picture &picture, Cell cell, int characters)
{
    QString text = picture.text(cell);
    for (int digits = std::min(characters, 9); text.size() > characters; digits--) {
        if (digits < 2)
            return {};
        text = picture.text(cell, digits);
    }
    return text;
}

} // namespace

HeatMapView::HeatMapView(Viewport &viewport) : m_viewport(viewport)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    connect(&viewport, &Viewport::moved, this, &HeatMapView::invalidate);
    connect(&viewport, &Viewport::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&viewport, &Viewport::hoverChanged, this, qOverload<>(&QWidget::update));
}

void HeatMapView::setPicture(const Picture &picture)
{
    m_picture = picture;
    invalidate();
}

// A map of no differences would be a black box, which says less than words do.
bool HeatMapView::isBlank() const
{
    const ga_summary &summary = m_picture.summary;
    return m_picture.other && summary.max == 0 && summary.nans + summary.infinities == 0;
}

void HeatMapView::invalidate()
{
    m_image = {};
    update();
}

void HeatMapView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_picture.heatMap)
        return;
    const Placement placement = m_viewport.place();
    QPainter painter(this);
    if (isBlank()) {
        painter.fillRect(placement.shown, palette().window());
        painter.setPen(theme::faintText(palette()));
        painter.drawText(placement.shown, Qt::AlignCenter | Qt::TextWordWrap, "No cell differs");
    } else {
        paintColourScale(painter, m_picture, placement.shown, palette());
        painter.setClipRect(placement.shown);
        paintCells(painter, placement);
        paintDigits(painter, placement);
        paintMarkers(painter, placement);
    }
    if (hasFocus()) {
        painter.setPen(QPen(palette().highlight(), 2));
        painter.drawRect(placement.shown.adjusted(1, 1, -1, -1));
    }
}

void HeatMapView::paintCells(QPainter &painter, const Placement &placement)
{
    // One image pixel per screen pixel: scaling it could drop the one that shows a bad cell.
    const double ratio = devicePixelRatioF();
    const QSize pixels = (placement.shown.size() * ratio).toSize().expandedTo({1, 1});
    if (m_image.size() != pixels) {
        m_image = QImage(pixels, QImage::Format_RGB32);
        m_image.setDevicePixelRatio(ratio);
        ga_heat_map_draw(m_picture.heatMap.get(), placement.region(), pixels.width(),
                         pixels.height(), reinterpret_cast<uint32_t *>(m_image.bits()));
    }
    painter.drawImage(placement.shown.topLeft(), m_image);
}

void HeatMapView::paintDigits(QPainter &painter, const Placement &placement) const
{
    const bool cramped = placement.cell.width() < 48;
    const double padding = cramped ? 3 : 12;
    painter.setFont(theme::fixedFont(cramped ? 0.8 : 1));
    const QFontMetricsF metrics(painter.font());
    const int characters =
        static_cast<int>((placement.cell.width() - padding) / metrics.horizontalAdvance('0'));
    if (characters < 3 || placement.cell.height() < metrics.height())
        return;

    const ga_region region = placement.region();
    const auto end = [](double edge, qint64 count) {
        return std::min(count, static_cast<qint64>(std::ceil(edge)));
    };
    const qint64 endRow = end(region.top + region.rows, m_picture.matrix.rows());
    const qint64 endCol = end(region.left + region.cols, m_picture.matrix.cols());
    for (auto row = static_cast<qint64>(region.top); row < endRow; row++) {
        for (auto col = static_cast<qint64>(region.left); col < endCol; col++) {
            const ga_region alone{static_cast<double>(row), static_cast<double>(col), 1, 1};
            uint32_t behind = 0;
            ga_heat_map_draw(m_picture.heatMap.get(), alone, 1, 1, &behind);
            painter.setPen(QPen(faintEdge, 0));
            painter.drawRect(placement.rectOf({row, col}));
            painter.setPen(qGray(behind) > 135 ? Qt::black : Qt::white);
            painter.drawText(placement.rectOf({row, col}), Qt::AlignCenter,
                             fittingText(m_picture, {row, col}, characters));
        }
    }
}

void HeatMapView::paintMarkers(QPainter &painter, const Placement &placement) const
{
    // White within black shows on any colour.
    const auto mark = [&](Cell cell, double width) {
        const QRectF exact = placement.rectOf(cell);
        QRectF frame({}, exact.size().expandedTo({smallestMarker, smallestMarker}));
        frame.moveCenter(exact.center());
        if (!frame.intersects(placement.shown))
            return;
        painter.setPen(QPen(QColor(0, 0, 0, 170), width + 2));
        painter.drawRect(frame);
        painter.setPen(QPen(Qt::white, width));
        painter.drawRect(frame);
    };
    painter.setRenderHint(QPainter::Antialiasing);
    mark(m_viewport.selected(), 2);
    if (const std::optional<Cell> hovered = m_viewport.hovered())
        mark(*hovered, 1);
}

void HeatMapView::resizeEvent(QResizeEvent * /*event*/)
{
    m_viewport.setPaneSize(size() - QSize(0, colourScaleHeight(fontMetrics())));
}

void HeatMapView::wheelEvent(QWheelEvent *event)
{
    const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
    m_viewport.zoomBy(std::pow(zoomStep, notches), event->position());
    m_viewport.hover(m_viewport.cellAt(event->position()));
}

void HeatMapView::mousePressEvent(QMouseEvent *event)
{
    m_lastMouse = event->pos();
    if (const std::optional<Cell> cell = m_viewport.cellAt(event->pos()))
        m_viewport.select(*cell);
}

void HeatMapView::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons() & Qt::LeftButton)
        m_viewport.panBy(event->pos() - m_lastMouse);
    else
        m_viewport.hover(m_viewport.cellAt(event->pos()));
    m_lastMouse = event->pos();
}

void HeatMapView::mouseDoubleClickEvent(QMouseEvent * /*event*/)
{
    if (m_viewport.isZoomed())
        m_viewport.fit();
    else
        m_viewport.zoomToSelected();
}

void HeatMapView::leaveEvent(QEvent * /*event*/)
{
    m_viewport.hover(std::nullopt);
}

void HeatMapView::stepSelection(int rows, int cols)
{
    const Cell from = m_viewport.selected();
    m_viewport.select({from.row + rows, from.col + cols});
    m_viewport.revealSelected();
}

void HeatMapView::keyPressEvent(QKeyEvent *event)
{
    const QPointF selected = m_viewport.place().rectOf(m_viewport.selected()).center();
    switch (event->key()) {
    case Qt::Key_Up:
        return stepSelection(-1, 0);
    case Qt::Key_Down:
        return stepSelection(1, 0);
    case Qt::Key_Left:
        return stepSelection(0, -1);
    case Qt::Key_Right:
        return stepSelection(0, 1);
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return m_viewport.zoomBy(zoomStep, selected);
    case Qt::Key_Minus:
        return m_viewport.zoomBy(1 / zoomStep, selected);
    case Qt::Key_0:
        return m_viewport.fit();
    default:
        QWidget::keyPressEvent(event);
    }
}
