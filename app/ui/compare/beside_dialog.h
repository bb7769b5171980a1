#pragma once

#include "ui/session/history.h"

#include <QDialog>

class QComboBox;
class QPushButton;
class QTreeWidget;
class VerdictBanner;

// Two runs of the history side by side, with what differs emphasised.
class BesideDialog : public QDialog
{
public:
    // Starts with the run in `row` and its neighbour, the older on the left. Needs two runs.
    BesideDialog(History &history, int row, QWidget *parent);

private:
    void layOut();
    void refresh();

    const History &m_history;
    std::array<QComboBox *, 2> m_pickers;
    VerdictBanner *m_banner;
    QTreeWidget *m_table;
    QPushButton *m_onlyDifferences;
};
