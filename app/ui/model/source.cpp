#include "ui/model/source.h"

#include <QFileInfo>

Source Source::ofFile(const QString &path)
{
    const QFileInfo file(path);
    if (!file.isFile())
        return {};
    return {{}, file.absoluteFilePath(), file.lastModified(), file.size()};
}

bool Source::isInFile() const
{
    const Source now = ofFile(path);
    return !now.path.isEmpty() && now.modified == modified && now.size == size;
}
