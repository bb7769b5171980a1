#include "ui/session/reading.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace
{

// The library's advice names the command line's flags; these are the import dialog's controls.
QString inTermsOfControls(QString sentence)
{
    using Wording = std::pair<const char *, const char *>;
    static constexpr std::array wordings{
        Wording{"--decimal ,", "“Decimal mark: Comma”"},
        Wording{R"(--decimal \.)", "“Decimal mark: Point”"},
        Wording{"--decimal", "“Decimal mark”"},
        Wording{"--separator ,", "“Separator: Comma”"},
        Wording{"--separator ';'", "“Separator: Semicolon”"},
        Wording{"--separator ' '", "“Separator: Blanks”"},
        Wording{"--separator", "“Separator”"},
        Wording{"FILE:SHEET", "“Sheet”"},
        Wording{"--pages first", "“Pages: First”"},
        Wording{"--header yes", "“Header: Yes”"},
        Wording{"--row-labels yes", "“Row labels: Yes”"},
        Wording{R"(--skip-lines (\d+))", R"(“Skip lines: \1”)"},
        Wording{"--skip-lines", "“Skip lines”"},
        Wording{R"(--encoding (\w+))", R"(“Encoding: Other, \1”)"},
        Wording{R"(--skip-columns ([-,\d]+))", R"(“Leave out: \1”)"}};
    for (const auto &[flag, control] : wordings)
        sentence.replace(QRegularExpression(flag), control);
    return sentence;
}

QString reworded(const Reading &reading, QString sentence)
{
    return inTermsOfControls(sentence.replace(reading.path, reading.shownName));
}

// The folder may be what is wrong with a file that cannot be opened.
QString reworded(const Reading &reading, const ga_error &error)
{
    return error.status == GA_FILE_ERROR ? error.message : reworded(reading, error.message);
}

} // namespace

bool namesControl(const QString &sentence, const QString &control)
{
    return sentence.contains("“" + control);
}

QList<const ga_variable *> Preview::variables() const
{
    QList<const ga_variable *> all;
    for (size_t i = 0; facts && !isSheet() && i < facts->variables->count; i++)
        all << facts->variables->variables[i];
    return all;
}

QByteArray Preview::sheet() const
{
    return isSheet() && facts->variables->count > 1
               ? facts->variables->variables[facts->sheet]->name
               : QByteArray();
}

bool Preview::leavesPagesOpen() const
{
    const QList<const ga_variable *> all = variables();
    return facts && (facts->format == GA_FILE_NPY || facts->format == GA_FILE_NPZ) &&
           (facts->pages > 0 ||
            std::any_of(all.begin(), all.end(), [](const auto *one) { return one->pages > 0; }));
}

Reading Reading::ofFile(const QString &path, const ReadChoices &choices)
{
    return {path, QFileInfo(path).fileName(), choices};
}

Preview Reading::preview(const Call &call) const
{
    Preview preview;
    const NotedCall noted(call, [&](const QString &note) {
        preview.notes << reworded(*this, note);
        return QString();
    });
    const ga_read_options options = choices.options();
    const ga_status status =
        ga_read_preview(QFile::encodeName(path).constData(), &options, noted.observer,
                        into(preview.facts, ga_preview_free), call.error);
    // Only a sheet that is there has a preview of its own. Otherwise the whole file is offered.
    if (options.variable && status == GA_OK &&
        !(preview.isSheet() && preview.facts->sheet < preview.facts->variables->count)) {
        Reading whole = *this;
        whole.choices.variable.clear();
        return whole.preview(call);
    }
    preview.fault = reworded(*this, status == GA_OK ? preview.facts->fault : *call.error);
    return preview;
}

ga_status Reading::read(const Call &call, NamedMatrix &entry) const
{
    entry.origin = choices.variable.isEmpty() ? shownName : shownName + ':' + choices.variable;
    *entry.source = Source::ofFile(path);
    entry.source->choices = choices;
    const NotedCall noted(call, [this](const QString &sentence) {
        const QString note = reworded(*this, sentence);
        return knownNotes.contains(note) ? QString() : note;
    });
    const ga_read_options options = choices.options();
    ga_status status = ga_read(QFile::encodeName(path).constData(), &options, noted.observer,
                               entry.matrix.receive(), call.error);
    if (const Matrix asRead = entry.matrix;
        status == GA_OK && choices.dtype != GA_DTYPE_AUTO && choices.dtype != asRead.dtype())
        status = ga_matrix_retype(asRead.get(), choices.dtype, noted.observer,
                                  entry.matrix.receive(), call.error);
    return status == GA_OK ? status : call.fail(status, reworded(*this, *call.error));
}

ga_status Reading::readUnasked(const Call &call, const QString &way, NamedMatrix &entry) const
{
    const ga_status status = read(call, entry);
    if (status == GA_BAD_INPUT && namesControl(call.error->message))
        call.fail(status, call.error->message + (' ' + way));
    return status;
}
