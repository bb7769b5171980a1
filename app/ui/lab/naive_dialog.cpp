#include "ui/lab/naive_dialog.h"

#include "ui/common/text.h"
#include "ui/session/request.h"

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
    : PageDialog(parent, "Naive launch"), m_request(std::move(request)), m_inputs(std::move(inputs))
{
    if (m_request.expression.trimmed().isEmpty())
        m_request.expression = sampleExpression;
    m_block->setBlock(m_request.block);
    m_step->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto *blockName = new QLabel("&Block");
    blockName->setBuddy(m_block);
    layOut(dialogSize, vbox({{m_view, 1}, m_remark}, 8), {blockName, m_block, space(8), m_step})
        ->setAutoDefault(false);
    plan();
    m_view->setFocus();
    m_block->onChange(this, [this] { plan(); });
    connect(m_step, indexChanged, this, &NaiveDialog::showStep);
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

void NaiveDialog::plan()
{
    const QSize block = m_block->block();
    ga_error error{};
    if (ga_naive_steps_create(Request(m_request, m_inputs)->job, block.width(), block.height(),
                              into(m_steps, ga_naive_steps_free), &error) != GA_OK) {
        m_view->clear(m_request.hasLostInputs() ? "This run's matrices were dropped to save memory."
                                                : error.message);
        m_step->setVisible(m_step->count() > 1);
        return;
    }
    if (m_step->count() == 0) {
        for (size_t i = 0; i < m_steps->count; i++)
            m_step->addItem(m_steps->steps[i].title);
    }
    m_step->setVisible(m_steps->count > 1);
    m_remark->setText((m_caveat + ' ' + m_steps->remark).trimmed());
    m_remark->setVisible(m_steps->count > 0 && !m_remark->text().isEmpty());
    if (m_steps->count == 0)
        m_view->clear(m_steps->remark);
    showStep();
}

void NaiveDialog::showStep()
{
    if (!m_steps || m_step->currentIndex() < 0)
        return;
    const ga_naive_step &step = m_steps->steps[m_step->currentIndex()];
    m_view->setLaunch(step.shape, text::dotted({m_request.expression, step.title}));
}
