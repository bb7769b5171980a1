// Matrices that come from files and from the clipboard.
#include "ui/model/reading.h"
#include "ui/model/workbench.h"

void Workbench::open(const QString &path, const QString &name)
{
    const Reading reading = Reading::ofFile(path);
    m_engine.start<NamedMatrix>(
        "Opening " + reading.shownName,
        [reading](const Call &call, NamedMatrix &entry) {
            const ga_status status = reading.read(call, entry);
            if (status == GA_BAD_INPUT && namesControl(call.error->message))
                setMessage(*call.error,
                           call.error->message + QString(" File > Open has these choices."));
            return status;
        },
        [this, name](NamedMatrix entry) {
            entry.name = name.isEmpty() ? m_workspace.unusedName() : name;
            add(std::move(entry));
        });
}

void Workbench::paste(const QString &table)
{
    m_engine.start<Matrix>(
        "Pasting",
        [table](const Call &call, Matrix &matrix) { return readPasted(call, table, matrix); },
        [this](Matrix matrix) {
            add({m_workspace.unusedName(), std::move(matrix), "pasted"});
        });
}
