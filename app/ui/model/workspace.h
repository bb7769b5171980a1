#pragma once

#include "ui/model/matrix.h"
#include "ui/model/source.h"

#include <QAbstractListModel>

#include <memory>
#include <vector>

struct NamedMatrix {
    QString name;
    Matrix matrix;
    QString origin;          // for people: a file's name, or the expression that made it
    bool disposable = false; // an example may replace it, as nothing of the user's would be lost
    // Shared with the runs that took these cells, so that they learn of it when they are saved.
    std::shared_ptr<Source> source = std::make_shared<Source>();
};

// The matrices that expressions can name. Editing an entry renames it.
class Workspace : public QAbstractListModel
{
    Q_OBJECT

public:
    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

    const std::vector<NamedMatrix> &entries() const { return m_entries; }
    const NamedMatrix *at(const QModelIndex &index) const; // null for an invalid index
    QModelIndex find(const QString &name) const;

    // The first of A, B, C... that is neither in use nor among `reserved`.
    QString unusedName(const QStringList &reserved = {}) const;
    QString nameRefusal(const QString &name) const; // empty for a name that is good and free

    QModelIndex put(NamedMatrix entry); // replaces an entry of the same name
    void remove(const QModelIndex &index);
    void clear(); // for good: it leaves nothing to undo
    // Renames the entry of that name, unless it is disposable. Returns its new name, or nothing.
    QString setAside(const QString &name);
    // Returns why the text was refused, or nothing.
    QString setCell(const QModelIndex &index, Cell cell, const QString &text);

signals:
    void changed(); // in any way
    void replaced(const QModelIndex &index);
    void cellEdited(const QModelIndex &index);
    void refused(const QString &reason);

private:
    void announce(const QModelIndex &index);

    std::vector<NamedMatrix> m_entries;
};
