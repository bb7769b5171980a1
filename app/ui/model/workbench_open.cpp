// Matrices that come from files and from the clipboard.
#include "ui/model/reading.h"
#include "ui/model/workbench.h"

#include <QFileInfo>

void Workbench::open(const QString &path, const QString &name)
{
    const QString file = QFileInfo(path).fileName();
    m_engine.start<NamedMatrix>(
        "Opening " + file,
        [path, file](const Call &call, NamedMatrix &entry) {
            entry.origin = file;
            *entry.source = Source::ofFile(path);
            return readMatrix(call, path, file, entry.matrix);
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
