#include "ui/import/importer.h"

#include "ui/common/recent_files.h"
#include "ui/common/text.h"

#include <QFileInfo>
#include <QPointer>
#include <QRegularExpression>

#include <algorithm>

namespace
{

qint64 countMatrices(const Preview &preview)
{
    const QList<const ga_variable *> all = preview.variables();
    return std::count_if(all.begin(), all.end(), [](const auto *one) { return one->is_matrix; });
}

} // namespace

void Importer::ask(Import import)
{
    if (!QFileInfo(import.reading.path).isFile()) { // a preview would use up a pipe
        loadUnasked(std::move(import));
        return;
    }
    m_waiting.push_back(std::move(import));
    if (m_waiting.size() == 1)
        refresh();
    else if (m_isAsking)
        emit changed();
}

void Importer::load(Import import)
{
    start(std::move(import), [this](Import ended, ga_status status) {
        if (status == GA_BAD_INPUT)
            ask(std::move(ended));
        else if (status != GA_OK && status != GA_CANCELLED)
            emit m_bench.refused(ended.fault);
    });
}

void Importer::loadUnasked(Import import)
{
    if (!import.fault.isEmpty()) {
        emit m_bench.refused(import.fault);
        return;
    }
    start(std::move(import), [this](const Import &ended, ga_status status) {
        if (status == GA_FILE_ERROR)
            forgetFile(ended.reading.path);
        if (status != GA_OK && status != GA_CANCELLED)
            emit m_bench.refused(ended.fault);
    });
}

QString Importer::fault() const
{
    if (!current().fault.isEmpty())
        return current().fault;
    return countMatrices(m_preview) > 1 ? QString() : m_preview.fault; // which is only "choose one"
}

void Importer::choose(const ReadChoices &choices)
{
    Import &import = m_waiting.front();
    import.reading.choices = choices;
    import.fault.clear();
    import.faultyColumn = 0;
    refresh();
}

void Importer::refresh()
{
    m_task.take(m_previews.start<Preview>(
        {},
        [reading = current().reading](const Call &call, Preview &preview) {
            preview = reading.preview(call);
            return GA_OK;
        },
        [this](Preview preview) { takePreview(std::move(preview)); }));
}

void Importer::takePreview(Preview preview)
{
    // A malformed choice gives no cells, so the last ones stay.
    if (!preview.facts && m_isAsking)
        preview.facts = m_preview.facts;
    m_preview = std::move(preview);
    if (m_isAsking) {
        emit changed();
    } else if (m_preview.isTable() || countMatrices(m_preview) > 1 ||
               (m_preview.leavesPagesOpen() && m_preview.fault.isEmpty()) ||
               (current().isAlwaysAsked && m_preview.fault.isEmpty())) {
        m_isAsking = true;
        emit asked();
    } else {
        loadUnasked(current());
        next();
    }
}

void Importer::accept(const QString &name, const QList<QByteArray> &variables, bool forAll)
{
    Import chosen = current();
    if (variables.size() > 1) {
        chosen.name.clear();
        chosen.replaces = false;
        for (const QByteArray &variable : variables) {
            chosen.reading.choices.variable = variable;
            loadUnasked(chosen);
        }
        next();
        return;
    }
    chosen.replaces = chosen.replaces && name == chosen.name;
    chosen.name = name;
    if (m_preview.isTable())
        chosen.reading.knownNotes = m_preview.notes;
    chosen.reading.choices.variable = variables.value(0, m_preview.sheet());
    m_isLoading = true;
    m_task.take(start(chosen, [this, forAll](const Import &ended, ga_status status) {
        m_isLoading = false;
        if (status != GA_OK) {
            m_waiting.front().fault = ended.fault;
            m_waiting.front().faultyColumn = ended.faultyColumn;
            emit changed();
            return;
        }
        for (; forAll && othersWaiting() > 0; m_waiting.erase(m_waiting.begin() + 1)) {
            m_waiting[1].reading.choices = ended.reading.choices;
            load(m_waiting[1]);
        }
        next();
    }));
    emit changed();
}

// The fault stays in the window, for whoever goes off to mend the file. One that has no place
// in the file is that of choices which do not suit it, and goes with them.
void Importer::skip()
{
    const bool isOfChoices = current().reading.choices.settlesText() &&
                             !m_preview.fault.isEmpty() && m_preview.facts &&
                             m_preview.facts->fault.line == 0;
    if (!fault().isEmpty() && !isOfChoices)
        emit m_bench.refused(fault());
    next();
}

void Importer::cancel()
{
    if (m_waiting.empty())
        return;
    m_waiting.erase(m_waiting.begin() + 1, m_waiting.end());
    if (m_isAsking)
        skip();
    else
        next();
}

void Importer::next()
{
    m_task.drop();
    m_isAsking = m_isLoading = false;
    m_waiting.pop_front();
    if (m_waiting.empty())
        emit finished();
    else
        refresh();
}

std::weak_ptr<Engine::Task> Importer::start(Import import, const Outcome &ended)
{
    const Reading reading = import.reading;
    return m_bench.engine().attempt<NamedMatrix>(
        "Opening " + reading.shownName,
        [reading](const Call &call, NamedMatrix &entry) { return reading.read(call, entry); },
        [self = QPointer(this), import = std::move(import), ended](NamedMatrix entry,
                                                                   const ga_error &error) {
            if (!self)
                return;
            Import outcome = import;
            if (error.status != GA_CANCELLED) {
                outcome.fault = error.status == GA_OK ? "" : error.message;
                outcome.faultyColumn = namesControl(outcome.fault, "Leave out") ? error.column : 0;
            }
            if (error.status == GA_OK)
                self->place(import, std::move(entry));
            ended(outcome, error.status);
        });
}

void Importer::place(const Import &import, NamedMatrix entry)
{
    entry.name =
        import.name.isEmpty() ? nameFor(import, import.reading.choices.variable) : import.name;
    if (import.pasted) {
        entry.origin = "pasted";
        *entry.source = {};
    } else {
        rememberFile(import.reading.path);
    }
    Workspace &workspace = m_bench.workspace();
    const QModelIndex index = workspace.find(entry.name);
    const NamedMatrix *old = import.replaces ? workspace.at(index) : nullptr;
    if (old && old->source->isEdited) {
        const QString spare = workspace.reloadOver(index, std::move(entry));
        emit m_bench.engine().noted("Your edited " + import.name + " is kept as " + spare + '.');
    } else if (old && old->source->path == entry.source->path) {
        workspace.replace(index, "reloading " + import.name, std::move(entry));
    } else {
        m_bench.add(std::move(entry));
    }
}

QString Importer::nameFor(const Import &import, const QByteArray &variable) const
{
    static const QRegularExpression gap(R"([ .\-]+)");
    // A sheet's name may be no use as a matrix's, or say less than the file's.
    static const QRegularExpression useless(R"(^(Sheet\d*|[^A-Za-z].*|.*\W.*)$)");
    QString name = QString(variable).replace(gap, "_").remove(useless);
    if (name.isEmpty() && !import.pasted && QFileInfo(import.reading.path).isFile()) {
        name = QFileInfo(import.reading.path).completeBaseName().replace(gap, "_");
        if (text::functionNames().contains(name)) // which it would hide
            name.clear();
    }
    const Workspace &workspace = m_bench.workspace();
    return workspace.nameRefusal(name).isEmpty() ? name : workspace.unusedName();
}
