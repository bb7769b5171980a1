#include "ui/common/engine.h"

#include "ui/common/descriptors.h"

#include <algorithm>
#include <atomic>
#include <utility>

struct Engine::Task {
    Engine *engine;
    QString title;
    Kind kind;
    std::function<ga_status(const Call &)> work;
    std::function<void(const ga_error &)> ended;
    std::atomic<bool> cancelled{false};
    bool isDropped = false;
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

std::weak_ptr<Engine::Task> Engine::perform(const QString &title,
                                            std::function<ga_status(const Call &)> work,
                                            std::function<void()> done)
{
    return enqueue(title, Kind::Perform, std::move(work),
                   [done = std::move(done)](const ga_error &) { done(); });
}

void Engine::afterTasks(std::function<void()> done)
{
    perform(
        {}, [](const Call &) { return GA_OK; }, std::move(done));
}

void Engine::waitUntilIdle(QEventLoop::ProcessEventsFlags flags)
{
    QEventLoop loop;
    connect(this, &Engine::idle, &loop, &QEventLoop::quit);
    if (!isIdle())
        loop.exec(flags);
}

std::weak_ptr<Engine::Task> Engine::enqueue(const QString &title, Kind kind,
                                            std::function<ga_status(const Call &)> work,
                                            std::function<void(const ga_error &)> ended)
{
    const bool wasBusy = isBusy();
    const std::shared_ptr<Task> task(
        new Task{this, title, kind, std::move(work), std::move(ended)});
    m_tasks.push_back(task);
    QMetaObject::invokeMethod(&m_onThread, [this, pending = task.get()] {
        pending->error.status = execute(*pending);
        pending->work = nullptr; // lets go of its matrices, so that the next edit need not copy one
        QMetaObject::invokeMethod(this, &Engine::finishOldest);
    });
    if (!wasBusy && isBusy()) {
        emit busyChanged(true);
        emit progressed(title, -1);
    }
    return task;
}

// On the engine's thread.
ga_status Engine::execute(Task &task)
{
    const auto progress = [](void *user, const char *stage, double fraction) {
        auto &observed = *static_cast<Task *>(user);
        return observed.engine->report(observed, stage, fraction);
    };
    const auto note = [](void *user, const char *sentence) {
        Engine *engine = static_cast<Task *>(user)->engine;
        QMetaObject::invokeMethod(engine,
                                  [engine, text = QString(sentence)] { emit engine->noted(text); });
    };
    const ga_observer observer{progress, note, &task};
    Call call{m_session, &observer, &task.error};

    if (!report(task, {}, -1))
        return GA_CANCELLED;
    // A result may hold descriptors.
    if (const QString shortage = descriptors::shortage(descriptors::forWork);
        task.kind != Kind::Perform && !task.title.isEmpty() && !shortage.isEmpty())
        return call.fail(GA_NO_MEMORY, task.title + " was not started. " + shortage +
                                           " Save your work, and start again with a higher limit.");
    if (!m_session && ga_session_create(&m_session, call.error) != GA_OK)
        return call.error->status;
    call.session = m_session;
    return task.work(call);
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
    const ga_status status = task->error.status;
    if (!task->isDropped && (status == GA_OK || task->kind == Kind::Attempt))
        task->ended(task->error);
    if (status == GA_CANCELLED && visible)
        emit stopped();
    else if (status != GA_OK && status != GA_CANCELLED && task->kind != Kind::Attempt)
        emit failed(status, task->error.message);

    m_tasks.erase(m_tasks.begin());
    if (visible && !isBusy())
        emit busyChanged(false);
    if (isIdle())
        emit idle();
}

void LatestTask::take(std::weak_ptr<Engine::Task> task)
{
    if (const auto earlier = std::exchange(m_task, std::move(task)).lock())
        earlier->cancelled = earlier->isDropped = true;
}
