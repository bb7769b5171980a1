#pragma once

#include "ui/session/workbench.h"

// Asks for a device on another machine, or behind a launcher, and stays open until it has been
// reached. With `saved`, it changes how that one is reached.
void askForRemoteDevice(Workbench &bench, QWidget *parent, const ga_device *saved = nullptr);
