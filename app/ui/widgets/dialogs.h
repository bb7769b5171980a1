// Each of these returns at once; its dialog acts on the workbench when accepted.
#pragma once

#include "ui/model/workbench.h"

#include <QFileDialog>

#include <functional>

class QMessageBox;

void present(QDialog *dialog); // and deletes it once it is closed
QFileDialog *makeReadingDialog(QWidget *parent, const QString &title, QFileDialog::FileMode mode);
void askToCheck(Workbench &bench, const RunRequest &request, QWidget *parent);
// Each filter has one extension: "CSV (*.csv)". `stem` is the name on offer, without it.
void askWhereToSave(QWidget *parent, const QString &title, const QString &stem,
                    const QStringList &filters, const std::function<void(const QString &)> &save);
void askToSave(Workbench &bench, const NamedMatrix &entry, QWidget *parent);
// With Save, Discard and Cancel. It has yet to be presented.
QMessageBox *makeSavingQuestion(QWidget *window, const QString &title, const QString &question);
void showAbout(QWidget *parent);
