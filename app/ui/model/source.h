#pragma once

#include <QDateTime>
#include <QString>

// How the cells of a matrix can be had again outside the window.
struct Source {
    QString expression; // that makes them from nothing
    QString path;
    QDateTime modified; // of that file, when it held them
    qint64 size = 0;
    bool isEdited = false; // so they are no longer what they came as

    static Source ofFile(const QString &path);
    bool isInFile() const; // still
};
