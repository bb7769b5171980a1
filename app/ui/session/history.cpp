#include "ui/session/history.h"

#include "ui/common/roles.h"
#include "ui/common/text.h"

#include <QFileInfo>
#include <QSet>

int History::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_runs.size());
}

QVariant History::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Run &run = at(index.row());
    const bool isUnjudged = run.comparison.is_unjudged;
    const QString sentence = run.isChecking() ? "Checking…" : run.comparison.sentence;
    const auto total = [](const ga_run_record &side) {
        return QString(side.label) + ' ' + text::ms(side.total.median);
    };
    switch (role) {
    case Qt::DisplayRole:
        return run.request.expression;
    case DetailRole:
        if (run.request.kernel)
            return text::dotted(
                {run.request.kernel->fileName, run.comparison.verdict == GA_WRONG
                                                   ? QString()
                                                   : text::ms(run.sides[1].kernel.median)});
        if (!run.isTimed())
            return "Checked " + QFileInfo(run.request.givenFile).fileName();
        return text::dotted({isUnjudged && !run.isChecking() ? "Not checked" : "",
                             total(run.sides[0]), total(run.sides[1])});
    case VerdictRole:
        return isUnjudged ? QVariant() : static_cast<int>(run.comparison.verdict);
    case CheckingRole:
        return isUnjudged ? run.isChecking() : QVariant();
    case Qt::AccessibleDescriptionRole:
        return sentence;
    case Qt::ToolTipRole:
        return text::toolTip(run.request.expression + '\n' + sentence + "\nRun at " +
                             text::clock(run.time));
    default:
        return {};
    }
}

void History::replace(std::deque<Run> runs)
{
    beginResetModel();
    m_runs = std::move(runs);
    endResetModel();
}

void History::add(Run run, const std::vector<NamedMatrix> &heldAnyway)
{
    beginInsertRows({}, 0, 0);
    m_runs.push_front(std::move(run));
    endInsertRows();
    keepToBudget(heldAnyway);
}

int History::conclude(quint64 check, Run run, const std::vector<NamedMatrix> &heldAnyway)
{
    for (int row = 0; row < rowCount(); row++) {
        if (m_runs[row].awaitedCheck != check)
            continue;
        m_runs[row] = std::move(run);
        keepToBudget(heldAnyway);
        emit dataChanged(index(row), index(row));
        return row;
    }
    return -1;
}

void History::keepToBudget(const std::vector<NamedMatrix> &heldAnyway)
{
    QSet<const ga_matrix *> paidFor;
    for (const NamedMatrix &entry : heldAnyway)
        paidFor << entry.matrix.get();
    qint64 held = 0;
    for (Run &kept : m_runs) {
        const auto mayKeep = [&](qint64 bytes) {
            held += bytes;
            return held <= m_budget || &kept == &m_runs.front();
        };
        if (kept.request.inputs) {
            for (RunInput &input : *kept.request.inputs) {
                if (!input.matrix || paidFor.contains(input.matrix.get()))
                    continue;
                if (mayKeep(input.matrix.bytes()))
                    paidFor << input.matrix.get();
                else
                    input.matrix = {};
            }
        }
        if (kept.cells && !mayKeep(kept.cells->bytes()))
            kept.cells.reset();
    }
}
