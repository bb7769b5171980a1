#pragma once

#include <QImage>
#include <QSaveFile>

// Writes a PNG, or a PDF that holds the same pixels, by the extension. Returns why it could not, or
// nothing. A failure leaves an existing file whole.
QString writePicture(const QImage &picture, const QString &path);

// QSaveFile::commit() alone puts a cut-off file in place when the disk has no room for its buffer.
bool commitWhole(QSaveFile &file);
