#pragma once

#include "ui/lab/kernel_compiler.h"
#include "ui/session/workbench.h"

// The kernel that is being written: its request, what compiling and planning make of it, and its
// file. Nothing is compiled or run unless it is watched.
class KernelLab : public QObject
{
    Q_OBJECT

public:
    using Then = std::function<void()>;
    enum class Subject { Kernel, Launcher, Program };
    // The expected result, over the matrices as they are.
    struct Expectation {
        bool isGiven = false;
        Shape shape;
        ga_error error{};

        bool holds() const { return isGiven && error.status == GA_OK; }
    };

    KernelLab(Workbench &bench, QObject *parent);

    Workbench &bench() const { return m_bench; }
    const std::optional<RunRequest> &request() const { return m_request; } // has a kernel
    const Kernel &kernel() const { return *m_request->kernel; }
    const KernelCompiler &compiler() const { return m_compiler; }
    const ga_kernel_plan *plan() const { return m_plan.get(); } // of the last compiled program
    const ga_function *function() const; // the one that the plan binds, if any
    const Expectation &expectation() const { return m_expectation; }
    Subject subject() const;
    const ga_device *gpu() const; // the request's, else the first; null without any
    bool isMakingInputs() const { return m_isMakingInputs; }
    bool canRun() const;

    void setWatched(bool isWatched);
    void edit(const std::function<void(RunRequest &)> &change);
    void start(KernelTask task);
    // Lets nvcc build the source. Opening its file, changing it or running it does so too, but
    // what a workspace brings is not trusted.
    void trust();
    void takeSuggestions(const QString &only = {}); // of one parameter, or of all

    // These four drop the present kernel without a question.
    void replace(std::optional<RunRequest> request);
    void openLesson(const ga_lesson &lesson); // and runs it
    void openSource(const QString &path, const QString &source, const QString &expression);
    void reopen(const Run &run);

    void read(const QString &path, const std::function<void(const QString &source)> &then);
    void save(const QString &path, const Then &then = {});
    bool isEdited() const;       // since it was opened or saved
    bool isSourceKept() const;   // by a lesson or by its file, as that is now
    bool canSaveInPlace() const; // its file is as it was opened or saved

signals:
    void replaced(); // another kernel, or none; changed() follows
    void changed();  // the request
    void updated();  // anything else
    // These three ask another part of the tab to come forward.
    void tuningsWanted();
    void optionsWanted();
    void lineChosen(int line); // of the source

private:
    void take(std::optional<RunRequest> request, bool isTrusted);
    RunRequest requestToRun() const;
    void follow();
    void makePlan();
    void matchArguments();
    void takeProgram();

    Workbench &m_bench;
    std::optional<RunRequest> m_request;
    std::optional<QString> m_fileSource;
    QStringList m_spareArguments; // of parameters that the function has lost, and may regain
    std::shared_ptr<const ga_kernel_plan> m_plan;
    Expectation m_expectation;
    std::optional<QStringList> m_generators; // of all matrices, once they are needed
    std::optional<KernelTask> m_waiting;     // for the compiler
    bool m_isWatched = false, m_isMakingInputs = false, m_isTrusted = false;
    KernelCompiler m_compiler;
};
