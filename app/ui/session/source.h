#pragma once

#include "ui/common/matrix.h"

#include <QDateTime>
#include <QString>

// How a file is read: a ga_read_options that owns its texts, and the type to convert to.
struct ReadChoices {
    ga_read_options plain = GA_READ_OPTIONS_INIT; // with null texts
    QByteArray variable, skipColumns, encodingName;
    ga_dtype dtype = GA_DTYPE_AUTO;

    bool settlesText() const;        // any choice but the variable and the type is made
    ga_read_options options() const; // borrows the texts
    ga_status convert(Matrix &matrix, const ga_observer *observer, ga_error *error) const;
};

// How the cells of a matrix can be had again outside the window.
struct Source {
    QString expression; // that makes them from nothing
    QString path;
    QDateTime modified; // of that file, when it held them
    qint64 size = 0;
    bool isEdited = false; // so they are no longer what they came as
    ReadChoices choices{};

    static Source ofFile(const QString &path);
    bool isInFile() const; // still
};
