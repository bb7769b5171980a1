#pragma once

#include "ui/session/verdict_banner.h"
#include "ui/session/workbench.h"

#include <QStackedWidget>

class RooflineChart;
class SamplesChart;
class TimingChart;

// Whether the selected run's GPU was worth it, where the time went, and how near the peaks it came.
class TimingTab : public QStackedWidget
{
public:
    explicit TimingTab(Workbench &bench);

    void showRun(const Run *run);

private:
    Label *m_placeholder;
    VerdictBanner *m_banner = new VerdictBanner;
    TimingChart *m_phases;
    SamplesChart *m_samples;
    QBoxLayout *m_meters = vbox({}, 16);
    RooflineChart *m_roofline;
    QGridLayout *m_table = makeGrid(nullptr, 18, 0, {4, 9, 4, 9});
};
