#include "ui/persistence/autosave.h"

#include <QCoreApplication>

namespace
{

constexpr int delayMs = 1000;

std::shared_ptr<ga_recovery> openFolder(const char *id, ga_error &error)
{
    std::shared_ptr<ga_recovery> folder;
    ga_recovery_open(id, into(folder, ga_recovery_close), &error);
    return folder;
}

} // namespace

Autosave::Autosave(Workbench &bench, Document &document) : m_bench(bench), m_document(document)
{
    m_soon.setSingleShot(true);
    m_soon.setInterval(delayMs);
    m_atRest.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, &Autosave::resume);
    connect(&m_atRest, &QTimer::timeout, this, [this] {
        if (m_engine.isIdle() && !m_bench.engine().isBusy())
            write(true);
    });
    connect(&m_engine, &Engine::idle, this, &Autosave::resume);
    connect(&m_engine, &Engine::failed, this,
            [this](ga_status, const QString &message) { fail(message); });
    connect(&document, &Document::changed, this, &Autosave::schedule);
    connect(&document, &Document::replaced, this, [this] { m_saved = m_latest = {}; });
    connect(&document, &Document::stored, this, [this](const std::vector<RunInput> &matrices) {
        m_saved.clear();
        for (const RunInput &entry : matrices) {
            if (entry.matrix)
                m_saved.emplace(entry.source.get(), Backup(entry, m_document.path()));
        }
        m_soon.start(0);
    });
    // What is due goes now, while a run is being set up, rather than during its timings.
    connect(&bench.engine(), &Engine::busyChanged, this, [this](bool isBusy) {
        giveWay();
        if (isBusy)
            m_soon.stop();
        resume();
    });
    QCoreApplication::instance()->installEventFilter(this);
    schedule();
}

// An edit of a matrix that is being written would have to copy it first.
bool Autosave::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::KeyPress || event->type() == QEvent::MouseButtonPress)
        giveWay();
    return false;
}

void Autosave::schedule()
{
    m_isDue = true;
    giveWay();
    if (!m_soon.isActive())
        m_soon.start(delayMs);
}

void Autosave::giveWay()
{
    Engine::cancel(m_largeCopy);
    if (m_atRest.isActive())
        m_atRest.start();
}

void Autosave::resume()
{
    if (m_isStopped || !m_engine.isIdle() || m_soon.isActive())
        return;
    if (m_isDue)
        write(false);
    else if (m_delayMs > 0)
        m_atRest.start(m_delayMs);
}

void Autosave::write(bool isIdle)
{
    if (m_isStopped)
        return;
    m_atRest.stop();
    if (!isIdle)
        m_isDue = false;
    if (!m_document.isModified()) {
        forget();
        return;
    }
    if (ga_error error{}; !m_folder && !(m_folder = openFolder(nullptr, error))) {
        fail(error.message);
        return;
    }
    const auto snapshot = std::make_shared<Snapshot>(m_document, m_saved, m_latest, isIdle);
    for (const QString &sentence : std::as_const(snapshot->warnings)) {
        if (m_warnings.contains(sentence))
            continue;
        m_warnings << sentence;
        emit warned(sentence);
    }
    const auto task = m_engine.perform(
        {},
        [snapshot, folder = m_folder](const Call &call) {
            return snapshot->write(call, folder.get());
        },
        [this, folder = m_folder, backups = snapshot->backups, delay = snapshot->delayMs] {
            if (folder != m_folder)
                return;
            m_latest = backups;
            m_delayMs = delay;
        });
    if (isIdle)
        m_largeCopy = task;
}

void Autosave::forget()
{
    m_latest.clear();
    m_delayMs = 0;
    if (!m_folder)
        return;
    m_engine.perform({}, [folder = m_folder](const Call &) {
        ga_recovery_clear(folder.get());
        return GA_OK;
    });
}

void Autosave::flush()
{
    const auto wait = [this] {
        while (!m_engine.isIdle())
            m_engine.waitUntilIdle(QEventLoop::ExcludeUserInputEvents);
    };
    wait();
    write(false);
    for (wait(); m_delayMs > 0 && !m_isStopped; wait())
        write(true);
}

void Autosave::discard()
{
    m_isStopped = true;
    if (m_folder)
        ga_recovery_discard(m_folder.get());
}

void Autosave::restore(const QString &id)
{
    ga_error error{};
    const std::shared_ptr<ga_recovery> folder = openFolder(qUtf8Printable(id), error);
    if (!folder) {
        emit warned(error.message);
        return;
    }
    m_bench.engine().start<Restored>(
        "Restoring",
        [folder](const Call &call, Restored &restored) {
            return readSnapshot(call, folder.get(), restored);
        },
        [this, folder](Restored restored) {
            if (m_folder)
                ga_recovery_discard(m_folder.get());
            m_folder = folder;
            m_document.restore(std::move(restored.work), restored.documentPath,
                               restored.documentStamp);
            m_latest = std::move(restored.backups);
        });
}

void Autosave::fail(const QString &message)
{
    m_delayMs = 0;
    if (!std::exchange(m_hasFailed, true))
        emit warned("Unsaved work would not survive a crash. " + message);
}
