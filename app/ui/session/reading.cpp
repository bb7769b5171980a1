#include "ui/session/reading.h"

#include <QFileInfo>
#include <QRegularExpression>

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

// An observer that passes everything on, with each note reworded.
struct Rewording {
    const ga_observer *observer;
    QString path;
    QString shownName;
    QStringList *notes = nullptr; // takes them in the observer's place
    QStringList knownNotes{};

    QString of(const char *sentence) const
    {
        return inTermsOfControls(QString(sentence).replace(path, shownName));
    }

    // The folder may be what is wrong with a file that cannot be opened.
    QString of(const ga_error &error) const
    {
        return error.status == GA_FILE_ERROR ? QString(error.message) : of(error.message);
    }

    static bool progress(void *self, const char *stage, double fraction)
    {
        const ga_observer *observer = static_cast<Rewording *>(self)->observer;
        return observer->progress(observer->user, stage, fraction);
    }

    static void note(void *self, const char *sentence)
    {
        const auto &rewording = *static_cast<Rewording *>(self);
        const QString note = rewording.of(sentence);
        if (rewording.notes)
            *rewording.notes << note;
        else if (!rewording.knownNotes.contains(note))
            rewording.observer->note(rewording.observer->user, qUtf8Printable(note));
    }
};

} // namespace

void setMessage(ga_error &error, const QString &message)
{
    qstrncpy(error.message, qUtf8Printable(message), sizeof error.message);
}

bool namesControl(const QString &sentence, const QString &control)
{
    return sentence.contains("“" + control);
}

QList<const ga_variable *> Preview::variables() const
{
    QList<const ga_variable *> all;
    for (size_t i = 0; facts && i < facts->variables->count; i++)
        all << facts->variables->variables[i];
    return all;
}

Reading Reading::ofFile(const QString &path, const ReadChoices &choices)
{
    return {path, QFileInfo(path).fileName(), choices};
}

Preview Reading::preview(const Call &call) const
{
    Preview preview;
    Rewording rewording{call.observer, path, shownName, &preview.notes};
    const ga_observer observer{Rewording::progress, Rewording::note, &rewording};
    ga_read_options options = choices.options();
    options.variable = nullptr;
    ga_preview *facts = nullptr;
    if (ga_read_preview(QFile::encodeName(path).constData(), &options, &observer, &facts,
                        call.error) != GA_OK) {
        preview.fault = rewording.of(*call.error);
        return preview;
    }
    preview.facts.reset(facts, ga_preview_free);
    preview.fault = rewording.of(facts->fault);
    return preview;
}

ga_status Reading::read(const Call &call, NamedMatrix &entry) const
{
    entry.origin = choices.variable.isEmpty() ? shownName : shownName + ':' + choices.variable;
    *entry.source = Source::ofFile(path);
    entry.source->choices = choices;
    Rewording rewording{call.observer, path, shownName, nullptr, knownNotes};
    const ga_observer observer{Rewording::progress, Rewording::note, &rewording};
    const ga_read_options options = choices.options();
    ga_status status = ga_read(QFile::encodeName(path).constData(), &options, &observer,
                               entry.matrix.receive(), call.error);
    if (status == GA_OK)
        status = choices.convert(entry.matrix, &observer, call.error);
    if (status != GA_OK)
        setMessage(*call.error, rewording.of(*call.error));
    return status;
}

ga_status Reading::readUnasked(const Call &call, const QString &way, NamedMatrix &entry) const
{
    const ga_status status = read(call, entry);
    if (status == GA_BAD_INPUT && namesControl(call.error->message))
        setMessage(*call.error, call.error->message + (' ' + way));
    return status;
}
