#include "ui/session/run.h"

#include "gpuarith.h"
#include "ui/session/job_spec.h"
#include "ui/session/reading.h"

#include <algorithm>

namespace
{

using Job = std::unique_ptr<ga_job, decltype(&ga_job_free)>;

Job createJob(const Call &call, const JobSpec &spec)
{
    ga_job *job = nullptr;
    ga_job_create(spec.get(), call.observer, &job, call.error);
    return {job, ga_job_free};
}

// An observer that passes everything on, and keeps the notes. It tells each only once.
struct NoteTaker {
    const ga_observer *observer;
    QStringList *notes;

    static bool progress(void *self, const char *stage, double fraction)
    {
        const ga_observer &next = *static_cast<NoteTaker *>(self)->observer;
        return next.progress(next.user, stage, fraction);
    }

    static void note(void *self, const char *sentence)
    {
        const auto &taker = *static_cast<NoteTaker *>(self);
        if (taker.notes->contains(sentence))
            return;
        *taker.notes << sentence;
        taker.observer->note(taker.observer->user, sentence);
    }
};

std::vector<NamedMatrix> namedAmong(const std::vector<RunInput> &inputs)
{
    std::vector<NamedMatrix> named;
    std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(named),
                 [](const RunInput &input) { return !input.name.isEmpty(); });
    return named;
}

// Gives the request the inputs that its job has taken, and reads the given result.
ga_status takeInputs(const Call &call, const Job &job, const JobSpec &spec, RunRequest &request)
{
    std::vector<RunInput> &inputs = request.inputs.emplace();
    for (size_t i = 0; i < spec.offered().size(); i++) {
        if (ga_report_input taken{}; ga_job_input(job.get(), i, &taken))
            inputs.push_back({*spec.offered()[i], taken.shape});
    }
    if (request.givenFile.isEmpty())
        return GA_OK;
    RunInput &given = inputs.emplace_back();
    const ga_status status =
        Reading::ofFile(request.givenFile)
            .readUnasked(call, "Open it with those choices, save it as .npy, and check that.",
                         given);
    if (status == GA_OK)
        given.shape = given.matrix.shape();
    return status;
}

ga_status compare(const Call &call, const RunRequest &request, const Job &job,
                  ga_comparison **comparison)
{
    const std::array devices{request.devices[0].toUtf8(), request.devices[1].toUtf8()};
    ga_run_options first = optionsFor(request, 0);
    ga_run_options second = optionsFor(request, 1);
    first.device = devices[0].constData();
    second.device = devices[1].constData();
    return ga_compare_runs(call.session, job.get(), &first, &second, call.observer, comparison,
                           call.error);
}

ga_status judge(const Call &call, const RunRequest &request, const Job &job,
                ga_comparison **comparison)
{
    return ga_judge(call.session, job.get(), request.inputs->back().matrix.get(), call.observer,
                    comparison, call.error);
}

ga_status compareKernel(const Call &call, const JobSpec &job, Run &run, ga_comparison **comparison)
{
    KernelSpec kernel(*run.request.kernel, run.request.devices[1]);
    kernel.printInto(run.printed);
    return ga_kernel_compare(call.session, kernel.get(), job.get(), call.observer, comparison,
                             call.error);
}

} // namespace

bool hasUndecidedStep(const ga_comparison &comparison)
{
    return comparison.verdict == GA_UNDECIDED && comparison.step_column > 0;
}

void copyComparison(const ga_comparison &comparison, Run &run)
{
    run.keptSide = ga_comparison_kept_side(&comparison);
    run.comparison = comparison;
    run.comparison.reference = run.comparison.allowed = nullptr;
    for (size_t side = 0; side < run.sides.size(); side++) {
        run.sides[side] = *comparison.runs[side];
        run.sides[side].result = nullptr;
        run.comparison.runs[side] = nullptr;
    }
}

// The library's records have no const in them, but those who borrow this only read.
const ga_comparison *lendComparison(Run &run)
{
    const auto lend = [](const Matrix &matrix) { return const_cast<ga_matrix *>(matrix.get()); };
    for (int side = 0; side < 2; side++) {
        run.comparison.runs[side] = &run.sides[side];
        if (run.cells)
            run.sides[side].result = lend(run.cells->result(side));
    }
    if (run.cells) {
        run.comparison.reference = lend(run.cells->reference);
        run.comparison.allowed = lend(run.cells->allowed);
    }
    return &run.comparison;
}

