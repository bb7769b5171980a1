#include "ui/lab/kernel_controls.h"

#include "ui/common/expression_edit.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/lab/fields.h"
#include "ui/lab/generators.h"
#include "ui/lab/kernel_menu.h"
#include "ui/lab/kernel_options.h"
#include "ui/lab/line_dialogs.h"
#include "ui/lab/rows.h"

#include <QCheckBox>
#include <QScopedValueRollback>

namespace
{

using Subject = KernelLab::Subject;

constexpr int groupGap = 8;
constexpr QChar lineBreak(0x21b5); // one character for one, so that an error's column holds

Label *caption(const QString &text)
{
    return new Label(text, Label::Faint);
}

QCheckBox *checkBox(const QString &name, const QString &toolTip)
{
    return described(new QCheckBox(name), name, toolTip);
}

QString launchOf(const ga_kernel_plan &plan)
{
    const ga_launch_shape &shape = plan.shape;
    if (shape.grid[0] == 0)
        return {};
    const QString grid = sidesText(shape.grid[0], shape.grid[1], plan.grid_z);
    return QString("%1 block%2 of %3 threads")
               .arg(grid, grid == "1" ? "" : "s",
                    sidesText(shape.block[0], shape.block[1], plan.block_z)) +
           (plan.shared_bytes > 0
                ? ", " + text::bytes(plan.shared_bytes) + " of dynamic shared memory"
                : QString());
}

} // namespace

KernelControls::KernelControls(KernelLab &lab, const KernelMenu &menu)
    : m_lab(lab), m_expected(described(
                      new ExpressionEdit, "Expected result",
                      "What the kernel should compute. Without it, the kernel runs unchecked")),
      m_type(described(new TypePicker("As loaded", {GA_FLOAT32, GA_FLOAT64, GA_INT32, GA_COMPLEX64,
                                                    GA_COMPLEX128, GA_FLOAT16, GA_BFLOAT16}),
                       "Kernel's type", "The type to which the matrices are converted first")),
      m_mainArguments(codeField("Program's arguments", "none", "Words with blanks between")),
      m_block(codeField("Block", "auto", "Threads in a block: 256, 32x8, 8x8x4, or TILE, TILE")),
      m_grid(codeField("Grid", "covers the result",
                       "Blocks: 64x256, 4x4x2, or up to three formulas with commas between, such "
                       "as ceil(n / threads)")),
      m_shared(codeField("Dynamic shared memory", "0",
                         "Bytes of dynamic shared memory per block, such as 4 * threads")),
      m_defines(codeField("Defines", "none",
                          "Such as TILE=32 DEBUG. Each sets a macro, a constant or a template "
                          "argument")),
      m_zero(checkBox("Zero result",
                      "For a kernel that adds to its result. Otherwise that starts as poison")),
      m_fastMath(checkBox("Fast math", "Compiles with --use_fast_math")),
      m_hostMemory(checkBox("Host memory", "The launcher takes pointers to host memory")),
      m_unfold(makeButton(icon(Glyph::Options), {},
                          "Header folders, further sources, the sizes "
                          "that it needs, the time limit and the GPU"))
{
    auto *options = new KernelOptions(lab);
    QBoxLayout *below = hbox({{m_hint, 1},
                              {m_hostMemory, 0, Qt::AlignTop},
                              {m_zero, 0, Qt::AlignTop},
                              {m_fastMath, 0, Qt::AlignTop}});
    setLayout(vbox({makeActionRow(menu), makeLaunchRow(), options, below}, 6));
    options->hide();

    connectFields();
    connect(m_unfold, &QPushButton::toggled, options, &QWidget::setVisible);
    for (QLineEdit *field : {static_cast<QLineEdit *>(m_expected), m_mainArguments})
        connect(field, &QLineEdit::returnPressed, menu.run, &QAction::trigger);
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelControls::showHint);
    connect(&lab, &KernelLab::changed, this, &KernelControls::showRequest);
    connect(&lab, &KernelLab::updated, this, &KernelControls::showHint);
    connect(&lab, &KernelLab::optionsWanted, this, [this, options] {
        m_unfold->setChecked(true);
        options->setFocus();
    });
    showRequest();
    showHint();
}

