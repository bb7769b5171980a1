#include "ui/widgets/cell_inspector.h"

#include "ui/model/text.h"

namespace
{

QString ulpText(double ulps)
{
    return ulps >= 100 && ulps < 1e9 ? text::count(qRound64(ulps)) : text::number(ulps, 3);
}

} // namespace

CellInspector::CellInspector()
    : m_grid(new QGridLayout(this)),
      m_place(addColumn("Cell", 1)), m_sides{addColumn("First value", 2),
                                             addColumn("Second value", 2)},
      m_reference(addColumn("Reference", 2))
{
    m_grid->setContentsMargins(0, 8, 0, 8);
    m_grid->setVerticalSpacing(2);
    m_grid->setHorizontalSpacing(12);
}

CellInspector::Column CellInspector::addColumn(const QString &name, int stretch)
{
    const Column column{new Label(name, Label::Faint), new Label};
    column.caption->elide();
    column.value->elide();
    column.value->setObjectName(name);
    column.value->setFont(theme::fixedFont());
    const int position = m_grid->count() / 2;
    m_grid->addWidget(column.caption, 0, position);
    m_grid->addWidget(column.value, 1, position);
    m_grid->setColumnStretch(position, stretch);
    return column;
}

void CellInspector::present(const Run &run, const RunCells &cells, Cell cell)
{
    const ga_comparison &comparison = run.comparison;
    const bool flawless = comparison.max_error[0] == 0 && comparison.max_error[1] == 0;
    const bool worst = !flawless && cell == Cell{comparison.worst_row, comparison.worst_col};
    m_place.caption->setText(worst ? "Worst cell" : "Cell");
    m_place.value->setText(QString("(%1, %2)").arg(cell.row + 1).arg(cell.col + 1));

    const ga_scalar reference = cells.reference.at(cell);
    m_reference.value->setText(text::scalar(reference, cells.reference.dtype()));
    for (size_t side = 0; side < m_sides.size(); side++) {
        const Picture &picture = cells.pictures[side];
        const double ulps = ga_ulps(picture.matrix.at(cell), reference, picture.matrix.dtype());
        const QString error = ulpText(ulps) + " ulp off";
        m_sides[side].caption->setText(text::dotted({run.sides[side].label, error}));
        m_sides[side].value->setText(picture.text(cell));
    }
}
