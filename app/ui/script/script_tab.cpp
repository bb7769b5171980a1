#include "ui/script/script_tab.h"

#include "ui/common/actions.h"
#include "ui/common/code_editor.h"
#include "ui/common/input.h"
#include "ui/script/script_menu.h"
#include "ui/script/script_pane.h"
#include "ui/script/script_results.h"
#include "ui/session/command_bar.h"
#include "ui/session/command_field.h"
#include "ui/session/verdict_banner.h"

#include <QSplitter>

namespace
{

constexpr int longRunMs = 400; // a shorter run would only make the banner flicker

} // namespace

ScriptTab::ScriptTab(Workbench &bench, CommandBar &commandBar, ScriptMenu &menu,
                     const Actions &actions)
    : m_bench(bench), m_commandBar(commandBar), m_menu(menu), m_actions(actions)
{
    m_longRun.setSingleShot(true);
    m_longRun.setInterval(longRunMs);
    connect(&bench, &Workbench::scriptStarted, &m_longRun, qOverload<>(&QTimer::start));
    connect(&m_longRun, &QTimer::timeout, this, [this] { setRunning(true); });
    connect(&bench, &Workbench::scriptEnded, this, [this] {
        m_longRun.stop();
        setRunning(false);
    });
}

void ScriptTab::setRunning(bool isRunning)
{
    if (std::exchange(m_isRunning, isRunning) != isRunning && m_pane)
        showState();
}

void ScriptTab::build()
{
    constexpr int gap = 10;
    m_pane = new ScriptPane(m_bench, m_commandBar);
    m_pane->editor().installEventFilter(this);
    m_results = new ScriptResults(m_bench.painter());
    m_side = new QStackedWidget;
    m_side->addWidget(makeInvitation());
    m_side->addWidget(scrolling(m_results));
    m_banner = new VerdictBanner;
    m_banner->setObjectName("scriptBanner");
    m_banner->followProgress(m_bench.engine());
    m_outputs =
        described(menuButton({}, m_menu.outputs), "Outputs", "The variables that get a verdict");
    m_outputs->setMinimumWidth(110);

    QBoxLayout *tools = hbox(
        {{m_outputs, 1}, buttonFor(m_menu.save, {}), primary(buttonFor(m_menu.run, "Run script"))},
        6);
    auto *splitter = new QSplitter;
    splitter->addWidget(panel(hbox({m_pane}, 0, {0, 0, gap / 2, 0})));
    splitter->addWidget(panel(vbox({tools, {m_side, 1}}, gap, {gap, 0, 0, 0})));
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({6900, 3100}); // as shares
    setLayout(vbox({m_banner, {splitter, 1}}, gap, pageMargins));
    setFocusProxy(m_pane);

    connect(&m_bench, &Workbench::runChosen, this, &ScriptTab::showRun);
    connect(&m_bench, &Workbench::runChecked, this, &ScriptTab::showRun);
    connect(&m_bench.script(), &OpenScript::replaced, this, &ScriptTab::showRun);
    connect(&m_bench.script(), &OpenScript::changed, this, [this] {
        m_failure.clear();
        showState();
    });
    connect(m_results, &ScriptResults::variableChosen, this, &ScriptTab::showVariable);
    showRun();
}

QWidget *ScriptTab::makeInvitation()
{
    QBoxLayout *column = vbox({spring(1), buttonFor(m_menu.open, "Open a .m file…"), space(10),
                               placeholder("Or start from an example")},
                              6);
    for (QAction *example : m_actions.examples->actions()) {
        if (ga_example_at(example->data().toInt())->file_name)
            column->addWidget(buttonFor(example, example->text()));
    }
    column->addStretch(2);
    return panel(column);
}

// The selected run or else the latest, if it is one of this script.
const Run *ScriptTab::shownRun() const
{
    const auto isOfScript = [this](const Run &run) {
        return run.request.script == m_bench.script()->name;
    };
    if (const Run *selected = m_bench.currentRun(); selected && isOfScript(*selected))
        return selected;
    const std::deque<Run> &runs = m_bench.history().runs();
    const auto latest = std::find_if(runs.begin(), runs.end(), isOfScript);
    return latest == runs.end() ? nullptr : &*latest;
}

void ScriptTab::showRun()
{
    const Run *run = shownRun();
    m_failure.clear();
    m_pane->present(run);
    m_results->present(run);
    m_side->setCurrentIndex(run ? 1 : 0);
    showState();
}

