#include "ui/model/paste.h"

#include <QTemporaryFile>

namespace
{

// Stands between the library and the caller, to whom the temporary file's name would mean nothing.
struct Renamer {
    const ga_observer *observer;
    QString path;

    QString rename(const char *sentence) const
    {
        return QString(sentence).replace(path, "Clipboard");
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

ga_status readPasted(const Call &call, const QString &table, Matrix &matrix)
{
    QTemporaryFile file;
    if (!file.open() || file.write(table.toUtf8()) < 0 || !file.flush()) {
        setMessage(*call.error, "Pasting needs a temporary file: " + file.errorString());
        return GA_FILE_ERROR;
    }
    Renamer renamer{call.observer, file.fileName()};
    const ga_observer observer{Renamer::progress, Renamer::note, &renamer};
    const ga_status status = ga_read(QFile::encodeName(file.fileName()).constData(), nullptr,
                                     &observer, matrix.receive(), call.error);
    setMessage(*call.error, renamer.rename(call.error->message));
    return status;
}
