#include "ui/session/viewport.h"

#include <algorithm>
#include <utility>

namespace
{

constexpr double readableCellSize = 92;
constexpr double largestCellSize = 180;
// Cells are square, but stretch to fill the pane's width and this share of its height.
constexpr double leastHeightShare = 0.3;

// The pixel at which one direction of the cells begins, so that `centre` is as near to the pane's
// middle as it can be with no gap at either edge. Cells that fit begin at the edge.
double startOf(double extent, double pane, double centre)
{
    return std::clamp(pane / 2 - centre, std::min(pane - extent, 0.0), 0.0);
}

QPointF middleOf(QSizeF size)
{
    return {size.width() / 2, size.height() / 2};
}

// Between a cell of the matrix and its place on the screen, either way.
Cell turned(Cell cell, bool isTransposed)
{
    return isTransposed ? Cell{cell.col, cell.row} : cell;
}

} // namespace

QPointF Placement::toCells(QPointF pixel) const
{
    return {(pixel.x() - cells.left()) / cell.width(), (pixel.y() - cells.top()) / cell.height()};
}

QRectF Placement::rectOf(Cell which) const
{
    which = turned(which, isTransposed);
    const QPointF offset(static_cast<double>(which.col) * cell.width(),
                         static_cast<double>(which.row) * cell.height());
    return {cells.topLeft() + offset, cell};
}

ga_region Placement::region() const
{
    const QPointF first = toCells(shown.topLeft());
    return {first.y(), first.x(), shown.height() / cell.height(), shown.width() / cell.width()};
}

void Viewport::reset(qint64 rows, qint64 cols, bool plotsVectors)
{
    m_plotsVectors = plotsVectors;
    m_isTransposed = plotsVectors && cols == 1;
    const Cell count = turned({rows, cols}, m_isTransposed);
    m_size = {static_cast<double>(count.col), static_cast<double>(count.row)};
    m_hovered.reset();
    m_selected = {};
    fit();
}

void Viewport::keepSquare(bool isKept)
{
    if (std::exchange(m_isSquare, isKept) != isKept)
        emit moved();
}

void Viewport::setPaneSize(QSizeF pane)
{
    m_pane = pane.expandedTo({1, 1});
    emit moved();
}

double Viewport::fittedCellSize() const
{
    const double across = m_pane.width() / m_size.width();
    return isLine() ? across : std::min(across, m_pane.height() / m_size.height());
}

Placement Viewport::place() const
{
    const double side = fittedCellSize() * m_zoom;
    const double tall = std::max(side, leastHeightShare * m_pane.height() / m_size.height());
    const QSizeF stretched(std::max(side, m_pane.width() / m_size.width()),
                           isLine() ? m_pane.height() : tall);
    const QSizeF cell = m_isSquare && !isLine() ? QSizeF(side, side) : stretched;
    const QSizeF extent(cell.width() * m_size.width(), cell.height() * m_size.height());
    const QPointF start(startOf(extent.width(), m_pane.width(), m_centre.x() * cell.width()),
                        startOf(extent.height(), m_pane.height(), m_centre.y() * cell.height()));
    const QRectF cells(start, extent);
    return {cells, cells & QRectF({0, 0}, m_pane), cell, m_isTransposed};
}

std::optional<Cell> Viewport::cellAt(QPointF pixel) const
{
    const Placement placement = place();
    const QPointF at = placement.toCells(pixel);
    if (!placement.shown.contains(pixel) || at.x() >= m_size.width() || at.y() >= m_size.height())
        return std::nullopt;
    return turned({static_cast<qint64>(at.y()), static_cast<qint64>(at.x())}, m_isTransposed);
}

void Viewport::fit()
{
    m_zoom = 1;
    m_centre = middleOf(m_size);
    emit moved();
}

void Viewport::zoomBy(double factor, QPointF fixedPixel)
{
    const QPointF fixed = place().toCells(fixedPixel);
    m_zoom = std::max(1.0, std::min(m_zoom * factor, largestCellSize / fittedCellSize()));
    const QSizeF cell = place().cell;
    const QPointF offset = middleOf(m_pane) - fixedPixel;
    centreOn(fixed + QPointF(offset.x() / cell.width(), offset.y() / cell.height()));
}

void Viewport::panBy(QPointF pixels)
{
    centreOn(place().toCells(middleOf(m_pane) - pixels));
}

void Viewport::zoomToSelected()
{
    m_zoom = std::max(m_zoom, readableCellSize / fittedCellSize());
    centreOn(middleOfSelected());
}

void Viewport::revealSelected()
{
    const Placement placement = place();
    if (!placement.shown.contains(placement.rectOf(m_selected).center()))
        centreOn(middleOfSelected());
}

QPointF Viewport::middleOfSelected() const
{
    const Cell place = turned(m_selected, m_isTransposed);
    return {static_cast<double>(place.col) + 0.5, static_cast<double>(place.row) + 0.5};
}

void Viewport::centreOn(QPointF centre)
{
    m_centre = centre;
    m_centre = place().toCells(middleOf(m_pane)); // as near to it as the edges allow
    emit moved();
}

void Viewport::select(Cell cell)
{
    const Cell count =
        turned({static_cast<qint64>(m_size.height()), static_cast<qint64>(m_size.width())},
               m_isTransposed);
    m_selected = {std::clamp<qint64>(cell.row, 0, count.row - 1),
                  std::clamp<qint64>(cell.col, 0, count.col - 1)};
    m_hovered.reset();
    emit selectionChanged();
}

void Viewport::step(int right, int down)
{
    const Cell by = isLine() ? turned({0, right + down}, m_isTransposed) : Cell{down, right};
    select({m_selected.row + by.row, m_selected.col + by.col});
    revealSelected();
}

void Viewport::hover(std::optional<Cell> cell)
{
    if (cell == m_hovered)
        return;
    m_hovered = cell;
    emit hoverChanged();
}
