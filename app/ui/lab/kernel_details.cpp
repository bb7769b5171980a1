#include "ui/lab/kernel_details.h"

#include "ui/lab/bindings.h"
#include "ui/lab/fields.h"
#include "ui/lab/kernel_menu.h"
#include "ui/lab/rows.h"

namespace
{

RowList::Row heading(const QString &title, const QString &detail)
{
    RowList::Row row{title, {}, detail};
    row.isBold = true;
    return row;
}

void append(Rows &rows, const Rows &more)
{
    rows.insert(rows.end(), more.begin(), more.end());
}

} // namespace

KernelDetails::KernelDetails(KernelLab &lab, const KernelMenu &menu)
    : m_lab(lab), m_bindings(new BindingStrip(lab)),
      m_tunings(codeField("Values to tune", "TILE=16,32 block=128,256",
                          "NAME=V1,V2 for each name, with blanks between the names"))
{
    m_console->setReadOnly(true);
    m_console->setFont(theme::fixedFont());
    m_console->setPlaceholderText("What it prints appears here.");
    m_launchPages->addWidget(scrolling(m_launch));
    m_launchPages->addWidget(m_launches);
    m_checkPages->addWidget(placeholder("Stress tries odd shapes and other values.\n"
                                        "Sanitize looks for races, stray accesses and unset "
                                        "memory, and names their lines."));
    m_checkPages->addWidget(m_checks);
    m_tabs->setUsesScrollButtons(false);
    auto *pages = new QStackedWidget;
    fillTabs(m_tabs, pages,
             {{"Arguments", scrolling(new ArgumentTable(lab))},
              {"Launch", m_launchPages},
              {"Resources", scrolling(m_resources)},
              {"Checks", m_checkPages},
              {"Tune", makeTunePage(menu)},
              {"Console", m_console}});
    setLayout(vbox({m_tabs, {pages, 1}, m_bindings}, 6));

    connect(m_tabs, &QTabBar::currentChanged, this, &KernelDetails::offerPages);
    connect(m_bindings, &BindingStrip::clicked, this,
            [this] { m_tabs->setCurrentIndex(Arguments); });
    connect(m_checks, &RowList::chosen, &lab, &KernelLab::lineChosen);
    connect(&lab, &KernelLab::changed, this, &KernelDetails::showRequest);
    connect(&lab, &KernelLab::updated, this, &KernelDetails::showPlan);
    connect(&lab, &KernelLab::replaced, this, [this] {
        m_candidates->clear();
        m_neededAttention = false;
        if (m_tabs->currentIndex() >= Checks)
            m_tabs->setCurrentIndex(Launch);
    });
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelDetails::showOutcome);
    m_tabs->setCurrentIndex(Launch);
    showRequest();
    showPlan();
    showOutcome();
}

QWidget *KernelDetails::makeTunePage(const KernelMenu &menu)
{
    connect(m_tunings, &QLineEdit::textEdited, this, [this](const QString &text) {
        m_lab.edit([&text](RunRequest &request) { request.kernel->tunings = settingsIn(text); });
    });
    connect(m_tunings, &QLineEdit::returnPressed, menu.tune, &QAction::trigger);
    connect(&m_lab, &KernelLab::tuningsWanted, this, [this] {
        m_tabs->setCurrentIndex(Tune);
        m_tunings->setFocus();
    });
    connect(m_candidates, &TuneView::chosen, this, [this](const QStringList &settings) {
        m_lab.edit([&settings](RunRequest &request) { request.kernel->adopt(settings); });
    });
    return panel(
        vbox({hbox({{m_tunings, 1}, buttonFor(menu.tune, "Try these")}, 6), {m_candidates, 1}}, 6));
}

void KernelDetails::showRequest()
{
    if (m_lab.request() && settingsIn(m_tunings->text()) != m_lab.kernel().tunings)
        showText(*m_tunings, joinWords(m_lab.kernel().tunings));
}

