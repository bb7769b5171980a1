#include "ui/session/named_matrix.h"

#include <QFileInfo>

ReadChoices ReadChoices::of(const ga_read_options &options)
{
    ReadChoices choices{options, options.variable, options.skip_columns, options.encoding_name};
    choices.plain.size = sizeof choices.plain; // a newer library's struct is longer than this one
    choices.plain.variable = choices.plain.skip_columns = choices.plain.encoding_name = nullptr;
    return choices;
}

bool ReadChoices::settlesText() const
{
    return plain.separator != 0 || plain.decimal != 0 || plain.header != GA_DETECT ||
           plain.row_labels != GA_DETECT || plain.skip_lines > 0 ||
           plain.encoding != GA_ENCODING_DETECT || !skipColumns.isEmpty() ||
           !encodingName.isEmpty();
}

ga_read_options ReadChoices::options() const
{
    ga_read_options whole = plain;
    whole.variable = variable.isEmpty() ? nullptr : variable.constData();
    whole.skip_columns = skipColumns.isEmpty() ? nullptr : skipColumns.constData();
    whole.encoding_name = encodingName.isEmpty() ? nullptr : encodingName.constData();
    whole.dtype = dtype == GA_DTYPE_AUTO ? plain.dtype : dtype;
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
