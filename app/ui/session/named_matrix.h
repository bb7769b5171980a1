#pragma once

#include "ui/common/matrix.h"

#include <QDateTime>
#include <QString>

#include <memory>

// How a file is read: a ga_read_options that owns its texts, and the type to convert to.
struct ReadChoices {
    ga_read_options plain = GA_READ_OPTIONS_INIT; // with null texts
    QByteArray variable, skipColumns, encodingName;
    ga_dtype dtype = GA_DTYPE_AUTO;

    static ReadChoices of(const ga_read_options &options);
    bool settlesText() const;        // any choice but the variable, the pages and the type is made
    ga_read_options options() const; // borrows the texts
};

// How the cells of a matrix can be had again outside the window.
struct Source {
    QString expression; // that makes them from nothing
    QString path;
    QDateTime modified; // of that file, when it held them
    qint64 size = 0;
    bool isEdited = false; // so they are no longer what they came as
    ReadChoices choices{};
    QString script{}; // the name of the one that made them

    static Source ofFile(const QString &path);
    bool isInFile() const; // still
};

struct NamedMatrix {
    QString name;
    Matrix matrix;
    QString origin;          // for people: a file's name, or the expression that made it
    bool disposable = false; // an example may replace it, as nothing of the user's would be lost
    // Shared with the runs that took these cells, so that they learn of it when they are saved.
    std::shared_ptr<Source> source = std::make_shared<Source>();

    // Whose variable it is. None's, once the user has changed it or given it a name.
    QString script() const { return disposable ? source->script : QString(); }
};

// Stays with an entry of the workspace when it is renamed, replaced, or removed and brought back.
using MatrixId = quint64;
