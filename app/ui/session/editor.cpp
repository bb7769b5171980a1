#include "ui/session/editor.h"

#include <cstdlib>

namespace
{

// A number takes about this many times as long to read or write as a byte takes to copy.
constexpr qint64 textCost = 400;

ga_edit_spec specOf(ga_edit_kind kind, ga_area block)
{
    ga_edit_spec spec = GA_EDIT_SPEC_INIT;
    spec.kind = kind;
    spec.block = block;
    return spec;
}

} // namespace

Editor::Editor(Workspace &workspace, Engine &engine) : m_workspace(workspace), m_engine(engine) {}

void Editor::afterEdits(std::function<void()> action)
{
    m_waiting.push_back(std::move(action));
    advance();
}

void Editor::enqueue(const QModelIndex &entry, TargetJob job)
{
    if (!entry.isValid())
        return;
    const Target target{m_workspace.idOf(entry), m_workspace.at(entry)->matrix.shape()};
    afterEdits([this, target, job = std::move(job)] {
        if (const NamedMatrix *found = m_workspace.at(locate(target)))
            job(target, found->matrix);
    });
}

void Editor::advance()
{
    while (m_working == 0 && !m_waiting.empty()) {
        const Job job = std::move(m_waiting.front());
        m_waiting.pop_front();
        job();
    }
    if (m_working > 0)
        return;
    emit settled();
    if (!m_notes.isEmpty())
        emit noted(std::exchange(m_notes, {}).join('\n'));
}

void Editor::refuse(const QString &reason)
{
    const bool dropsOthers = !m_waiting.empty();
    m_waiting.clear();
    m_notes.clear();
    emit refused(reason + (dropsOthers ? " What waited behind it was not done either." : ""));
}

// Does the work here or on the engine. Failures and notes are told beside the cells.
template <typename Result, typename Work, typename Done>
void Editor::perform(const QString &title, bool isQuick, Work work, Done done)
{
    using Outcome = std::pair<Result, QStringList>; // with its notes
    auto obtain = [work = std::move(work)](const Call &call, Outcome &outcome) {
        return work(NotedCall(call, outcome.second), outcome.first);
    };
    auto conclude = [this, done = std::move(done)](Outcome outcome, const ga_error &error) {
        m_notes << outcome.second;
        if (error.status == GA_OK) {
            done(std::move(outcome.first));
        } else if (error.status == GA_CANCELLED) {
            m_waiting.clear();
            m_notes = QStringList{"Stopped. The matrix is as it was."};
        } else {
            refuse(error.message);
        }
    };
    if (isQuick) {
        Outcome outcome;
        ga_error error{};
        error.status = obtain({nullptr, nullptr, &error}, outcome);
        conclude(std::move(outcome), error);
        return;
    }

    if (m_working++ == 0 && m_engine.isBusy())
        emit deferred();
    emit starting();
    m_engine.attempt<Outcome>(title, std::move(obtain), std::move(conclude));
    m_engine.afterTasks([this] { // by when the task has let go of its matrices
        m_working--;
        advance();
    });
}

// Refuses to go on if the cells are no longer those that the user meant.
QModelIndex Editor::locate(const Target &target, const Matrix &expected)
{
    const QModelIndex index = m_workspace.indexOf(target.id);
    const NamedMatrix *entry = m_workspace.at(index);
    if (entry && entry->matrix.rows() == target.shape.rows &&
        entry->matrix.cols() == target.shape.cols && entry->matrix.pages() == target.shape.pages &&
        (!expected || entry->matrix.get() == expected.get()))
        return index;
    refuse("The edit was not made: its matrix was replaced, resized or removed meanwhile.");
    return {};
}

void Editor::apply(const Target &target, const QString &title, const Edit &edit,
                   const std::function<void(const QModelIndex &, Edited)> &done)
{
    emit starting();
    const QModelIndex index = m_workspace.indexOf(target.id);
    const Matrix &matrix = m_workspace.at(index)->matrix;
    if (ga_edit_cost(edit.get(), matrix.get()) <= quickBytes) {
        perform<Edited>(
            title, true,
            [this, index, edit](const Call &call, Edited &edited) {
                return m_workspace.applyInPlace(index, edit, edited, call.error);
            },
            [index, done](Edited edited) { done(index, std::move(edited)); });
        return;
    }
    auto base = std::make_shared<Matrix>(matrix);
    perform<Edited>(
        title, false,
        [base, edit](const Call &call, Edited &edited) {
            edited.matrix = *base;
            const ga_status status =
                edited.matrix.apply(edit, call.observer, edited.inverse, call.error);
            if (status != GA_OK)
                edited.matrix = {};
            return status;
        },
        [this, target, base, done](Edited edited) {
            const QModelIndex found = locate(target, *base);
            if (found.isValid())
                done(found, std::move(edited));
            releaseInBackground(std::move(*base));
        });
}

