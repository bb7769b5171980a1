// A spreadsheet's clicks and drags, on its cells and its headers.
#include "ui/sheet/sheet_view.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QMouseEvent>

void SheetView::connectHeader(Qt::Orientation orientation)
{
    QHeaderView *header = orientation == Qt::Vertical ? verticalHeader() : horizontalHeader();
    header->setSectionsClickable(true);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
    disconnect(header, &QHeaderView::sectionEntered, this, nullptr);
    connect(header, &QHeaderView::sectionPressed, this, [this, orientation](int section) {
        selectLine(orientation, section,
                   QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
    });
    connect(header, &QHeaderView::sectionEntered, this,
            [this, orientation](int section) { selectLine(orientation, section, true); });
    connect(header, &QWidget::customContextMenuRequested, this,
            [this, header, orientation](const QPoint &position) {
                const bool isRow = orientation == Qt::Vertical;
                const Cell near = cellNear(position);
                const Cell cell = isRow ? Cell{near.row, 0} : Cell{0, near.col};
                if (!(isRow ? hasWholeRows() : hasWholeColumns()) || !contains(selection(), cell))
                    selectLine(orientation, header->logicalIndexAt(position), false);
                emit menuWanted(header->viewport()->mapToGlobal(position), orientation);
            });
}

void SheetView::selectLine(Qt::Orientation header, int section, bool extends)
{
    if (section < 0)
        return;
    setFocus();
    if (header == Qt::Vertical) {
        const qint64 row = m_cells->origin().row + section;
        span({extends ? m_active.row : row, 0}, {row, lastCell().col});
    } else {
        const qint64 col = m_cells->origin().col + section;
        span({0, extends ? m_active.col : col}, {lastCell().row, col});
    }
}

Cell SheetView::cellNear(const QPoint &position) const
{
    const auto section = [](const QHeaderView *header, int at) {
        const int found = header->logicalIndexAt(at);
        return found >= 0 || at <= 0 ? std::max(found, 0) : header->count() - 1;
    };
    return clamped({m_cells->origin().row + section(verticalHeader(), position.y()),
                    m_cells->origin().col + section(horizontalHeader(), position.x())});
}

void SheetView::dragTo(const QPoint &position)
{
    const Cell cell = cellNear(position);
    if (!(cell == m_far))
        span(m_active, cell);
    if (!viewport()->rect().contains(position))
        reveal(cell);
}

void SheetView::mousePressEvent(QMouseEvent *event)
{
    const Cell cell = cellNear(event->pos());
    if (!indexAt(event->pos()).isValid() ||
        (event->button() != Qt::LeftButton && contains(selection(), cell)))
        return;
    span(event->modifiers().testFlag(Qt::ShiftModifier) ? m_active : cell, cell);
    m_dragPosition = event->pos();
    if (event->button() == Qt::LeftButton)
        m_dragScroll.start();
}

void SheetView::mouseMoveEvent(QMouseEvent *event)
{
    m_dragPosition = event->pos();
    if (m_dragScroll.isActive() && viewport()->rect().contains(m_dragPosition))
        dragTo(m_dragPosition);
}

void SheetView::mouseReleaseEvent(QMouseEvent * /*event*/)
{
    m_dragScroll.stop();
}

void SheetView::mouseDoubleClickEvent(QMouseEvent *event)
{
    const QModelIndex index = indexAt(event->pos());
    if (event->button() != Qt::LeftButton || !index.isValid())
        return;
    span(m_cells->cellAt(index), m_cells->cellAt(index));
    edit(index);
}

void SheetView::contextMenuEvent(QContextMenuEvent *event)
{
    const QRect active = visualRect(m_cells->indexOf(m_active));
    const bool isByKey = event->reason() == QContextMenuEvent::Keyboard;
    emit menuWanted(isByKey ? viewport()->mapToGlobal((active & viewport()->rect()).bottomLeft())
                            : event->globalPos(),
                    Qt::Horizontal | Qt::Vertical);
}
