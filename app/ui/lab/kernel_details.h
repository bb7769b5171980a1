#pragma once

#include "ui/lab/kernel_lab.h"

#include <QWidget>

class LaunchView;
class QPlainTextEdit;
class QTabBar;
class ResourcePanel;
class TrialsView;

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
    QTabBar *m_tabs;
    LaunchView *m_launch;
    ResourcePanel *m_resources;
    TrialsView *m_trials;
    QPlainTextEdit *m_console;
};
