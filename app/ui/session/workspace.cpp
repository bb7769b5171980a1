#include "ui/session/workspace.h"

#include "ui/common/roles.h"
#include "ui/common/text.h"

#include <QFileInfo>

#include <algorithm>

Workspace::Workspace(qint64 undoBudget) : m_log([this](UndoStep &step) { swap(step); }, undoBudget)
{
}

int Workspace::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant Workspace::data(const QModelIndex &index, int role) const
{
    const NamedMatrix *entry = at(index);
    if (!entry)
        return {};
    const Matrix &matrix = entry->matrix;
    const QString shape = text::shape(matrix.shape());
    const bool isScalar = matrix.rows() == 1 && matrix.cols() == 1;
    const QString value = isScalar ? text::scalar(matrix.at({}), matrix.dtype(), 6) : QString();
    const QString edited = entry->source->isEdited ? "edited" : "";
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return entry->name;
    case ValueRole:
        return value;
    case PhotoRole:
        return ga_is_photo(matrix.get());
    case DetailRole:
        return text::dotted({shape, edited, entry->origin});
    case Qt::ToolTipRole:
        return text::toolTip(text::dotted({shape, text::bytes(entry->matrix.bytes())}) + '\n' +
                             text::dotted({edited, entry->origin}));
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
    const NamedMatrix &entry = *at(index);
    const QString name = value.toString().trimmed();
    if (name == entry.name)
        return true;
    if (const QString reason = nameRefusal(name); !reason.isEmpty()) {
        emit refused(reason);
        return false;
    }
    record("renaming " + entry.name, {UndoStep::Name, idOf(index), {name, {}, {}}});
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

QStringList Workspace::names() const
{
    QStringList all;
    for (const NamedMatrix &entry : m_entries)
        all << entry.name;
    return all;
}

QModelIndex Workspace::indexOf(MatrixId id) const
{
    const auto found = std::find(m_ids.begin(), m_ids.end(), id);
    return found == m_ids.end() ? QModelIndex() : index(static_cast<int>(found - m_ids.begin()));
}

QString Workspace::freeName(const QString &wanted) const
{
    QString name = wanted;
    for (int number = 1; find(name).isValid(); number++)
        name = wanted + '_' + QString::number(number);
    return name;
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
    if (!existing.isValid()) {
        insert(rowCount(), std::move(entry), ++m_lastId);
        emit changed();
        return index(rowCount() - 1);
    }
    if (at(existing)->disposable) {
        m_entries[existing.row()] = std::move(entry);
        emit cellsChanged(existing, true);
        announce(existing);
    } else {
        replace(existing, "replacing " + at(existing)->name, std::move(entry));
    }
    return existing;
}

void Workspace::insert(int row, NamedMatrix entry, MatrixId id)
{
    beginInsertRows({}, row, row);
    m_entries.insert(m_entries.begin() + row, std::move(entry));
    m_ids.insert(m_ids.begin() + row, id);
    endInsertRows();
}

NamedMatrix Workspace::take(int row)
{
    beginRemoveRows({}, row, row);
    NamedMatrix entry = std::move(m_entries[row]);
    m_entries.erase(m_entries.begin() + row);
    m_ids.erase(m_ids.begin() + row);
    endRemoveRows();
    return entry;
}

void Workspace::remove(const QModelIndex &index)
{
    if (index.isValid())
        record("removing " + at(index)->name, {UndoStep::Presence, idOf(index)});
}

void Workspace::discard(const QModelIndex &index)
{
    releaseInBackground(take(index.row()).matrix);
    emit changed();
}

// All at once, as those who listen go through every entry at each change.
void Workspace::assign(std::vector<NamedMatrix> entries)
{
    m_log.clear();
    if (!m_entries.empty()) {
        beginRemoveRows({}, 0, rowCount() - 1);
        std::vector<NamedMatrix> old = std::exchange(m_entries, {});
        m_ids.clear();
        endRemoveRows();
        for (NamedMatrix &entry : old)
            releaseInBackground(std::move(entry.matrix));
        emit changed();
    }
    if (!entries.empty()) {
        beginInsertRows({}, 0, static_cast<int>(entries.size()) - 1);
        m_entries = std::move(entries);
        while (m_ids.size() < m_entries.size())
            m_ids.push_back(++m_lastId);
        endInsertRows();
    }
    emit changed();
}

QString Workspace::setAside(const QString &name)
{
    const QModelIndex index = find(name);
    if (!index.isValid() || at(index)->disposable)
        return {};
    QString spare = freeName(name);
    m_entries[index.row()].name = spare;
    m_log.retitle(idOf(index), name, spare);
    announce(index);
    return spare;
}

QString Workspace::reloadOver(const QModelIndex &index, NamedMatrix entry)
{
    const NamedMatrix &edited = *at(index);
    const QString title = "reloading " + edited.name;
    QString spare = freeName(edited.name);
    NamedMatrix copy{spare, edited.matrix, edited.origin};
    *copy.source = *edited.source;
    put(std::move(copy));
    replace(index, title, std::move(entry));
    return spare;
}

void Workspace::moveTo(const QModelIndex &index, const QString &path, ga_page_axis axis)
{
    NamedMatrix &entry = m_entries[index.row()];
    *entry.source = Source::ofFile(path);
    if (path.endsWith(".mat", Qt::CaseInsensitive)) // which may hold other variables too
        entry.source->choices.variable = entry.name.toUtf8();
    else
        entry.source->choices.plain.pages = axis;
    entry.origin = QFileInfo(path).fileName();
    announce(index);
}

void Workspace::announce(const QModelIndex &index)
{
    emit dataChanged(index, index);
    emit changed();
}

ga_status Workspace::applyInPlace(const QModelIndex &index, const Edit &edit, Edited &edited,
                                  ga_error *error)
{
    return m_entries[index.row()].matrix.apply(edit, nullptr, edited.inverse, error);
}

void Workspace::adopt(const QModelIndex &index, Matrix matrix)
{
    if (matrix)
        releaseInBackground(std::exchange(m_entries[index.row()].matrix, std::move(matrix)));
}

void Workspace::commit(const QModelIndex &index, const QString &title, Edited edited)
{
    adopt(index, std::move(edited.matrix));
    UndoStep step{UndoStep::Cells, idOf(index)};
    step.edit = std::move(edited.inverse);
    step.other.origin = at(index)->origin;
    step.other.source->isEdited = true;
    record(title + " in " + at(index)->name, std::move(step));
}

void Workspace::replace(const QModelIndex &index, const QString &title, NamedMatrix entry)
{
    record(title, {UndoStep::Content, idOf(index), std::move(entry)});
}

void Workspace::recordAddition(const QModelIndex &index, const QString &title)
{
    m_log.push(title, {UndoStep::Presence, idOf(index)}, true);
    emit changed();
}

void Workspace::record(const QString &title, UndoStep step)
{
    m_log.push(title, std::move(step));
    emit changed();
}

void Workspace::travel(Way way, Edited edited)
{
    const std::shared_ptr<UndoStep> step = m_log.next(way);
    if (step->kind == UndoStep::Cells) {
        adopt(indexOf(step->id), std::move(edited.matrix));
        step->edit = std::move(edited.inverse);
    }
    m_log.go(way);
    emit changed();
}

// No entry that a step refers to stays disposable, so nothing can replace it behind the log's back.
void Workspace::swap(UndoStep &step)
{
    const QModelIndex index = indexOf(step.id);
    NamedMatrix &other = step.other;
    if (!index.isValid()) {
        other.name = freeName(other.name);
        other.disposable = false;
        insert(std::min(step.row, rowCount()), std::exchange(other, {}), step.id);
        return;
    }
    NamedMatrix &entry = m_entries[index.row()];
    entry.disposable = false;
    switch (step.kind) {
    case UndoStep::Presence:
        step.row = index.row();
        other = take(step.row);
        return;
    case UndoStep::Name:
        other.name = std::exchange(entry.name, freeName(other.name));
        break;
    case UndoStep::Content:
        std::swap(entry.matrix, other.matrix);
        [[fallthrough]];
    case UndoStep::Cells:
        std::swap(entry.origin, other.origin);
        std::swap(entry.source, other.source);
        emit cellsChanged(index, step.kind == UndoStep::Content);
        break;
    }
    emit dataChanged(index, index);
}
