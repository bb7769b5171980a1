#pragma once

#include "gpuarith.h"

#include <QObject>
#include <QThread>

#include <functional>
#include <memory>
#include <vector>

// What a piece of work hands to the library.
struct Call {
    ga_session *session;
    const ga_observer *observer;
    ga_error *error;
};

// Makes every slow library call, in turn, on the one thread that owns the ga_session. All of its
// own functions and signals belong to the GUI thread.
class Engine : public QObject
{
    Q_OBJECT

public:
    // Work with a title makes the engine busy, shows progress and obeys stop(). Work without one
    // is housekeeping, which the user does not see unless it fails.
    struct Task;
    using Abandoned = std::function<void(ga_status, const QString &message)>;

    Engine();
    ~Engine() override;

    // Calls `work(call, result)` on the engine's thread and then, if that gave GA_OK,
    // `done(result)` on this one. A task that fails or is stopped calls `abandoned` instead. One
    // with a title is refused when descriptors run short, unless it has no result, like a save.
    template <typename Result, typename Work, typename Done>
    std::weak_ptr<Task> start(const QString &title, Work work, Done done,
                              const Abandoned &abandoned = {})
    {
        auto result = std::make_shared<Result>();
        return enqueue(
            title, !std::is_null_pointer_v<Result>,
            [work = std::move(work), result](const Call &call) { return work(call, *result); },
            [done = std::move(done), result] { done(std::move(*result)); }, abandoned);
    }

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
    std::weak_ptr<Task> enqueue(const QString &title, bool hasResult,
                                std::function<ga_status(const Call &)> work,
                                std::function<void()> done, Abandoned abandoned);
    void perform(Task &task);
    bool report(Task &task, const QString &stage, double fraction);
    void finishOldest();

    std::vector<std::shared_ptr<Task>> m_tasks; // oldest first
    QThread m_thread;
    QObject m_onThread;
    ga_session *m_session = nullptr;
};
