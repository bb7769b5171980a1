#include "ui/model/history.h"

#include "ui/model/roles.h"
#include "ui/model/text.h"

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
    const auto total = [](const ga_run_record &side) {
        return QString(side.label) + ' ' + text::ms(side.total.median);
    };
    switch (role) {
    case Qt::DisplayRole:
        return run.request.expression;
    case DetailRole:
        if (!run.isTimed())
            return "Checked " + QFileInfo(run.request.givenFile).fileName();
        return text::dotted({total(run.sides[0]), total(run.sides[1])});
    case VerdictRole:
        return static_cast<int>(run.comparison.verdict);
    case Qt::AccessibleDescriptionRole:
        return QString(run.comparison.sentence);
    case Qt::ToolTipRole:
        return text::toolTip(run.request.expression + '\n' + run.comparison.sentence);
    default:
        return {};
    }
}

void History::add(Run run)
{
    beginInsertRows({}, 0, 0);
    m_runs.push_front(std::move(run));
    endInsertRows();

    qint64 held = 0;
    for (Run &kept : m_runs) {
        held += kept.cells ? kept.cells->bytes() : 0;
        if (held > m_budget && &kept != &m_runs.front())
            kept.cells.reset();
    }
}
