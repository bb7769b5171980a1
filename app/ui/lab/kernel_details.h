#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"
#include "ui/lab/launch_view.h"
#include "ui/lab/resource_panel.h"
#include "ui/lab/tune_view.h"

#include <QPlainTextEdit>

class BindingStrip;
class KernelMenu;
class QLineEdit;

// The tabs beside a kernel's source. Only those show that apply, and the one with news comes to the
// front.
class KernelDetails : public QWidget
{
public:
    enum Page { Arguments, Launch, Resources, Checks, Tune, Console };

    KernelDetails(KernelLab &lab, const KernelMenu &menu);

private:
    QWidget *makeTunePage(const KernelMenu &menu);
    void showRequest();
    void showPlan();
    void offerPages();
    void showOutcome();
    void showChecks(const KernelOutcome *outcome);
    void showLaunches(const KernelOutcome *outcome);
    std::optional<Page> pageFor(const KernelOutcome &outcome) const;

    KernelLab &m_lab;
    QTabBar *m_tabs = described(new QTabBar, "Kernel's details");
    BindingStrip *m_bindings;
    LaunchView *m_launch = new LaunchView;
    RowList *m_launches = new RowList("Launches");
    QStackedWidget *m_launchPages = new QStackedWidget;
    ResourcePanel *m_resources = new ResourcePanel;
    RowList *m_checks = new RowList("Checks");
    QStackedWidget *m_checkPages = new QStackedWidget;
    QLineEdit *m_tunings;
    TuneView *m_candidates = new TuneView;
    QPlainTextEdit *m_console = described(new QPlainTextEdit, "Console");
    bool m_neededAttention = false;
};
