#pragma once

#include "ui/session/workbench.h"

#include <QStatusBar>

// The progress of the work in hand or, between two, how the last ended and which GPU there is.
class StatusBar : public QStatusBar
{
public:
    explicit StatusBar(Workbench &bench);
};