void ScriptTab::showState()
{
    const Script &script = m_bench.script().get();
    m_outputs->setText(script.outputs.isEmpty()
                           ? "Outputs"
                           : "Judge " + QString(script.outputs).replace(",", ", "));
    m_outputs->setEnabled(!script.isBlank());
    m_side->widget(1)->setEnabled(m_failure.isEmpty());
    const Run *run = shownRun();
    const bool isOutdated =
        run && (run->request.expression != script.text || run->request.outputs != script.outputs);
    m_banner->setFootnote({});
    const int heightBefore = m_banner->height();
    m_banner->reserveLines(2);
    if (m_banner->isVisible() && (isOutdated || m_isRunning)) // so that the editor stays put
        m_banner->setMinimumHeight(std::max(m_banner->minimumHeight(), heightBefore));
    if (m_isRunning) {
        m_banner->present(Badge::waiting, "Running…",
                          "Both devices run the script, and each line is timed. Esc stops it.");
    } else if (!m_failure.isEmpty()) {
        m_banner->present(Badge::failure, "The script did not finish.", m_failure);
    } else if (!run) {
        m_banner->present({Glyph::Run, theme::Tone::Neutral},
                          "Does the GPU get your script right, and which lines are slow?",
                          script.isBlank() ? "Type or paste MATLAB code below, or drop a .m file. "
                                             "It can use your matrices by name."
                                           : "Run script (Ctrl+Enter) runs it on both devices, "
                                             "times each line and checks the results.");
    } else if (isOutdated) {
        m_banner->present(
            {Glyph::Run, theme::Tone::Neutral}, "The script has changed. Ctrl+Enter runs it again.",
            run->comparison->is_unjudged
                ? QString()
                : "Its last verdict was “" + QString(run->comparison->headline) + "”");
    } else if (const ga_comparison &found = *run->comparison; found.is_unjudged) {
        m_banner->presentUnjudged(*run);
    } else {
        QString detail = found.detail;
        if (!detail.contains(found.parting))
            detail += ' ' + QString(found.parting);
        m_banner->present(Badge::of(found.verdict), found.headline,
                          (detail + ' ' + found.speed).trimmed(), &found);
    }
}

void ScriptTab::showFailure(const ga_error &error)
{
    if (!m_pane) // the window is hidden
        build();
    m_failure = error.message;
    m_pane->showFailure(error);
    showState();
}

void ScriptTab::showVariable(const QString &name)
{
    const Run *run = shownRun();
    const QModelIndex entry = run ? m_bench.findVariable(*run, name) : QModelIndex();
    if (!entry.isValid()) {
        emit m_bench.engine().noted("This run's " + name +
                                    " is no longer among the matrices. Run the script again.");
        return;
    }
    m_bench.matrixSelection().setCurrentIndex(entry, QItemSelectionModel::ClearAndSelect);
    emit figureChosen();
}

bool ScriptTab::isEditing() const
{
    return isVisible() && window()->focusWidget() == &m_pane->editor();
}

// Not from the tab bar, where the arrow keys must go on to the next tab.
void ScriptTab::focusEditor()
{
    if (isVisible() && !qobject_cast<QTabBar *>(window()->focusWidget()))
        m_pane->setFocus();
}

void ScriptTab::insertOperation(const QString &pattern)
{
    CodeEditor &editor = m_pane->editor();
    editor.replaceSelectedText(
        applyPattern(pattern, editor.hasSelectedText() ? editor.selectedText() : "A", "B"));
}

// Here the window's keys for Run, Run again and Save are about the script.
bool ScriptTab::takeKey(QEvent *event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto &key = *static_cast<QKeyEvent *>(event);
    const auto modifiers = key.modifiers() & ~Qt::KeypadModifier;
    const bool isControl = modifiers == Qt::ControlModifier;
    const bool runs = (isControl && (isEnter(key.key()) || key.key() == Qt::Key_R)) ||
                      (key.key() == Qt::Key_F5 && modifiers == Qt::NoModifier);
    QAction *action = runs                                  ? m_menu.run
                      : isControl && key.key() == Qt::Key_S ? m_menu.save
                                                            : nullptr;
    if (!action)
        return false;
    if (event->type() == QEvent::KeyPress && action->isEnabled())
        action->trigger();
    event->accept();
    return true;
}

bool ScriptTab::eventFilter(QObject * /*editor*/, QEvent *event)
{
    return takeKey(event);
}

bool ScriptTab::event(QEvent *event)
{
    if (event->type() == QEvent::Show && !m_pane)
        build();
    if (event->type() == QEvent::Show && !event->spontaneous())
        focusEditor();
    return takeKey(event) || QWidget::event(event);
}
