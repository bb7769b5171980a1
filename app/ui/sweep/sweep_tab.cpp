#include "ui/sweep/sweep_tab.h"

#include "ui/common/dialogs.h"
#include "ui/session/command_bar.h"
#include "ui/sweep/sweep_chart.h"
#include "ui/sweep/sweep_controls.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace
{

constexpr int mostRemarks = 4;

// The chart marks them all; many lines would only squeeze it.
QString firstRemarks(const QString &remarks)
{
    const QStringList lines = remarks.split('\n');
    if (lines.size() <= mostRemarks)
        return remarks;
    return lines.mid(0, mostRemarks - 1).join('\n') +
           QString("\nThe saved figures have %1 more.").arg(lines.size() - mostRemarks + 1);
}

} // namespace

SweepTab::SweepTab(Workbench &bench, CommandBar &commandBar)
    : m_bench(bench), m_commandBar(commandBar), m_sweeper(bench),
      m_start(new QAction(icon(Glyph::Run), "Time the expression at growing sizes", this)),
      m_copy(new QAction(icon(Glyph::Paste), "Copy the command that repeats this sweep", this)),
      m_save(new QAction(icon(Glyph::Save), "Save every point as CSV or JSON", this)),
      m_chart(new SweepChart)
{
    m_controls = new SweepControls(bench, m_start);
    m_pages->addWidget(makeInvitation());
    m_pages->addWidget(makeResults());
    setLayout(vbox({m_controls, {m_pages, 1}}, 12, pageMargins));

    connect(m_start, &QAction::triggered, this, &SweepTab::start);
    connect(m_copy, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(state()->command); });
    connect(m_save, &QAction::triggered, this, [this] {
        askWhereToSave(window(), "Save figures", "sweep", {"CSV (*.csv)", "JSON (*.json)"},
                       [this](const QString &path) { m_sweeper.saveFigures(path); });
    });
    connect(&m_sweeper, &Sweeper::changed, this, &SweepTab::showState);
    connect(&m_sweeper, &Sweeper::finished, this, &SweepTab::finished);
    connect(&bench.engine(), &Engine::busyChanged, this, &SweepTab::enableActions);
    connect(&bench, &Workbench::devicesFound, this, &SweepTab::enableActions);
    enableActions();
}

QWidget *SweepTab::makeInvitation()
{
    QBoxLayout *suggestions = hbox({spring()}, 8);
    for (const char *expression :
         {"A * B", "A + B", "A \\ rand(n,1)", "fft2(A)", "fft(rand(n,1))"}) {
        auto *action = new QAction(QString("Sweep %1").arg(expression), this);
        connect(m_start, &QAction::changed, action,
                [this, action] { action->setEnabled(m_start->isEnabled()); });
        connect(action, &QAction::triggered, this, [this, expression] {
            RunRequest request = m_commandBar.request();
            request.expression = expression;
            m_commandBar.setRequest(request);
            start();
        });
        QPushButton *button = buttonFor(action, expression);
        button->setFont(theme::fixedFont());
        suggestions->addWidget(button);
    }
    suggestions->addStretch();
    return invitation(
        "From what size is the GPU worth it?",
        "A sweep times the expression at growing sizes, and finds where the curves cross.\n"
        "In it, n is the size, and every other name becomes a random n×n matrix.\n"
        "Type one above and press Start, or try one of these.",
        {space(6), suggestions});
}

QWidget *SweepTab::makeResults()
{
    QBoxLayout *footer = hbox({{m_remarks, 1},
                               {buttonFor(m_copy, "Copy command"), 0, Qt::AlignBottom},
                               {buttonFor(m_save, "Save figures"), 0, Qt::AlignBottom}},
                              6);

    return panel(vbox({m_banner, {m_chart, 1}, footer}, 10));
}

void SweepTab::start()
{
    if (!m_bench.canRun())
        return;
    const SweepRequest request = m_controls->request(m_commandBar.request());
    if (!m_bench.admits(request.devices))
        return;
    emit started();
    m_sweeper.start(request);
}

void SweepTab::showState()
{
    const SweepState *now = state();
    m_pages->setCurrentIndex(now ? 1 : 0);
    enableActions();
    if (!now)
        return;
    const bool isRunning = m_sweeper.isRunning();
    m_banner->present({now->isStopped ? Glyph::Stop
                       : isRunning    ? Glyph::Run
                                      : Glyph::Clock,
                       theme::Tone::Neutral},
                      now->headline, now->detail.isEmpty() ? now->subject : now->detail);
    m_chart->present(*now);
    m_remarks->setText(now->remarks.isEmpty()
                           ? "Medians, with a band between the quartiles. A sweep does not check "
                             "results; Run does."
                           : firstRemarks(now->remarks));
}

void SweepTab::enableActions()
{
    m_start->setEnabled(m_bench.canRun());
    m_save->setEnabled(m_sweeper.hasFigures());
}
