#include "ui/common/engine.h"

#include "ui/common/descriptors.h"

#include <algorithm>
#include <atomic>

struct Engine::Task {
    Engine *engine = nullptr;
    QString title;
    bool hasResult = false; // which may hold descriptors
    std::function<ga_status(const Call &)> work;
    std::function<void()> done;
    Abandoned abandoned;
    std::atomic<bool> cancelled{false};
    ga_status status = GA_CANCELLED;
    ga_error error{};
};

Engine::Engine()
{
    m_onThread.moveToThread(&m_thread);
    m_thread.start();
}

Engine::~Engine()
{
    for (const auto &task : m_tasks)
        task->cancelled = true;
    QMetaObject::invokeMethod(&m_onThread, [this] {
        if (m_session)
            ga_session_free(m_session);
        m_thread.quit();
    });
    m_thread.wait();
}

void Engine::cancel(const std::weak_ptr<Task> &task)
{
    if (const auto pending = task.lock())
        pending->cancelled = true;
}

void Engine::stop()
{
    for (const auto &task : m_tasks) {
        if (!task->title.isEmpty())
            task->cancelled = true;
    }
}

bool Engine::isBusy() const
{
    return std::any_of(m_tasks.begin(), m_tasks.end(),
                       [](const auto &task) { return !task->title.isEmpty(); });
}

std::weak_ptr<Engine::Task> Engine::enqueue(const QString &title, bool hasResult,
                                            std::function<ga_status(const Call &)> work,
                                            std::function<void()> done, Abandoned abandoned)
{
    const bool wasBusy = isBusy();
    auto task = std::make_shared<Task>();
    task->engine = this;
    task->title = title;
    task->hasResult = hasResult;
    task->work = std::move(work);
    task->done = std::move(done);
    task->abandoned = std::move(abandoned);
    m_tasks.push_back(task);
    QMetaObject::invokeMethod(&m_onThread, [this, pending = task.get()] {
        perform(*pending);
        QMetaObject::invokeMethod(this, &Engine::finishOldest);
    });
    if (!wasBusy && isBusy()) {
        emit busyChanged(true);
        emit progressed(title, -1);
    }
    return task;
}

// On the engine's thread.
void Engine::perform(Task &task)
{
    if (!report(task, {}, -1))
        return;
    if (const QString shortage = descriptors::shortage(descriptors::forWork);
        task.hasResult && !task.title.isEmpty() && !shortage.isEmpty()) {
        task.status = task.error.status = GA_NO_MEMORY;
        qstrncpy(task.error.message,
                 qUtf8Printable(task.title + " was not started. " + shortage +
                                " Save your work, and start again with a higher limit."),
                 sizeof task.error.message);
        return;
    }
    const ga_observer observer{[](void *user, const char *stage, double fraction) {
                                   auto &observed = *static_cast<Task *>(user);
                                   return observed.engine->report(observed, stage, fraction);
                               },
                               [](void *user, const char *sentence) {
                                   Engine *engine = static_cast<Task *>(user)->engine;
                                   QMetaObject::invokeMethod(engine,
                                                             [engine, note = QString(sentence)] {
                                                                 emit engine->noted(note);
                                                             });
                               },
                               &task};
    task.status = m_session ? GA_OK : ga_session_create(&m_session, &task.error);
    if (task.status == GA_OK)
        task.status = task.work({m_session, &observer, &task.error});
    task.work = nullptr; // lets go of its matrices, so that the next edit need not copy one
}

// On the engine's thread. Returns whether the task should go on.
bool Engine::report(Task &task, const QString &stage, double fraction)
{
    if (!task.title.isEmpty()) {
        const QString line = stage.isEmpty() ? task.title : task.title + " · " + stage;
        QMetaObject::invokeMethod(this,
                                  [this, line, fraction] { emit progressed(line, fraction); });
    }
    return !task.cancelled;
}

void Engine::finishOldest()
{
    // The task stays listed until its follow-up is, so that a chain of them is one busy spell.
    const std::shared_ptr<Task> task = m_tasks.front();
    const bool visible = !task->title.isEmpty();
    if (visible)
        emit finished();
    if (task->status != GA_OK && task->abandoned)
        task->abandoned(task->status, task->error.message);
    if (task->status == GA_OK)
        task->done();
    else if (task->status != GA_CANCELLED)
        emit failed(task->status, task->error.message);
    else if (visible)
        emit stopped();

    m_tasks.erase(m_tasks.begin());
    if (visible && !isBusy())
        emit busyChanged(false);
    if (isIdle())
        emit idle();
}
