#include "ui/session/undo_log.h"

class UndoLog::Command : public QUndoCommand
{
public:
    Command(const QString &title, UndoStep swapped, const Swap &swap, bool isDone)
        : QUndoCommand(title), step(std::make_shared<UndoStep>(std::move(swapped))), m_swap(swap),
          m_isDone(isDone)
    {
    }
    Q_DISABLE_COPY_MOVE(Command)
    ~Command() override { forget(); }

    void undo() override { m_swap(*step); }
    void redo() override
    {
        if (!std::exchange(m_isDone, false))
            m_swap(*step);
    }

    qint64 bytes() const
    {
        return (step->edit ? ga_edit_bytes(step->edit.get()) : 0) +
               (step->other.matrix ? step->other.matrix.bytes() : 0);
    }

    // QUndoStack cannot drop its oldest commands, so they stay as empty shells.
    void forget()
    {
        if (step)
            releaseInBackground(std::move(step->other.matrix));
        step.reset();
    }

    std::shared_ptr<UndoStep> step;

private:
    const Swap &m_swap;
    bool m_isDone;
};

UndoLog::Command *UndoLog::command(int index) const
{
    return const_cast<Command *>(static_cast<const Command *>(m_stack.command(index)));
}

void UndoLog::push(const QString &title, UndoStep step, bool isDone)
{
    m_stack.push(new Command(title, std::move(step), m_swap, isDone));
    keepWithinBudget();
}

void UndoLog::keepWithinBudget()
{
    qint64 held = 0;
    for (int i = m_stack.count() - 1; i >= 0 && command(i)->step; i--) {
        held += command(i)->bytes();
        if (held > m_budget && i < m_stack.count() - 1)
            command(i)->forget();
    }
}

void UndoLog::go(Way way)
{
    if (way == Way::Undo)
        m_stack.undo();
    else
        m_stack.redo();
}

void UndoLog::retitle(MatrixId id, const QString &before, const QString &after)
{
    for (int i = 0; i < m_stack.count(); i++) {
        Command *found = command(i);
        if (found->step && found->step->id == id && found->text().endsWith(' ' + before))
            found->setText(found->text().chopped(before.size()) + after);
    }
}

std::shared_ptr<UndoStep> UndoLog::next(Way way) const
{
    const Command *found = command(m_stack.index() - (way == Way::Undo ? 1 : 0));
    return found ? found->step : nullptr;
}

QString UndoLog::title(Way way) const
{
    if (!next(way))
        return {};
    return way == Way::Undo ? m_stack.undoText() : m_stack.redoText();
}
