#include "ui/widgets/sweep_tab.h"

SweepTab::SweepTab(Workbench &, const CommandBar &) {}