void KernelDetails::showPlan()
{
    const ga_kernel_plan *plan = m_lab.isMakingInputs() ? nullptr : m_lab.plan();
    const ga_function *function = m_lab.function();
    const bool isKernel = m_lab.subject() == KernelLab::Subject::Kernel;
    m_resources->setProgram(isKernel ? m_lab.compiler().lastCompiled() : nullptr, plan);
    m_launchPages->setCurrentIndex(!isKernel && m_launches->count() > 0 ? 1 : 0);
    if (!isKernel)
        m_launch->clear("Each launch appears here with its grid, block and time, once it has run.");
    else if (plan && function && plan->shape.grid[0] > 0)
        m_launch->setLaunch(plan->shape, function->name + (plan->grid_z > 1 || plan->block_z > 1
                                                               ? QString(", its first layer in z")
                                                               : QString()));
    else
        m_launch->clear(plan && !plan->next_step[0]
                            ? plan->problem
                            : "The launch is drawn here once a kernel is chosen and compiled.");
    offerPages();
    const bool isNeeded = needsAttention(plan);
    if (!std::exchange(m_neededAttention, isNeeded) && isNeeded)
        m_tabs->setCurrentIndex(Arguments);
}

void KernelDetails::offerPages()
{
    const KernelLab::Subject subject = m_lab.subject();
    const bool isProgram = subject == KernelLab::Subject::Program;
    const std::pair<Page, bool> offers[] = {
        {Console, isProgram || !m_console->document()->isEmpty()},
        {Arguments, !isProgram},
        {Resources, subject == KernelLab::Subject::Kernel},
        {Tune, !isProgram}};
    for (const auto &[page, isOffered] : offers) {
        if (m_tabs->isTabVisible(page) == isOffered)
            continue;
        const bool wasCurrent = m_tabs->currentIndex() == page;
        m_tabs->setTabVisible(page, isOffered);
        if (wasCurrent)
            m_tabs->setCurrentIndex(Launch);
    }
    m_tabs->setTabText(Launch, subject == KernelLab::Subject::Kernel ? "Launch" : "Launches");
    m_bindings->setVisible(m_tabs->currentIndex() != Arguments && !m_bindings->text().isEmpty());
}

void KernelDetails::showOutcome()
{
    const KernelRunner &runner = m_lab.bench().kernels();
    const KernelOutcome *outcome = runner.outcome();
    if (runner.isRunning())
        return;
    m_console->setPlainText(outcome ? outcome->printed : QString());
    showChecks(outcome);
    showLaunches(outcome);
    if (outcome && outcome->candidates && outcome->task == KernelTask::Blocks)
        m_candidates->showBlocks(outcome->candidates);
    else if (outcome && outcome->candidates)
        m_candidates->showTuning(outcome->candidates);
    showPlan();
    const std::optional<Page> page = outcome ? pageFor(*outcome) : std::nullopt;
    if (page && m_tabs->isTabVisible(*page))
        m_tabs->setCurrentIndex(*page);
}

void KernelDetails::showChecks(const KernelOutcome *outcome)
{
    Rows rows;
    if (const ga_examination *found = outcome ? outcome->examination.get() : nullptr) {
        const bool isSanitized =
            !outcome->request.kernel->isProgram() || outcome->task == KernelTask::Sanitize;
        rows.push_back(heading(isSanitized ? "Sanitizer" : "CUDA errors",
                               (found->defect_count > 0 ? "" : found->headline + QString(' ')) +
                                   found->detail));
        append(rows, defectRows(*found));
    }
    if (outcome && outcome->stress) {
        const bool isInBanner = outcome->task == KernelTask::Stress;
        rows.push_back(heading("Stress", isInBanner ? "" : outcome->stress->headline));
        append(rows, stressRows(*outcome->stress));
    }
    m_checkPages->setCurrentIndex(rows.empty() ? 0 : 1);
    m_checks->present(std::move(rows));
}

void KernelDetails::showLaunches(const KernelOutcome *outcome)
{
    Rows rows;
    if (outcome && outcome->comparison) {
        const ga_run_record &run = *outcome->comparison->runs[1];
        rows = launchRows(run.launches, run.launch_count, palette());
    } else if (outcome && outcome->examination) {
        const ga_examination &found = *outcome->examination;
        rows = launchRows(found.launches, found.launch_count, palette());
    }
    m_launches->present(std::move(rows));
}

std::optional<KernelDetails::Page> KernelDetails::pageFor(const KernelOutcome &outcome) const
{
    if (outcome.error.status == GA_BAD_INPUT && needsAttention(m_lab.plan()))
        return Arguments;
    if (outcome.candidates)
        return Tune;
    const bool hasDefects = outcome.examination && outcome.examination->defect_count > 0;
    if (outcome.task != KernelTask::Run)
        return outcome.error.status == GA_OK ? std::optional(Checks) : std::nullopt;
    if (!outcome.printed.isEmpty())
        return Console;
    if (hasDefects)
        return Checks;
    if (m_launches->count() > 0 && !needsAttention(m_lab.plan()))
        return Launch;
    return std::nullopt;
}
