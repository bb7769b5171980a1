#include "ui/persistence/snapshot.h"

#include <algorithm>
#include <map>

namespace
{

const char *const documentKey = "recovery/document";
const char *const documentStampKey = "recovery/document-stamp";

QString keyOf(const QString &matrix, const char *what)
{
    return "recovery/matrix/" + matrix + '/' + what;
}

QString inputKey(size_t run, const QString &name)
{
    return QString("recovery/input/%1/%2").arg(run).arg(name);
}

QString stampOf(const QString &file)
{
    if (!QDir::isAbsolutePath(file))
        return {};
    const Source now = Source::ofFile(file);
    return QString("%1 %2").arg(now.modified.toMSecsSinceEpoch()).arg(now.size);
}

template <typename Visit>
void forEachInput(Work &work, Visit visit)
{
    for (size_t run = 0; run < work.runs.size(); run++) {
        if (auto &inputs = work.runs[run].request.inputs) {
            for (RunInput &input : *inputs)
                visit(input, inputKey(run, input.name));
        }
    }
}

ga_status readSource(const Call &call, const Source &source, Matrix &matrix)
{
    if (!source.expression.isEmpty()) {
        NamedMatrix made;
        const ga_status status = makeMatrix(call, source.expression, made);
        matrix = made.matrix;
        return status;
    }
    if (!source.isInFile())
        return GA_OK;
    const ga_observer quiet{call.observer->progress, nullptr, call.observer->user};
    const ga_read_options options = source.choices.options();
    Matrix read;
    if (ga_read(QFile::encodeName(source.path).constData(), &options, &quiet, read.receive(),
                call.error) != GA_OK)
        return call.error->status;
    const ga_status status = source.choices.convert(read, &quiet, call.error);
    if (status == GA_OK)
        matrix = std::move(read);
    return status;
}

// Finds the cells that a snapshot refers to. Each workspace file is read once.
class Finder
{
public:
    Finder(const Call &call, const RecoveryFolder &folder, const Controls &keys)
        : m_call(call), m_folder(folder), m_keys(keys)
    {
    }

    QString key(const RunInput &entry, const char *what) const
    {
        return m_keys.value(keyOf(entry.name, what));
    }

    // Leaves the entry without cells if they are gone.
    ga_status find(RunInput &entry)
    {
        const QString file = key(entry, "file");
        if (file.isEmpty())
            return readSource(m_call, *entry.source, entry.matrix);
        if (stampOf(file) != key(entry, "stamp"))
            return GA_OK;
        const auto [place, isNew] = m_files.try_emplace(file);
        if (isNew && readWork(m_call, m_folder.file(file), place->second) != GA_OK)
            return m_call.error->status;
        for (const RunInput &held : place->second.matrices) {
            if (held.name == key(entry, "name"))
                entry.matrix = held.matrix;
        }
        return GA_OK;
    }

private:
    const Call &m_call;
    const RecoveryFolder &m_folder;
    const Controls &m_keys;
    std::map<QString, Work> m_files;
};

ga_status restoreCells(const Call &call, Finder &finder, RunInput &entry, Restored &restored)
{
    const auto note = [&call](const QString &sentence) {
        call.observer->note(call.observer->user, qUtf8Printable(sentence));
    };
    const QString file = finder.key(entry, "file");
    const ga_status status = finder.find(entry);
    if (status == GA_CANCELLED || status == GA_NO_MEMORY) // another try may do better
        return status;
    if (status != GA_OK) {
        note(call.error->message);
    } else if (entry.matrix) {
        entry.shape = entry.matrix.shape();
        restored.backups.emplace_back(entry, file).description.name = finder.key(entry, "name");
        if (!finder.key(entry, "outdated").isEmpty())
            note(entry.name + " is an earlier version: its latest changes were not kept.");
    } else if (const QString gone = file.isEmpty() ? entry.source->path : file; !gone.isEmpty()) {
        note(gone + ", which held " + entry.name + ", has changed or is gone.");
    }
    return GA_OK;
}

} // namespace

Backup::Backup(const RunInput &entry, const QString &file)
    : description(entry), address(entry.matrix.get()), version(ga_matrix_version(address)),
      file(file), stamp(stampOf(file))
{
    description.matrix = {};
}

// The source tells a matrix from a later one that happens to have its address.
bool Backup::isOf(const RunInput &entry) const
{
    return entry.source == description.source && entry.matrix.get() == address &&
           ga_matrix_version(address) == version;
}

bool Backup::isIntact() const
{
    const Source &source = *description.source;
    if (!file.isEmpty())
        return stampOf(file) == stamp;
    return !source.isEdited && (!source.expression.isEmpty() || source.isInFile());
}

void referTo(const Backup *backup, Work &work, size_t index)
{
    RunInput &entry = work.matrices[index];
    Controls &keys = work.settings.controls;
    const bool isOutdated = backup && !backup->isOf(entry);
    forEachInput(work, [&](RunInput &input, const QString &key) {
        if (input.matrix.get() != entry.matrix.get())
            return;
        input.matrix = {};
        if (!isOutdated)
            keys[key] = entry.name;
    });
    entry.matrix = {};
    if (!backup)
        return;
    entry.source = backup->description.source;
    keys[keyOf(entry.name, "file")] = backup->file;
    keys[keyOf(entry.name, "stamp")] = backup->stamp;
    keys[keyOf(entry.name, "name")] = backup->description.name;
    if (isOutdated)
        keys[keyOf(entry.name, "outdated")] = "yes";
}

void lighten(Work &work, qint64 historyBytes)
{
    forEachInput(work, [historyBytes](RunInput &input, const QString &) {
        if (input.matrix && input.matrix.bytes() > historyBytes)
            input.matrix = {};
    });
    for (Run &run : work.runs) {
        if (run.cells && run.cells->bytes() > historyBytes)
            run.cells.reset();
    }
}

void setDocument(Work &work, const QString &path, uint64_t stamp)
{
    work.settings.controls[documentKey] = path;
    work.settings.controls[documentStampKey] = QString::number(stamp);
}

ga_status readSnapshot(const Call &call, const RecoveryFolder &folder, Restored &restored)
{
    Work &work = restored.work;
    if (readWork(call, folder.snapshot(), work) != GA_OK)
        return call.error->status;
    const Controls &keys = work.settings.controls;
    restored.documentPath = keys.value(documentKey);
    restored.documentStamp = keys.value(documentStampKey).toULongLong();
    Finder finder(call, folder, keys);
    for (RunInput &entry : work.matrices) {
        if (!entry.matrix && restoreCells(call, finder, entry, restored) != GA_OK)
            return call.error->status;
    }
    forEachInput(work, [&](RunInput &input, const QString &key) {
        for (const RunInput &entry : work.matrices) {
            if (entry.name == keys.value(key)) {
                input.matrix = entry.matrix;
                input.source = entry.source;
            }
        }
    });
    return GA_OK;
}
