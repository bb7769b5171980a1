#pragma once

#include <QAction>
#include <QMenu>

// What the user can ask for. Menus, buttons and shortcuts all trigger these.
struct Actions {
    explicit Actions(QWidget *window);

    QAction *newWorkspace, *saveWorkspace, *saveWorkspaceAs;
    QAction *open, *create, *paste, *save, *rename, *remove, *quit;
    QAction *editExpression, *run, *checkResult, *sweep, *stop;
    QAction *reopen, *runAgain, *setBeside, *copyCommand; // for the run that is selected
    QAction *exportReport, *exportFigures;
    QAction *naiveLaunch, *runLaunch; // of the expression, and of the run that is selected
    QAction *checkSetUp, *addRemote, *manual, *functions, *about;
    QMenu *history;    // all that can be done with that run
    QMenu *operations; // each action's data is its ga_operation's pattern
    QMenu *examples;   // each action's data is its index for ga_example_at
};
