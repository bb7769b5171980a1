#include "ui/model/run.h"

#include "ui/model/reading.h"
#include "ui/model/text.h"

#include <QFileInfo>

namespace
{

// A ga_job_spec together with the text that it points to.
class JobSpec
{
public:
    JobSpec(const RunRequest &request, const std::vector<NamedMatrix> &inputs)
        : m_expression(request.expression.toUtf8())
    {
        for (const NamedMatrix &input : inputs) {
            m_names.push_back(input.name.toUtf8());
            m_inputs.push_back({m_names.back().constData(), input.matrix.get()});
        }
        m_spec.expression = m_expression.constData();
        m_spec.inputs = m_inputs.data();
        m_spec.input_count = m_inputs.size();
        m_spec.dtype = request.dtype;
        m_spec.seed = request.seed;
    }
    Q_DISABLE_COPY_MOVE(JobSpec)
    ~JobSpec() = default;

    const ga_job_spec *get() const { return &m_spec; }

private:
    QByteArray m_expression;
    std::vector<QByteArray> m_names;
    std::vector<ga_input> m_inputs;
    ga_job_spec m_spec = GA_JOB_SPEC_INIT;
};

using Job = std::unique_ptr<ga_job, decltype(&ga_job_free)>;

Job createJob(const Call &call, const JobSpec &spec)
{
    ga_job *job = nullptr;
    ga_job_create(spec.get(), call.observer, &job, call.error);
    return {job, ga_job_free};
}

ga_run_options optionsFor(const RunRequest &request, const QByteArray &device)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = device.constData();
    options.block_x = request.block.width();
    options.block_y = request.block.height();
    options.memory = request.memory;
    options.measure_ms = GA_DEFAULT_MEASURE_MS;
    return options;
}

ga_status compare(const Call &call, const RunRequest &request, const Job &job,
                  ga_comparison **comparison)
{
    const std::array devices{request.devices[0].toUtf8(), request.devices[1].toUtf8()};
    const ga_run_options first = optionsFor(request, devices[0]);
    const ga_run_options second = optionsFor(request, devices[1]);
    return ga_compare(call.session, job.get(), &first, &second, call.observer, comparison,
                      call.error);
}

ga_status judge(const Call &call, const RunRequest &request, const Job &job,
                ga_comparison **comparison)
{
    Matrix given;
    const QString name = QFileInfo(request.givenFile).fileName();
    if (const ga_status status = readMatrix(call, request.givenFile, name, given); status != GA_OK)
        return status;
    return ga_judge(call.session, job.get(), given.get(), call.observer, comparison, call.error);
}

void keep(const ga_comparison &comparison, Run &run)
{
    const Matrix first(comparison.runs[0]->result);
    const Matrix second(comparison.runs[1]->result);
    RunCells &cells = run.cells.emplace();
    cells.pictures[0].matrix = first;
    cells.pictures[1].matrix = second;
    cells.pictures[2].matrix = first;
    cells.pictures[2].other = second;
    cells.reference = Matrix(comparison.reference);

    run.shape = first.shape();
    run.comparison = comparison;
    run.comparison.reference = run.comparison.allowed = nullptr;
    for (size_t side = 0; side < run.sides.size(); side++) {
        run.sides[side] = *comparison.runs[side];
        run.sides[side].result = nullptr;
        run.comparison.runs[side] = nullptr;
    }
}

ga_status develop(const Call &call, std::array<Picture, 3> &pictures)
{
    for (Picture &picture : pictures) {
        if (ga_summarize(picture.surface(), call.observer, &picture.summary, call.error) != GA_OK)
            return call.error->status;
    }
    // One scale for both results, so that the same colour means the same value.
    const ga_summary common = ga_summary_merge(pictures[0].summary, pictures[1].summary);
    for (Picture &picture : pictures) {
        ga_heat_map *map = nullptr;
        const ga_summary scale = picture.other ? picture.summary : common;
        if (ga_heat_map_create(picture.surface(), scale, call.observer, &map, call.error) != GA_OK)
            return call.error->status;
        picture.heatMap.reset(map, ga_heat_map_free);
    }
    return GA_OK;
}

} // namespace

QString Picture::text(Cell cell, int digits) const
{
    constexpr int differenceDigits = 3;
    if (!other)
        return text::scalar(matrix.at(cell), matrix.dtype(), digits);
    return text::number(ga_surface_get(surface(), cell.row, cell.col),
                        digits == 0 ? differenceDigits : std::min(digits, differenceDigits));
}

qint64 RunCells::bytes() const
{
    return pictures[0].matrix.bytes() + pictures[1].matrix.bytes() +
           (reference ? reference.bytes() : 0);
}

ga_status checkRequest(const RunRequest &request, const std::vector<NamedMatrix> &inputs,
                       ga_shape *result, ga_error *error)
{
    return ga_job_check(JobSpec(request, inputs).get(), result, error);
}

ga_status performRun(const Call &call, const RunRequest &request,
                     const std::vector<NamedMatrix> &inputs, Run &run)
{
    const Job job = createJob(call, JobSpec(request, inputs));
    if (!job)
        return call.error->status;

    ga_comparison *comparison = nullptr;
    const ga_status status =
        (request.givenFile.isEmpty() ? compare : judge)(call, request, job, &comparison);
    if (status != GA_OK)
        return status;

    run.request = request;
    run.resultName = ga_job_result_name(job.get());
    keep(*comparison, run);
    ga_comparison_free(comparison);
    return develop(call, run.cells->pictures);
}

ga_status makeExampleInputs(const Call &call, const ga_example &example,
                            std::vector<NamedMatrix> &inputs)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    for (const char *expression : example.inputs) {
        if (!expression)
            break;
        RunRequest request;
        request.expression = expression;
        const Job job = createJob(call, JobSpec(request, inputs));
        ga_run_record *record = nullptr;
        if (!job ||
            ga_run(call.session, job.get(), &options, call.observer, &record, call.error) != GA_OK)
            return call.error->status;
        inputs.push_back({ga_job_result_name(job.get()), Matrix(record->result), "example", true});
        ga_run_record_free(record);
    }
    return GA_OK;
}
