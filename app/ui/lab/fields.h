// One-line fields for formulas and for lists.
#pragma once

#include <QLineEdit>

QLineEdit *codeField(const QString &name, const QString &usual, const QString &toolTip);
void showText(QLineEdit &field, const QString &text); // unless it does, which would disturb typing

QStringList splitWords(const QString &text); // at blanks, except between double quotes
QString joinWords(const QStringList &words);
// The same for "A=1 B=2,4", in which blanks around a = or a comma mean nothing.
QStringList settingsIn(QString text);
