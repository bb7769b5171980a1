#pragma once

#include "ui/model/workbench.h"

#include <QBoxLayout>
#include <QStackedWidget>

class TimingChart;
class VerdictBanner;

// Where the selected run's time went, on each side.
class TimingTab : public QStackedWidget
{
public:
    explicit TimingTab(Workbench &bench);

private:
    void showRun(const Run *run);

    VerdictBanner *m_banner;
    TimingChart *m_chart;
    QHBoxLayout *m_cards;
};
