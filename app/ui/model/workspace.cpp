#include "ui/model/workspace.h"

#include "ui/model/roles.h"
#include "ui/model/text.h"

int Workspace::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant Workspace::data(const QModelIndex &index, int role) const
{
    const NamedMatrix *entry = at(index);
    if (!entry)
        return {};
    const QString shape = text::shape(entry->matrix.shape());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return entry->name;
    case DetailRole:
        return text::dotted({shape, entry->origin});
    case Qt::ToolTipRole:
        return text::toolTip(text::dotted({shape, text::bytes(entry->matrix.bytes())}) + '\n' +
                             entry->origin);
    default:
        return {};
    }
}

Qt::ItemFlags Workspace::flags(const QModelIndex &index) const
{
    return QAbstractListModel::flags(index).setFlag(Qt::ItemIsEditable, index.isValid());
}

bool Workspace::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (!at(index) || role != Qt::EditRole)
        return false;
    NamedMatrix &entry = m_entries[index.row()];
    const QString name = value.toString().trimmed();
    if (name == entry.name)
        return true;
    if (const QString reason = nameRefusal(name); !reason.isEmpty()) {
        emit refused(reason);
        return false;
    }
    entry.name = name;
    entry.disposable = false;
    announce(index);
    return true;
}

const NamedMatrix *Workspace::at(const QModelIndex &index) const
{
    return index.isValid() ? &m_entries[index.row()] : nullptr;
}

QModelIndex Workspace::find(const QString &name) const
{
    for (int row = 0; row < rowCount(); row++) {
        if (m_entries[row].name == name)
            return index(row);
    }
    return {};
}

QString Workspace::unusedName(const QStringList &reserved) const
{
    constexpr int letters = 26;
    for (int i = 0;; i++) {
        QString name(QChar('A' + i % letters));
        if (i >= letters)
            name += QString::number(1 + i / letters);
        if (!reserved.contains(name) && nameRefusal(name).isEmpty())
            return name;
    }
}

QString Workspace::nameRefusal(const QString &name) const
{
    ga_error error{};
    if (ga_name_check(qUtf8Printable(name), &error) != GA_OK)
        return error.message;
    return find(name).isValid() ? "There is already a matrix called " + name + '.' : QString();
}

QModelIndex Workspace::put(NamedMatrix entry)
{
    const QModelIndex existing = find(entry.name);
    if (existing.isValid()) {
        m_entries[existing.row()] = std::move(entry);
        emit replaced(existing);
        announce(existing);
        return existing;
    }
    const int row = rowCount();
    beginInsertRows({}, row, row);
    m_entries.push_back(std::move(entry));
    endInsertRows();
    emit changed();
    return index(row);
}

void Workspace::remove(const QModelIndex &index)
{
    if (!index.isValid())
        return;
    const int row = index.row();
    beginRemoveRows({}, row, row);
    m_entries.erase(m_entries.begin() + row);
    endRemoveRows();
    emit changed();
}

void Workspace::clear()
{
    while (rowCount() > 0)
        remove(index(rowCount() - 1));
}

QString Workspace::setAside(const QString &name)
{
    const QModelIndex index = find(name);
    if (!index.isValid() || at(index)->disposable)
        return {};
    for (int number = 1;; number++) {
        QString spare = name + '_' + QString::number(number);
        if (!find(spare).isValid()) {
            m_entries[index.row()].name = spare;
            announce(index);
            return spare;
        }
    }
}

QString Workspace::setCell(const QModelIndex &index, Cell cell, const QString &text)
{
    NamedMatrix &entry = m_entries[index.row()];
    QString reason = entry.matrix.set(cell, text);
    if (reason.isEmpty()) {
        entry.disposable = false;
        entry.source = std::make_shared<Source>();
        entry.source->isEdited = true;
        emit cellEdited(index);
        announce(index);
    }
    return reason;
}

void Workspace::announce(const QModelIndex &index)
{
    emit dataChanged(index, index);
    emit changed();
}
