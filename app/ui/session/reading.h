// The library's readers, with notes and messages in the window's terms.
#pragma once

#include "ui/common/engine.h"
#include "ui/session/workspace.h"

struct Preview {
    std::shared_ptr<ga_preview> facts; // null if the file could not be opened
    QString fault;
    QStringList notes;

    // A workbook counts only if it has a sheet to show.
    bool isSheet() const
    {
        return facts && facts->format == GA_FILE_XLSX && facts->variables->count > 0;
    }
    bool isTable() const { return isSheet() || (facts && facts->format == GA_FILE_TEXT); }
    bool leavesPagesOpen() const; // it is NumPy's, and has an array of three dimensions
    QList<const ga_variable *> variables() const; // none for a workbook
    QByteArray sheet() const; // the name of the one that is shown, if there are several
};

// A file, and what the user calls it.
struct Reading {
    QString path;
    QString shownName;
    ReadChoices choices{};
    QStringList knownNotes{}; // which read() does not repeat

    static Reading ofFile(const QString &path, const ReadChoices &choices = {});

    Preview preview(const Call &call) const;
    ga_status read(const Call &call, NamedMatrix &entry) const; // all of it but the name
    // Where there is no import dialog: `way` says how to get at the choices that a message names.
    ga_status readUnasked(const Call &call, const QString &way, NamedMatrix &entry) const;
};

// Whether a note or a message advises that control of the import dialog, or any.
bool namesControl(const QString &sentence, const QString &control = {});
