#include "ui/persistence/work.h"

#include "ui/session/history.h"
#include "ui/session/request.h"

#include <QFileInfo>

#include <map>
#include <tuple>

namespace
{

// A run's input shares its source with the matrix that it was.
using Sources = std::map<const ga_matrix *, std::shared_ptr<Source>>;

Source sourceOf(const ga_workspace_matrix &matrix)
{
    Source source;
    source.expression = matrix.expression;
    source.path = matrix.path;
    source.modified = QDateTime::fromMSecsSinceEpoch(matrix.file_time);
    source.size = matrix.file_bytes;
    source.isEdited = matrix.is_edited;
    source.script = matrix.script;
    if (matrix.read)
        source.choices = ReadChoices::of(*matrix.read);
    source.choices.dtype = matrix.read_dtype;
    return source;
}

std::vector<RunInput> entriesOf(const ga_workspace_matrix *const *matrices, size_t count,
                                Sources &sources)
{
    std::vector<RunInput> entries(count);
    for (size_t i = 0; i < count; i++) {
        const ga_workspace_matrix &matrix = *matrices[i];
        RunInput &entry = entries[i];
        entry.name = matrix.name;
        entry.matrix = Matrix(matrix.matrix);
        entry.origin = matrix.origin;
        entry.disposable = matrix.is_disposable;
        entry.shape = {matrix.shape, entry.matrix ? entry.matrix.pages() : matrix.pages};
        *entry.source = sourceOf(matrix);
        if (entry.matrix)
            entry.source = sources.emplace(matrix.matrix, entry.source).first->second;
    }
    return entries;
}

RunRequest requestOf(const ga_workspace_request &kept)
{
    RunRequest request;
    request.expression = kept.expression;
    request.dtype = kept.dtype;
    request.devices = {kept.devices[0], kept.devices[1]};
    request.block = {kept.block_x, kept.block_y};
    request.memory = kept.memory;
    request.seed = kept.seed;
    request.check = kept.check;
    request.givenFile = kept.given_file;
    request.outputs = kept.outputs;
    if (kept.is_script) { // one that was never saved has only its name there
        const QFileInfo file(kept.script_path ? kept.script_path : Script().name);
        request.script = file.fileName().isEmpty() ? Script().name : file.fileName();
        request.scriptPath = file.isAbsolute() ? file.filePath() : QString();
    }
    if (kept.kernel) {
        request.kernel = Kernel::of(*kept.kernel);
        request.kernel->path = kept.kernel_path;
    }
    return request;
}

Run runOf(const ga_workspace_run &kept, Sources &sources)
{
    Run run;
    run.request = requestOf(*kept.request);
    run.request.inputs = entriesOf(kept.inputs, kept.input_count, sources);
    run.resultName = kept.result_name;
    run.shape = {kept.shape, kept.comparison->pages};
    run.time = QDateTime::fromMSecsSinceEpoch(kept.time);
    for (size_t i = 0; i < kept.note_count; i++)
        run.notes << kept.notes[i];
    run.isFromFile = true;
    run.comparison = copyOf(*kept.comparison, false);
    return run;
}

auto settingsOf(const RunRequest &r)
{
    return std::tie(r.expression, r.dtype, r.devices, r.block, r.memory, r.seed, r.check, r.kernel);
}

} // namespace

ga_status readWork(const Call &call, const QString &path, Work &work)
{
    std::shared_ptr<ga_workspace> file;
    if (ga_workspace_read(QFile::encodeName(path).constData(), call.observer,
                          into(file, ga_workspace_free), call.error) != GA_OK)
        return call.error->status;

    Sources sources;
    work.matrices = entriesOf(file->matrices, file->matrix_count, sources);
    work.settings.request = requestOf(*file->request);
    if (file->kernel_request)
        work.settings.kernelRequest = requestOf(*file->kernel_request);
    if (file->script_request)
        work.settings.script = requestOf(*file->script_request).asScript();
    for (size_t i = 0; i < file->setting_count; i++)
        work.settings.controls[file->settings[i].key] = file->settings[i].value;
    for (size_t i = 0; i < file->sweep_count; i++) {
        if (ga_sweep_copy(file->sweeps[i], into(work.sweeps.emplace_back(), ga_sweep_free),
                          call.error) != GA_OK)
            return call.error->status;
    }
    qint64 held = 0;
    for (size_t i = 0; i < file->run_count; i++) {
        const ga_comparison &comparison = *file->runs[i]->comparison;
        Run &run = work.runs.emplace_back(runOf(*file->runs[i], sources));
        if (!comparison.runs[0]->result || held > History::defaultBudget)
            continue;
        if (prepareCells(call, copyOf(comparison, true), run.cells.emplace()) != GA_OK)
            return call.error->status;
        held += run.cells->bytes();
    }
    return GA_OK;
}

