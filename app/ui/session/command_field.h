#pragma once

#include "ui/common/expression_edit.h"

class QCompleter;
class QStringListModel;
class Workspace;

// The expression field. It completes names, recalls earlier lines, and hands on a pasted script.
class CommandField : public ExpressionEdit
{
    Q_OBJECT

public:
    explicit CommandField(const Workspace &workspace);

    void remember(const QString &line); // for the Up arrow
    void putAway();                     // remembers the text, and clears it
    // `pattern` is a ga_operation's. It takes the selection, or else a whole expression before the
    // cursor, in place of `first`.
    void insertOperation(const QString &pattern, const QString &first, const QString &second);
    bool isCompletingAt(qint64 column) const; // the start of a name, before the cursor, from 1

signals:
    void scriptPasted(const QString &text);

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *popup, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void followEdit();
    void type(const QString &line); // in place of the text, so that Undo brings that back
    void recall(int step);
    QString wordBeforeCursor() const;
    QStringList candidates() const;
    void offer(const QStringList &names);
    void complete(const QString &name);

    const Workspace &m_workspace;
    QStringListModel *m_offered;
    QCompleter *m_completer;
    QStringList m_lines; // the latest first
    int m_recalled = -1; // which of them shows
    QString m_draft;     // what showed before that
    QString m_oneLine;   // the last text without a line break
};

// A ga_operation's pattern with its operands, in brackets where they need them.
QString applyPattern(QString pattern, const QString &first, const QString &second);
