#include "ui/session/script.h"

#include "ui/common/call.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <tuple>

ga_status readScript(const QString &path, QString &text, ga_error *error)
{
    return ga_read_script(QFile::encodeName(path).constData(), into(text), error);
}

std::optional<QString> textOfScript(const QString &path)
{
    QString text;
    if (QFileInfo(path).isFile() && readScript(path, text, nullptr) == GA_OK)
        return text;
    return std::nullopt;
}

Script Script::of(const ga_example &example)
{
    return {example.expression, example.file_name, {}, {}};
}

bool Script::operator==(const Script &other) const
{
    return std::tie(text, name, path, outputs) ==
           std::tie(other.text, other.name, other.path, other.outputs);
}

bool Script::isAnExample() const
{
    for (size_t i = 0; const ga_example *example = ga_example_at(i); i++) {
        if (example->file_name && text == example->expression)
            return true;
    }
    return false;
}

QStringList Script::variables() const
{
    static const QRegularExpression assigned(
        R"((?:^|[;,]|\bfor )[ \t]*(?:\[([\w ,~]*)\]|(\w+)(?:\([^=;\n]*\))?)[ \t]*=(?!=)(?![ \t]*[@'"]))",
        QRegularExpression::MultilineOption);
    static const QRegularExpression comment("%.*");
    static const QRegularExpression gap("[ ,~]+");
    QStringList names;
    for (auto found = assigned.globalMatch(QString(text).remove(comment)); found.hasNext();) {
        const QRegularExpressionMatch match = found.next();
        names << (match.captured(1) + match.captured(2)).split(gap, Qt::SkipEmptyParts);
    }
    names.removeDuplicates();
    return names;
}

QStringList Script::parameters() const
{
    static const QRegularExpression setting(R"((?:^|[;,] *)(\w+) *= *[1-9][\d e^*]*(?=[;,%]|$))",
                                            QRegularExpression::MultilineOption);
    QStringList names;
    for (auto found = setting.globalMatch(text); found.hasNext();)
        names << found.next().captured(1);
    names.removeDuplicates();
    return names;
}

bool isScriptFile(const QString &path)
{
    return path.endsWith(".m", Qt::CaseInsensitive);
}

void OpenScript::replace(Script script, std::optional<QString> inFile)
{
    m_script = std::move(script);
    m_inFile = std::move(inFile);
    emit replaced();
    emit changed();
}

void OpenScript::setText(const QString &text)
{
    if (std::exchange(m_script.text, text) != text)
        emit changed();
}

void OpenScript::setOutputs(const QString &outputs)
{
    if (std::exchange(m_script.outputs, outputs) != outputs)
        emit changed();
}

void OpenScript::setFile(const QString &path, const QString &inFile)
{
    m_script.path = QFileInfo(path).absoluteFilePath();
    m_script.name = QFileInfo(path).fileName();
    m_inFile = inFile;
    emit changed();
}

bool OpenScript::isEdited() const
{
    return !m_script.isBlank() && m_inFile != m_script.text && !m_script.isAnExample();
}
