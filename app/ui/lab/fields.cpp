#include "ui/lab/fields.h"

#include "ui/common/parts.h"

#include <QProcess>
#include <QRegularExpression>

QLineEdit *codeField(const QString &name, const QString &usual, const QString &toolTip)
{
    auto *field = described(new QLineEdit, name, toolTip);
    field->setFont(theme::fixedFont());
    field->setTextMargins(3, 0, 3, 0);
    field->setPlaceholderText(usual);
    field->setMinimumWidth(60);
    return field;
}

void showText(QLineEdit &field, const QString &text)
{
    if (field.text() == text)
        return;
    field.setText(text);
    field.setCursorPosition(0);
}

QStringList splitWords(const QString &text)
{
    return QProcess::splitCommand(text);
}

QString joinWords(const QStringList &words)
{
    QStringList quoted;
    for (QString word : words) {
        word.replace('"', R"(""")");
        quoted << (word.contains(' ') ? '"' + word + '"' : word);
    }
    return quoted.join(' ');
}

QStringList settingsIn(QString text)
{
    static const QRegularExpression joint(R"(\s*([=,])\s*)");
    return splitWords(text.replace(joint, R"(\1)"));
}
