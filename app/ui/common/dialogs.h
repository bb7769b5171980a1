// Each of these returns at once; its dialog acts when accepted.
#pragma once

#include "gpuarith.h"

#include "ui/common/layout.h"

#include <QFileDialog>
#include <QMessageBox>

#include <functional>

void present(QDialog *dialog); // and deletes it once it is closed
void askWhatToOpen(QWidget *parent, const QString &title, QFileDialog::FileMode mode,
                   const QStringList &filters,
                   const std::function<void(const QStringList &)> &open);
QStringList matrixReadingFilters(); // one for all formats, and one for all files
QStringList matrixSavingFilters(const ga_matrix *matrix);
// Each filter has one extension: "CSV (*.csv)". `stem` is the name on offer, without it.
void askWhereToSave(QWidget *parent, const QString &title, const QString &stem,
                    const QStringList &filters, const std::function<void(const QString &)> &save);
// It has no buttons yet, and has yet to be presented.
QMessageBox *makeQuestion(QWidget *window, const QString &title, const QString &question);
// Offers Save, Discard and Cancel.
void askWhetherToSave(QWidget *window, const QString &title, const QString &question,
                      const std::function<void(QMessageBox::StandardButton)> &answered);

// A dialog that looks like one of the window's pages, and is deleted once it is closed.
class PageDialog : public QDialog
{
protected:
    PageDialog(QWidget *parent, const QString &title);

    // Puts `controls` and a Close button below `content`, and returns that button.
    QPushButton *layOut(QSize usualSize, QBoxLayout *content, BoxItems controls);
};
