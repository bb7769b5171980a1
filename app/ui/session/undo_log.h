#pragma once

#include "ui/session/named_matrix.h"

#include <QUndoStack>

#include <functional>

enum class Way { Undo, Redo };

// What one matrix has on the other side of a change. Undoing and redoing are the same swap.
struct UndoStep {
    enum Kind {
        Cells,   // `edit` leads there, and `other` has the origin and the source
        Content, // `other` has all but the name
        Name,
        Presence // `other` and `row` have the matrix while it is removed
    };

    Kind kind;
    MatrixId id;
    NamedMatrix other{};
    Edit edit{};
    int row = 0;
};

// The latest step is always kept. Older ones are forgotten once they hold more than the budget.
class UndoLog
{
public:
    static constexpr qint64 defaultBudget = qint64{2} << 30;
    using Swap = std::function<void(UndoStep &)>;

    UndoLog(Swap swap, qint64 budget) : m_swap(std::move(swap)), m_budget(budget) {}

    // Swaps the step, unless that is done already.
    void push(const QString &title, UndoStep step, bool isDone = false);
    void go(Way way);
    void retitle(MatrixId id, const QString &before, const QString &after); // its name changed
    void clear() { m_stack.clear(); }

    std::shared_ptr<UndoStep> next(Way way) const; // null when there is none
    QString title(Way way) const;

private:
    class Command;
    Command *command(int index) const;
    void keepWithinBudget();

    Swap m_swap;
    qint64 m_budget;
    QUndoStack m_stack;
};
