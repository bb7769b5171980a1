#pragma once

#include <QAction>
#include <QMenu>

// What the user can ask for. Menus, buttons and shortcuts all trigger these.
struct Actions {
    explicit Actions(QWidget *window);

    QAction *open, *create, *paste, *save, *rename, *remove, *quit;
    QAction *editExpression, *run, *checkResult, *stop;
    QAction *about;
    QMenu *operations; // each action's data is its ga_operation's pattern
    QMenu *examples;   // each action's data is its index for ga_example_at
};
