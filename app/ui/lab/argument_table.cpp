#include "ui/lab/argument_table.h"

#include <QLineEdit>

ArgumentTable::ArgumentTable(KernelLab &lab)
    : m_lab(lab), m_grid(new QGridLayout), m_help(new Label({}, Label::Faint)),
      m_takeAll(new QPushButton("Take all suggestions"))
{
    m_help->setWordWrap(true);
    m_takeAll->setAccessibleName(m_takeAll->text());
    m_grid->setHorizontalSpacing(10);
    m_grid->setVerticalSpacing(3);
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnStretch(2, 1);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(10);
    layout->addWidget(m_takeAll, 0, Qt::AlignRight);
    layout->addLayout(m_grid);
    layout->addWidget(m_help);
    layout->addStretch();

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
        row.meaning->setObjectName("Meaning of " + name);
        row.meaning->elide();
        row.problem->setObjectName("Problem of " + name);
        row.problem->setWordWrap(true);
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
