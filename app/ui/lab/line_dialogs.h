// Dialogs for what takes several lines of MATLAB. Each returns at once, and acts when accepted.
#pragma once

#include "ui/lab/kernel_lab.h"

void askForInputs(KernelLab &lab, QWidget *parent); // of the lab's function
void askForExpectedScript(KernelLab &lab, QWidget *parent);
