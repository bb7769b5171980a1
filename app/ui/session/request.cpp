#include "ui/session/request.h"

#include <QRegularExpression>

QSet<QString> wordsIn(const QString &text)
{
    static const QRegularExpression word("[A-Za-z_]\\w*");
    QSet<QString> words;
    for (auto found = word.globalMatch(text); found.hasNext();)
        words << found.next().captured();
    return words;
}

namespace
{

// In lower case, as a message may say "Did you mean 'A'?".
QSet<QString> wordsOf(const RunRequest &request)
{
    QStringList texts{request.expression};
    if (const std::optional<Kernel> &kernel = request.kernel)
        texts << kernel->source << kernel->arguments << kernel->block << kernel->grid
              << kernel->shared << kernel->generators;
    return wordsIn(texts.join(' ').toLower());
}

} // namespace

QSet<QString> namesInLaunch(const Kernel &kernel)
{
    const QStringList formulas{kernel.block, kernel.grid, kernel.shared};
    QSet<QString> names = wordsIn((formulas + kernel.boundValues + kernel.generators).join(' '));
    for (const QString &name : QSet<QString>(names))
        names << name.section('_', 0, -2); // as in A_rows
    return names;
}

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
    ga_kernel_spec &spec = *m_request->kernel;
    spec.source = keepBytes(kernel.source.toUtf8());
    spec.file_name = keep(kernel.path.isEmpty() ? kernel.fileName : kernel.path);
    spec.is_program = kernel.isProgram();
    spec.main_arguments = keep(kernel.mainArguments);
    if (!spec.is_program) // only an entry may have calls before it, as in "init(); scan"
        (kernel.function.contains(';') ? spec.entry : spec.function) = keep(kernel.function);
    spec.fast_math = kernel.usesFastMath;
    spec.variant = keep(kernel.variant);
    spec.block = keep(kernel.block);
    spec.grid = keep(kernel.grid);
    spec.shared = keep(kernel.shared);
    spec.zero_result = kernel.zeroesResult;
    spec.passes_host_memory = kernel.passesHostMemory;
    spec.limit_ms = kernel.limitMs;
    spec.arguments = keep(kernel.arguments, spec.argument_count);
    spec.folders = keep(kernel.folders, spec.folder_count);
    spec.defines = keep(kernel.defines, spec.define_count);
    spec.sources = keep(kernel.sources, spec.source_count);
    spec.needs = keep(kernel.needs, spec.need_count);
    spec.generators = keep(kernel.generators, spec.generator_count);
    spec.tunings = keep(kernel.tunings, spec.tuning_count);
}

const char *const *Request::keep(const QStringList &texts, size_t &count)
{
    std::vector<const char *> &list = m_lists.emplace_back();
    for (const QString &text : texts)
        list.push_back(keepBytes(text.toUtf8()));
    count = list.size();
    return list.data();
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
