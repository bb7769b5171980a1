#pragma once

#include "ui/common/dialogs.h"
#include "ui/common/parts.h"
#include "ui/session/history.h"
#include "ui/session/verdict_banner.h"

#include <QTreeWidget>

// Two runs of the history side by side, with what differs emphasised.
class BesideDialog : public PageDialog
{
public:
    // Starts with the run in `row` and its neighbour, the older on the left. Needs two runs.
    BesideDialog(History &history, int row, QWidget *parent);

private:
    void refresh();

    const History &m_history;
    std::array<QComboBox *, 2> m_pickers;
    VerdictBanner *m_banner = new VerdictBanner;
    QTreeWidget *m_table = described(new QTreeWidget, "Both runs");
    QPushButton *m_onlyDifferences = textButton("Only what &differs");
};
