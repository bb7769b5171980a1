#pragma once

#include "ui/common/call.h"

#include <QEventLoop>
#include <QObject>
#include <QThread>

#include <vector>

// Makes every slow library call, in turn, on the one thread that owns the ga_session. All of its
// own functions and signals belong to the GUI thread.
class Engine : public QObject
{
    Q_OBJECT

public:
    // Work with a title makes the engine busy, shows progress and obeys stop(). Work without one
    // is housekeeping, which the user does not see unless it fails.
    struct Task;

    Engine();
    ~Engine() override;

    // Calls `work(call, result)` on the engine's thread and then, if that gave GA_OK,
    // `done(result)` on this one. A task with a title is refused when descriptors run short.
    template <typename Result, typename Work, typename Done>
    std::weak_ptr<Task> start(const QString &title, Work work, Done done)
    {
        auto result = std::make_shared<Result>();
        return enqueue(
            title, Kind::Start,
            [work = std::move(work), result](const Call &call) { return work(call, *result); },
            [done = std::move(done), result](const ga_error &) { done(std::move(*result)); });
    }

    // The same, but `ended(result, error)` is called whatever the outcome, and tells of a failure.
    template <typename Result, typename Work, typename Ended>
    std::weak_ptr<Task> attempt(const QString &title, Work work, Ended ended)
    {
        auto result = std::make_shared<Result>();
        return enqueue(
            title, Kind::Attempt,
            [work = std::move(work), result](const Call &call) { return work(call, *result); },
            [ended = std::move(ended), result](const ga_error &error) {
                ended(std::move(*result), error);
            });
    }

    // As start(), for work without a result, like a save. It is never refused.
    std::weak_ptr<Task> perform(
        const QString &title, std::function<ga_status(const Call &)> work,
        std::function<void()> done = [] {});
    void afterTasks(std::function<void()> done); // those so far; stop() does not prevent it
    void waitUntilIdle(QEventLoop::ProcessEventsFlags flags = {});

    static void cancel(const std::weak_ptr<Task> &task);
    void stop();

    bool isBusy() const;
    bool isIdle() const { return m_tasks.empty(); } // no housekeeping either

signals:
    void busyChanged(bool busy);
    void progressed(const QString &stage, double fraction); // negative when unknown
    void noted(const QString &sentence);
    void finished(); // a task with a title, whatever its outcome, before that is told
    void failed(ga_status status, const QString &message);
    void stopped();
    void idle();

private:
    enum class Kind { Start, Attempt, Perform };

    std::weak_ptr<Task> enqueue(const QString &title, Kind kind,
                                std::function<ga_status(const Call &)> work,
                                std::function<void(const ga_error &)> ended);
    ga_status execute(Task &task);
    bool report(Task &task, const QString &stage, double fraction);
    void finishOldest();

    std::vector<std::shared_ptr<Task>> m_tasks; // oldest first
    QThread m_thread;
    QObject m_onThread;
    ga_session *m_session = nullptr;
};

// The one task whose outcome its owner still wants. A task that is dropped, as by taking the next
// or by the owner's end, is cancelled and calls nothing back, even if its work was done by then.
class LatestTask
{
public:
    LatestTask() = default;
    Q_DISABLE_COPY_MOVE(LatestTask)
    ~LatestTask() { drop(); }

    void take(std::weak_ptr<Engine::Task> task);
    void drop() { take({}); }

private:
    std::weak_ptr<Engine::Task> m_task;
};
