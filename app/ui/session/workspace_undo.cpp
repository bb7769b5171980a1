// Editing cells, and going back and forth through all changes.
#include "ui/session/workspace.h"

QString Workspace::setCell(const QModelIndex &index, Cell cell, const QString &text)
{
    ga_error error{};
    ga_edit_spec spec = GA_EDIT_SPEC_INIT;
    spec.kind = GA_EDIT_FILL;
    spec.block = {cell.row, cell.col, 1, 1};
    Edit edit;
    Edited edited;
    if (ga_parse_scalar(qUtf8Printable(text), &spec.value, &error) != GA_OK ||
        createEdit(at(index)->matrix.shape(), spec, edit, &error) != GA_OK ||
        applyInPlace(index, edit, edited, &error) != GA_OK)
        return error.message;
    commit(index, "typing", std::move(edited));
    return {};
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
        std::swap(entry.origin, other.origin);
        std::swap(entry.source, other.source);
        emit replaced(index);
        break;
    case UndoStep::Cells:
        std::swap(entry.origin, other.origin);
        std::swap(entry.source, other.source);
        emit cellsEdited(index);
        break;
    }
    emit dataChanged(index, index);
}
