#pragma once

#include "ui/session/workbench.h"

#include <QWidget>

void askToCreate(Workbench &bench, QWidget *parent);
