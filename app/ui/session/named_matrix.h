#pragma once

#include "ui/common/matrix.h"
#include "ui/session/source.h"

#include <memory>

struct NamedMatrix {
    QString name;
    Matrix matrix;
    QString origin;          // for people: a file's name, or the expression that made it
    bool disposable = false; // an example may replace it, as nothing of the user's would be lost
    // Shared with the runs that took these cells, so that they learn of it when they are saved.
    std::shared_ptr<Source> source = std::make_shared<Source>();
};

// Stays with an entry of the workspace when it is renamed, replaced, or removed and brought back.
using MatrixId = quint64;
