#include "ui/widgets/dialogs.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/pickers.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSpinBox>

namespace
{

void present(QDialog *dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QSpinBox *makeSizeBox(const QString &name)
{
    auto *box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(1, std::numeric_limits<int>::max());
    box->setValue(3);
    return box;
}

QFileDialog *makeReadingDialog(QWidget *parent, const QString &title, QFileDialog::FileMode mode)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setFileMode(mode);
    dialog->setNameFilters(
        {"Matrices (*.csv *.tsv *.txt *.dat *.npy *.npz *.mtx *.mat)", "All files (*)"});
    return dialog;
}

} // namespace

void askToCheck(Workbench &bench, const RunRequest &request, QWidget *parent)
{
    auto *dialog = makeReadingDialog(parent, "Your program's result for " + request.expression,
                                     QFileDialog::ExistingFile);
    QObject::connect(dialog, &QDialog::accepted, &bench, [dialog, &bench, request] {
        RunRequest check = request;
        check.givenFile = dialog->selectedFiles().value(0);
        bench.run(check);
    });
    present(dialog);
}

void askToOpen(Workbench &bench, QWidget *parent)
{
    auto *dialog = makeReadingDialog(parent, "Open matrices", QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QDialog::accepted, &bench, [dialog, &bench] {
        for (const QString &path : dialog->selectedFiles())
            bench.open(path);
    });
    present(dialog);
}

void askWhereToSave(QWidget *parent, const QString &title, const QString &stem,
                    const QStringList &filters, const std::function<void(const QString &)> &save)
{
    const auto suffixOf = [](const QString &filter) { return filter.section('.', -1).chopped(1); };
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(suffixOf(filters[0]));
    dialog->selectFile(stem + '.' + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [=](const QString &filter) { dialog->setDefaultSuffix(suffixOf(filter)); });
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [dialog, save] { save(dialog->selectedFiles().value(0)); });
    present(dialog);
}

void askToSave(Workbench &bench, const NamedMatrix &entry, QWidget *parent)
{
    askWhereToSave(parent, "Save " + entry.name, entry.name,
                   {"CSV (*.csv)", "Tab-separated (*.tsv)", "NumPy (*.npy)", "MATLAB (*.mat)",
                    "Matrix Market (*.mtx)"},
                   [&bench, name = entry.name, matrix = entry.matrix](const QString &path) {
                       bench.save(name, matrix, path);
                   });
}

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

void showAbout(QWidget *parent)
{
    auto *box = new QMessageBox(parent);
    box->setWindowTitle("About gpuarith");
    box->setIconPixmap(parent->windowIcon().pixmap(64));
    box->setText("gpuarith " GA_VERSION);
    box->setInformativeText(QString("Matrix arithmetic on CPUs and GPUs, with verdicts and timings."
                                    "\n\nMade with Qt %1 and QCustomPlot.")
                                .arg(qVersion()));
    present(box);
}
