#include "ui/session/job_spec.h"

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

// What a job costs grows with the square of its inputs. Of those that it does not name, a few are
// enough for a message that lists what is loaded.
JobSpec::JobSpec(const RunRequest &request, const std::vector<NamedMatrix> &inputs)
    : m_expression(request.expression.toUtf8()), m_spec(specFor(request))
{
    constexpr size_t alwaysOffered = 128;
    const QSet<QString> words = inputs.size() > alwaysOffered ? wordsOf(request) : QSet<QString>();
    for (const NamedMatrix &input : inputs) {
        if (m_offered.size() >= alwaysOffered && !words.contains(input.name.toLower()))
            continue;
        m_offered.push_back(&input);
        m_names.push_back(input.name.toUtf8());
        m_inputs.push_back({m_names.back().constData(), input.matrix.get()});
    }
    m_spec.expression = m_expression.constData();
    m_spec.inputs = m_inputs.data();
    m_spec.input_count = m_inputs.size();
}