void Editor::make(const Target &target, const QString &title, const ga_edit_spec &spec)
{
    const NamedMatrix *entry = m_workspace.at(locate(target));
    ga_error error{};
    Edit edit;
    if (!entry)
        return;
    if (createEdit(entry->matrix.shape(), spec, edit, &error) != GA_OK) {
        refuse(error.message);
        return;
    }
    apply(target, "Editing " + entry->name, edit,
          [this, title, block = ga_edit_area(edit.get()),
           isPaste = spec.kind == GA_EDIT_PASTE](const QModelIndex &index, Edited edited) {
              m_workspace.commit(index, title, std::move(edited));
              if (isPaste)
                  emit placed(index, block);
          });
}

void Editor::change(const QModelIndex &entry, const QString &title, ga_edit_kind kind,
                    ga_area block)
{
    enqueue(entry, [this, title, spec = specOf(kind, block)](const Target &target, const Matrix &) {
        make(target, title, spec);
    });
}

void Editor::fill(const QModelIndex &entry, ga_area block, const QString &value,
                  const QString &step)
{
    enqueue(entry, [this, block, value, step](const Target &target, const Matrix &matrix) {
        ga_edit_spec spec = specOf(GA_EDIT_FILL, block);
        ga_scalar parsedStep{};
        ga_error error{};
        if (ga_parse_cell(qUtf8Printable(value), matrix.dtype(), &spec.value, &error) != GA_OK ||
            ga_parse_scalar(qUtf8Printable(step), &parsedStep, &error) != GA_OK) {
            refuse(error.message);
            return;
        }
        spec.step = parsedStep.re;
        make(target, cellCount(block) == 1 ? "typing" : "filling", spec);
    });
}

void Editor::paste(const QModelIndex &entry, ga_area block, const QByteArray &text, char decimal)
{
    enqueue(entry, [this, block, text, decimal](const Target &target, const Matrix &matrix) {
        perform<Matrix>(
            "Pasting", text.size() / 2 * textCost <= quickBytes,
            [text, decimal, dtype = matrix.dtype()](const Call &call, Matrix &cells) {
                return ga_cells_parse_for(text.constData(), decimal, dtype, call.observer,
                                          cells.receive(), call.error);
            },
            [this, target, block](const Matrix &cells) {
                ga_edit_spec spec = specOf(GA_EDIT_PASTE, block);
                spec.cells = cells.get();
                make(target, "pasting", spec);
            });
    });
}

void Editor::copy(const QModelIndex &entry, ga_area block, ga_notation notation, bool cuts)
{
    enqueue(entry, [this, block, notation, cuts](const Target &target, const Matrix &matrix) {
        const qint64 cells = cellCount(block);
        auto held = std::make_shared<Matrix>(matrix);
        perform<QByteArray>(
            "Copying", cells * textCost <= quickBytes || cells > GA_MAX_TEXT_CELLS,
            [held, block, notation](const Call &call, QByteArray &text) {
                return ga_area_text(held->get(), block, notation, call.observer, into(text),
                                    call.error);
            },
            [this, target, held, block, cuts](const QByteArray &text) {
                emit copied(text);
                const bool clears = cuts && locate(target, *held).isValid();
                *held = {}; // or clearing would copy the matrix
                if (clears)
                    make(target, "cutting", specOf(GA_EDIT_FILL, block));
            });
    });
}

void Editor::convert(const QModelIndex &entry, ga_dtype dtype)
{
    enqueue(entry, [this, dtype](const Target &target, const Matrix &matrix) {
        perform<Matrix>(
            QString("Converting to ") + ga_dtype_name(dtype), matrix.bytes() <= quickBytes / 8,
            [matrix, dtype](const Call &call, Matrix &converted) {
                return ga_matrix_retype(matrix.get(), dtype, call.observer, converted.receive(),
                                        call.error);
            },
            [this, target, matrix](Matrix converted) {
                const QModelIndex index = locate(target, matrix);
                const NamedMatrix *old = m_workspace.at(index);
                if (!old)
                    return;
                NamedMatrix fresh{old->name, std::move(converted), old->origin};
                fresh.source->isEdited = true;
                m_workspace.replace(index, "converting " + old->name, std::move(fresh));
                for (const QString &note : std::exchange(m_notes, {})) // which is about no one cell
                    emit m_engine.noted(note);
            });
    });
}

void Editor::takeStep(Way way)
{
    const std::shared_ptr<const UndoStep> step = m_workspace.log().next(way);
    if (!step)
        return;
    if (step->kind != UndoStep::Cells) {
        m_workspace.travel(way, {});
        emit visited(m_workspace.indexOf(step->id));
        return;
    }
    const Target target{step->id, m_workspace.at(m_workspace.indexOf(step->id))->matrix.shape()};
    apply(target, way == Way::Undo ? "Undoing" : "Redoing", step->edit,
          [this, way, step](const QModelIndex &index, Edited edited) {
              if (m_workspace.log().next(way) != step) {
                  refuse("The step was not taken: another change came in between.");
                  return;
              }
              const ga_area block = ga_edit_area(step->edit.get());
              m_workspace.travel(way, std::move(edited));
              emit visited(index);
              emit placed(index, block);
          });
}
