#pragma once

#include "ui/common/parts.h"
#include "ui/session/workbench.h"

#include <QTimer>

struct Actions;
class CommandBar;
class ScriptMenu;
class ScriptPane;
class ScriptResults;
class VerdictBanner;

// The open script, beside what its run gave. Its parts are made when it is first shown.
class ScriptTab : public QWidget
{
    Q_OBJECT

public:
    ScriptTab(Workbench &bench, CommandBar &commandBar, ScriptMenu &menu, const Actions &actions);

    bool isEditing() const; // its editor has the focus
    void focusEditor();
    void insertOperation(const QString &pattern);
    void showFailure(const ga_error &error); // of a run of the open script

signals:
    void figureChosen(); // of the selected matrix

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *editor, QEvent *event) override;

private:
    void build();
    QWidget *makeInvitation();
    const Run *shownRun() const;
    void showRun();
    void showState();
    void setRunning(bool isRunning);
    void showVariable(const QString &name);
    bool takeKey(QEvent *event);

    Workbench &m_bench;
    CommandBar &m_commandBar;
    ScriptMenu &m_menu;
    const Actions &m_actions;
    ScriptPane *m_pane = nullptr;
    ScriptResults *m_results = nullptr;
    QStackedWidget *m_side = nullptr;
    VerdictBanner *m_banner = nullptr;
    QPushButton *m_outputs = nullptr;
    QTimer m_longRun;
    bool m_isRunning = false;
    QString m_failure; // of the latest run, until the script changes
};
