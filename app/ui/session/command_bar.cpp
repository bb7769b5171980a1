#include "ui/session/command_bar.h"

#include "gpuarith.h"
#include "ui/common/actions.h"
#include "ui/common/block_field.h"
#include "ui/common/parts.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/session/command_field.h"
#include "ui/session/run.h"

#include <QFrame>
#include <QSpinBox>

// The settings of a run that few people need.
class OptionsPopup : public QFrame
{
public:
    explicit OptionsPopup(QWidget *parent);

    void showBelow(const QWidget *anchor);
    void read(RunRequest &request) const;
    void write(const RunRequest &request);
    QString summary() const; // of what is not at its default

    template <typename Slot>
    void onChange(QObject *context, Slot slot)
    {
        m_block->onChange(context, slot);
        for (const QSpinBox *box : {m_memory, m_seed})
            connect(box, numberChanged, context, slot);
    }

private:
    BlockField *m_block = new BlockField;
    QSpinBox *m_memory = described(numberBox(0, 9999999), "Memory budget");
    QSpinBox *m_seed = described(numberBox(0), "Seed");
};

constexpr qint64 mebibyte = 1 << 20;

OptionsPopup::OptionsPopup(QWidget *parent) : QFrame(parent, Qt::Popup)
{
    setFrameShape(StyledPanel);
    m_memory->setSuffix(" MiB");
    m_memory->setSingleStep(64);
    m_memory->setSpecialValueText("All that is free");

    auto *form = new QFormLayout(this);
    form->setContentsMargins(pageMargins);
    form->setHorizontalSpacing(14);
    const auto explain = [form](const QString &sentence) {
        auto *label = new Label(sentence, Label::Faint);
        label->setContentsMargins(0, 0, 0, 8);
        form->addRow(QString(), label);
    };
    addField(form, "&Block", m_block);
    explain("Threads in x and y, for naive GPU kernels.");
    addField(form, "&Memory", m_memory);
    explain("Of the second device. Larger work goes in tiles.");
    addField(form, "&Seed", m_seed);
    explain("For rand and randn, on every device alike.");
}

void OptionsPopup::showBelow(const QWidget *anchor)
{
    adjustSize();
    move(anchor->mapToGlobal(anchor->rect().bottomRight()) + QPoint(-width(), 4));
    show();
    m_block->setFocus();
}

void OptionsPopup::read(RunRequest &request) const
{
    request.block = m_block->isUsual() ? QSize(0, 0) : m_block->block();
    request.memory = m_memory->value() * mebibyte;
    request.seed = m_seed->value();
}

void OptionsPopup::write(const RunRequest &request)
{
    m_block->setBlock(request.block);
    m_memory->setValue(
        static_cast<int>(std::min<qint64>(request.memory / mebibyte, m_memory->maximum())));
    m_seed->setValue(static_cast<int>(std::min<quint64>(request.seed, m_seed->maximum())));
}

QString OptionsPopup::summary() const
{
    QStringList parts;
    if (!m_block->isUsual())
        parts << "blocks of " + text::size(m_block->block().width(), m_block->block().height());
    if (m_memory->value() > 0)
        parts << "at most " + text::bytes(m_memory->value() * mebibyte);
    if (m_seed->value() > 0)
        parts << "seed " + m_seed->text();
    return text::dotted(parts);
}

