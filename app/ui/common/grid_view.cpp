#include "ui/common/grid_view.h"

#include "ui/common/parts.h"

#include <QHeaderView>

namespace
{

QSpinBox *makePartBox(const QString &name)
{
    auto *box = described(new QSpinBox, name);
    box->setPrefix(name + ' ');
    box->setKeyboardTracking(false);
    box->setMinimum(1);
    return box;
}

void showPart(QSpinBox *box, qint64 first, qint64 count)
{
    const QSignalBlocker blocker(box);
    box->setMaximum(static_cast<int>((count - 1) / GridModel::partSize) + 1);
    box->setSuffix(" of " + QString::number(box->maximum()));
    box->setValue(static_cast<int>(first / GridModel::partSize) + 1);
    box->setVisible(box->maximum() > 1);
}

} // namespace

GridView::GridView(GridModel *model) : m_model(model)
{
    model->setParent(this);
    setModel(model);
    setFont(theme::fixedFont());
    setSelectionMode(SingleSelection);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle); // keeps the exponent
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    styleHeaders();
}

void GridView::styleHeaders()
{
    for (QHeaderView *header : {horizontalHeader(), verticalHeader()}) {
        header->setHighlightSections(false);
        header->setSectionsClickable(false);
        header->setTextElideMode(Qt::ElideRight);
        header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    verticalHeader()->setMaximumWidth(200);
}

void GridView::goTo(Cell cell)
{
    m_model->turnTo(cell);
    setCurrentIndex(m_model->indexOf(cell));
}

int GridView::fittingWidth() const
{
    const bool editable = m_model->flags(m_model->index(0, 0)).testFlag(Qt::ItemIsEditable);
    const int characters = std::max(m_model->usualLength(), editable ? 8 : 4) + 2;
    return fontMetrics().horizontalAdvance(QString(characters, '0'));
}

void GridView::fitColumns()
{
    horizontalHeader()->setDefaultSectionSize(fittingWidth());
}

void GridView::widenColumns()
{
    if (const int width = fittingWidth(); width > horizontalHeader()->defaultSectionSize())
        horizontalHeader()->setDefaultSectionSize(width);
}

void GridView::currentChanged(const QModelIndex &current, const QModelIndex &previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid())
        emit cellChosen(m_model->cellAt(current));
}

Pager::Pager(const GridModel &model)
    : m_model(model), m_rowPart(makePartBox("Row part")), m_colPart(makePartBox("Column part"))
{
    setLayout(hbox({m_rowPart, m_colPart}));
    for (QSpinBox *box : {m_rowPart, m_colPart}) {
        connect(box, numberChanged, this, [this] {
            emit turned({(m_rowPart->value() - 1) * GridModel::partSize,
                         (m_colPart->value() - 1) * GridModel::partSize});
        });
    }
    connect(&model, &GridModel::modelReset, this, &Pager::refresh);
    refresh();
}

void Pager::refresh()
{
    const Matrix *matrix = m_model.matrix();
    showPart(m_rowPart, m_model.origin().row, matrix ? matrix->pageRows() : 1);
    showPart(m_colPart, m_model.origin().col, matrix ? matrix->cols() : 1);
}
