#include "ui/model/run.h"

#include "ui/model/reading.h"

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
        m_spec.check = request.check;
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
    run.shape = Matrix(comparison.runs[0]->result).shape();
    run.comparison = comparison;
    run.comparison.reference = run.comparison.allowed = nullptr;
    for (size_t side = 0; side < run.sides.size(); side++) {
        run.sides[side] = *comparison.runs[side];
        run.sides[side].result = nullptr;
        run.comparison.runs[side] = nullptr;
    }
}

} // namespace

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
    const ga_status developed = developCells(call, *comparison, run.cells.emplace());
    ga_comparison_free(comparison);
    return developed;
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
