#include "ui/model/source.h"

#include <QFileInfo>

ga_read_options ReadChoices::options() const
{
    ga_read_options whole = plain;
    whole.variable = variable.isEmpty() ? nullptr : variable.constData();
    whole.skip_columns = skipColumns.isEmpty() ? nullptr : skipColumns.constData();
    return whole;
}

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
