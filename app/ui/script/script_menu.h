#pragma once

#include "ui/session/workbench.h"

#include <QMenu>

// The ways in which a script comes and is saved, and the question before an edited one is replaced.
class ScriptMenu : public QMenu
{
    Q_OBJECT

public:
    using Then = std::function<void()>;

    ScriptMenu(Workbench &bench, QWidget *window);

    void openFile(const QString &path);
    void openPasted(const QString &text);
    void openExample(const ga_example &example, const Then &then);
    // Takes the run's script unless that would lose a text, and tells whether it did.
    bool reopen(const Run &run);

    QAction *const create, *const open, *const save, *const saveAs, *const takeFromRun;
    QAction *const run;   // the owner connects it
    QMenu *const outputs; // the variables that get a verdict

signals:
    void opened(); // a script that the user asked for

private:
    QString unusedName() const;
    bool isInHistory() const;
    void saveScript(bool asksWhere, const Then &then = {});
    void write(const QString &path, const Then &then);
    void followFile();
    void leave(const Then &then);
    void listOutputs();
    void enableActions();

    Workbench &m_bench;
    OpenScript &m_script;
};