CommandBar::CommandBar(Workbench &bench, const Actions &actions)
    : m_bench(bench), m_run(actions.run), m_expression(new CommandField(bench.workspace())),
      m_hint(Label::make()->named("hint")->elide()), m_optionsSummary(new Label({}, Label::Faint)),
      m_type(new TypePicker("As loaded")), m_devices{new DevicePicker("First device"),
                                                     new DevicePicker("Second device")},
      m_options(new OptionsPopup(this))
{
    m_type->setToolTip("The type to which the matrices are converted before the run");
    layOut(actions);

    connect(m_expression, &QLineEdit::textChanged, this, &CommandBar::check);
    connect(m_expression, &QLineEdit::returnPressed, this,
            [this, sweep = actions.sweep] { (m_isSweeping ? sweep : m_run)->trigger(); });
    for (const QAction *action : {actions.run, actions.sweep})
        connect(action, &QAction::triggered, this,
                [this] { m_expression->remember(m_expression->text()); });
    connect(m_expression, &CommandField::scriptPasted, this, &CommandBar::scriptPasted);
    connect(&bench.script(), &OpenScript::changed, this, &CommandBar::check);
    connect(&bench, &Workbench::evaluated, this, [this](const QString &text) {
        if (text == m_expression->text())
            m_expression->putAway();
    });
    connect(&bench, &Workbench::replaced, this, [this] {
        const std::deque<Run> &runs = m_bench.history().runs();
        for (auto run = runs.rbegin(); run != runs.rend(); ++run)
            m_expression->remember(run->request.isScript() ? QString() : run->request.expression);
    });
    connect(m_type, indexChanged, this, &CommandBar::check);
    connect(&bench.workspace(), &Workspace::changed, this, &CommandBar::check);
    connect(&bench.engine(), &Engine::busyChanged, this, &CommandBar::check);
    connect(&bench, &Workbench::runChosen, this, &CommandBar::check);
    connect(&bench, &Workbench::runChecked, this, &CommandBar::check);
    connect(&bench, &Workbench::devicesFound, this, &CommandBar::offerDevices);
    connect(&bench, &Workbench::deviceAdded, m_devices[1], &DevicePicker::choose);
    connect(&bench, &Workbench::exampleChosen, this, &CommandBar::showExample);
    connect(m_expression, &QLineEdit::textEdited, this, &CommandBar::leaveExample);
    connect(actions.editExpression, &QAction::triggered, this, &CommandBar::focusExpression);

    connect(m_expression, &QLineEdit::textChanged, this, &CommandBar::requestChanged);
    for (const QComboBox *box : QList<QComboBox *>{m_type, m_devices[0], m_devices[1]})
        connect(box, indexChanged, this, &CommandBar::requestChanged);
    m_options->onChange(this, [this] {
        m_optionsSummary->setText(m_options->summary());
        emit requestChanged();
    });
    check();
}

void CommandBar::layOut(const Actions &actions)
{
    auto *showOptions = new QAction(icon(Glyph::Options), "Block shape, memory and seed", this);
    QPushButton *options = buttonFor(showOptions, {});
    connect(showOptions, &QAction::triggered, this,
            [this, options] { m_options->showBelow(options); });

    QPushButton *operations = menuButton("Operations", actions.operations);
    operations->setFocusPolicy(Qt::TabFocus); // a click leaves the selection in its field

    const QList<QWidget *> row{buttonFor(actions.open, "Open"),
                               buttonFor(actions.create, "New"),
                               operations,
                               m_expression,
                               m_type,
                               m_devices[0],
                               new Label("vs", Label::Faint),
                               m_devices[1],
                               options,
                               primary(buttonFor(actions.run, "Run")),
                               buttonFor(actions.stop, "Stop")};
    auto *grid = makeGrid(this, 6, 4, {10, 6, 10, 5});
    for (int column = 0; column < row.size(); column++)
        grid->addWidget(row[column], 0, column);

    const int expressionColumn = static_cast<int>(row.indexOf(m_expression));
    grid->setColumnStretch(expressionColumn, 1);
    m_hint->setContentsMargins(9, 0, 0, 0);
    grid->addLayout(hbox({{m_hint, 1}, m_optionsSummary}), 1, expressionColumn, 1, -1);
}

bool CommandBar::takesScript() const
{
    return m_expression->text().trimmed().isEmpty() && !m_bench.script()->isBlank();
}

RunRequest CommandBar::request() const
{
    RunRequest request = settings();
    if (takesScript())
        request.take(m_bench.script().get());
    return request;
}

RunRequest CommandBar::settings() const
{
    RunRequest request;
    request.expression = m_expression->text();
    request.dtype = m_type->choice();
    request.devices = {m_devices[0]->choice(), m_devices[1]->choice()};
    m_options->read(request);
    return request;
}

void CommandBar::setRequest(const RunRequest &request)
{
    m_loan.reset();
    m_expression->remember(m_expression->text());
    m_expression->setText(request.isScript() ? QString() : request.expression);
    m_type->choose(request.dtype);
    for (size_t side = 0; side < m_devices.size(); side++) {
        if (!request.devices[side].isEmpty())
            m_devices[side]->choose(request.devices[side]);
    }
    m_options->write(request);
}

