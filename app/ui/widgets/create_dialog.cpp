#include "ui/widgets/create_dialog.h"

#include "ui/widgets/dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/pickers.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QSpinBox>

namespace
{

QSpinBox *makeSizeBox(const QString &name)
{
    auto *box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(1, std::numeric_limits<int>::max());
    box->setValue(3);
    return box;
}

} // namespace

void askToCreate(Workbench &bench, QWidget *parent)
{
    auto *dialog = new QDialog(parent);
    dialog->setWindowTitle("New matrix");

    auto *name = new QLineEdit(bench.workspace().unusedName());
    name->setMinimumWidth(240);
    name->setTextMargins(6, 0, 6, 0);
    QSpinBox *rows = makeSizeBox("Rows");
    QSpinBox *cols = makeSizeBox("Columns");
    auto *type = new TypePicker;
    type->choose(GA_FLOAT64);
    auto *refusal = new Label({}, Label::Error);
    refusal->setWordWrap(true);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *create = buttons->addButton("Create", QDialogButtonBox::AcceptRole);

    auto *form = new QFormLayout(dialog);
    form->setContentsMargins(pageMargins);
    form->setSizeConstraint(QLayout::SetMinimumSize);
    addField(form, "&Name", name);
    addField(form, "&Rows", rows);
    addField(form, "&Columns", cols);
    addField(form, "&Type", type);
    form->addRow(refusal);
    form->addRow(buttons);
    create->setDefault(true); // only now that it is in the dialog

    QObject::connect(name, &QLineEdit::textChanged, dialog, [=, &bench](const QString &text) {
        refusal->setText(bench.workspace().nameRefusal(text));
        create->setEnabled(refusal->text().isEmpty());
    });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &bench, [=, &bench] {
        bench.create(name->text(), {rows->value(), cols->value(), type->choice()});
    });
    present(dialog);
}