bool Settings::operator==(const Settings &other) const
{
    return settingsOf(request) == settingsOf(other.request) && controls == other.controls &&
           script == other.script &&
           settingsOf(kernelRequest.value_or(RunRequest())) ==
               settingsOf(other.kernelRequest.value_or(RunRequest()));
}

template <typename Value>
const Value &WorkWriter::keep(Value value)
{
    const auto kept = std::make_shared<Value>(std::move(value));
    m_kept.push_back(kept);
    return *kept;
}

WorkWriter::WorkWriter(Work work) : m_work(std::move(work))
{
    std::vector<ga_setting> settings;
    const Controls &controls = m_work.settings.controls;
    for (auto control = controls.begin(); control != controls.end(); ++control)
        settings.push_back({keepText(control.key()), keepText(control.value())});
    std::vector<const ga_workspace_run *> runs;
    for (const Run &run : m_work.runs)
        runs.push_back(describe(run));
    std::vector<const ga_sweep *> sweeps;
    for (const Sweep &sweep : m_work.sweeps)
        sweeps.push_back(sweep.get());
    const std::optional<RunRequest> &kernelRequest = m_work.settings.kernelRequest;
    RunRequest script;
    script.take(m_work.settings.script);
    m_workspace = {sizeof m_workspace,
                   describe(m_work.matrices),
                   m_work.matrices.size(),
                   describe(m_work.settings.request),
                   keep(settings).data(),
                   settings.size(),
                   keep(runs).data(),
                   runs.size(),
                   kernelRequest ? describe(*kernelRequest) : nullptr,
                   script.expression.isEmpty() ? nullptr : describe(script),
                   keep(sweeps).data(),
                   sweeps.size()};
}

ga_status WorkWriter::write(const Call &call, const QString &path, qint64 historyBytes,
                            uint64_t *stamp) const
{
    return ga_workspace_update(QFile::encodeName(path).constData(), &m_workspace, historyBytes,
                               stamp, call.observer, call.error);
}

const char *WorkWriter::keepText(const QString &text)
{
    return keep(text.toUtf8()).constData();
}

const ga_workspace_matrix *WorkWriter::describe(const RunInput &entry)
{
    const Source &source = keep(*entry.source);
    ga_workspace_matrix matrix{};
    matrix.size = sizeof matrix;
    matrix.name = keepText(entry.name);
    matrix.shape = entry.shape;
    matrix.pages = entry.shape.pages;
    matrix.matrix = entry.matrix.get();
    matrix.origin = keepText(entry.origin);
    matrix.is_disposable = entry.disposable;
    matrix.is_edited = source.isEdited;
    if (!source.script.isEmpty())
        matrix.script = keepText(source.script);
    if (!source.expression.isEmpty())
        matrix.expression = keepText(source.expression);
    if (!source.path.isEmpty()) {
        matrix.path = keepText(source.path);
        matrix.file_time = source.modified.toMSecsSinceEpoch();
        matrix.file_bytes = source.size;
        matrix.read = &keep(source.choices.options());
        matrix.read_dtype = source.choices.dtype;
    }
    return &keep(matrix);
}

const ga_workspace_matrix *const *WorkWriter::describe(const std::vector<RunInput> &entries)
{
    std::vector<const ga_workspace_matrix *> matrices;
    matrices.reserve(entries.size());
    for (const RunInput &entry : entries)
        matrices.push_back(describe(entry));
    return keep(std::move(matrices)).data();
}

const ga_workspace_request *WorkWriter::describe(const RunRequest &request)
{
    Request &asked = *keep(std::make_shared<Request>(request));
    const ga_job_spec &job = *asked->job;
    const ga_run_options &run = *asked->run;
    const bool isNamedByFile = QFileInfo(request.scriptPath).fileName() == request.script;
    return &keep(
        ga_workspace_request{sizeof(ga_workspace_request),
                             job.expression,
                             job.dtype,
                             {keepText(request.devices[0]), keepText(request.devices[1])},
                             run.block_x,
                             run.block_y,
                             run.memory,
                             job.seed,
                             job.check,
                             asked.keep(request.givenFile),
                             request.kernel ? asked->kernel : nullptr,
                             request.kernel ? asked.keep(request.kernel->path) : nullptr,
                             job.outputs,
                             job.is_script,
                             job.sets_parameters,
                             job.inspects,
                             asked.keep(isNamedByFile ? request.scriptPath : request.script)});
}

const ga_workspace_run *WorkWriter::describe(const Run &run)
{
    std::vector<const char *> notes;
    for (const QString &note : run.notes)
        notes.push_back(keepText(note));
    const auto inputs = run.request.inputs.value_or(std::vector<RunInput>());
    return &keep(ga_workspace_run{sizeof(ga_workspace_run), describe(run.request), run.whole(),
                                  keepText(run.resultName), run.shape, run.time.toMSecsSinceEpoch(),
                                  describe(inputs), inputs.size(), keep(notes).data(),
                                  notes.size()});
}
