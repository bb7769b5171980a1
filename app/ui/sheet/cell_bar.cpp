#include "ui/sheet/cell_bar.h"

#include "ui/common/text.h"
#include "ui/sheet/sheet_view.h"

#include <QKeyEvent>

namespace
{

QString range(qint64 first, qint64 count)
{
    return QString::number(first + 1) + (count > 1 ? ':' + QString::number(first + count) : "");
}

} // namespace

CellBar::CellBar(SheetView &sheet) : m_sheet(sheet)
{
    m_place->setToolTip(
        "Go to a cell: type its row and column, or ranges such as 1:10, 2:end (Ctrl+G)");
    m_place->setPlaceholderText("row, column");
    m_place->setFont(theme::fixedFont());
    m_place->setTextMargins(6, 0, 6, 0);
    m_place->setFixedWidth(m_place->fontMetrics().horizontalAdvance(QString(19, '0')));
    m_place->installEventFilter(this);
    setLayout(hbox({m_place, {m_value, 1}}, 12));
    connect(m_place, &QLineEdit::returnPressed, this, &CellBar::go);
    connect(&sheet, &SheetView::selectionMoved, this, &CellBar::refresh);
}

void CellBar::askWhere()
{
    m_place->setFocus();
    m_place->selectAll();
}

void CellBar::go()
{
    ga_area block{};
    ga_error error{};
    if (ga_area_parse_on_page(m_sheet.cells().matrix()->get(), m_sheet.cells().page(),
                              qUtf8Printable(m_place->text()), &block, &error) != GA_OK) {
        m_value->setInk(Label::Error);
        m_value->scaled(1);
        m_value->setText(error.message);
        return;
    }
    m_sheet.selectCells(block);
    m_sheet.setFocus();
}

void CellBar::refresh()
{
    const Matrix *matrix = m_sheet.cells().matrix();
    if (!matrix)
        return;
    const ga_area block = m_sheet.selection();
    if (!m_place->hasFocus()) {
        m_place->setText(range(block.row, block.rows) + ", " + range(block.col, block.cols) +
                         (matrix->pages() > 1 ? ", " + range(m_sheet.cells().page(), 1) : ""));
        m_place->setCursorPosition(0);
    }
    m_value->setInk(Label::Normal);
    m_value->setFont(theme::fixedFont());
    m_value->setText(
        text::scalar(matrix->at(m_sheet.cells().inMatrix(m_sheet.activeCell())), matrix->dtype()));
}

bool CellBar::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::FocusOut)
        refresh();
    if (event->type() == QEvent::KeyPress &&
        static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)
        m_sheet.setFocus();
    return false;
}
