#include "ui/sheet/sheet_view.h"

#include "ui/common/input.h"
#include "ui/common/parts.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace
{

// Tints and underlines the sections of the selection.
class MarkedHeader : public QHeaderView
{
public:
    MarkedHeader(Qt::Orientation orientation, SheetView &view)
        : QHeaderView(orientation, &view), m_view(view)
    {
    }

protected:
    void paintSection(QPainter *painter, const QRect &rect, int section) const override
    {
        painter->save();
        QHeaderView::paintSection(painter, rect, section);
        painter->restore();
        const bool isRow = orientation() == Qt::Vertical;
        const Cell origin = m_view.cells().origin();
        Cell cell = m_view.activeCell();
        (isRow ? cell.row : cell.col) = section + (isRow ? origin.row : origin.col);
        if (!contains(m_view.selection(), cell))
            return;
        QColor accent = theme::accent(palette());
        painter->fillRect(
            rect.adjusted(isRow ? rect.width() - 2 : 0, isRow ? 0 : rect.height() - 2, 0, 0),
            accent);
        accent.setAlpha(30);
        painter->fillRect(rect, accent);
    }

private:
    const SheetView &m_view;
};

constexpr int cellPadding = 6;

bool endsEntry(int key)
{
    return isEnter(key) || key == Qt::Key_Tab || key == Qt::Key_Backtab || key == Qt::Key_Up ||
           key == Qt::Key_Down;
}

// Paints a sheet's cells with its selection, and edits them. A bad entry keeps its editor open.
class CellDelegate : public QStyledItemDelegate
{
public:
    explicit CellDelegate(SheetView &view) : QStyledItemDelegate(&view), m_view(view) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        const Cell cell = m_view.cells().cellAt(index);
        const bool isSelected = contains(m_view.selection(), cell);
        const QColor base = option.palette.base().color();
        const QColor accent = theme::accent(option.palette);
        const QVariant value = index.data(Qt::BackgroundRole);
        QColor fill = value.isValid() ? value.value<QColor>() : base;
        if (isSelected && !(cell == m_view.activeCell()))
            fill =
                value.isValid() ? theme::blend(fill, base, 0.25) : theme::blend(base, accent, 0.14);

        painter->save();
        painter->fillRect(option.rect, fill);
        painter->setFont(option.font);
        painter->setPen(value.isValid() ? theme::inkOn(fill) : option.palette.text().color());
        const QRect room = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
        painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                          option.fontMetrics.elidedText(index.data().toString(),
                                                        option.textElideMode, room.width()));
        painter->restore();
    }

    QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem & /*option*/,
                          const QModelIndex & /*index*/) const override
    {
        auto *editor = new QLineEdit(parent);
        editor->setAlignment(Qt::AlignRight);
        return editor;
    }

    // A slow edit that ends meanwhile must not take away what is being typed.
    void setEditorData(QWidget *editor, const QModelIndex &index) const override
    {
        if (!static_cast<QLineEdit *>(editor)->isModified())
            QStyledItemDelegate::setEditorData(editor, index);
    }

    void setModelData(QWidget *editor, QAbstractItemModel *model,
                      const QModelIndex &index) const override
    {
        if (static_cast<QLineEdit *>(editor)->text() != index.data(Qt::EditRole).toString())
            QStyledItemDelegate::setModelData(editor, model, index);
    }

protected:
    bool eventFilter(QObject *editor, QEvent *event) override
    {
        if (event->type() != QEvent::KeyPress || !endsEntry(static_cast<QKeyEvent *>(event)->key()))
            return QStyledItemDelegate::eventFilter(editor, event);
        const auto &key = *static_cast<QKeyEvent *>(event);
        auto *field = static_cast<QLineEdit *>(editor);
        const QString text = field->text();
        if (const QString reason = cellRefusal(m_view.cells().matrix()->dtype(), text);
            !reason.isEmpty()) {
            m_view.showHint(reason, theme::Tone::Bad);
            return true;
        }
        const bool fills = key.modifiers().testFlag(Qt::ControlModifier) && isEnter(key.key());
        if (!fills)
            emit commitData(field);
        emit closeEditor(field);
        if (fills)
            emit m_view.filled(text);
        else
            m_view.navigate(key);
        return true;
    }

private:
    SheetView &m_view;
};

} // namespace

SheetView::SheetView(MatrixModel *model)
    : GridView(model), m_cells(model), m_hint(new HintCard(viewport()))
{
    setHorizontalHeader(new MarkedHeader(Qt::Horizontal, *this));
    setVerticalHeader(new MarkedHeader(Qt::Vertical, *this));
    styleHeaders();
    connectHeader(Qt::Horizontal);
    connectHeader(Qt::Vertical);
    setItemDelegate(new CellDelegate(*this));
    setSelectionMode(NoSelection);
    setCornerButtonEnabled(true);
    setAutoScroll(false);
    connect(model, &MatrixModel::modelReset, this, &SheetView::followReset);
    m_dragScroll.setInterval(40);
    connect(&m_dragScroll, &QTimer::timeout, this, [this] { dragTo(m_dragPosition); });
}

