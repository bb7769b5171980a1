#include "ui/persistence/snapshot.h"

#include "ui/common/text.h"
#include "ui/session/reading.h"

#include <QDir>
#include <QUuid>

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

QString pathIn(const ga_recovery *folder, const QString &file)
{
    return QDir(QFile::decodeName(ga_recovery_path(folder))).filePath(file);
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
    NamedMatrix again;
    QStringList toldBefore;
    ga_status status = GA_OK;
    if (!source.expression.isEmpty())
        status = makeMatrix(call, source.expression, again);
    else if (source.isInFile())
        status = Reading{source.path, source.path, source.choices}.read(NotedCall(call, toldBefore),
                                                                        again);
    matrix = again.matrix;
    return status;
}

// Finds the cells that a snapshot refers to, or notes that they are gone. `files` are the
// workspaces that have been read so far.
ga_status restoreCells(const Call &call, const ga_recovery *folder, std::map<QString, Work> &files,
                       RunInput &entry, Restored &restored)
{
    const auto key = [&](const char *what) {
        return restored.work.settings.controls.value(keyOf(entry.name, what));
    };
    const auto note = [&call](const QString &sentence) {
        call.observer->note(call.observer->user, qUtf8Printable(sentence));
    };
    const QString file = key("file");
    ga_status status = GA_OK;
    if (file.isEmpty()) {
        status = readSource(call, *entry.source, entry.matrix);
    } else if (stampOf(file) == key("stamp")) {
        const auto [place, isNew] = files.try_emplace(file);
        status = isNew ? readWork(call, pathIn(folder, file), place->second) : GA_OK;
        for (const RunInput &held : place->second.matrices) {
            if (status == GA_OK && held.name == key("name"))
                entry.matrix = held.matrix;
        }
    }
    if (status == GA_CANCELLED || status == GA_NO_MEMORY) // another try may do better
        return status;
    if (status != GA_OK) {
        note(call.error->message);
    } else if (entry.matrix) {
        entry.shape = entry.matrix.shape();
        Backup backup(entry, file);
        backup.description.name = key("name");
        restored.backups.emplace(entry.source.get(), backup);
        if (!key("outdated").isEmpty())
            note(entry.name + " is an earlier version: its latest changes were not kept.");
    } else if (const QString gone = file.isEmpty() ? entry.source->path : file; !gone.isEmpty()) {
        note(gone + ", which held " + entry.name + ", has changed or is gone.");
    }
    return GA_OK;
}

QString summaryOf(const QString &name, const Work &work)
{
    constexpr size_t mostNames = 5;
    QStringList names;
    for (size_t i = 0; i < std::min(work.matrices.size(), mostNames); i++)
        names << work.matrices[i].name;
    if (work.matrices.size() > mostNames)
        names << QString("%1 more").arg(work.matrices.size() - mostNames);
    const auto runs = static_cast<qint64>(work.runs.size());
    const auto sweeps = static_cast<qint64>(work.sweeps.size());
    const std::optional<RunRequest> &written = work.settings.kernelRequest;
    return text::dotted({name, names.join(", "),
                         work.settings.script.isBlank() ? QString() : work.settings.script.name,
                         written ? written->kernel->fileName : QString(),
                         runs > 0 ? text::count(runs, "run") : QString(),
                         sweeps > 0 ? text::count(sweeps, "sweep") : QString()});
}

// The backup of this very version. The user's files go before the last snapshot's choice, which may
// be a copy that was made just before a save, and would otherwise be kept for good.
std::optional<Backup> backupOf(const RunInput &entry, const Backups &saved, const Backups &latest)
{
    const Backups own{{entry.source.get(), Backup(entry, {})}};
    for (const Backups *backups : {&saved, &own, &latest}) {
        const auto found = backups->find(entry.source.get());
        if (found != backups->end() && found->second.isOf(entry) && found->second.isIntact())
            return found->second;
    }
    return std::nullopt;
}

