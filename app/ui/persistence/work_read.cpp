#include "ui/persistence/work.h"
#include "ui/session/history.h"

#include <QFile>

#include <map>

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
    ReadChoices &choices = source.choices;
    choices.dtype = matrix.read_dtype;
    if (matrix.read) {
        choices.plain = *matrix.read;
        choices.variable = std::exchange(choices.plain.variable, nullptr);
        choices.skipColumns = std::exchange(choices.plain.skip_columns, nullptr);
        choices.encodingName = std::exchange(choices.plain.encoding_name, nullptr);
    }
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
        entry.shape = matrix.shape;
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
    run.shape = kept.shape;
    run.time = QDateTime::fromMSecsSinceEpoch(kept.time);
    for (size_t i = 0; i < kept.note_count; i++)
        run.notes << kept.notes[i];
    run.isFromFile = true;
    run.comparison = copyOf(*kept.comparison, false);
    return run;
}

} // namespace

ga_status readWork(const Call &call, const QString &path, Work &work)
{
    ga_workspace *read = nullptr;
    if (ga_workspace_read(QFile::encodeName(path).constData(), call.observer, &read, call.error) !=
        GA_OK)
        return call.error->status;
    const std::unique_ptr<ga_workspace, decltype(&ga_workspace_free)> file(read, ga_workspace_free);

    Sources sources;
    work.matrices = entriesOf(file->matrices, file->matrix_count, sources);
    work.settings.request = requestOf(*file->request);
    if (file->kernel_request)
        work.settings.kernelRequest = requestOf(*file->kernel_request);
    for (size_t i = 0; i < file->setting_count; i++)
        work.settings.controls[file->settings[i].key] = file->settings[i].value;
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
