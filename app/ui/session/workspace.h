#pragma once

#include "ui/session/undo_log.h"

#include <QAbstractListModel>

#include <vector>

// What applying an edit gave.
struct Edited {
    Matrix matrix; // none if the edit was applied in place
    Edit inverse;
};

// The matrices that expressions can name. Editing an entry renames it. Whatever would lose
// something of the user's can be undone; adding a matrix, or replacing a disposable one, cannot.
class Workspace : public QAbstractListModel
{
    Q_OBJECT

public:
    explicit Workspace(qint64 undoBudget = UndoLog::defaultBudget);

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

    const std::vector<NamedMatrix> &entries() const { return m_entries; }
    const NamedMatrix *at(const QModelIndex &index) const; // null for an invalid index
    QModelIndex find(const QString &name) const;
    QStringList names() const;
    MatrixId idOf(const QModelIndex &index) const { return m_ids[index.row()]; }
    QModelIndex indexOf(MatrixId id) const;

    // The first of A, B, C... that is neither in use nor among `reserved`.
    QString unusedName(const QStringList &reserved = {}) const;
    QString nameRefusal(const QString &name) const; // empty for a name that is good and free

    QModelIndex put(NamedMatrix entry); // replaces an entry of the same name
    void remove(const QModelIndex &index);
    void discard(const QModelIndex &index); // a disposable one, for good
    // Both are for good: they leave nothing to undo. The entries' names must differ.
    void assign(std::vector<NamedMatrix> entries);
    void clear() { assign({}); }
    // Renames the entry of that name, unless it is disposable. Returns its new name, or nothing.
    QString setAside(const QString &name);
    // Puts the entry in the place of an edited matrix, which stays as a copy. Returns its name.
    QString reloadOver(const QModelIndex &index, NamedMatrix entry);
    void moveTo(const QModelIndex &index, const QString &path,
                ga_page_axis axis); // a file that now has its cells

    // Changing cells takes two calls: this one, or the same on a copy elsewhere, and then commit()
    // or travel(). A title follows "Undo".
    ga_status applyInPlace(const QModelIndex &index, const Edit &edit, Edited &edited,
                           ga_error *error);
    void commit(const QModelIndex &index, const QString &title, Edited edited);
    void replace(const QModelIndex &index, const QString &title, NamedMatrix entry);
    void recordAddition(const QModelIndex &index, const QString &title); // so undo removes it

    const UndoLog &log() const { return m_log; }
    // Takes the log's next step. For one of cells, `edited` is what its edit gave.
    void travel(Way way, Edited edited);

signals:
    void changed();                                                // in any way
    void cellsChanged(const QModelIndex &index, bool areReplaced); // or else edited
    void refused(const QString &reason);

private:
    void announce(const QModelIndex &index);
    QString freeName(const QString &wanted) const; // itself, or with a number added
    void insert(int row, NamedMatrix entry, MatrixId id);
    NamedMatrix take(int row);
    void adopt(const QModelIndex &index, Matrix matrix);
    void record(const QString &title, UndoStep step);
    void swap(UndoStep &step);

    std::vector<NamedMatrix> m_entries;
    std::vector<MatrixId> m_ids;
    MatrixId m_lastId = 0;
    UndoLog m_log;
};
