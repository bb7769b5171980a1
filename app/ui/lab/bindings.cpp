#include "ui/lab/bindings.h"

#include "ui/common/text.h"

#include <QLineEdit>

#include <algorithm>

namespace
{

enum class State { Bound, Guessed, Open, Faulty };

// A parameter that only waits for its value, or for the expected result, is nobody's fault.
State stateOf(const KernelLab &lab, size_t index)
{
    const ga_binding &binding = *lab.plan()->bindings[index];
    if (!binding.problem[0])
        return binding.doubt[0] ? State::Guessed : State::Bound;
    const bool isSettled =
        binding.origin == GA_BOUND_AS_GIVEN || (binding.value[0] && !binding.suggestion[0]);
    return isSettled && lab.expectation().holds() && !lab.isMakingInputs() ? State::Faulty
                                                                           : State::Open;
}

} // namespace

bool needsAttention(const ga_kernel_plan *plan)
{
    return plan && std::any_of(plan->bindings, plan->bindings + plan->binding_count,
                               [](const ga_binding *it) { return it->problem[0] || it->doubt[0]; });
}

ArgumentTable::ArgumentTable(KernelLab &lab) : m_lab(lab), m_grid(makeGrid(nullptr, 10, 3))
{
    m_grid->setColumnStretch(1, 4);
    m_grid->setColumnStretch(2, 5);
    setLayout(vbox({m_grid, m_help, spring()}, 10, {0, 0, 4, 0}));
    connect(&lab, &KernelLab::updated, this, &ArgumentTable::showPlan);
    showPlan();
}

void ArgumentTable::showPlan()
{
    const ga_function *function = m_lab.function();
    makeRows(function ? *function : ga_function{});
    for (size_t i = 0; i < m_rows.size(); i++)
        showBinding(m_rows[i], i);
    m_help->setText(!function ? "The parameters appear here once a kernel is chosen and compiled."
                    : m_rows.empty()
                        ? "It has no parameters."
                        : "A pointer takes a matrix, out, out:B for a result that starts as B, a "
                          "variable of the expected script, scratch:CELLS, zeros:CELLS or null. A "
                          "number takes a formula over rows, cols, n, A_rows and the like.");
}

void ArgumentTable::showBinding(const Row &row, size_t index)
{
    const ga_binding &binding = *m_lab.plan()->bindings[index];
    const State state = stateOf(m_lab, index);
    const QString given = m_lab.kernel().argument(row.name);
    if (row.value->text().trimmed() != given)
        row.value->setText(given);
    row.value->setPlaceholderText(given.isEmpty() ? binding.value : "");

    const bool suggests = binding.problem[0] && binding.suggestion[0] && !m_lab.isMakingInputs();
    row.suggestion->setText(QString("Use %1").arg(binding.suggestion));
    row.suggestion->setVisible(suggests);
    row.meaning->setText(binding.meaning);
    row.meaning->setVisible(!suggests && binding.meaning[0]);
    row.origin->setText(state == State::Open && !binding.value[0] ? "not bound yet"
                                                                  : ga_origin_name(binding.origin));
    row.origin->setInk(state == State::Guessed ? Label::Doubtful : Label::Faint);
    row.origin->setVisible(!suggests && !row.origin->text().isEmpty());

    // Of an open parameter, "not bound yet" says all, unless no value would do.
    const ga_parameter &parameter = *m_lab.function()->parameters[index];
    const bool saysMore = parameter.is_pointer
                              ? suggests && binding.value[0]
                              : parameter.dtype == GA_DTYPE_AUTO || !given.isEmpty();
    row.problem->setText(state == State::Guessed ? binding.doubt : binding.problem);
    row.problem->setInk(state == State::Faulty    ? Label::Error
                        : state == State::Guessed ? Label::Doubtful
                                                  : Label::Faint);
    row.problem->setVisible(state != State::Bound && (state != State::Open || saysMore));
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
    for (size_t i = 0; i < function.parameter_count; i++)
        addRow(*function.parameters[i]);
}

