#pragma once

#include "ui/model/workbench.h"

#include <QWidget>

void askToCreate(Workbench &bench, QWidget *parent);
