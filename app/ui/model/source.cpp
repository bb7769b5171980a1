#include "ui/model/source.h"

#include <QFileInfo>

bool ReadChoices::settlesText() const
{
    return plain.separator != 0 || plain.decimal != 0 || plain.header != GA_DETECT ||
           plain.row_labels != GA_DETECT || plain.skip_lines > 0 ||
           plain.encoding != GA_ENCODING_DETECT || !skipColumns.isEmpty();
}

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
