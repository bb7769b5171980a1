#include "ui/model/kernel_compiler.h"

namespace
{

constexpr int pauseMs = 250;
// Cancelling costs a new worker, so only a compilation that drags on is worth it.
constexpr int patienceMs = 2000;

} // namespace

KernelCompiler::KernelCompiler()
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &KernelCompiler::start);
}

void KernelCompiler::follow(const Kernel &kernel, const ga_device *gpu)
{
    Order order{
        {}, gpu ? gpu->id : "", gpu ? 10 * gpu->capability_major + gpu->capability_minor : 0};
    order.kernel.source = kernel.source;
    order.kernel.fileName = kernel.fileName;
    order.kernel.function = kernel.function;
    order.kernel.usesFastMath = kernel.usesFastMath;
    if (m_order && m_order->kernel == order.kernel && m_order->gpu == order.gpu)
        return;
    m_pause.start(m_order ? pauseMs : 0);
    m_order = order;
    m_orderCount++;
    m_isDue = true;
}

void KernelCompiler::hurry()
{
    if (m_isDue)
        m_pause.start(0);
}

void KernelCompiler::clear()
{
    m_pause.stop();
    m_order.reset();
    m_orderCount++;
    m_isDue = false;
    m_program = m_lastCompiled = nullptr;
}

void KernelCompiler::start()
{
    if (!m_engine) {
        connect(&m_engine.emplace(), &Engine::idle, this, [this] {
            m_isCompiling = false;
            if (m_isDue && !m_pause.isActive())
                start();
        });
    }
    if (!m_engine->isIdle()) {
        if (m_age.hasExpired(patienceMs))
            Engine::cancel(m_task);
        else
            m_pause.start(pauseMs / 5);
        return;
    }
    m_isDue = false;
    m_isCompiling = true;
    m_age.start();
    using Result = std::pair<Program, QString>;
    m_task = m_engine->start<Result>(
        {},
        [order = *m_order](const Call &call, Result &result) {
            ga_program *program = nullptr;
            KernelSpec spec(order.kernel);
            spec.setArchitecture(order.architecture);
            ga_status status =
                ga_program_compile(call.session, spec.get(), call.observer, &program, call.error);
            if (status == GA_NO_DEVICE && !order.gpu.isEmpty()) // it may be another machine's
                status = ga_program_compile(call.session, KernelSpec(order.kernel, order.gpu).get(),
                                            call.observer, &program, call.error);
            if (status == GA_OK)
                result.first.reset(program, ga_program_free);
            else
                result.second = call.error->message;
            return status == GA_CANCELLED ? status : GA_OK;
        },
        [this, count = m_orderCount](const Result &result) {
            m_isCompiling = false;
            if (count == m_orderCount)
                finish(result.first, result.second);
        });
}

void KernelCompiler::finish(const Program &program, const QString &failure)
{
    m_program = program;
    m_failure = failure;
    if (program && program->is_compiled)
        m_lastCompiled = program;
    emit finished();
}