QLayout *KernelControls::makeActionRow(const KernelMenu &menu)
{
    m_expected->setPlaceholderText("Such as A + B");
    QAction *script = m_expected->addAction(icon(Glyph::Lines), QLineEdit::TrailingPosition);
    script->setObjectName("expectedScript");
    script->setToolTip("Write a script of several lines");
    connect(script, &QAction::triggered, this, [this] { askForExpectedScript(m_lab, window()); });
    m_expectedPart = panel(hbox({caption("Expected"), {m_expected, 1}}, 6));
    m_programPart = panel(hbox({caption("Arguments"), {m_mainArguments, 1}}, 6));

    auto *tunings = new QMenu(this);
    tunings->addActions({menu.tryBlocks, menu.tune});
    m_tune = menuButton("Tune", tunings);
    m_run = primary(buttonFor(menu.run, "Run kernel"));
    return hbox({menuButton("Lessons", menu.lessons),
                 buttonFor(menu.create, {}),
                 buttonFor(menu.open, {}),
                 buttonFor(menu.save, {}),
                 space(groupGap),
                 {m_expectedPart, 1},
                 {m_programPart, 1},
                 space(groupGap),
                 m_run,
                 buttonFor(menu.stress, "Stress"),
                 buttonFor(menu.sanitize, "Sanitize"),
                 m_tune,
                 buttonFor(menu.stop, {})},
                6);
}

QLayout *KernelControls::makeLaunchRow()
{
    m_unfold->setAccessibleName("Kernel's options");
    m_unfold->setCheckable(true);
    m_hostCode->setBadge(Badge::caution);
    m_launchPart = panel(hbox({caption("Block"),
                               {m_block, 3},
                               space(groupGap),
                               caption("Grid"),
                               {m_grid, 6},
                               space(groupGap),
                               caption("Shared bytes"),
                               {m_shared, 3}},
                              6));
    return hbox({{m_launchPart, 3},
                 {m_hostCode, 3},
                 space(groupGap),
                 caption("Defines"),
                 {m_defines, 1},
                 m_type,
                 m_unfold},
                6);
}

void KernelControls::connectFields()
{
    const auto on = [this](auto *field, auto signal, auto change) {
        connect(field, signal, this, [this, change] {
            if (!m_isShowing)
                m_lab.edit(change);
        });
    };
    on(m_expected, &QLineEdit::textChanged, [this](RunRequest &request) {
        request.expression = m_expected->text().remove('\r').replace(lineBreak, '\n');
    });
    on(m_type, indexChanged, [this](RunRequest &request) { request.dtype = m_type->choice(); });
    on(m_defines, &QLineEdit::textChanged,
       [this](RunRequest &request) { request.kernel->defines = settingsIn(m_defines->text()); });
    for (const auto &[field, value] : {std::pair{m_block, &Kernel::block},
                                       {m_grid, &Kernel::grid},
                                       {m_shared, &Kernel::shared},
                                       {m_mainArguments, &Kernel::mainArguments}}) {
        on(field, &QLineEdit::textChanged, [field = field, value = value](RunRequest &request) {
            *request.kernel.*value = field->text();
        });
    }
    for (const auto &[box, value] : {std::pair{m_zero, &Kernel::zeroesResult},
                                     {m_fastMath, &Kernel::usesFastMath},
                                     {m_hostMemory, &Kernel::passesHostMemory}}) {
        on(box, &QCheckBox::toggled, [box = box, value = value](RunRequest &request) {
            *request.kernel.*value = box->isChecked();
        });
    }
}

