#pragma once

#include "ui/common/parts.h"
#include "ui/lab/row_list.h"
#include "ui/lab/trial_map.h"
#include "ui/session/kernel_runner.h"

// Ranked candidates: block shapes, or the values of defines.
class TuneView : public QStackedWidget
{
    Q_OBJECT

public:
    TuneView();

    void showBlocks(Trials trials);
    void showTuning(Trials trials); // as a map if it has two names, and else as bars
    void clear() { setCurrentIndex(0); }

signals:
    void chosen(const QStringList &settings); // as for Kernel::adopt

private:
    void choose(const ga_trial *trial);
    void readOut();

    Trials m_trials;
    bool m_areBlocks = false;
    TrialMap *m_map = new TrialMap;
    Label *m_readout = Label::make()->named("trial")->wrap();
    RowList *m_ranking = new RowList("Ranking");
};
