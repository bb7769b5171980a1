#include "ui/common/picture_file.h"

#include "ui/common/pdf_page.h"

#include <QFileInfo>
#include <QPainter>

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

bool commitWhole(QSaveFile &file)
{
    return file.flush() && file.commit();
}

QString writePicture(const QImage &picture, const QString &path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension != "png" && extension != "pdf")
        return "the name must end in .png or .pdf";
    QSaveFile file(path);
    const bool isSaved =
        file.open(QIODevice::WriteOnly) &&
        (extension == "pdf" ? writePdf(picture, file) : picture.save(&file, "PNG")) &&
        commitWhole(file);
    return isSaved ? QString() : file.errorString();
}
