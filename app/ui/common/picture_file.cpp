#include "ui/common/picture_file.h"

#include "gpuarith.h"

#include <QFileInfo>
#include <QPainter>
#include <QSaveFile>

namespace
{

bool writePdf(const QImage &picture, QIODevice &file)
{
    constexpr int screenDotsPerInch = 96;
    QPdfWriter writer(&file);
    setUpPdfPage(writer, picture.size(), qRound(screenDotsPerInch * picture.devicePixelRatio()));
    QPainter painter;
    if (!painter.begin(&writer))
        return false;
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(picture.rect(), picture);
    return painter.end();
}

} // namespace

void setUpPdfPage(QPdfWriter &writer, QSize dots, int dotsPerInch)
{
    writer.setCreator("gpuarith " GA_VERSION);
    writer.setResolution(dotsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(dots) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins(QMarginsF());
}

QString writeWhole(const QString &path, const std::function<bool(QIODevice &)> &write)
{
    QSaveFile file(path);
    // commit() alone puts a cut-off file in place when the disk has no room for its buffer.
    const bool isSaved =
        file.open(QIODevice::WriteOnly) && write(file) && file.flush() && file.commit();
    return isSaved ? QString() : file.errorString();
}

QString writePicture(const QImage &picture, const QString &path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension != "png" && extension != "pdf")
        return "the name must end in .png or .pdf";
    return writeWhole(path, [&](QIODevice &file) {
        return extension == "pdf" ? writePdf(picture, file) : picture.save(&file, "PNG");
    });
}
