#pragma once

#include <QImage>

// Writes a PNG, or a PDF that holds the same pixels, by the extension. Returns why it could not, or
// nothing. A failure leaves an existing file whole.
QString writePicture(const QImage &picture, const QString &path);
