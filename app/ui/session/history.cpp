#include "ui/session/history.h"

#include "ui/common/roles.h"
#include "ui/common/text.h"

#include <QFileInfo>

int History::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_runs.size());
}

QVariant History::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Run &run = at(index.row());
    const bool isUnjudged = run.comparison->is_unjudged;
    const QString sentence = run.isChecking() ? "Checking…" : run.comparison->sentence;
    const auto total = [](const ga_run_record &side) {
        return QString(side.label) + ' ' + text::ms(side.total.median);
    };
    switch (role) {
    case Qt::DisplayRole:
        return run.request.title();
    case DetailRole:
        if (run.request.kernel)
            return text::dotted(
                {run.request.kernel->fileName, run.comparison->verdict == GA_WRONG
                                                   ? QString()
                                                   : text::ms(run.side(1).kernel.median)});
        if (!run.isTimed())
            return "Checked " + QFileInfo(run.request.givenFile).fileName();
        return text::dotted({isUnjudged && !run.isChecking() ? "Not checked" : "",
                             total(run.side(0)), total(run.side(1))});
    case VerdictRole:
        return isUnjudged ? QVariant() : static_cast<int>(run.comparison->verdict);
    case CheckingRole:
        return isUnjudged ? run.isChecking() : QVariant();
    case Qt::AccessibleDescriptionRole:
        return sentence;
    case Qt::ToolTipRole:
        return text::toolTip(run.request.title() + '\n' + sentence + "\nRun at " +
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

void History::renameScript(const QString &before, const QString &after)
{
    for (int row = 0; row < rowCount() && before != after; row++) {
        if (m_runs[row].request.script == before) {
            m_runs[row].request.script = after;
            emit dataChanged(index(row), index(row));
        }
    }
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

int History::revise(const Comparison &comparison, const std::function<void(Run &)> &change)
{
    for (int row = 0; row < rowCount(); row++) {
        if (m_runs[row].comparison != comparison)
            continue;
        change(m_runs[row]);
        emit dataChanged(index(row), index(row));
        return row;
    }
    return -1;
}

void History::keepToBudget(const std::vector<NamedMatrix> &heldAnyway)
{
    std::vector<const ga_matrix *> held;
    held.reserve(heldAnyway.size());
    for (const NamedMatrix &entry : heldAnyway)
        held.push_back(entry.matrix.get());
    std::vector<ga_history_cells> items;
    std::vector<Matrix *> inputs; // of each item, or null
    for (size_t age = 0; age < m_runs.size(); age++) {
        Run &run = m_runs[age];
        for (size_t i = 0; run.request.inputs && i < run.request.inputs->size(); i++) {
            if (Matrix &input = (*run.request.inputs)[i].matrix) {
                items.push_back({age, input.get(), input.bytes(), true});
                inputs.push_back(&input);
            }
        }
        items.push_back({age, nullptr, run.cells ? run.cells->bytes() : 0, true});
        inputs.push_back(nullptr);
    }
    ga_history_budget(items.data(), items.size(), held.data(), held.size(), m_budget);
    for (size_t i = 0; i < items.size(); i++) {
        if (!items[i].is_kept && inputs[i])
            *inputs[i] = {};
        else if (!items[i].is_kept)
            m_runs[items[i].age].cells.reset();
    }
}
