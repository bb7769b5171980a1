#include "ui/lab/kernel_details.h"

#include <QLineEdit>

#include <algorithm>

namespace
{

// A row for each parameter: what it is bound to, what that comes to, and what is wrong with it.
class ArgumentTable : public QWidget
{
public:
    explicit ArgumentTable(KernelLab &lab);

private:
    struct Row {
        QString name;
        QLineEdit *value;
        Label *meaning, *problem;
        QPushButton *suggestion;
    };

    void showPlan();
    void makeRows(const ga_function &function);
    void takeSuggestions(const QString &only);

    KernelLab &m_lab;
    QGridLayout *m_grid;
    Label *m_help = Label::make({}, Label::Faint)->wrap();
    QPushButton *m_takeAll = textButton("Take all suggestions");
    QStringList m_declarations;
    std::vector<Row> m_rows;
};

ArgumentTable::ArgumentTable(KernelLab &lab) : m_lab(lab), m_grid(makeGrid(nullptr, 10, 3))
{
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnStretch(2, 1);
    setLayout(vbox({{m_takeAll, 0, Qt::AlignRight}, m_grid, m_help, spring()}, 10, {0, 0, 4, 0}));

    connect(m_takeAll, &QPushButton::clicked, this, [this] { takeSuggestions({}); });
    connect(&lab, &KernelLab::updated, this, &ArgumentTable::showPlan);
    showPlan();
}

void ArgumentTable::showPlan()
{
    const ga_kernel_plan *plan = m_lab.plan();
    const ga_function *function = plan ? m_lab.compiler().lastCompiled()->chosen : nullptr;
    makeRows(function ? *function : ga_function{});
    int suggestions = 0;
    for (size_t i = 0; plan && i < m_rows.size(); i++) {
        const Row &row = m_rows[i];
        const ga_binding &binding = *plan->bindings[i];
        const QString given = m_lab.kernel().argument(row.name);
        if (row.value->text().trimmed() != given)
            row.value->setText(given);
        row.value->setPlaceholderText(given.isEmpty() ? binding.value : "");
        const bool isFaulty = binding.problem[0] && !m_lab.isMakingInputs();
        const bool suggests = isFaulty && binding.suggestion[0];
        suggestions += suggests;
        row.meaning->setText(binding.meaning);
        row.meaning->setVisible(!suggests);
        row.suggestion->setText(QString("Use %1").arg(binding.suggestion));
        row.suggestion->setVisible(suggests);
        row.problem->setText(binding.problem);
        row.problem->setVisible(isFaulty);
    }
    m_takeAll->setVisible(suggestions > 1);
    m_help->setText(!function
                        ? "The kernel's parameters appear here once it is compiled and chosen."
                    : m_rows.empty() ? "This kernel has no parameters."
                                     : "A pointer takes a matrix, out, or out:B for a result that "
                                       "starts as B. A number takes a formula over rows, cols, n, "
                                       "A_rows, A_cols and the like.");
}

void ArgumentTable::makeRows(const ga_function &function)
{
    QStringList declarations;
    for (size_t i = 0; i < function.parameter_count; i++)
        declarations << function.parameters[i]->declaration;
    if (declarations == m_declarations)
        return;
    m_declarations = declarations;
    m_rows.clear();
    deleteWidgets(m_grid);
    for (int i = 0; i < declarations.size(); i++) {
        const QString name = function.parameters[i]->name;
        const Row &row = m_rows.emplace_back(Row{name, new QLineEdit, new Label({}, Label::Faint),
                                                 new Label({}, Label::Error), new QPushButton});
        auto *declaration = new Label(QString(declarations[i]).remove("__restrict__ "));
        declaration->setFont(theme::fixedFont());
        row.value->setFont(theme::fixedFont());
        row.value->setTextMargins(3, 0, 3, 0);
        row.value->setAccessibleName("Value of " + name);
        row.meaning->named("Meaning of " + name)->elide();
        row.problem->named("Problem of " + name)->wrap();
        row.suggestion->setAccessibleName("Suggestion for " + name);
        m_grid->addWidget(declaration, 2 * i, 0);
        m_grid->addWidget(row.value, 2 * i, 1);
        m_grid->addWidget(row.meaning, 2 * i, 2);
        m_grid->addWidget(row.suggestion, 2 * i, 2, Qt::AlignLeft);
        m_grid->addWidget(row.problem, 2 * i + 1, 0, 1, 3);
        connect(row.value, &QLineEdit::textEdited, this, [this, name](const QString &value) {
            m_lab.edit(
                [&](RunRequest &request) { request.kernel->setArgument(name, value.trimmed()); });
        });
        connect(row.suggestion, &QPushButton::clicked, this,
                [this, name] { takeSuggestions(name); });
    }
}

// Of one parameter or, without a name, of all.
void ArgumentTable::takeSuggestions(const QString &only)
{
    m_lab.edit([&](RunRequest &request) {
        for (size_t i = 0; i < m_rows.size(); i++) {
            const char *suggestion = m_lab.plan()->bindings[i]->suggestion;
            if (suggestion[0] && (only.isEmpty() || only == m_rows[i].name))
                request.kernel->setArgument(m_rows[i].name, suggestion);
        }
    });
}

bool hasFaultyBinding(const ga_kernel_plan *plan)
{
    return plan && std::any_of(plan->bindings, plan->bindings + plan->binding_count,
                               [](const ga_binding *binding) { return binding->problem[0]; });
}

} // namespace

KernelDetails::KernelDetails(KernelLab &lab) : m_lab(lab)
{
    m_console->setReadOnly(true);
    m_console->setFont(theme::fixedFont());
    m_console->setPlaceholderText("What the kernel prints with printf appears here.");
    m_tabs->setUsesScrollButtons(false);
    auto *pages = new QStackedWidget;
    fillTabs(m_tabs, pages,
             {{"Arguments", scrolling(new ArgumentTable(lab))},
              {"Launch", scrolling(m_launch)},
              {"Resources", scrolling(m_resources)},
              {"Trials", scrolling(m_trials)},
              {"Console", m_console}});
    setLayout(vbox({m_tabs, {pages, 1}}, 6));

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
