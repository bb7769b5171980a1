#include "ui/lab/kernel_details.h"

#include "ui/lab/argument_table.h"
#include "ui/lab/launch_view.h"
#include "ui/lab/resource_panel.h"
#include "ui/lab/trials_view.h"

#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>

namespace
{

bool hasFaultyBinding(const ga_kernel_plan *plan)
{
    return plan && std::any_of(plan->bindings, plan->bindings + plan->binding_count,
                               [](const ga_binding *binding) { return binding->problem[0]; });
}

} // namespace

KernelDetails::KernelDetails(KernelLab &lab)
    : m_lab(lab), m_tabs(new QTabBar), m_launch(new LaunchView), m_resources(new ResourcePanel),
      m_trials(new TrialsView), m_console(new QPlainTextEdit)
{
    m_console->setAccessibleName("Console");
    m_console->setReadOnly(true);
    m_console->setFont(theme::fixedFont());
    m_console->setPlaceholderText("What the kernel prints with printf appears here.");
    m_tabs->setAccessibleName("Kernel's details");
    m_tabs->setExpanding(false);
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    auto *pages = new QStackedWidget;
    const auto add = [this, pages](const QString &title, QWidget *page) {
        m_tabs->addTab(title);
        pages->addWidget(page);
    };
    add("Arguments", scrolling(new ArgumentTable(lab)));
    add("Launch", scrolling(m_launch));
    add("Resources", scrolling(m_resources));
    add("Trials", scrolling(m_trials));
    add("Console", m_console);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(m_tabs);
    layout->addWidget(pages, 1);

    connect(m_tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(m_trials, &TrialsView::blockChosen, this, [this](int x, int y) {
        m_lab.edit([x, y](RunRequest &request) { request.kernel->block = {x, y}; });
    });
    connect(&lab, &KernelLab::updated, this, &KernelDetails::showPlan);
    connect(&lab.compiler(), &KernelCompiler::finished, this, [this] {
        if (!m_lab.isMakingInputs() && hasFaultyBinding(m_lab.plan()))
            m_tabs->setCurrentIndex(Arguments);
    });
    connect(&lab, &KernelLab::replaced, this, [this] {
        m_trials->clear();
        if (m_tabs->currentIndex() >= Trials)
            m_tabs->setCurrentIndex(Launch);
    });
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelDetails::showOutcome);
    m_tabs->setCurrentIndex(Launch);
    showPlan();
    showOutcome();
}

void KernelDetails::showPlan()
{
    const ga_kernel_plan *plan = m_lab.isMakingInputs() ? nullptr : m_lab.plan();
    const ga_program *program = m_lab.compiler().lastCompiled();
    m_resources->setProgram(program, plan);
    if (plan && plan->shape.grid[0] > 0)
        m_launch->setLaunch(plan->shape, program->chosen->name);
    else
        m_launch->clear(plan ? plan->problem
                             : "The launch is drawn here once the kernel is compiled.");
}

void KernelDetails::showOutcome()
{
    const KernelRunner &runner = m_lab.bench().kernels();
    const KernelOutcome *outcome = runner.outcome();
    if (runner.isRunning())
        return;
    m_trials->setBannerShown(!outcome || !outcome->trials);
    if (!outcome || outcome->task == KernelTask::Run)
        m_console->setPlainText(outcome ? outcome->printed : QString());
    if (!outcome)
        return;
    if (outcome->trials) {
        if (outcome->task == KernelTask::Stress)
            m_trials->showStress(outcome->trials);
        else
            m_trials->showBlocks(outcome->trials);
        m_tabs->setCurrentIndex(Trials);
    } else if (!outcome->printed.isEmpty()) {
        m_tabs->setCurrentIndex(Console);
    } else if (outcome->error.status == GA_BAD_INPUT && hasFaultyBinding(m_lab.plan())) {
        m_tabs->setCurrentIndex(Arguments);
    }
}
