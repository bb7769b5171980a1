// A spreadsheet's keys.
#include "ui/sheet/sheet_view.h"

#include <QHeaderView>
#include <QKeyEvent>

std::optional<Cell> SheetView::destination(const QKeyEvent &key, Cell from) const
{
    const bool leaps = key.modifiers().testFlag(Qt::ControlModifier);
    const Cell last = lastCell();
    const int screen = std::max(viewport()->height() / verticalHeader()->defaultSectionSize(), 1);
    switch (key.key()) {
    case Qt::Key_Up:
        return Cell{leaps ? 0 : from.row - 1, from.col};
    case Qt::Key_Down:
        return Cell{leaps ? last.row : from.row + 1, from.col};
    case Qt::Key_Left:
        return Cell{from.row, leaps ? 0 : from.col - 1};
    case Qt::Key_Right:
        return Cell{from.row, leaps ? last.col : from.col + 1};
    case Qt::Key_Home:
        return Cell{leaps ? 0 : from.row, 0};
    case Qt::Key_End:
        return Cell{leaps ? last.row : from.row, last.col};
    case Qt::Key_PageUp:
        return Cell{from.row - screen, from.col};
    case Qt::Key_PageDown:
        return Cell{from.row + screen, from.col};
    default:
        return {};
    }
}

// False at either end of the matrix.
bool SheetView::tab(bool backwards)
{
    const qint64 cols = lastCell().col + 1;
    const qint64 position = m_active.row * cols + m_active.col + (backwards ? -1 : 1);
    const Cell to{position / cols, position % cols};
    if (position < 0 || to.row > lastCell().row)
        return false;
    const qint64 first = std::min(m_firstTabbed.value_or(m_active.col), to.col);
    span(to, to);
    reveal(to);
    m_firstTabbed = first;
    return true;
}

bool SheetView::navigate(const QKeyEvent &key)
{
    const bool shifts = key.modifiers().testFlag(Qt::ShiftModifier);
    const bool controls = key.modifiers().testFlag(Qt::ControlModifier);
    if (key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab)
        return !controls && tab(shifts || key.key() == Qt::Key_Backtab);
    if (key.key() == Qt::Key_Space && (shifts || controls)) {
        span({controls ? 0 : m_active.row, shifts ? 0 : m_active.col},
             {controls ? lastCell().row : m_far.row, shifts ? lastCell().col : m_far.col});
        return true;
    }
    const bool isEnter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    const bool extends = shifts && !isEnter;
    const std::optional<Cell> to =
        isEnter ? Cell{m_active.row + (shifts ? -1 : 1), m_firstTabbed.value_or(m_active.col)}
                : destination(key, extends ? m_far : m_active);
    if (!to)
        return false;
    span(extends ? m_active : *to, *to);
    // Widening a selection of whole columns must not run off to their last row.
    const bool isSideways = key.key() == Qt::Key_Left || key.key() == Qt::Key_Right;
    const bool isUpright = key.key() == Qt::Key_Up || key.key() == Qt::Key_Down;
    reveal({isSideways && hasWholeColumns() ? cellNear({}).row : m_far.row,
            isUpright && hasWholeRows() ? cellNear({}).col : m_far.col});
    return true;
}

// Tab comes here first, and moves the focus on if the sheet has no use for it.
bool SheetView::event(QEvent *event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        viewport()->update();
    if (event->type() != QEvent::KeyPress || state() == EditingState)
        return GridView::event(event);
    const auto &key = *static_cast<QKeyEvent *>(event);
    if (navigate(key))
        return true;
    if (key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab)
        return focusNextPrevChild(key.key() == Qt::Key_Tab);
    return GridView::event(event);
}

void SheetView::keyPressEvent(QKeyEvent *event)
{
    const bool types = !event->text().isEmpty() && event->text().front().isPrint() &&
                       !(event->modifiers() & (Qt::ControlModifier | Qt::AltModifier));
    if (event->key() == Qt::Key_Escape)
        hideHint();
    if (state() == EditingState || (!types && event->key() != Qt::Key_F2)) {
        event->ignore();
        return;
    }
    hideHint();
    reveal(m_active);
    setCurrentIndex(m_cells->indexOf(m_active));
    edit(currentIndex(), types ? AnyKeyPressed : EditKeyPressed, event);
}
