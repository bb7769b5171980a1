#pragma once

#include "ui/session/verdict_banner.h"
#include "ui/session/workbench.h"

#include <QStackedWidget>

class Label;
class RooflineChart;
class SamplesChart;
class ShareMeters;
class TimingChart;
class TimingTable;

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
    ShareMeters *m_shares;
    RooflineChart *m_roofline;
    TimingTable *m_table;
};
