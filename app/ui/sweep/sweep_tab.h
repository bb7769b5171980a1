#pragma once

#include "ui/common/parts.h"
#include "ui/session/verdict_banner.h"
#include "ui/session/workbench.h"

class CommandBar;
class QComboBox;
class SweepChart;
class SweepControls;

// Times the command bar's expression, or the script, at growing sizes.
class SweepTab : public QWidget
{
    Q_OBJECT

public:
    SweepTab(Workbench &bench, CommandBar &commandBar);

    const ga_sweep *state() const { return m_shown.get(); } // null before the first sweep
    SweepControls &controls() const { return *m_controls; }

public slots:
    void start(); // does nothing unless Workbench::canRun()

signals:
    void started();

protected:
    void showEvent(QShowEvent * /*event*/) override { offerSizeNames(); }

private:
    void offerSizeNames();
    QWidget *makeInvitation();
    QWidget *makeResults();
    void saveFigures(const QString &path);
    void offerSweeps();
    void showChosen();
    void showSweep(Sweep sweep);
    void enableActions();

    Workbench &m_bench;
    CommandBar &m_commandBar;
    Sweep m_shown; // one that the workbench keeps, or what a running one has so far
    bool m_isRunning = false;
    QAction *m_start, *m_copy, *m_save;
    SweepControls *m_controls;
    QStackedWidget *m_pages = new QStackedWidget;
    VerdictBanner *m_banner = new VerdictBanner;
    SweepChart *m_chart;
    QComboBox *m_choice;
    Label *m_remarks = Label::make({}, Label::Faint)->named("remarks")->wrap();
};
