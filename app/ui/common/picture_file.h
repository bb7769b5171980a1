#pragma once

#include <QImage>
#include <QPdfWriter>

#include <functional>

// Writes a PNG, or a PDF that holds the same pixels, by the extension. Returns why it could not, or
// nothing. A failure leaves an existing file whole.
QString writePicture(const QImage &picture, const QString &path);

// Gives `write` a file that replaces the one at `path` only once it is whole. Returns as above.
QString writeWhole(const QString &path, const std::function<bool(QIODevice &)> &write);

// Makes the page just large enough for a drawing of so many dots.
void setUpPdfPage(QPdfWriter &writer, QSize dots, int dotsPerInch);
