#include "ui/session/run.h"

#include "gpuarith.h"
#include "ui/session/reading.h"
#include "ui/session/request.h"

#include <algorithm>

namespace
{

// Tells each note only once.
NotedCall keepingNotes(const Call &call, QStringList &notes)
{
    return {call, [&notes](const QString &note) {
                return notes.contains(note) ? QString() : (notes << note).last();
            }};
}

std::vector<NamedMatrix> namedAmong(const std::vector<RunInput> &inputs)
{
    std::vector<NamedMatrix> named;
    std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(named),
                 [](const RunInput &input) { return !input.name.isEmpty(); });
    return named;
}

// Gives the request the inputs that its job has taken, and reads the given result.
ga_status takeInputs(const Call &call, const Job &job, const Request &spec, RunRequest &request)
{
    std::vector<RunInput> &inputs = request.inputs.emplace();
    const QSet<QString> launched =
        request.kernel ? namesInLaunch(*request.kernel) : QSet<QString>();
    for (size_t i = 0; i < spec.offered().size(); i++) {
        const NamedMatrix &offered = *spec.offered()[i];
        if (ga_report_input taken{}; ga_job_input(job.get(), i, &taken))
            inputs.push_back({offered, {taken.shape, offered.matrix.pages()}});
        else if (launched.contains(offered.name))
            inputs.push_back({offered, offered.matrix.shape()});
    }
    if (request.givenFile.isEmpty())
        return GA_OK;
    ReadChoices choices;
    choices.plain.pages = request.pageAxis();
    RunInput &given = inputs.emplace_back();
    choices.plain.dtype = GA_INT64; // the one type that loses digits by being widened
    const ga_status status =
        Reading::ofFile(request.givenFile, choices)
            .readUnasked(call, "Open it with those choices, save it as .npy, and check that.",
                         given);
    if (status == GA_OK)
        given.shape = given.matrix.shape();
    return status;
}

ga_status keepComparison(const Call &call, const Comparison &comparison, Run &run)
{
    run.comparison = copyOf(*comparison, false);
    run.shape = Matrix(comparison->runs[0]->result).shape();
    return prepareCells(call, comparison, run.cells ? *run.cells : run.cells.emplace());
}

std::vector<NamedMatrix> variablesOf(const ga_run_record &record, const QString &resultName)
{
    std::vector<NamedMatrix> made{{resultName, Matrix(record.result), {}}};
    for (size_t i = 0; i < record.variable_count; i++) {
        const ga_run_variable &variable = record.variables[i];
        if (!variable.matrix) // a workspace file may not have kept it
            continue;
        if (qstrcmp(variable.name, record.result_name) == 0) // a result may have been padded
            made[0].matrix = Matrix(variable.matrix);
        else
            made.push_back({variable.name, Matrix(variable.matrix), {}});
    }
    return made;
}

QString resultNameOf(const ga_run_record &record, const Job &job)
{
    return record.result_name[0] ? record.result_name : ga_job_result_name(job.get());
}

} // namespace

QString RunRequest::title() const
{
    return isScript() ? script : QString(expression).replace('\n', " ↵ ");
}

void RunRequest::take(const Script &source)
{
    expression = source.text;
    script = source.name;
    scriptPath = source.path;
    outputs = source.outputs;
}

std::vector<NamedMatrix> Run::made() const
{
    return variablesOf(*whole()->runs[keptSide()], resultName);
}

bool hasUndecidedStep(const ga_comparison &comparison)
{
    return comparison.verdict == GA_UNDECIDED && comparison.step_column > 0;
}

bool RunRequest::hasLostInputs() const
{
    return inputs && std::any_of(inputs->begin(), inputs->end(),
                                 [](const RunInput &input) { return !input.matrix; });
}

ga_page_axis RunRequest::pageAxis() const
{
    const bool isFirst =
        inputs && std::any_of(inputs->begin(), inputs->end(), [](const RunInput &input) {
            return input.source->choices.plain.pages == GA_PAGES_FIRST;
        });
    return isFirst ? GA_PAGES_FIRST : GA_PAGES_LAST;
}

