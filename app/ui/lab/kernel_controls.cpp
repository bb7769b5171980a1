#include "ui/lab/kernel_controls.h"

#include "ui/common/expression_edit.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/lab/kernel_menu.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QScopedValueRollback>

#include <algorithm>

namespace
{

constexpr int longestBlockSide = 1024;
constexpr int groupGap = 8;
constexpr double msPerSecond = 1000;

Label *caption(const QString &text)
{
    return new Label(text, Label::Faint);
}

QLineEdit *formulaField(const QString &name, const QString &usual, const QString &toolTip)
{
    auto *field = described(new QLineEdit, name, toolTip);
    field->setFont(theme::fixedFont());
    field->setTextMargins(3, 0, 3, 0);
    field->setPlaceholderText(usual);
    field->setMinimumWidth(60);
    return field;
}

void showText(QLineEdit &field, const QString &text)
{
    if (field.text() == text)
        return;
    field.setText(text);
    field.setCursorPosition(0);
}

QString launchOf(const ga_kernel_plan &plan)
{
    const auto sides = [](const int32_t *size) {
        return size[1] == 1 ? QString::number(size[0]) : text::size(size[0], size[1]);
    };
    const ga_launch_shape &shape = plan.shape;
    return QString("%1 block%2 of %3 threads")
               .arg(sides(shape.grid), shape.grid[0] == 1 && shape.grid[1] == 1 ? "" : "s",
                    sides(shape.block)) +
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
                                                    GA_COMPLEX128}),
                       "Kernel's type", "The type to which the matrices are converted first")),
      m_blockX(described(new QSpinBox, "Kernel's block width", "Threads per block in x")),
      m_blockY(described(new QSpinBox, "Kernel's block height", "Threads per block in y")),
      m_grid(formulaField("Grid", "covers the result",
                          "Blocks in x and y: 64x256, or formulas such as ceil(n / threads)")),
      m_shared(formulaField("Dynamic shared memory", "0",
                            "Bytes of dynamic shared memory per block, such as 4 * threads")),
      m_limit(described(new QDoubleSpinBox, "Kernel's time limit",
                        "A launch that takes longer is ended")),
      m_zero(described(new QCheckBox("Zero result"), "Zero result",
                       "For a kernel that adds to its result. Otherwise that starts as poison")),
      m_fastMath(
          described(new QCheckBox("Fast math"), "Fast math", "Compiles with --use_fast_math")),
      m_gpu(described(
          new QComboBox, "Kernel's GPU",
          "The GPU, and the variant of the built-in code that the kernel is held against"))
{
    QBoxLayout *below =
        hbox({{m_hint, 1}, {m_zero, 0, Qt::AlignTop}, {m_fastMath, 0, Qt::AlignTop}});
    setLayout(vbox({makeActionRow(menu), makeLaunchRow(), below}, 6));

    connectFields();
    connect(m_expected, &QLineEdit::returnPressed, menu.run, &QAction::trigger);
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelControls::showHint);
    connect(&lab.bench(), &Workbench::devicesFound, this, &KernelControls::offerGpus);
    connect(&lab, &KernelLab::changed, this, &KernelControls::showRequest);
    connect(&lab, &KernelLab::updated, this, &KernelControls::showHint);
    offerGpus();
    showHint();
}

QLayout *KernelControls::makeActionRow(const KernelMenu &menu)
{
    m_expected->setPlaceholderText("Such as A + B");

    QBoxLayout *files = hbox({menuButton("Lessons", menu.lessons), buttonFor(menu.create, {}),
                              buttonFor(menu.open, {}), buttonFor(menu.save, {})});
    QBoxLayout *tasks =
        hbox({primary(buttonFor(menu.run, "Run kernel")), buttonFor(menu.stress, "Stress"),
              buttonFor(menu.tryBlocks, "Try block shapes"), buttonFor(menu.stop, {})});
    return hbox({files,
                 space(groupGap),
                 caption("Expected"),
                 {m_expected, 1},
                 m_type,
                 space(groupGap),
                 tasks},
                6);
}

QLayout *KernelControls::makeLaunchRow()
{
    m_blockX->setRange(0, longestBlockSide);
    m_blockX->setSpecialValueText("Auto");
    m_blockY->setRange(1, longestBlockSide);
    m_limit->setRange(0.1, 999);
    m_limit->setDecimals(1);
    m_limit->setSuffix(" s");
    m_gpu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_gpu->setMinimumContentsLength(11);
    m_gpu->setMaxVisibleItems(30);

    return hbox({caption("Block"),
                 m_blockX,
                 caption("×"),
                 m_blockY,
                 space(groupGap),
                 caption("Grid"),
                 {m_grid, 5},
                 space(groupGap),
                 caption("Shared bytes"),
                 {m_shared, 2},
                 space(groupGap),
                 caption("Limit"),
                 m_limit,
                 space(groupGap),
                 m_gpu},
                6);
}

