#pragma once

#include "ui/model/engine.h"
#include "ui/model/matrix.h"

// Reads a table of text as ga_read would read it from a file called "Clipboard".
ga_status readPasted(const Call &call, const QString &table, Matrix &matrix);
