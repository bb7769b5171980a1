// Each of these returns at once; its dialog acts when accepted.
#pragma once

#include <QFileDialog>

#include <functional>

class QMessageBox;

void present(QDialog *dialog); // and deletes it once it is closed
QFileDialog *makeReadingDialog(QWidget *parent, const QString &title, QFileDialog::FileMode mode);
QStringList matrixSavingFilters();
// Each filter has one extension: "CSV (*.csv)". `stem` is the name on offer, without it.
void askWhereToSave(QWidget *parent, const QString &title, const QString &stem,
                    const QStringList &filters, const std::function<void(const QString &)> &save);
// These have yet to be presented. The first has no buttons; the second Save, Discard and Cancel.
QMessageBox *makeQuestion(QWidget *window, const QString &title, const QString &question);
QMessageBox *makeSavingQuestion(QWidget *window, const QString &title, const QString &question);