bool RunRequest::hasLostInputs() const
{
    return inputs && std::any_of(inputs->begin(), inputs->end(),
                                 [](const RunInput &input) { return !input.matrix; });
}

ga_job_spec specFor(const RunRequest &request)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.dtype = request.dtype;
    spec.seed = request.seed;
    spec.check = request.check;
    return spec;
}

ga_run_options optionsFor(const RunRequest &request, int side)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.block_x = request.block.width();
    options.block_y = request.block.height();
    options.memory = side == 1 ? request.memory : 0; // the first is the yardstick
    options.measure_ms = GA_DEFAULT_MEASURE_MS;
    return options;
}

ga_status checkRequest(const RunRequest &request, const std::vector<NamedMatrix> &inputs,
                       ga_shape *result, ga_error *error)
{
    return ga_job_check(JobSpec(request, inputs).get(), result, error);
}

ga_status performRun(const Call &call, const RunRequest &request,
                     const std::vector<NamedMatrix> &inputs, Run &run, Unjudged &unjudged)
{
    run.request = request;
    run.time = QDateTime::currentDateTime();
    NoteTaker taker{call.observer, &run.notes};
    const ga_observer observer{NoteTaker::progress, NoteTaker::note, &taker};
    const Call noted{call.session, &observer, call.error};
    const std::vector<NamedMatrix> offered = request.inputs ? namedAmong(*request.inputs) : inputs;
    const JobSpec spec(request, offered);
    Job job = createJob(noted, spec);
    if (!job)
        return call.error->status;

    ga_comparison *comparison = nullptr;
    ga_status status = request.inputs ? GA_OK : takeInputs(noted, job, spec, run.request);
    if (status == GA_OK && request.kernel)
        status = compareKernel(noted, spec, run, &comparison);
    else if (status == GA_OK)
        status = (run.isTimed() ? compare : judge)(noted, run.request, job, &comparison);
    if (status != GA_OK)
        return status;

    run.resultName = ga_job_result_name(job.get());
    run.shape = Matrix(comparison->runs[0]->result).shape();
    copyComparison(*comparison, run);
    const std::shared_ptr<ga_comparison> held(comparison, ga_comparison_free);
    if (held->is_unjudged)
        unjudged = {std::move(job), held};
    return prepareCells(call, *held, run.cells.emplace());
}

ga_status judgeRun(const Call &call, const Unjudged &unjudged, Run &run)
{
    NoteTaker taker{call.observer, &run.notes};
    const ga_observer observer{NoteTaker::progress, NoteTaker::note, &taker};
    ga_comparison &comparison = *unjudged.comparison;
    if (ga_comparison_judge(call.session, unjudged.job.get(), &comparison, &observer, call.error) !=
        GA_OK)
        return call.error->status;
    copyComparison(comparison, run);
    return prepareCells(call, comparison, *run.cells);
}

ga_status makeMatrix(const Call &call, const QString &expression, NamedMatrix &entry,
                     const std::vector<NamedMatrix> &inputs)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    RunRequest request;
    request.expression = expression;
    const Job job = createJob(call, JobSpec(request, inputs));
    ga_run_record *record = nullptr;
    if (!job ||
        ga_run(call.session, job.get(), &options, call.observer, &record, call.error) != GA_OK)
        return call.error->status;
    entry.name = ga_job_result_name(job.get());
    entry.matrix = Matrix(record->result);
    if (checkRequest(request, {}, nullptr, nullptr) == GA_OK)
        entry.source->expression = expression;
    ga_run_record_free(record);
    return GA_OK;
}

ga_status makeExampleInputs(const Call &call, const ga_example &example,
                            std::vector<NamedMatrix> &inputs)
{
    for (const char *expression : example.inputs) {
        if (!expression)
            break;
        NamedMatrix entry{{}, {}, "example", true};
        if (makeMatrix(call, expression, entry, inputs) != GA_OK)
            return call.error->status;
        inputs.push_back(std::move(entry));
    }
    return GA_OK;
}
