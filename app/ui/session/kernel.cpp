#include "ui/session/kernel.h"

#include "ui/common/call.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <tuple>

namespace
{

QStringList listOf(const char *const *items, size_t count)
{
    QStringList list;
    for (size_t i = 0; i < count; i++)
        list << items[i];
    return list;
}

QString nameIn(const QString &setting)
{
    return setting.section('=', 0, 0);
}

} // namespace

Kernel Kernel::of(const ga_kernel_spec &spec)
{
    Kernel kernel;
    kernel.source = spec.source;
    kernel.fileName = QFileInfo(spec.file_name).fileName();
    kernel.function = spec.is_program               ? mainFunction
                      : spec.entry && spec.entry[0] ? spec.entry
                                                    : spec.function;
    kernel.variant = spec.variant;
    kernel.arguments = listOf(spec.arguments, spec.argument_count);
    kernel.block = spec.block;
    if (kernel.block.isEmpty() && spec.block_x > 0)
        kernel.block = QString::number(spec.block_x) +
                       (spec.block_y > 1 ? 'x' + QString::number(spec.block_y) : QString());
    kernel.grid = spec.grid;
    kernel.shared = spec.shared;
    kernel.usesFastMath = spec.fast_math;
    kernel.zeroesResult = spec.zero_result;
    kernel.passesHostMemory = spec.passes_host_memory;
    if (spec.limit_ms > 0)
        kernel.limitMs = spec.limit_ms;
    kernel.mainArguments = spec.main_arguments;
    kernel.folders = listOf(spec.folders, spec.folder_count);
    kernel.defines = listOf(spec.defines, spec.define_count);
    kernel.sources = listOf(spec.sources, spec.source_count);
    kernel.needs = listOf(spec.needs, spec.need_count);
    kernel.tunings = listOf(spec.tunings, spec.tuning_count);
    kernel.generators = listOf(spec.generators, spec.generator_count);
    return kernel;
}

bool Kernel::usesOtherFiles() const
{
    static const QRegularExpression ownHeader(R"(#\s*include\s*")");
    return !folders.isEmpty() || !sources.isEmpty() || source.contains(ownHeader);
}

bool Kernel::compilesLike(const Kernel &other) const
{
    const auto all = [](const Kernel &k) {
        return std::tie(k.source, k.function, k.usesFastMath, k.folders, k.defines, k.sources);
    };
    return all(*this) == all(other);
}

bool Kernel::runsLike(const Kernel &other) const
{
    const auto all = [](const Kernel &k) {
        return std::tie(k.variant, k.arguments, k.block, k.grid, k.shared, k.zeroesResult,
                        k.passesHostMemory, k.limitMs, k.mainArguments, k.needs);
    };
    return compilesLike(other) && all(*this) == all(other);
}

bool Kernel::operator==(const Kernel &other) const
{
    return runsLike(other) && fileName == other.fileName && path == other.path &&
           tunings == other.tunings;
}

QString Kernel::argument(const QString &parameter) const
{
    for (const QString &given : arguments) {
        if (given.startsWith(parameter + '='))
            return given.mid(parameter.size() + 1);
    }
    return {};
}

void Kernel::setArgument(const QString &parameter, const QString &value)
{
    arguments.removeAll(parameter + '=' + argument(parameter));
    if (!value.isEmpty())
        arguments << parameter + '=' + value;
    arguments.sort(); // so that the order in which they were typed makes no difference
}

void Kernel::adopt(const QStringList &settings)
{
    for (const QString &setting : settings) {
        const QString name = nameIn(setting);
        const auto hasName = [&name](const QString &define) { return nameIn(define) == name; };
        defines.erase(std::remove_if(defines.begin(), defines.end(), hasName), defines.end());
        if (name == "block") // which has a field of its own
            block = setting.section('=', 1);
        else
            defines << setting;
    }
}

bool Kernel::isInFile() const
{
    QString held;
    return QFileInfo(path).isFile() && readKernelSource(path, held, nullptr) == GA_OK &&
           held == source;
}

ga_status readKernelSource(const QString &path, QString &source, ga_error *error)
{
    return ga_source_text_read(QFile::encodeName(path).constData(), into(source), error);
}

bool isKernelFile(const QString &path)
{
    return path.endsWith(".cu", Qt::CaseInsensitive);
}
