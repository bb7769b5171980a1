#include "ui/persistence/autosave.h"

#include <QCoreApplication>
#include <QEventLoop>

namespace
{

constexpr int delayMs = 1000;
constexpr qint64 bytesPerMsOfRest = 64 << 10;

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
    connect(&document, &Document::replaced, this, [this] { m_backups = {}; });
    connect(&document, &Document::stored, this, [this](const std::vector<RunInput> &matrices) {
        m_backups.saved.clear();
        for (const RunInput &entry : matrices) {
            if (entry.matrix)
                m_backups.saved.emplace_back(entry, m_document.path());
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
    else if (m_waitingBytes > 0)
        m_atRest.start(delayMs + static_cast<int>(m_waitingBytes / bytesPerMsOfRest));
}

void Autosave::write(bool takesLarge)
{
    if (m_isStopped)
        return;
    m_atRest.stop();
    if (!takesLarge) {
        m_isDue = false;
        m_waitingBytes = 0;
    }
    if (!m_document.isModified()) {
        forget();
        return;
    }
    if (!m_folder && !(m_folder = RecoveryFolder::create())) {
        fail("Cannot write in " + RecoveryFolder::root() + '.');
        return;
    }
    const auto plan = std::make_shared<SnapshotPlan>(m_document, m_backups, takesLarge);
    for (const QString &sentence : plan->warnings())
        warnOnce(sentence);
    if (!takesLarge)
        m_waitingBytes = plan->waitingBytes();
    const auto task = m_engine.start<std::nullptr_t>(
        {},
        [plan, folder = m_folder](const Call &call, std::nullptr_t) {
            return plan->write(call, *folder);
        },
        [this, folder = m_folder, backups = plan->backups(),
         waiting = plan->waitingBytes()](std::nullptr_t) {
            if (folder != m_folder)
                return;
            m_backups.latest = backups;
            m_waitingBytes = waiting;
        });
    if (takesLarge)
        m_largeCopy = task;
}

void Autosave::forget()
{
    m_backups.latest.clear();
    m_waitingBytes = 0;
    if (!m_folder)
        return;
    m_engine.start<std::nullptr_t>(
        {},
        [folder = m_folder](const Call &, std::nullptr_t) {
            folder->clear();
            return GA_OK;
        },
        [](std::nullptr_t) {});
}

void Autosave::flush()
{
    QEventLoop loop;
    connect(&m_engine, &Engine::idle, &loop, &QEventLoop::quit);
    const auto wait = [&] {
        while (!m_engine.isIdle())
            loop.exec(QEventLoop::ExcludeUserInputEvents);
    };
    wait();
    write(false);
    for (wait(); m_waitingBytes > 0 && !m_isStopped; wait())
        write(true);
}

void Autosave::discard()
{
    m_isStopped = true;
    if (m_folder)
        m_folder->discard();
}

void Autosave::restore(const QString &id)
{
    const RecoveryFolder::Held folder = RecoveryFolder::claim(id);
    if (!folder || !QFile::exists(folder->snapshot())) {
        emit warned("Another window has restored that work.");
        return;
    }
    m_bench.engine().start<Restored>(
        "Restoring",
        [folder](const Call &call, Restored &restored) {
            return readSnapshot(call, *folder, restored);
        },
        [this, folder](Restored restored) {
            if (m_folder)
                m_folder->discard();
            m_folder = folder;
            m_document.restore(std::move(restored.work), restored.documentPath,
                               restored.documentStamp);
            m_backups.latest = std::move(restored.backups);
        });
}

void Autosave::fail(const QString &message)
{
    m_waitingBytes = 0;
    if (!std::exchange(m_hasFailed, true))
        emit warned("Unsaved work would not survive a crash. " + message);
}

void Autosave::warnOnce(const QString &sentence)
{
    if (m_warnings.contains(sentence))
        return;
    m_warnings << sentence;
    emit warned(sentence);
}
