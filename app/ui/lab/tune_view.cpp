#include "ui/lab/tune_view.h"

#include "ui/common/text.h"
#include "ui/lab/rows.h"

namespace
{

enum Page { Invitation, Map, Ranking };
constexpr int mostMappedValues = 12;

QStringList settingsOf(const ga_trial &trial)
{
    return QString(trial.title).split(' ');
}

TrialMap::Axis blockAxis(const QString &name, int side)
{
    return {name, [side](const ga_trial &it) { return QString::number(it.shape.block[side]); }};
}

TrialMap::Axis defineAxis(const ga_trials &trials, int index)
{
    return {settingsOf(*trials.trials[0])[index].section('=', 0, 0),
            [index](const ga_trial &it) { return settingsOf(it).value(index).section('=', 1); }};
}

bool fitsMap(const ga_trials &trials)
{
    if (trials.count == 0 || settingsOf(*trials.trials[0]).size() != 2)
        return false;
    for (const int index : {0, 1}) {
        QSet<QString> values;
        for (size_t i = 0; i < trials.count; i++)
            values << settingsOf(*trials.trials[i]).value(index);
        if (values.size() < 2 || values.size() > mostMappedValues)
            return false;
    }
    return true;
}

} // namespace

TuneView::TuneView()
{
    m_readout->setAlignment(Qt::AlignTop);
    // The map should not move when a longer sentence comes up below it.
    m_readout->setMinimumHeight(2 * fontMetrics().lineSpacing());
    addWidget(placeholder("List some values for a #define, a constant, a template argument or "
                          "block. Every combination is checked, and the right ones are ranked."));
    addWidget(scrolling(panel(vbox({{m_map, 1000}, {m_readout, 1}}))));
    addWidget(
        panel(vbox({{m_ranking, 1}, new Label("Click a candidate to use it.", Label::Faint)})));
    connect(m_map, &TrialMap::currentChanged, this, &TuneView::readOut);
    connect(m_map, &TrialMap::chosen, this, &TuneView::choose);
    connect(m_ranking, &RowList::chosen, this,
            [this](int index) { choose(m_trials->trials[index]); });
}

void TuneView::showBlocks(Trials trials)
{
    m_trials = std::move(trials);
    m_areBlocks = true;
    m_map->present(m_trials, blockAxis("x", 0), blockAxis("y", 1));
    setCurrentIndex(Map);
}

void TuneView::showTuning(Trials trials)
{
    m_trials = std::move(trials);
    m_areBlocks = false;
    const bool isMapped = fitsMap(*m_trials);
    if (isMapped)
        m_map->present(m_trials, defineAxis(*m_trials, 1), defineAxis(*m_trials, 0));
    else
        m_ranking->present(rankingRows(*m_trials));
    setCurrentIndex(isMapped ? Map : Ranking);
}

void TuneView::choose(const ga_trial *trial)
{
    const int32_t *block = trial->shape.block;
    emit chosen(m_areBlocks
                    ? QStringList{"block=" + sidesText(block[0], block[1], 1).replace("×", "x")}
                    : settingsOf(*trial));
}

void TuneView::readOut()
{
    const ga_trial *trial = m_map->current();
    m_readout->setInk(trial && trial->verdict == GA_WRONG ? Label::Error : Label::Normal);
    if (!trial) {
        m_readout->clear();
    } else if (trial->slowdown <= 0) {
        m_readout->setText(QString("%1: %2").arg(trial->title, trial->sentence));
    } else {
        m_readout->setText(
            text::dotted(
                {trial->title, text::ms(trial->kernel.median),
                 trial->slowdown > 1 ? text::number(trial->slowdown, 3) + "× as long as the best"
                                     : "the best",
                 trial->occupancy > 0 ? QString("occupancy %1%").arg(qRound(100 * trial->occupancy))
                                      : QString()}) +
            '\n' + (trial->verdict == GA_ROUNDING ? "Click a cell to use it." : trial->sentence));
    }
}
