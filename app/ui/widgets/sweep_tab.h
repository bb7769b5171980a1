#pragma once

#include "ui/model/workbench.h"

#include <QWidget>

class CommandBar;

class SweepTab : public QWidget
{
public:
    SweepTab(Workbench &bench, const CommandBar &commandBar);
};
