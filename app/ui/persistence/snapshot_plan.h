#pragma once

#include "ui/persistence/document.h"
#include "ui/persistence/snapshot.h"

#include <map>

struct Backups {
    std::vector<Backup> latest; // to which the last snapshot refers
    std::vector<Backup> saved;  // in the document's file
};

// What one autosave writes. It is made on the GUI thread, and holds no large matrix but the one
// that it copies.
class SnapshotPlan
{
public:
    SnapshotPlan(const Document &document, const Backups &known, bool takesLarge);

    const std::vector<Backup> &backups() const { return m_backups; }
    qint64 waitingBytes() const { return m_waitingBytes; } // of a large matrix that it leaves
    const QStringList &warnings() const { return m_warnings; }
    ga_status write(const Call &call, const RecoveryFolder &folder) const;

private:
    bool shouldCopy(const RunInput &entry);

    bool m_takesLarge;
    qint64 m_waitingBytes = 0;
    QString m_summary;
    QStringList m_warnings;
    std::vector<Backup> m_backups;
    std::map<QString, WorkWriter> m_newParts;
    std::optional<WorkWriter> m_snapshot;
};
