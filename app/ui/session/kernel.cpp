#include "ui/session/kernel.h"

#include "ui/common/call.h"

#include <QFileInfo>

#include <algorithm>
#include <tuple>

Kernel Kernel::of(const ga_kernel_spec &spec)
{
    Kernel kernel;
    kernel.source = spec.source;
    kernel.fileName = spec.file_name;
    kernel.function = spec.function;
    kernel.variant = spec.variant;
    for (size_t i = 0; i < spec.argument_count; i++)
        kernel.arguments << spec.arguments[i];
    kernel.block = {spec.block_x, spec.block_y};
    kernel.grid = spec.grid;
    kernel.shared = spec.shared;
    kernel.usesFastMath = spec.fast_math;
    kernel.zeroesResult = spec.zero_result;
    if (spec.limit_ms > 0)
        kernel.limitMs = spec.limit_ms;
    return kernel;
}

bool Kernel::runsLike(const Kernel &other) const
{
    const auto all = [](const Kernel &k) {
        return std::tie(k.source, k.function, k.variant, k.arguments, k.block, k.grid, k.shared,
                        k.usesFastMath, k.zeroesResult, k.limitMs);
    };
    return all(*this) == all(other);
}

bool Kernel::operator==(const Kernel &other) const
{
    return runsLike(other) && fileName == other.fileName && path == other.path;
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