ga_status checkRequest(const RunRequest &request, const std::vector<NamedMatrix> &inputs,
                       Shape *result, ga_error *error)
{
    ga_shape shape{};
    int64_t pages = 1;
    const ga_status status =
        ga_job_check_pages(Request(request, inputs)->job, &shape, &pages, error);
    if (result)
        *result = {shape, pages};
    if (error && status == GA_OK) // it may tell why the text is not one plain expression
        *error = {};
    return status;
}

bool onlyNamesNumbers(const RunRequest &request, const std::vector<NamedMatrix> &inputs)
{
    return !request.isScript() && request.givenFile.isEmpty() && !request.inputs &&
           ga_job_only_names_numbers(Request(request, inputs)->job);
}

std::vector<NamedMatrix> inputsFor(const RunRequest &request, std::vector<NamedMatrix> matrices)
{
    if (!request.isScript())
        return matrices;
    std::vector<NamedMatrix> users;
    std::vector<NamedMatrix> withOthers;
    for (const NamedMatrix &entry : matrices) {
        if (entry.script().isEmpty())
            users.push_back(entry);
        if (entry.script() != request.script)
            withOthers.push_back(entry);
    }
    const bool suffice = users.size() == withOthers.size() ||
                         checkRequest(request, users, nullptr, nullptr) == GA_OK;
    return suffice ? users : withOthers;
}

ga_status performRun(const Call &call, const RunRequest &request,
                     const std::vector<NamedMatrix> &inputs, Run &run, Job &job)
{
    run.request = request;
    run.time = QDateTime::currentDateTime();
    const NotedCall noted = keepingNotes(call, run.notes);
    const std::vector<NamedMatrix> offered = request.inputs ? namedAmong(*request.inputs) : inputs;
    const Request spec(request, offered);
    if (ga_job_create(spec->job, noted.observer, into(job, ga_job_free), call.error) != GA_OK)
        return call.error->status;

    if (!request.inputs && takeInputs(noted, job, spec, run.request) != GA_OK)
        return call.error->status;
    spec->given = run.isTimed() ? nullptr : run.request.inputs->back().matrix.get();
    spec->defers_verdict = true;
    spec.printInto(run.printed);
    Comparison comparison;
    if (ga_request_perform(call.session, spec.get(), job.get(), noted.observer,
                           into(comparison, ga_comparison_free), call.error) != GA_OK)
        return call.error->status;
    run.resultName = resultNameOf(*comparison->runs[0], job);
    return keepComparison(call, comparison, run);
}

ga_status judgeRun(const Call &call, const Job &job, Run &run)
{
    const NotedCall noted = keepingNotes(call, run.notes);
    const auto judged = copyOf(*run.whole(), true); // the window may be showing the run's own
    const ga_status status =
        ga_comparison_judge(call.session, job.get(), judged.get(), noted.observer, call.error);
    if (status != GA_OK)
        return status;
    if (judged->output_count > 1) // the one with the worst verdict is shown
        run.resultName = judged->runs[0]->result_name;
    return keepComparison(call, judged, run);
}

ga_status evaluate(const Call &call, const QString &text, const std::vector<NamedMatrix> &inputs,
                   std::vector<NamedMatrix> &made, quint64 seed)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    RunRequest request;
    request.expression = text;
    request.seed = seed;
    Job job;
    std::shared_ptr<ga_run_record> record;
    if (ga_job_create(Request(request, inputs)->job, call.observer, into(job, ga_job_free),
                      call.error) != GA_OK)
        return call.error->status;
    if (ga_run(call.session, job.get(), &options, call.observer, into(record, ga_run_record_free),
               call.error) != GA_OK)
        return call.error->status;
    made = variablesOf(*record, resultNameOf(*record, job));
    return GA_OK;
}

ga_status makeMatrix(const Call &call, const QString &expression, NamedMatrix &entry,
                     const std::vector<NamedMatrix> &inputs)
{
    std::vector<NamedMatrix> made;
    if (evaluate(call, expression, inputs, made) != GA_OK)
        return call.error->status;
    entry.name = made[0].name;
    entry.matrix = made[0].matrix;
    RunRequest request;
    request.expression = expression;
    if (checkRequest(request, {}, nullptr, nullptr) == GA_OK)
        entry.source->expression = expression;
    return GA_OK;
}
