// A comparison: what is asked, how it is carried out, and what is kept of it.
#pragma once

#include "ui/common/engine.h"
#include "ui/common/sides.h"
#include "ui/session/kernel.h"
#include "ui/session/pictures.h"
#include "ui/session/script.h"
#include "ui/session/workspace.h"

#include <QMap>
#include <QSize>

#include <array>
#include <memory>
#include <optional>

using Controls = QMap<QString, QString>; // the value of each, by a key that never changes

// A matrix that a run took. Its `matrix` is empty once the history has dropped it.
struct RunInput : NamedMatrix {
    Shape shape{};
};

struct RunRequest {
    QString expression;
    QString script;     // the name of the script whose text `expression` is, if it is one
    QString scriptPath; // as in a Script
    QString outputs;    // as in ga_job_spec
    ga_dtype dtype = GA_DTYPE_AUTO;
    std::array<QString, 2> devices; // "cpu", "cuda:0@naive"
    QSize block{0, 0};              // of naive kernels; 0: the library's choice
    qint64 memory = 0;              // bytes of the second device's memory; 0: what is free
    quint64 seed = 0;
    ga_check check = GA_CHECK_AUTO;
    QString givenFile; // another program's result, to be judged in place of a second device
    std::optional<Kernel> kernel; // to be judged on the second device, beside its built-in code
    // Only in a finished run's request, which therefore repeats that very run: the matrices that
    // the expression named and, last and without a name, the one from `givenFile`.
    std::optional<std::vector<RunInput>> inputs;

    bool hasLostInputs() const;
    ga_page_axis pageAxis() const; // of its NumPy files: first, if any input was read so
    bool isScript() const { return !script.isEmpty(); }
    QString title() const;           // in one line
    void take(const Script &source); // in place of the expression
    Script asScript() const { return {expression, script, scriptPath, outputs}; }
};

struct Run {
    RunRequest request;
    QString resultName;
    Shape shape;
    Comparison comparison; // without its matrices, which go when `cells` does
    std::optional<RunCells> cells;
    QDateTime time;
    QStringList notes;
    QString printed; // by its kernel; no file keeps it
    bool isFromFile = false;
    // Of a run that is unjudged; no file keeps these.
    quint64 awaitedCheck = 0; // the number of its check while that is under way
    QString whyUnjudged;

    bool isTimed() const { return request.givenFile.isEmpty(); }
    bool isChecking() const { return awaitedCheck != 0; }
    const ga_run_record &side(size_t index) const { return *comparison->runs[index]; }
    Sides sides() const { return {comparison}; }
    int keptSide() const { return ga_comparison_kept_side(comparison.get()); } // joins the matrices
    // The kept side's result or, of a script, its variables, the result first. It needs `cells`.
    std::vector<NamedMatrix> made() const;
    // With the matrices, if the run still has them.
    const ga_comparison *whole() const { return (cells ? cells->comparison : comparison).get(); }
};

using Job = std::shared_ptr<const ga_job>;

// Quick enough for every key press.
ga_status checkRequest(const RunRequest &request, const std::vector<NamedMatrix> &inputs,
                       Shape *result, ga_error *error);

// As ga_job_only_names_numbers.
bool onlyNamesNumbers(const RunRequest &request, const std::vector<NamedMatrix> &inputs);
// Those of the matrices that a request may read. A script never reads what it has made itself, and
// what other scripts have made only if it cannot do without.
std::vector<NamedMatrix> inputsFor(const RunRequest &request, std::vector<NamedMatrix> matrices);

bool hasUndecidedStep(const ga_comparison &comparison);

// These are slow, and belong on the engine's thread.
// `inputs` are for a request that has none of its own. A run on two devices is left unjudged, for
// judgeRun; a kernel and a given result come with their verdict.
ga_status performRun(const Call &call, const RunRequest &request,
                     const std::vector<NamedMatrix> &inputs, Run &run, Job &job);
ga_status judgeRun(const Call &call, const Job &job, Run &run);
// Computes the text on the CPU, and gives all that it assigns, the result first.
ga_status evaluate(const Call &call, const QString &text, const std::vector<NamedMatrix> &inputs,
                   std::vector<NamedMatrix> &made, quint64 seed = 0);
// The same for one expression. It is the entry's source if it needs none of `inputs`.
ga_status makeMatrix(const Call &call, const QString &expression, NamedMatrix &entry,
                     const std::vector<NamedMatrix> &inputs = {});

using Sweep = std::shared_ptr<const ga_sweep>;
using Sweeps = std::vector<Sweep>; // newest first
