// Starting the window, and doing what its command line asks.
#pragma once

// Returns the exit status, once the window is closed or its screenshot is saved.
int launch(int &argc, char **argv);

// Gives a new QApplication its name, icon and style. launch() does this itself.
void setUpApplication();