std::optional<Backup> backupNamed(const QString &name, const Backups &saved, const Backups &latest)
{
    for (const Backups *backups : {&latest, &saved}) {
        for (const auto &[source, backup] : *backups) {
            if (backup.description.name == name && backup.isIntact())
                return backup;
        }
    }
    return std::nullopt;
}

// Takes the cells out of the entry, and refers to `backup`, which may be of an earlier version.
void referTo(const std::optional<Backup> &backup, Work &work, RunInput &entry)
{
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

Snapshot::Snapshot(const Document &document, const Backups &saved, const Backups &latest,
                   bool isIdle)
{
    const NotedCall noted({}, warnings);
    Work work = document.work();
    m_summary = summaryOf(document.name(), work);
    for (RunInput &entry : work.matrices) {
        if (entry.matrix.bytes() <= GA_SNAPSHOT_MATRIX_BYTES)
            continue;
        std::optional<Backup> backup = backupOf(entry, saved, latest);
        const int delay =
            backup ? -1
                   : ga_recovery_delay_ms(qUtf8Printable(entry.name), entry.matrix.bytes(),
                                          entry.disposable, noted.observer);
        if (delay == 0 || (delay > 0 && std::exchange(isIdle, false))) {
            backup.emplace(entry, QUuid::createUuid().toString(QUuid::Id128) + Document::extension);
            m_newParts.try_emplace(backup->file, Work{{entry}, {}, {}});
        } else if (delay > 0) {
            delayMs = delay;
        }
        if (!backup && !entry.disposable) // an earlier version stands in
            backup = backupNamed(entry.name, saved, latest);
        referTo(backup, work, entry);
        if (backup)
            backups.emplace(backup->description.source.get(), *backup);
    }
    // The history's cells that will not be written are let go of now.
    forEachInput(work, [](RunInput &input, const QString &) {
        if (input.matrix && input.matrix.bytes() > GA_SNAPSHOT_HISTORY_BYTES)
            input.matrix = {};
    });
    for (Run &run : work.runs) {
        if (run.cells && run.cells->bytes() > GA_SNAPSHOT_HISTORY_BYTES)
            run.cells.reset();
    }
    work.settings.controls[documentKey] = document.path();
    work.settings.controls[documentStampKey] = QString::number(document.stamp());
    m_work.emplace(std::move(work));
}

ga_status Snapshot::write(const Call &call, const ga_recovery *folder) const
{
    for (const auto &[name, part] : m_newParts) {
        if (part.write(call, pathIn(folder, name)) != GA_OK)
            return call.error->status;
    }
    ga_recovery_describe(folder, qUtf8Printable(m_summary));
    // Without the observer: to stop now would waste the parts.
    if (m_work->write({nullptr, nullptr, call.error}, pathIn(folder, GA_RECOVERY_SNAPSHOT),
                      GA_SNAPSHOT_HISTORY_BYTES) != GA_OK)
        return call.error->status;
    QByteArrayList names;
    std::vector<const char *> parts;
    for (const auto &[source, backup] : backups)
        parts.push_back((names << backup.file.toUtf8()).last().constData());
    ga_recovery_prune(folder, parts.data(), parts.size());
    return GA_OK;
}

ga_status readSnapshot(const Call &call, const ga_recovery *folder, Restored &restored)
{
    Work &work = restored.work;
    if (readWork(call, pathIn(folder, GA_RECOVERY_SNAPSHOT), work) != GA_OK)
        return call.error->status;
    const Controls &keys = work.settings.controls;
    restored.documentPath = keys.value(documentKey);
    restored.documentStamp = keys.value(documentStampKey).toULongLong();
    std::map<QString, Work> files;
    for (RunInput &entry : work.matrices) {
        if (!entry.matrix && restoreCells(call, folder, files, entry, restored) != GA_OK)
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
