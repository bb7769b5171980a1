// Each of these returns at once; its dialog acts on the workbench when accepted.
#pragma once

#include "ui/model/workbench.h"

#include <QWidget>

void askToOpen(Workbench &bench, QWidget *parent);
void askToCheck(Workbench &bench, const RunRequest &request, QWidget *parent);
void askToSave(Workbench &bench, const NamedMatrix &entry, QWidget *parent);
void askToCreate(Workbench &bench, QWidget *parent);
void showAbout(QWidget *parent);
