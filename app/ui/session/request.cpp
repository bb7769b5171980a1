#include "ui/session/request.h"

#include <QRegularExpression>
#include <QSet>

namespace
{

// In lower case, as a message may say "Did you mean 'A'?".
QSet<QString> wordsOf(const RunRequest &request)
{
    static const QRegularExpression word("[a-z_]\\w*");
    QStringList texts{request.expression};
    if (request.kernel)
        texts << request.kernel->arguments << request.kernel->grid << request.kernel->shared;
    QSet<QString> words;
    for (auto found = word.globalMatch(texts.join(' ').toLower()); found.hasNext();)
        words << found.next().captured();
    return words;
}

} // namespace

Request::Request(const RunRequest &request, const std::vector<NamedMatrix> &inputs)
{
    ga_request_create(request.kernel                ? GA_COMMAND_KERNEL
                      : request.givenFile.isEmpty() ? GA_COMMAND_COMPARE
                                                    : GA_COMMAND_JUDGE,
                      &m_request, nullptr);
    if (!m_request)
        throw std::bad_alloc();
    // What a job costs grows with the square of its inputs. Of those that it does not name, a few
    // are enough for a message that lists what is loaded.
    constexpr size_t alwaysOffered = 128;
    const QSet<QString> words = inputs.size() > alwaysOffered ? wordsOf(request) : QSet<QString>();
    for (const NamedMatrix &input : inputs) {
        if (m_offered.size() >= alwaysOffered && !words.contains(input.name.toLower()))
            continue;
        m_offered.push_back(&input);
        m_inputs.push_back({keepBytes(input.name.toUtf8()), input.matrix.get()});
    }
    ga_job_spec &job = *m_request->job;
    job.expression = keepBytes(request.expression.toUtf8());
    job.inputs = m_inputs.data();
    job.input_count = m_inputs.size();
    job.dtype = request.dtype;
    job.seed = request.seed;
    job.check = request.check;
    job.outputs = keep(request.outputs);
    job.is_script = request.isScript();
    job.inspects = !request.kernel && request.givenFile.isEmpty();
    ga_run_options &run = *m_request->run;
    m_request->first_device = keep(request.devices[0]);
    run.device = m_request->kernel->device = keep(request.devices[1]);
    run.block_x = request.block.width();
    run.block_y = request.block.height();
    run.memory = request.memory;
    if (request.kernel)
        takeKernel(*request.kernel);
}

void Request::takeKernel(const Kernel &kernel)
{
    for (const QString &argument : kernel.arguments)
        m_arguments.push_back(keepBytes(argument.toUtf8()));
    ga_kernel_spec &spec = *m_request->kernel;
    spec.source = keepBytes(kernel.source.toUtf8());
    spec.file_name = keep(kernel.fileName);
    spec.function = keep(kernel.function);
    spec.fast_math = kernel.usesFastMath;
    spec.variant = keep(kernel.variant);
    spec.arguments = m_arguments.data();
    spec.argument_count = m_arguments.size();
    spec.block_x = kernel.block.width();
    spec.block_y = kernel.block.height();
    spec.grid = keep(kernel.grid);
    spec.shared = keep(kernel.shared);
    spec.zero_result = kernel.zeroesResult;
    spec.limit_ms = kernel.limitMs;
}

void Request::printInto(QString &printed) const
{
    m_request->kernel->print = [](void *user, const char *text) {
        *static_cast<QString *>(user) = text;
    };
    m_request->kernel->print_user = &printed;
}

const char *Request::keep(const QString &text)
{
    return text.isEmpty() ? nullptr : keepBytes(text.toUtf8());
}

const char *Request::keepBytes(QByteArray bytes)
{
    return m_texts.emplace_back(std::move(bytes)).constData();
}
