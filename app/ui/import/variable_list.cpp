#include "ui/import/variable_list.h"

#include "ui/common/text.h"

#include <QHeaderView>

VariableList::VariableList()
{
    setAccessibleName("Variables");
    setHeaderLabels({"Variable", "In the file", "Loads as"});
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    header()->setSectionResizeMode(QHeaderView::Stretch);
}

void VariableList::offer(const QList<const ga_variable *> &variables, QByteArray chosen)
{
    const QSignalBlocker quiet(this);
    clear();
    for (const ga_variable *variable : variables) {
        auto *item = new QTreeWidgetItem(
            this, {variable->name, variable->description,
                   variable->is_matrix ? text::shape(variable->shape) : "Not a matrix"});
        if (chosen.isEmpty() && variable->is_matrix)
            chosen = variable->name;
        item->setData(0, Qt::UserRole, QByteArray(variable->name));
        item->setSizeHint(0, {0, 28});
        item->setCheckState(0, variable->is_matrix && chosen == variable->name ? Qt::Checked
                                                                               : Qt::Unchecked);
        item->setDisabled(!variable->is_matrix);
    }
}

QList<QByteArray> VariableList::chosen() const
{
    QList<QByteArray> names;
    for (int row = 0; row < topLevelItemCount(); row++) {
        if (topLevelItem(row)->checkState(0) == Qt::Checked)
            names << topLevelItem(row)->data(0, Qt::UserRole).toByteArray();
    }
    return names;
}
