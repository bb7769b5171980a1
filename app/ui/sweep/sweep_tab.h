#pragma once

#include "ui/common/parts.h"
#include "ui/session/verdict_banner.h"
#include "ui/sweep/sweeper.h"

class CommandBar;
class SweepChart;
class SweepControls;

// Times the command bar's expression at growing sizes.
class SweepTab : public QWidget
{
    Q_OBJECT

public:
    SweepTab(Workbench &bench, CommandBar &commandBar);

    const SweepState *state() const { return m_sweeper.state(); } // null before the first sweep
    SweepControls &controls() const { return *m_controls; }

public slots:
    void start(); // does nothing unless Workbench::canRun()

signals:
    void started();
    void finished(); // whatever the outcome; Engine::failed has told of a failure

private:
    QWidget *makeInvitation();
    QWidget *makeResults();
    void showState();
    void enableActions();

    Workbench &m_bench;
    CommandBar &m_commandBar;
    Sweeper m_sweeper;
    QAction *m_start, *m_copy, *m_save;
    SweepControls *m_controls;
    QStackedWidget *m_pages = new QStackedWidget;
    VerdictBanner *m_banner = new VerdictBanner;
    SweepChart *m_chart;
    Label *m_remarks = Label::make({}, Label::Faint)->named("remarks")->wrap();
};