void KernelControls::showRequest()
{
    if (!m_lab.request())
        return;
    const QScopedValueRollback showing(m_isShowing, true);
    const Kernel &kernel = m_lab.kernel();
    showText(*m_expected, QString(m_lab.request()->expression).replace('\n', lineBreak));
    m_type->choose(m_lab.request()->dtype);
    showText(*m_mainArguments, kernel.mainArguments);
    showText(*m_block, kernel.block);
    showText(*m_grid, kernel.grid);
    showText(*m_shared, kernel.shared);
    if (settingsIn(m_defines->text()) != kernel.defines)
        showText(*m_defines, joinWords(kernel.defines));
    m_zero->setChecked(kernel.zeroesResult);
    m_fastMath->setChecked(kernel.usesFastMath);
    m_hostMemory->setChecked(kernel.passesHostMemory);
    const int options = KernelOptions::countSet(kernel);
    m_unfold->setText(options > 0 ? QString::number(options) : QString());
}

void KernelControls::showSubject()
{
    const Subject subject = m_lab.subject();
    const bool isProgram = subject == Subject::Program;
    m_expectedPart->setVisible(!isProgram);
    m_programPart->setVisible(isProgram);
    m_launchPart->setVisible(subject == Subject::Kernel);
    m_hostCode->setVisible(subject != Subject::Kernel);
    m_hostMemory->setVisible(subject == Subject::Launcher);
    m_zero->setVisible(!isProgram);
    m_type->setVisible(!isProgram);
    m_tune->setEnabled(!isProgram);
    m_run->setText(isProgram ? "Run program" : "Run kernel");
    m_rights->setText(QString("%1 is host code. It runs with your rights, so read it before you "
                              "run it.")
                          .arg(isProgram ? "The program" : "The launcher"));
}

// A generated input takes its pointer's type, which only the plan knows.
QString KernelControls::expectedShape() const
{
    const ga_kernel_plan *plan = m_lab.plan();
    for (size_t i = 0; plan && i < plan->binding_count; i++) {
        const ga_binding &binding = *plan->bindings[i];
        if (QString(binding.value).section(':', 0, 0) == "out" &&
            QChar(binding.meaning[0]).isDigit())
            return binding.meaning;
    }
    const Shape &shape = m_lab.expectation().shape;
    return shape.dtype == GA_DTYPE_AUTO ? "what the script gives" : text::shape(shape);
}

void KernelControls::showHint()
{
    if (!m_lab.request())
        return;
    showSubject();
    const KernelLab::Expectation &expectation = m_lab.expectation();
    const ga_error &error = expectation.error;
    m_expected->markFault(error.column, error.length);
    const ga_kernel_plan *plan = m_lab.plan();
    const bool awaitsInputs =
        m_lab.function() && error.status != GA_OK &&
        missingInputs(*m_lab.function(), *plan).contains(m_expected->faultyText());
    const KernelOutcome *outcome = m_lab.bench().kernels().outcome();
    if (awaitsInputs)
        m_expected->markFault(0, 0);
    else if (error.status == GA_OK && outcome && outcome->comparison &&
             outcome->request.expression == m_lab.request()->expression &&
             hasUndecidedStep(*outcome->comparison))
        m_expected->markFault(outcome->comparison->step_column, outcome->comparison->step_length,
                              theme::Tone::Doubtful);

    // The banner has the next step, for which the problem is only the reason.
    const QString problem = awaitsInputs            ? QString()
                            : error.status != GA_OK ? error.message
                            : plan && !plan->next_step[0]
                                ? QString(plan->problem).section('\n', 0, 0)
                                : QString();
    const bool isFaulty = !problem.isEmpty() && !m_lab.isMakingInputs();
    const bool isPlanned = plan && (expectation.holds() || !plan->problem[0]);
    m_hint->setInk(isFaulty ? Label::Error : Label::Faint);
    m_hint->setText(
        isFaulty                              ? problem
        : m_lab.isMakingInputs()              ? "Making the matrices…"
        : m_lab.subject() == Subject::Program ? "Its main runs as it is. No result is checked"
        : awaitsInputs
            ? "Its matrices are yet to come"
            : text::dotted({expectation.isGiven ? "Expects " + expectedShape()
                                                : "Nothing is expected, so nothing is checked",
                            isPlanned ? launchOf(*plan) : QString(),
                            isPlanned ? plan->remark : ""}));
}
