#include "ui/model/reading.h"

#include <QTemporaryFile>

namespace
{

// An observer that passes everything on, with the path in each note replaced.
struct Renamer {
    const ga_observer *observer;
    QString path;
    QString shownName;

    QString rename(const char *sentence) const
    {
        return QString(sentence).replace(path, shownName);
    }

    static bool progress(void *self, const char *stage, double fraction)
    {
        const auto &renamer = *static_cast<Renamer *>(self);
        return renamer.observer->progress(renamer.observer->user, stage, fraction);
    }

    static void note(void *self, const char *sentence)
    {
        const auto &renamer = *static_cast<Renamer *>(self);
        renamer.observer->note(renamer.observer->user, qUtf8Printable(renamer.rename(sentence)));
    }
};

void setMessage(ga_error &error, const QString &message)
{
    qstrncpy(error.message, qUtf8Printable(message), sizeof error.message);
}

} // namespace

ga_status readMatrix(const Call &call, const QString &path, const QString &shownName,
                     Matrix &matrix)
{
    Renamer renamer{call.observer, path, shownName};
    const ga_observer observer{Renamer::progress, Renamer::note, &renamer};
    const ga_status status = ga_read(QFile::encodeName(path).constData(), nullptr, &observer,
                                     matrix.receive(), call.error);
    if (status != GA_FILE_ERROR) // in which the folder may be what is wrong
        setMessage(*call.error, renamer.rename(call.error->message));
    return status;
}

ga_status readPasted(const Call &call, const QString &table, Matrix &matrix)
{
    QTemporaryFile file;
    if (!file.open() || file.write(table.toUtf8()) < 0 || !file.flush()) {
        setMessage(*call.error, "Pasting needs a temporary file: " + file.errorString());
        return GA_FILE_ERROR;
    }
    return readMatrix(call, file.fileName(), "Clipboard", matrix);
}
