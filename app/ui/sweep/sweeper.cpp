#include "ui/sweep/sweeper.h"

#include "ui/session/request.h"

#include <QFileInfo>
#include <QPointer>

namespace
{

using Listener = std::function<void(const ga_sweep &)>;

ga_status performSweep(const Call &call, const SweepRequest &request,
                       const std::vector<NamedMatrix> &matrices, Listener listener,
                       ga_sweep **sweep)
{
    Request asked(request.run, matrices);
    std::vector<const char *> devices;
    devices.reserve(request.devices.size());
    for (const QString &device : request.devices)
        devices.push_back(asked.keepBytes(device.toUtf8()));

    ga_sweep_spec &spec = *asked->sweep;
    spec.expression = asked->job->expression;
    spec.from = request.from;
    spec.to = request.to;
    spec.steps = request.steps;
    spec.devices = devices.data();
    spec.device_count = devices.size();
    spec.dtypes = request.dtypes.data();
    spec.dtype_count = request.dtypes.size();
    spec.like = asked->job->inputs;
    spec.like_count = asked->job->input_count;
    spec.seed = request.run.seed;
    spec.block_x = request.run.block.width();
    spec.block_y = request.run.block.height();
    spec.memory = request.run.memory;
    spec.limit_ms = request.limitMs;
    const auto tell = [](void *user, const ga_sweep *soFar) {
        (*static_cast<Listener *>(user))(*soFar);
    };
    return ga_sweep_run(call.session, &spec, call.observer, tell, &listener, sweep, call.error);
}

SweepState::Point copyPoint(const ga_point &point, bool isKernel)
{
    const ga_run_record *record = point.record;
    if (!record)
        return {point.n, point.state, {}, {}, 0};
    return {point.n, point.state, isKernel ? record->kernel : record->total, record->variant,
            record->tiles};
}

} // namespace

SweepState::SweepState(const ga_sweep &sweep)
    : expression(sweep.expression), command(sweep.command), subject(sweep.subject),
      headline(sweep.headline), detail(sweep.detail), remarks(sweep.remarks),
      sizes(sweep.sizes, sweep.sizes + sweep.size_count), isStopped(sweep.is_stopped)
{
    for (size_t i = 0; i < sweep.curve_count; i++) {
        const ga_curve &curve = *sweep.curves[i];
        const ga_series &series = *sweep.series[curve.series];
        const bool isSecondary = i > 0 && sweep.curves[i - 1]->series == curve.series;
        curves.push_back({curve.label,
                          series.label,
                          curve.series,
                          series.is_gpu,
                          curve.is_kernel,
                          isSecondary,
                          curve.is_kernel ? *series.kernel : *series.total,
                          {}});
        for (size_t size = 0; size < sweep.size_count; size++)
            curves.back().points.push_back(copyPoint(*series.points[size], curve.is_kernel));
    }
}

Sweeper::Sweeper(Workbench &bench) : m_bench(bench)
{
    connect(&bench.engine(), &Engine::busyChanged, this, [this](bool busy) {
        if (!busy && m_isRunning)
            finish();
    });
    connect(&bench, &Workbench::replaced, this, [this] {
        m_kept.reset();
        m_state.reset();
        emit changed();
    });
}

void Sweeper::start(const SweepRequest &request)
{
    // The engine may outlive this object, so news is addressed to the engine.
    const QPointer<Sweeper> self(this);
    const Listener listener = [self, engine = &m_bench.engine()](const ga_sweep &soFar) {
        QMetaObject::invokeMethod(engine, [self, state = SweepState(soFar)] {
            if (!self)
                return;
            self->m_state = state;
            emit self->changed();
        });
    };
    m_isRunning = true;
    m_bench.engine().start<Kept>(
        "Sweeping",
        [request, listener, matrices = m_bench.workspace().entries()](const Call &call,
                                                                      Kept &kept) {
            ga_sweep *sweep = nullptr;
            const ga_status status = performSweep(call, request, matrices, listener, &sweep);
            if (sweep)
                kept = std::shared_ptr<ga_sweep>(sweep, ga_sweep_free);
            return status;
        },
        [self](Kept kept) {
            if (self)
                self->m_kept = std::move(kept);
        });
}

// A sweep that failed, or was stopped before its first point, gives way to the one before.
void Sweeper::finish()
{
    m_isRunning = false;
    m_state.reset();
    if (m_kept)
        m_state.emplace(*m_kept);
    emit changed();
    emit finished();
}

void Sweeper::saveFigures(const QString &path)
{
    m_bench.engine().start<std::nullptr_t>(
        "Saving " + QFileInfo(path).fileName(),
        [sweep = m_kept, path](const Call &call, std::nullptr_t) {
            return ga_sweep_write(QFile::encodeName(path).constData(), sweep.get(), call.error);
        },
        [bench = &m_bench, path](std::nullptr_t) { emit bench->saved(path); });
}
