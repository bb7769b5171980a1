#include "ui/lab/generators.h"

#include "ui/common/text.h"
#include "ui/session/request.h"

#include <QRegularExpression>

#include <algorithm>

namespace
{

// The name, which may be missing, and the expression of a single statement.
QRegularExpressionMatch statementIn(const QString &text)
{
    static const QRegularExpression statement(
        R"(^\s*(?:([A-Za-z]\w*)\s*=)?\s*((?:[^=]|[=<>~]=)+?)[\s;]*$)");
    return statement.match(text);
}

bool isNumber(const NamedMatrix &entry)
{
    return entry.matrix.rows() * entry.matrix.cols() == 1;
}

std::vector<NamedMatrix> numbersAmong(const std::vector<NamedMatrix> &matrices)
{
    std::vector<NamedMatrix> numbers;
    std::copy_if(matrices.begin(), matrices.end(), std::back_inserter(numbers), isNumber);
    return numbers;
}

ga_status check(const QString &text, const std::vector<NamedMatrix> &inputs, Shape *shape,
                ga_error *error)
{
    RunRequest request;
    request.expression = text;
    return checkRequest(request, inputs, shape, error);
}

// A run's result has its expression only in its origin, before the name of its device.
QString expressionOf(const NamedMatrix &entry, const std::vector<NamedMatrix> &numbers)
{
    const Source &source = *entry.source;
    if (source.isEdited || !source.path.isEmpty() || !source.script.isEmpty())
        return {};
    const QString made =
        source.expression.isEmpty() ? entry.origin.section(" on the ", 0, 0) : source.expression;
    const QString expression = statementIn(made).captured(2);
    Shape shape;
    const bool stillMakesIt = !expression.isEmpty() && !wordsIn(expression).contains(entry.name) &&
                              check(expression, numbers, &shape, nullptr) == GA_OK &&
                              text::shape(shape) == text::shape(entry.matrix.shape());
    return stillMakesIt ? expression : QString();
}

// Without any const, the last pointer is taken for the result.
std::vector<size_t> readPointers(const ga_function &function)
{
    std::vector<size_t> all;
    std::vector<size_t> read;
    for (size_t i = 0; i < function.parameter_count; i++) {
        const ga_parameter &parameter = *function.parameters[i];
        if (!parameter.is_pointer || parameter.is_variable || parameter.dtype == GA_DTYPE_AUTO ||
            ga_name_check(parameter.name, nullptr) != GA_OK)
            continue;
        all.push_back(i);
        if (parameter.is_const)
            read.push_back(i);
    }
    if (read.empty() && !all.empty())
        read.assign(all.begin(), all.end() - (all.size() > 1));
    for (size_t i = 0; i < function.parameter_count; i++) {
        if (function.parameters[i]->is_pointer && function.parameters[i]->is_variable)
            read.push_back(i);
    }
    return read;
}

bool isWhole(const ga_parameter &parameter)
{
    return parameter.dtype == GA_UINT8 || parameter.dtype == GA_INT32 ||
           parameter.dtype == GA_INT64;
}

bool isMissing(const ga_binding &binding)
{
    return binding.problem[0] && !binding.value[0] && !binding.suggestion[0];
}

// A function with one size is taken to work on vectors.
QString randomCells(const ga_function &function, const ga_parameter &pointer)
{
    const auto sizes =
        std::count_if(function.parameters, function.parameters + function.parameter_count,
                      [](const ga_parameter *it) { return !it->is_pointer && isWhole(*it); });
    const char *shape = pointer.is_variable                         ? "1, 9"
                        : sizes < 2 && !function.is_two_dimensional ? "1, 65536"
                                                                    : "256, 256";
    return QString(pointer.dtype == GA_LOGICAL ? "rand(%1) > 0.5"
                   : isWhole(pointer)          ? "randi(100, %1)"
                                               : "randn(%1)")
        .arg(shape);
}

QStringList linesOf(const QString &text)
{
    QStringList lines;
    for (const QString &line : text.split('\n')) {
        if (!line.trimmed().isEmpty())
            lines << line.trimmed();
    }
    return lines;
}

void removeNamed(std::vector<NamedMatrix> &matrices, const QString &name)
{
    matrices.erase(std::remove_if(matrices.begin(), matrices.end(),
                                  [&name](const NamedMatrix &it) { return it.name == name; }),
                   matrices.end());
}

} // namespace

