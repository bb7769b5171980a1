#include "ui/persistence/work.h"
#include "ui/session/request.h"

#include <QFile>

#include <tuple>

namespace
{

auto settingsOf(const RunRequest &r)
{
    return std::tie(r.expression, r.dtype, r.devices, r.block, r.memory, r.seed, r.check, r.kernel);
}

} // namespace

bool Settings::operator==(const Settings &other) const
{
    return settingsOf(request) == settingsOf(other.request) && controls == other.controls &&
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
    const std::optional<RunRequest> &kernelRequest = m_work.settings.kernelRequest;
    m_workspace = {sizeof m_workspace,
                   describe(m_work.matrices),
                   m_work.matrices.size(),
                   describe(m_work.settings.request),
                   keep(settings).data(),
                   settings.size(),
                   keep(runs).data(),
                   runs.size(),
                   kernelRequest ? describe(*kernelRequest) : nullptr};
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
    matrix.matrix = entry.matrix.get();
    matrix.origin = keepText(entry.origin);
    matrix.is_disposable = entry.disposable;
    matrix.is_edited = source.isEdited;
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
    return &keep(ga_workspace_request{sizeof(ga_workspace_request),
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
                                      request.kernel ? asked.keep(request.kernel->path) : nullptr});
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
