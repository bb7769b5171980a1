#include "ui/lab/naive_dialog.h"

#include "ui/common/block_field.h"
#include "ui/common/parts.h"
#include "ui/common/text.h"
#include "ui/lab/launch_view.h"
#include "ui/session/request.h"

#include <QComboBox>

namespace
{

constexpr QSize dialogSize(860, 620);
constexpr const char *sampleExpression = "rand(100, 150) + 1"; // for a window that has none yet

RunRequest requestOf(const Run &run)
{
    RunRequest request = run.request;
    const ga_run_record &side = *NaiveDialog::naiveSide(run);
    if (QString(side.variant) == "naive") // else the last kernel may have been another's
        request.block = {side.block[0], side.block[1]};
    return request;
}

std::vector<NamedMatrix> inputsOf(const Run &run)
{
    const std::vector<RunInput> inputs = run.request.inputs.value_or(std::vector<RunInput>());
    return {inputs.begin(), inputs.end()};
}

} // namespace

NaiveDialog::NaiveDialog(RunRequest request, std::vector<NamedMatrix> inputs, QWidget *parent)
    : QDialog(parent), m_request(std::move(request)), m_inputs(std::move(inputs)),
      m_step(new QComboBox), m_block(new BlockField), m_view(new LaunchView),
      m_remark(new Label({}, Label::Faint))
{
    setWindowTitle("Naive launch");
    setAttribute(Qt::WA_DeleteOnClose);
    if (m_request.expression.trimmed().isEmpty())
        m_request.expression = sampleExpression;
    m_block->setBlock(m_request.block);
    layOut();
    plan();
    m_view->setFocus();
    m_block->onChange(this, [this] { plan(); });
    connect(m_step, qOverload<int>(&QComboBox::currentIndexChanged), this, &NaiveDialog::showStep);
    resize(dialogSize.boundedTo(parent->size()));
}

NaiveDialog::NaiveDialog(const Run &run, QWidget *parent)
    : NaiveDialog(requestOf(run), inputsOf(run), parent)
{
    if (const qint64 tiles = naiveSide(run)->tiles; tiles > 1) {
        m_caveat = "This run went through the device in " + text::count(tiles, "tile") +
                   ", with a launch for each; the picture is of one launch for the whole.";
        plan();
    }
}

const ga_run_record *NaiveDialog::naiveSide(const Run &run)
{
    for (const ga_run_record *side : run.comparison->runs) {
        if (side->grid[0] > 0 && QString(side->variant).split('+').contains("naive"))
            return side;
    }
    return nullptr;
}

void NaiveDialog::layOut()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_step->setAccessibleName("Step");
    m_step->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_remark->setObjectName("naive remark");
    m_remark->setWordWrap(true);
    auto *blockName = new QLabel("&Block");
    blockName->setBuddy(m_block);
    auto *close = new QPushButton("Close");
    close->setAutoDefault(false);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    auto *bottom = new QHBoxLayout;
    bottom->addWidget(blockName);
    bottom->addWidget(m_block);
    bottom->addSpacing(8);
    bottom->addWidget(m_step);
    bottom->addStretch();
    bottom->addWidget(close);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(8);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_remark);
    layout->addLayout(bottom);
}

void NaiveDialog::plan()
{
    const QSize block = m_block->block();
    ga_naive_steps *steps = nullptr;
    ga_error error{};
    if (ga_naive_steps_create(Request(m_request, m_inputs)->job, block.width(), block.height(),
                              &steps, &error) != GA_OK) {
        m_steps.reset();
        m_view->clear(m_request.hasLostInputs() ? "This run's matrices were dropped to save memory."
                                                : error.message);
        m_step->setVisible(m_step->count() > 1);
        return;
    }
    m_steps.reset(steps, ga_naive_steps_free);
    if (m_step->count() == 0) {
        for (size_t i = 0; i < steps->count; i++)
            m_step->addItem(steps->steps[i].title);
    }
    m_step->setVisible(steps->count > 1);
    m_remark->setText((m_caveat + ' ' + steps->remark).trimmed());
    m_remark->setVisible(steps->count > 0 && !m_remark->text().isEmpty());
    if (steps->count == 0)
        m_view->clear(steps->remark);
    showStep();
}

void NaiveDialog::showStep()
{
    if (!m_steps || m_step->currentIndex() < 0)
        return;
    const ga_naive_step &step = m_steps->steps[m_step->currentIndex()];
    m_view->setLaunch(step.shape, text::dotted({m_request.expression, step.title}));
}