ga_area SheetView::selection() const
{
    return {std::min(m_active.row, m_far.row), std::min(m_active.col, m_far.col),
            std::abs(m_far.row - m_active.row) + 1, std::abs(m_far.col - m_active.col) + 1};
}

Cell SheetView::lastCell() const
{
    const Matrix *matrix = m_cells->matrix();
    return matrix ? Cell{matrix->pageRows() - 1, matrix->cols() - 1} : Cell();
}

Cell SheetView::clamped(Cell cell) const
{
    return {std::clamp<qint64>(cell.row, 0, lastCell().row),
            std::clamp<qint64>(cell.col, 0, lastCell().col)};
}

void SheetView::span(Cell active, Cell far)
{
    m_active = clamped(active);
    m_far = clamped(far);
    m_firstTabbed.reset();
    m_hint->hide();
    setCurrentIndex(m_cells->indexOf(m_active));
    for (QWidget *part : {viewport(), horizontalHeader()->viewport(), verticalHeader()->viewport()})
        part->update();
    emit selectionMoved();
}

void SheetView::reveal(Cell cell)
{
    m_cells->turnTo(cell);
    executeDelayedItemsLayout();
    scrollTo(m_cells->indexOf(cell));
}

void SheetView::select(ga_area block)
{
    const Cell first = clamped({block.row, block.col});
    span(first, {block.row + block.rows - 1, block.col + block.cols - 1});
    // Whole rows show in any column, so the view need not jump back to the first.
    const Cell corner = cellNear({});
    reveal({hasWholeColumns() ? corner.row : first.row, hasWholeRows() ? corner.col : first.col});
}

// Whole columns of all pages are on the present one too.
void SheetView::selectCells(ga_area block)
{
    const qint64 rows = lastCell().row + 1;
    if (block.rows <= rows)
        emit pageWanted(block.row / rows);
    block.row %= rows;
    select(block);
}

// After rows or columns came or went, and after a part was turned.
void SheetView::followReset()
{
    m_active = clamped(m_active);
    m_far = clamped(m_far);
    setCurrentIndex(m_cells->indexOf(m_active));
    m_hint->hide();
}

void SheetView::paintEvent(QPaintEvent *event)
{
    GridView::paintEvent(event);
    // Sides that are out of sight, perhaps on another part, are drawn just beyond the edge.
    const auto edge = [this](const QHeaderView *header, qint64 section) {
        constexpr int beyond = 8;
        const int end = std::max(viewport()->width(), viewport()->height()) + beyond;
        if (section < 0 || section > header->count())
            return section < 0 ? -beyond : end;
        const int at = section == header->count()
                           ? header->length() - header->offset()
                           : header->sectionViewportPosition(static_cast<int>(section));
        return std::clamp(at, -beyond, end);
    };
    const ga_area block = selection();
    const Cell first{block.row - m_cells->origin().row, block.col - m_cells->origin().col};
    const QRectF outline(
        QPointF(edge(horizontalHeader(), first.col), edge(verticalHeader(), first.row)),
        QPointF(edge(horizontalHeader(), first.col + block.cols),
                edge(verticalHeader(), first.row + block.rows)));
    if (outline.isEmpty())
        return;
    const QColor base = palette().base().color();
    const QColor accent = theme::accent(palette());
    QPainter painter(viewport());
    // The accent alone would be lost among the blues of the colour scale.
    painter.setPen(QPen(base, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(outline.adjusted(2, 2, -2, -2));
    painter.setPen(QPen(hasFocus() ? accent : theme::blend(base, accent, 0.55), 2, Qt::SolidLine,
                        Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(outline.adjusted(1, 1, -1, -1));
}

void SheetView::showHint(const QString &text, theme::Tone tone)
{
    const ga_area block = selection();
    const Cell last = state() == EditingState
                          ? m_active
                          : Cell{block.row + block.rows - 1, block.col + block.cols - 1};
    QRect cause = visualRect(m_cells->indexOf(m_active));
    if (const QRect end = visualRect(m_cells->indexOf(last)); viewport()->rect().contains(end))
        cause |= end;
    m_hint->showBeside(cause, text, tone);
}

void SheetView::hideHint()
{
    m_hint->hide();
}

void SheetView::closeEditor(QWidget *editor, QAbstractItemDelegate::EndEditHint hint)
{
    GridView::closeEditor(editor, hint);
    m_hint->hide();
}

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
    const bool enters = isEnter(key.key());
    const bool extends = shifts && !enters;
    const std::optional<Cell> to =
        enters ? Cell{m_active.row + (shifts ? -1 : 1), m_firstTabbed.value_or(m_active.col)}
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
