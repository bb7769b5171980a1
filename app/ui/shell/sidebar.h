#pragma once

#include "ui/session/workbench.h"

#include <QSplitter>

struct Actions;

// The lists of matrices and of runs.
class Sidebar : public QSplitter
{
    Q_OBJECT

public:
    Sidebar(Workbench &bench, const Actions &actions);

signals:
    // Also when the entry was selected already.
    void matrixPicked();
};