void ArgumentTable::addRow(const ga_parameter &parameter)
{
    constexpr int longestDeclaration = 24; // characters; a longer one keeps its end, with the name
    const int line = 2 * static_cast<int>(m_rows.size());
    const QString name = parameter.name;
    const Row &row = m_rows.emplace_back(
        Row{name, new QLineEdit, new Label, new Label, new Label, new QPushButton});
    const QString declared = QString(parameter.declaration).remove("__restrict__ ");
    auto *declaration = new Label(declared.size() > longestDeclaration
                                      ? "…" + declared.right(longestDeclaration - 1)
                                      : declared);
    declaration->setFont(theme::fixedFont());
    declaration->setToolTip(text::toolTip(parameter.declaration));
    row.value->setFont(theme::fixedFont());
    row.value->setTextMargins(3, 0, 3, 0);
    row.value->setAccessibleName("Value of " + name);
    row.meaning->named("Meaning of " + name)->scaled(0.92)->elide();
    row.origin->named("Origin of " + name)->scaled(0.85)->elide();
    row.problem->named("Problem of " + name)->wrap();
    row.suggestion->setAccessibleName("Suggestion for " + name);
    m_grid->addWidget(declaration, line, 0);
    m_grid->addWidget(row.value, line, 1);
    m_grid->addWidget(panel(vbox({row.meaning, row.origin, {row.suggestion, 0, Qt::AlignLeft}}, 0)),
                      line, 2);
    m_grid->addWidget(row.problem, line + 1, 0, 1, 3);
    connect(row.value, &QLineEdit::textEdited, this, [this, name](const QString &value) {
        m_lab.edit(
            [&](RunRequest &request) { request.kernel->setArgument(name, value.trimmed()); });
    });
    connect(row.suggestion, &QPushButton::clicked, this,
            [this, name] { m_lab.takeSuggestions(name); });
}

BindingStrip::BindingStrip(const KernelLab &lab) : m_lab(lab)
{
    setAccessibleName("Bindings");
    setFont(theme::fixedFont(0.88));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::NoFocus);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    connect(&lab, &KernelLab::updated, this, &BindingStrip::showPlan);
    showPlan();
}

void BindingStrip::showPlan()
{
    m_chips.clear();
    QStringList texts;
    QStringList tips;
    const ga_function *function = m_lab.function();
    for (size_t i = 0; function && i < function->parameter_count; i++) {
        const ga_binding &binding = *m_lab.plan()->bindings[i];
        const ga_parameter &parameter = *function->parameters[i];
        const State state = stateOf(m_lab, i);
        const QString value =
            parameter.is_pointer || !binding.meaning[0] ? binding.value : binding.meaning;
        if (!binding.value[0] && state == State::Bound) // a variable that keeps its own value
            continue;
        Chip &chip = m_chips.emplace_back();
        chip.text = value == parameter.name ? value : parameter.name + ('=' + value);
        if (state == State::Guessed || value.isEmpty())
            chip.text += '?';
        if (state == State::Guessed || state == State::Faulty)
            chip.tone = state == State::Guessed ? theme::Tone::Doubtful : theme::Tone::Bad;
        texts << chip.text;
        tips << text::dotted({parameter.name + QString(" = ") + binding.value, binding.meaning,
                              ga_origin_name(binding.origin)});
    }
    setText(texts.join(' '));
    setToolTip(text::toolTip(tips.join('\n')));
    updateGeometry();
}

std::vector<QRect> BindingStrip::layOut(int width) const
{
    constexpr int gap = 4;
    const int height = fontMetrics().height() + 4;
    std::vector<QRect> places;
    QPoint at;
    for (const Chip &chip : m_chips) {
        const int wide = fontMetrics().horizontalAdvance(chip.text) + 12;
        if (at.x() > 0 && at.x() + wide > width)
            at = {0, at.y() + height + gap};
        places.emplace_back(at, QSize(wide, height));
        at.rx() += wide + gap;
    }
    return places;
}

int BindingStrip::heightForWidth(int width) const
{
    return m_chips.empty() ? 0 : layOut(width).back().bottom() + 1;
}

void BindingStrip::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    const std::vector<QRect> places = layOut(width());
    for (size_t i = 0; i < places.size(); i++) {
        const std::optional<theme::Tone> tone = m_chips[i].tone;
        const QColor ink = tone ? theme::colour(*tone, palette()) : theme::faintText(palette());
        theme::fillRounded(painter, places[i], theme::translucent(ink, 32), 4);
        painter.setPen(tone ? ink : palette().color(QPalette::Text));
        painter.drawText(places[i], Qt::AlignCenter, m_chips[i].text);
    }
}
