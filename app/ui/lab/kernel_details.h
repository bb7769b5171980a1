#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"
#include "ui/lab/launch_view.h"
#include "ui/lab/resource_panel.h"
#include "ui/lab/trials_view.h"

#include <QPlainTextEdit>

// The tabs beside a kernel's source. The one with news comes to the front.
class KernelDetails : public QWidget
{
public:
    enum Page { Arguments, Launch, Resources, Trials, Console };

    explicit KernelDetails(KernelLab &lab);

private:
    void showPlan();
    void showOutcome();

    KernelLab &m_lab;
    QTabBar *m_tabs = described(new QTabBar, "Kernel's details");
    LaunchView *m_launch = new LaunchView;
    ResourcePanel *m_resources = new ResourcePanel;
    TrialsView *m_trials = new TrialsView;
    QPlainTextEdit *m_console = described(new QPlainTextEdit, "Console");
};
