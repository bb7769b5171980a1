// ga_read, with notes and messages that call the source what the user calls it.
#pragma once

#include "ui/model/engine.h"
#include "ui/model/matrix.h"

ga_status readMatrix(const Call &call, const QString &path, const QString &shownName,
                     Matrix &matrix);
ga_status readPasted(const Call &call, const QString &table, Matrix &matrix);
