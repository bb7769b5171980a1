#include "ui/sheet/sheet_view.h"

#include "ui/common/hint_card.h"
#include "ui/sheet/cell_delegate.h"

#include <QHeaderView>
#include <QPainter>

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
        QColor accent = theme::colour(theme::Tone::Neutral, palette());
        painter->fillRect(
            rect.adjusted(isRow ? rect.width() - 2 : 0, isRow ? 0 : rect.height() - 2, 0, 0),
            accent);
        accent.setAlpha(30);
        painter->fillRect(rect, accent);
    }

private:
    const SheetView &m_view;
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

bool SheetView::hasWholeRows() const
{
    return selection().cols > lastCell().col;
}

bool SheetView::hasWholeColumns() const
{
    return selection().rows > lastCell().row;
}

Cell SheetView::lastCell() const
{
    const Matrix *matrix = m_cells->matrix();
    return matrix ? Cell{matrix->rows() - 1, matrix->cols() - 1} : Cell();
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

void SheetView::selectAll()
{
    span({}, lastCell());
}

// After rows or columns came or went, and after a page was turned.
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
    // Sides that are out of sight, perhaps on another page, are drawn just beyond the edge.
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
    const QColor accent = theme::colour(theme::Tone::Neutral, palette());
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
