#include "ui/common/dialogs.h"

#include "gpuarith.h"

#include <QLineEdit>
#include <QListView>
#include <QPushButton>

void present(QDialog *dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

static QString patternsOf(const ga_file_format_info *format)
{
    return QString(format->extensions).replace(".", "*.");
}

QStringList matrixSavingFilters(const ga_matrix *matrix)
{
    QStringList filters;
    for (size_t i = 0; const auto *format = ga_file_format_at(i); i++) {
        const bool suits = format->is_picture ? ga_can_be_photo(matrix)
                                              : format->keeps_pages || ga_matrix_pages(matrix) == 1;
        if (format->is_written && suits)
            filters.insert(format->is_picture && ga_is_photo(matrix) ? 0 : filters.size(),
                           QString("%1 (%2)").arg(format->title, patternsOf(format)));
    }
    return filters;
}

QStringList matrixReadingFilters()
{
    QString patterns;
    for (size_t i = 0; const auto *format = ga_file_format_at(i); i++)
        patterns += ' ' + patternsOf(format);
    return {"Matrices (" + patterns.simplified() + ")", "All files (*)"};
}

void askWhatToOpen(QWidget *parent, const QString &title, QFileDialog::FileMode mode,
                   const QStringList &filters, const std::function<void(const QStringList &)> &open)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setFileMode(mode);
    dialog->setNameFilters(filters);
    // Qt's own dialog keeps a folder selected once a typed path has passed it, and Enter then goes
    // there instead of opening the file. A desktop's dialog has neither widget.
    auto *field = dialog->findChild<QLineEdit *>("fileNameEdit");
    auto *list = dialog->findChild<QListView *>("listView");
    if (field && list)
        QObject::connect(field, &QLineEdit::textEdited, list, &QListView::clearSelection);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { open(dialog->selectedFiles()); });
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

QMessageBox *makeQuestion(QWidget *window, const QString &title, const QString &question)
{
    auto *box = new QMessageBox(window);
    box->setWindowTitle(title);
    box->setIconPixmap(window->windowIcon().pixmap(48));
    box->setTextFormat(Qt::PlainText);
    box->setText(question);
    return box;
}

void askWhetherToSave(QWidget *window, const QString &title, const QString &question,
                      const std::function<void(QMessageBox::StandardButton)> &answered)
{
    QMessageBox *box = makeQuestion(window, title, question);
    box->setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    box->button(QMessageBox::Discard)->setText("&Discard");
    box->button(QMessageBox::Save)->setText("&Save");
    box->button(QMessageBox::Save)->setProperty("primary", true);
    box->setDefaultButton(QMessageBox::Save);
    QObject::connect(box, &QDialog::finished, window,
                     [=] { answered(box->standardButton(box->clickedButton())); });
    present(box);
}

PageDialog::PageDialog(QWidget *parent, const QString &title) : QDialog(parent)
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

QPushButton *PageDialog::layOut(QSize usualSize, QBoxLayout *content, BoxItems controls)
{
    auto *close = new QPushButton("Close");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    QBoxLayout *bottom = hbox(controls);
    bottom->addStretch();
    bottom->addWidget(close);
    content->addLayout(bottom);
    content->setContentsMargins(pageMargins);
    setLayout(content);
    resize(usualSize.boundedTo(parentWidget()->size()));
    return close;
}
