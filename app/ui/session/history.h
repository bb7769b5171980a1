#pragma once

#include "ui/session/run.h"

#include <QAbstractListModel>

#include <deque>

// Every run, newest first. Verdicts and timings stay for good; the results and inputs of the oldest
// runs go as ga_history_budget decides.
class History : public QAbstractListModel
{
public:
    static constexpr qint64 defaultBudget = GA_HISTORY_MEMORY_BYTES;

    explicit History(qint64 budget = defaultBudget) : m_budget(budget) {}

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

    const Run &at(int row) const { return m_runs[row]; }
    const std::deque<Run> &runs() const { return m_runs; }
    void replace(std::deque<Run> runs);
    void renameScript(const QString &before, const QString &after);
    // An input that is among `heldAnyway`, or that a newer run keeps, costs nothing.
    void add(Run run, const std::vector<NamedMatrix> &heldAnyway = {});
    // Puts the outcome of a check in the place of the run that awaits it. Returns that row, or -1.
    int conclude(quint64 check, Run run, const std::vector<NamedMatrix> &heldAnyway);
    // Changes the run that has this comparison. Returns its row, or -1.
    int revise(const Comparison &comparison, const std::function<void(Run &)> &change);

private:
    void keepToBudget(const std::vector<NamedMatrix> &heldAnyway);

    std::deque<Run> m_runs;
    qint64 m_budget;
};
