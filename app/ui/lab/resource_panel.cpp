#include "ui/lab/resource_panel.h"

#include "ui/common/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>

namespace
{

enum { Registers, Shared, Local, Spills };
constexpr int plainSeries = 0;
constexpr int limitSeries = 2;

Label *smallPrint(const QString &text)
{
    return Label::make(text, Label::Faint)->scaled(0.92);
}

QString bytesOrNone(qint64 bytes)
{
    return bytes > 0 ? text::bytes(bytes) : "none";
}

} // namespace

ResourcePanel::ResourcePanel() : m_limitTable(makeLimits())
{
    m_occupancy->setToolTip("Computed from the kernel's needs and the block, not measured");
    m_ptx->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_ptx->setMinimumHeight(5 * fontMetrics().lineSpacing());
    m_ptx->setReadOnly(true);
    m_ptx->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_ptx->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_ptx->setFont(theme::fixedFont(0.92));
    m_ptx->setTabStopDistance(4 * m_ptx->fontMetrics().horizontalAdvance(' '));

    QWidget *page =
        panel(vbox({makeFigures(), m_occupancy, m_limitTable, makePtxHeading(), {m_ptx, 1}}, 8));
    addWidget(placeholder("Registers, shared memory, occupancy and PTX appear here once the kernel "
                          "compiles."));
    addWidget(page);
}

QWidget *ResourcePanel::makeFigures()
{
    const std::array names{"Registers", "Shared memory", "Local memory", "Spills"};
    auto *card = new Card;
    auto *grid = makeGrid(card, 14, 0, {0, 7, 0, 7});
    for (size_t i = 0; i < names.size(); i++) {
        const int column = static_cast<int>(i);
        Figure &figure =
            m_figures[i] = {Label::make()->named(names[i])->bold(1.2), smallPrint("per thread")};
        grid->addWidget(smallPrint(names[i]), 0, column);
        grid->addWidget(figure.value, 1, column);
        grid->addWidget(figure.remark, 2, column);
        grid->setColumnStretch(column, 1);
    }
    m_figures[Shared].remark->setObjectName("kinds of shared memory");
    return card;
}

QWidget *ResourcePanel::makeLimits()
{
    auto *table = new QWidget;
    auto *grid = makeGrid(table, 12, 3);
    grid->setColumnStretch(1, 1);
    for (int row = 0; row < GA_RESOURCE_COUNT; row++) {
        QString name = ga_resource_name(static_cast<ga_resource>(row));
        Limit &limit = m_limits[static_cast<size_t>(row)] = {new Meter, new Label};
        limit.room->setObjectName("room by " + name);
        limit.meter->setToolTip("The blocks on a multiprocessor, of those that this has room for");
        name[0] = name[0].toUpper();
        grid->addWidget(new Label(name, Label::Faint), row, 0);
        grid->addWidget(limit.meter, row, 1);
        grid->addWidget(limit.room, row, 2);
    }
    return table;
}

QLayout *ResourcePanel::makePtxHeading()
{
    QPushButton *copy = makeButton({}, "Copy", "Copy all of the PTX");
    copy->setAccessibleName("Copy the PTX");
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(QString::fromUtf8(m_ptxText)); });
    return hbox({Label::make("PTX")->bold(1.05), {m_architecture, 1}, copy});
}

void ResourcePanel::setProgram(const ga_program *program, const ga_kernel_plan *plan)
{
    const bool isCompiled = program && program->chosen;
    setCurrentIndex(isCompiled ? 1 : 0);
    if (!isCompiled)
        return;
    showFigures(*program->chosen, plan);
    showOccupancy(plan ? plan->occupancy : ga_occupancy{});
    showPtx(*program);
}

void ResourcePanel::showFigures(const ga_function &function, const ga_kernel_plan *plan)
{
    const qint64 fixed = function.shared_bytes;
    const qint64 dynamic = plan ? plan->shared_bytes : 0;
    m_figures[Registers].value->setText(text::count(function.registers));
    m_figures[Shared].value->setText(bytesOrNone(fixed + dynamic));
    m_figures[Shared].remark->setText(fixed > 0 && dynamic > 0
                                          ? text::bytes(fixed) + " static, " +
                                                text::bytes(dynamic) + " dynamic"
                                      : fixed > 0   ? "per block, static"
                                      : dynamic > 0 ? "per block, dynamic"
                                                    : "per block");
    m_figures[Local].value->setText(bytesOrNone(function.local_bytes));
    m_figures[Spills].value->setText(bytesOrNone(function.spill_bytes));
    m_figures[Spills].value->setInk(function.spill_bytes > 0 ? Label::Error : Label::Normal);
}

void ResourcePanel::showOccupancy(const ga_occupancy &occupancy)
{
    const bool isKnown = occupancy.max_warps > 0;
    m_limitTable->setVisible(isKnown);
    m_occupancy->setInk(isKnown ? Label::Normal : Label::Faint);
    m_occupancy->setText(isKnown ? occupancy.sentence
                                 : "Occupancy needs a block and shared memory that a GPU allows.");
    for (size_t i = 0; isKnown && i < m_limits.size(); i++) {
        const int allowed = occupancy.blocks_allowed[i];
        const bool isLimit = allowed == occupancy.blocks;
        m_limits[i].meter->present(allowed > 0 ? 1.0 * occupancy.blocks / allowed : 0,
                                   isLimit ? limitSeries : plainSeries);
        m_limits[i].room->setFont(theme::font(1, isLimit));
        m_limits[i].room->setText(allowed < 0 ? "not used"
                                  : isLimit   ? "full at " + text::count(allowed, "block")
                                              : "room for " + text::count(allowed, "block"));
    }
}

// A plan changes with every key press, and the reader should keep their place in the PTX.
void ResourcePanel::showPtx(const ga_program &program)
{
    m_architecture->setText(QString("for compute capability %1.%2")
                                .arg(program.architecture / 10)
                                .arg(program.architecture % 10));
    if (m_ptxText == program.ptx)
        return;
    m_ptxText = program.ptx;
    m_ptx->setPlainText(QString::fromUtf8(m_ptxText));
    // Above the first kernel there is only the compiler's preamble.
    const QTextCursor entry = m_ptx->document()->find(".entry");
    m_ptx->verticalScrollBar()->setValue(entry.isNull() ? 0 : entry.blockNumber());
}