void KernelControls::connectFields()
{
    const auto on = [this](auto *field, auto signal, auto change) {
        connect(field, signal, this, [this, change] {
            if (!m_isShowing)
                m_lab.edit([&change](RunRequest &request) { change(request, *request.kernel); });
        });
    };
    on(m_expected, &QLineEdit::textChanged,
       [this](RunRequest &request, Kernel &) { request.expression = m_expected->text(); });
    on(m_type, indexChanged,
       [this](RunRequest &request, Kernel &) { request.dtype = m_type->choice(); });
    for (QSpinBox *side : {m_blockX, m_blockY}) {
        on(side, numberChanged, [this](RunRequest &, Kernel &kernel) {
            kernel.block = {m_blockX->value(), m_blockX->value() > 0 ? m_blockY->value() : 0};
        });
    }
    on(m_grid, &QLineEdit::textChanged,
       [this](RunRequest &, Kernel &kernel) { kernel.grid = m_grid->text(); });
    on(m_shared, &QLineEdit::textChanged,
       [this](RunRequest &, Kernel &kernel) { kernel.shared = m_shared->text(); });
    on(m_limit, qOverload<double>(&QDoubleSpinBox::valueChanged),
       [this](RunRequest &, Kernel &kernel) { kernel.limitMs = m_limit->value() * msPerSecond; });
    on(m_zero, &QCheckBox::toggled,
       [this](RunRequest &, Kernel &kernel) { kernel.zeroesResult = m_zero->isChecked(); });
    on(m_fastMath, &QCheckBox::toggled,
       [this](RunRequest &, Kernel &kernel) { kernel.usesFastMath = m_fastMath->isChecked(); });
    on(m_gpu, indexChanged, [this](RunRequest &request, Kernel &kernel) {
        const QStringList choice = m_gpu->currentData().toStringList();
        request.devices[1] = choice[0];
        kernel.variant = choice[1];
    });
}

// Each choice is a device's id and a variant.
void KernelControls::offerGpus()
{
    const QScopedValueRollback showing(m_isShowing, true);
    const ga_device_list *list = m_lab.bench().devices();
    m_gpu->clear();
    for (size_t i = 0; list && i < list->count; i++) {
        const ga_device &device = *list->devices[i];
        if (!device.is_gpu)
            continue;
        const QString name = list->count > 2 ? device.id : "";
        for (const QString &variant : QString(device.variants).split(' ', Qt::SkipEmptyParts)) {
            const bool isAuto = variant == "auto";
            m_gpu->addItem(text::dotted({isAuto ? "vs best built-in" : "vs " + variant, name}),
                           QStringList{device.id, isAuto ? QString() : variant});
        }
    }
    m_gpu->view()->setMinimumWidth(m_gpu->view()->sizeHintForColumn(0));
    m_gpu->setVisible(m_gpu->count() > 0);
    showRequest();
}

void KernelControls::showRequest()
{
    if (!m_lab.request())
        return;
    const QScopedValueRollback showing(m_isShowing, true);
    const Kernel &kernel = m_lab.kernel();
    const auto showValue = [](auto &box, auto value) {
        if (box.value() != value) // which would disturb typing
            box.setValue(value);
    };
    showText(*m_expected, m_lab.request()->expression);
    m_type->choose(m_lab.request()->dtype);
    showValue(*m_blockX, kernel.block.width());
    showValue(*m_blockY, std::max(kernel.block.height(), 1));
    m_blockY->setEnabled(kernel.block.width() > 0);
    showText(*m_grid, kernel.grid);
    showText(*m_shared, kernel.shared);
    showValue(*m_limit, kernel.limitMs / msPerSecond);
    m_zero->setChecked(kernel.zeroesResult);
    m_fastMath->setChecked(kernel.usesFastMath);
    if (const ga_device *gpu = m_lab.gpu())
        m_gpu->setCurrentIndex(m_gpu->findData(QStringList{gpu->id, kernel.variant}));
}

void KernelControls::showHint()
{
    if (!m_lab.request())
        return;
    const RunRequest &request = *m_lab.request();
    Shape shape;
    ga_error error{};
    const bool isChecked = !request.expression.trimmed().isEmpty();
    if (isChecked && !m_lab.isMakingInputs())
        checkRequest(request, m_lab.bench().workspace().entries(), &shape, &error);
    m_expected->markFault(error.column, error.length);
    const KernelOutcome *outcome = m_lab.bench().kernels().outcome();
    if (error.status == GA_OK && outcome && outcome->request.expression == request.expression &&
        outcome->comparison && hasUndecidedStep(*outcome->comparison))
        m_expected->markFault(outcome->comparison->step_column, outcome->comparison->step_length,
                              theme::Tone::Doubtful);

    const ga_kernel_plan *plan = m_lab.plan();
    const QString problem = error.status != GA_OK ? error.message
                            : plan                ? QString(plan->problem).section('\n', 0, 0)
                                                  : QString();
    const bool isFaulty = !problem.isEmpty() && !m_lab.isMakingInputs();
    m_hint->setInk(isFaulty ? Label::Error : Label::Faint);
    m_hint->setText(
        isFaulty ? problem
        : m_lab.isMakingInputs()
            ? "Making the matrices…"
            : text::dotted({isChecked ? "Expects " + text::shape(shape)
                                      : "Nothing is expected, so nothing is checked",
                            plan ? launchOf(*plan) : QString(), plan ? plan->remark : ""}));
}
