#include "ui/session/source.h"

#include <QFileInfo>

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
    return whole;
}

ga_status ReadChoices::convert(Matrix &matrix, const ga_observer *observer, ga_error *error) const
{
    if (dtype == GA_DTYPE_AUTO || dtype == matrix.dtype())
        return GA_OK;
    const Matrix asRead = matrix;
    return ga_matrix_retype(asRead.get(), dtype, observer, matrix.receive(), error);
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