QStringList generatorsOf(const std::vector<NamedMatrix> &matrices)
{
    const std::vector<NamedMatrix> numbers = numbersAmong(matrices);
    QStringList generators;
    for (const NamedMatrix &entry : matrices) {
        if (const QString expression = expressionOf(entry, numbers); !expression.isEmpty())
            generators << entry.name + '=' + expression;
    }
    return generators;
}

QStringList generatorsFor(QSet<QString> names, const std::vector<NamedMatrix> &matrices)
{
    const QStringList all = generatorsOf(matrices);
    QStringList wanted;
    for (qsizetype known = -1; std::exchange(known, names.size()) != names.size();) {
        wanted.clear();
        for (const QString &generator : all) {
            if (names.contains(generator.section('=', 0, 0)))
                wanted << generator;
        }
        names += wordsIn(wanted.join(' '));
    }
    return wanted;
}

QStringList missingInputs(const ga_function &function, const ga_kernel_plan &plan)
{
    QStringList names;
    for (const size_t i : readPointers(function)) {
        if (isMissing(*plan.bindings[i]))
            names << function.parameters[i]->name;
    }
    return names;
}

QString proposeInputs(const ga_function &function, const ga_kernel_plan &plan,
                      const std::vector<NamedMatrix> &matrices)
{
    QSet<QString> bound;
    QStringList fresh;
    for (const size_t i : readPointers(function)) {
        const ga_parameter &pointer = *function.parameters[i];
        bound += wordsIn(plan.bindings[i]->value);
        if (isMissing(*plan.bindings[i]))
            fresh << pointer.name + (" = " + randomCells(function, pointer));
    }
    QStringList lines;
    for (const QString &generator : generatorsFor(bound, matrices))
        lines << generator.section('=', 0, 0) + " = " + generator.section('=', 1);
    std::stable_partition(lines.begin(), lines.end(), [](const QString &line) {
        return wordsIn(line).size() == 1; // numbers come before what is made of them
    });
    return (lines + fresh).join('\n') + '\n';
}

QString refusalOfInputs(const QString &lines, const std::vector<NamedMatrix> &matrices)
{
    for (const QString &line : linesOf(lines)) {
        if (statementIn(line).captured(1).isEmpty())
            return QString("'%1' is not NAME = EXPRESSION.").arg(line);
    }
    ga_error error{};
    if (linesOf(lines).isEmpty())
        return "Write a line such as A = randn(256, 256).";
    check(lines, matrices, nullptr, &error);
    return error.message;
}

void makeInputs(Workbench &bench, const QString &lines)
{
    using Inputs = std::vector<NamedMatrix>;
    bench.engine().start<Inputs>(
        "Making the inputs",
        [lines, matrices = bench.workspace().entries()](const Call &call, Inputs &made) {
            Inputs known = matrices;
            for (const QString &line : linesOf(lines)) {
                const QRegularExpressionMatch statement = statementIn(line);
                Inputs values;
                // With one seed, like lines would make equal matrices.
                if (evaluate(call, statement.captured(2), known, values, made.size() + 1) != GA_OK)
                    return call.error->status;
                NamedMatrix entry{statement.captured(1), values[0].matrix, line, true};
                if (isNumber(entry) && wordsIn(statement.captured(2)).isEmpty())
                    entry.source->expression = statement.captured(2);
                removeNamed(known, entry.name);
                known.push_back(entry);
                made.push_back(std::move(entry));
            }
            return GA_OK;
        },
        [&bench](Inputs made) {
            for (NamedMatrix &entry : made) {
                bench.freeNamesIn(entry.name);
                bench.workspace().put(std::move(entry));
            }
        });
}