void CommandBar::showExample(const RunRequest &example)
{
    leaveExample();
    const RunRequest own = settings();
    setRequest(example);
    m_loan = {example, own};
}

// An example's variant and block go with its expression, unless the user has since chosen others.
void CommandBar::leaveExample()
{
    if (!m_loan)
        return;
    RunRequest now = settings();
    if (now.devices[1] == m_loan->example.devices[1])
        m_devices[1]->choose(m_loan->own.devices[1]);
    if (now.block == m_loan->example.block)
        now.block = m_loan->own.block;
    m_options->write(now);
    m_loan.reset();
}

void CommandBar::focusExpression()
{
    m_expression->setFocus();
    m_expression->selectAll();
}

void CommandBar::turnToScript()
{
    if (m_loan && !m_loan->example.isScript())
        leaveExample();
    m_expression->putAway();
}

void CommandBar::setSweeping(bool isSweeping)
{
    m_isSweeping = isSweeping;
    check();
}

void CommandBar::offerDevices()
{
    const ga_device_list &list = *m_bench.devices();
    // The picker shows where the data would go, so here a remote GPU can be the default.
    ga_device **const end = list.devices + list.count;
    ga_device **const gpu =
        std::find_if(list.devices, end, [](const ga_device *device) { return device->is_gpu; });
    m_devices[0]->offer(list, list.pair[0]);
    m_devices[1]->offer(list, gpu == end ? list.pair[1] : (*gpu)->id);
    check();
}

// The first operand is the selected matrix, and the second is the first of the others.
void CommandBar::insertOperation(const QString &pattern)
{
    m_bench.freeNamesIn(pattern);
    QStringList names;
    for (const NamedMatrix &entry : m_bench.workspace().entries())
        names.insert(&entry == m_bench.currentMatrix() ? 0 : names.size(), entry.name);
    if (names.isEmpty())
        names = QStringList{"A", "B"};
    m_expression->insertOperation(pattern, names[0], names.value(1, names[0]));
    m_expression->setFocus();
}

void CommandBar::check()
{
    const Script &script = m_bench.script().get();
    m_expression->setPlaceholderText(script.isBlank()
                                         ? "An expression, such as A' * A, or paste a script"
                                         : script.name + ", or type an expression");
    if (!takesScript()) {
        checkExpression();
        return;
    }
    m_run->setEnabled(m_bench.canRun()); // a fault is shown in the script
    m_expression->markFault(0, 0);
    m_hint->setInk(Label::Faint);
    m_hint->setText((m_isSweeping ? "A sweep takes " : "Run takes ") + script.name +
                    " while this field is empty");
}

void CommandBar::checkExpression()
{
    const bool blank = m_expression->text().trimmed().isEmpty();
    Shape shape;
    ga_error error{};
    bool valid =
        !blank && checkRequest(request(), m_bench.workspace().entries(), &shape, &error) == GA_OK;
    m_run->setEnabled(valid && m_bench.canRun());
    QString meaning = !valid                         ? QString()
                      : shape.dtype == GA_DTYPE_AUTO ? "Its size is known only after the run"
                                                     : "Gives " + text::shape(shape);
    if (valid && onlyNamesNumbers(request(), m_bench.workspace().entries()))
        meaning = "Press Enter to set this; there is nothing to compare";
    if (m_isSweeping && !blank) {
        const QByteArray expression = m_expression->text().toUtf8();
        ga_sweep_spec spec = GA_SWEEP_SPEC_INIT;
        spec.expression = expression.constData();
        error = {};
        valid = ga_sweep_check(&spec, &error) == GA_OK;
        meaning = "Press Enter to time this expression as the size n grows";
    }
    if (!valid && m_expression->isCompletingAt(error.column)) {
        error = {};
        valid = true; // as far as it goes
        meaning = "Press Tab to complete the name";
    }
    m_expression->markFault(error.column, error.length);
    const Run *run = m_bench.currentRun();
    if (valid && !m_isSweeping && run && run->request.expression == m_expression->text() &&
        hasUndecidedStep(*run->comparison)) {
        m_expression->markFault(run->comparison->step_column, run->comparison->step_length,
                                theme::Tone::Doubtful);
        meaning = text::dotted({meaning, "the marked step left the verdict undecided"});
    }
    m_hint->setInk(valid ? Label::Faint : Label::Error);
    m_hint->setText(valid ? meaning : QString(error.message));
}
