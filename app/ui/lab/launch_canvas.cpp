#include "ui/lab/launch_canvas.h"

#include "ui/common/input.h"

#include <QMouseEvent>

#include <cmath>

namespace
{

constexpr double readableSide = 40;
constexpr double largestSide = 72;
constexpr double smallestMarker = 9;
constexpr int focusRoom = 4; // below the picture

// Places are square, unless that would leave a sliver of a picture.
double scaleFor(const StretchedAxis &axis, double side, double fittingSide)
{
    constexpr double leastShare = 0.3;
    const double fitting = axis.fittingScale();
    return std::max(side, fittingSide < leastShare * fitting ? std::min(fitting, readableSide) : 0);
}

} // namespace

LaunchCanvas::LaunchCanvas()
{
    setAccessibleName("Threads over cells");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LaunchCanvas::setLaunch(const ga_launch_shape &shape)
{
    ga_launch_map &map = m_picture.map;
    ga_launch_map_make(&shape, &map);
    std::vector<qint64> rows{0};
    std::vector<qint64> cols{0, map.cols};
    for (size_t i = 0; i < map.area_count; i++) {
        const ga_box &box = map.areas[i].box;
        rows.push_back(box.top + box.rows);
        cols.push_back(box.left + box.cols);
    }
    m_picture.down.reset(rows, true);
    m_picture.across.reset(cols, !map.shape.is_linear);
    m_selected = {};
    m_hovered.reset();
    fit();
}

ga_place LaunchCanvas::current() const
{
    const Cell cell = m_hovered.value_or(m_selected);
    return ga_launch_place(&m_picture.map, cell.row, cell.col);
}

QPointF LaunchCanvas::placeAt(QPointF pixel) const
{
    return {m_picture.across.placeAt(pixel.x()), m_picture.down.placeAt(pixel.y())};
}

QPointF LaunchCanvas::middle() const
{
    return {m_picture.across.pane() / 2, m_picture.down.pane() / 2};
}

QPointF LaunchCanvas::selectedPlace() const
{
    return {static_cast<double>(m_selected.col) + 0.5, static_cast<double>(m_selected.row) + 0.5};
}

QPointF LaunchCanvas::selectedPixel() const
{
    const QPointF place = selectedPlace();
    return {m_picture.across.pixelOf(place.x()), m_picture.down.pixelOf(place.y())};
}

// The last cell that has a thread of its own.
Cell LaunchCanvas::edge() const
{
    const ga_launch_map &map = m_picture.map;
    ga_box last{};
    for (size_t i = 0; i < map.area_count && map.areas[i].kind == GA_PLACE_COVERED; i++)
        last = map.areas[i].box;
    return {last.top + last.rows - 1, last.left + last.cols - 1};
}

double LaunchCanvas::fittingSide() const
{
    return std::min({m_picture.across.fittingScale(), m_picture.down.fittingScale(), largestSide});
}

void LaunchCanvas::look(double side, QPointF place, QPointF pixel)
{
    const double least = fittingSide();
    m_side = std::clamp(side, least, largestSide);
    m_isZoomed = m_side > least;
    for (StretchedAxis *axis : {&m_picture.across, &m_picture.down})
        axis->setScale(scaleFor(*axis, m_side, least));
    m_picture.across.pin(place.x(), pixel.x());
    m_picture.down.pin(place.y(), pixel.y());
    announce();
}

void LaunchCanvas::zoomToEdge()
{
    select(edge());
    look(readableSide, selectedPlace(), middle());
}

void LaunchCanvas::hover(QPointF pixel)
{
    const QPointF place = placeAt(pixel);
    const Cell cell{static_cast<qint64>(std::floor(place.y())),
                    static_cast<qint64>(std::floor(place.x()))};
    const bool isThere = ga_launch_place(&m_picture.map, cell.row, cell.col).kind != GA_PLACE_EMPTY;
    m_hovered = isThere ? std::optional(cell) : std::nullopt;
    announce();
}

void LaunchCanvas::select(Cell cell)
{
    if (ga_launch_place(&m_picture.map, cell.row, cell.col).kind == GA_PLACE_EMPTY)
        return;
    m_selected = cell;
    m_hovered.reset();
    if (QRectF({}, 2 * middle()).contains(selectedPixel()))
        announce();
    else
        look(m_side, selectedPlace(), middle());
}

void LaunchCanvas::announce()
{
    update();
    emit changed();
}

void LaunchCanvas::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    const QRectF shown = m_picture.rectOf(m_picture.window()) & QRectF({}, 2 * middle());
    if (hasFocus())
        painter.fillRect(QRectF(0, shown.bottom() + 2, shown.width(), 2), palette().highlight());
    painter.setClipRect(shown);
    m_picture.paint(painter, palette());
    m_picture.outlineBlock(painter, current(), palette());

    const Cell cell = m_hovered.value_or(m_selected);
    const QRectF exact = m_picture.rectOf({cell.row, cell.col, 1, 1});
    if (!exact.adjusted(-1, -1, 1, 1).intersects(shown))
        return;
    QRectF frame({}, exact.size().expandedTo({smallestMarker, smallestMarker}));
    frame.moveCenter(exact.center());
    if (frame.size() != exact.size()) { // a marker on the rim stays whole
        frame.moveTo(std::max(std::min(frame.left(), shown.right() - frame.width()), 0.0),
                     std::max(std::min(frame.top(), shown.bottom() - frame.height()), 0.0));
    }
    painter.setPen(
        QPen(palette().color(QPalette::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(frame.adjusted(1, 1, -1, -1));
}

void LaunchCanvas::resizeEvent(QResizeEvent * /*event*/)
{
    const QPointF corner = placeAt({});
    m_picture.across.setPane(std::max(width(), 1));
    m_picture.down.setPane(std::max(height() - focusRoom, 1));
    look(m_isZoomed ? m_side : 0, corner, {});
}

void LaunchCanvas::wheelEvent(QWheelEvent *event)
{
    look(m_side * zoomOf(*event), placeAt(event->position()), event->position());
    hover(event->position());
}

void LaunchCanvas::mousePressEvent(QMouseEvent *event)
{
    m_lastMouse = event->pos();
    hover(event->pos());
    m_selected = m_hovered.value_or(m_selected);
}

void LaunchCanvas::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        look(m_side, placeAt(middle()), middle() + (event->pos() - m_lastMouse));
    else
        hover(event->pos());
    m_lastMouse = event->pos();
}

void LaunchCanvas::mouseDoubleClickEvent(QMouseEvent *event)
{
    look(m_isZoomed ? 0 : readableSide, selectedPlace(), event->pos());
    hover(event->pos());
}

void LaunchCanvas::leaveEvent(QEvent * /*event*/)
{
    m_hovered.reset();
    announce();
}

void LaunchCanvas::keyPressEvent(QKeyEvent *event)
{
    if (const auto step = arrowOf(*event))
        select({m_selected.row + step->y(), m_selected.col + step->x()});
    else if (const auto zoom = zoomOf(*event))
        look(m_side * *zoom, selectedPlace(), selectedPixel());
    else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End)
        select(event->key() == Qt::Key_Home ? Cell() : edge());
    else if (event->key() == Qt::Key_E)
        zoomToEdge();
    else if (event->key() == Qt::Key_0)
        fit();
    else
        QWidget::keyPressEvent(event);
}
