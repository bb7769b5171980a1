#include "ui/common/actions.h"

#include "ui/common/icons.h"

namespace
{

QAction *makeAction(QWidget *window, const QString &text, const QKeySequence &keys = {},
                    const QIcon &icon = {})
{
    auto *action = new QAction(icon, text, window);
    action->setShortcut(keys);
    return action;
}

QMenu *makeOperations(QWidget *window)
{
    auto *menu = new QMenu("&Operations", window);
    QMap<QString, QMenu *> groups;
    for (size_t i = 0; const ga_operation *operation = ga_operation_at(i); i++) {
        QMenu *&group = groups[operation->group];
        if (!group)
            group = menu->addMenu(operation->group);
        const QString pattern = operation->pattern;
        const QString sample = QString(pattern).replace("%1", "A").replace("%2", "B");
        group->addAction(operation->title + ('\t' + sample))->setData(pattern);
    }
    return menu;
}

QMenu *makeExamples(QWidget *window)
{
    auto *menu = new QMenu("E&xamples", window);
    menu->setToolTipsVisible(true);
    for (int i = 0; const ga_example *example = ga_example_at(i); i++) {
        QAction *action = menu->addAction(example->title);
        action->setToolTip(example->description);
        action->setData(i);
    }
    return menu;
}

} // namespace

// On X11 a text field keeps Ctrl+D, E, K and U for itself, so no action may have them.
Actions::Actions(QWidget *window)
    : newWorkspace(makeAction(window, "New &workspace", {"Ctrl+Shift+N"})),
      saveWorkspace(makeAction(window, "&Save workspace", QKeySequence::Save, icon(Glyph::Save))),
      saveWorkspaceAs(makeAction(window, "Save workspace &as…", {"Ctrl+Shift+S"})),
      open(makeAction(window, "&Open…", QKeySequence::Open, icon(Glyph::Open))),
      create(makeAction(window, "&New matrix…", QKeySequence::New, icon(Glyph::Plus))),
      paste(makeAction(window, "&Paste as a new matrix", {"Ctrl+Shift+V"}, icon(Glyph::Paste))),
      save(makeAction(window, "Save matri&x as…", {"Ctrl+Alt+S"}, icon(Glyph::Save))),
      rename(makeAction(window, "&Rename matrix")), remove(makeAction(window, "Re&move matrix")),
      quit(makeAction(window, "&Quit", {"Ctrl+Q"})),
      editExpression(makeAction(window, "Edit the &expression", {"Ctrl+L"})),
      run(makeAction(window, "&Run", {"Ctrl+R"}, icon(Glyph::Run))),
      checkResult(makeAction(window, "&Check a result…")),
      sweep(makeAction(window, "S&weep sizes", {"Ctrl+Shift+R"})),
      stop(makeAction(window, "&Stop", {"Esc"}, icon(Glyph::Stop))),
      reopen(makeAction(window, "Re&open", {"Ctrl+Shift+O"})),
      runAgain(makeAction(window, "&Run again", {"F5"})),
      setBeside(makeAction(window, "Set &beside another…", {"Ctrl+B"})),
      copyCommand(makeAction(window, "&Copy as command line", {"Ctrl+Shift+C"})),
      exportReport(makeAction(window, "R&eport (HTML)…", {"Ctrl+Shift+E"})),
      exportFigures(makeAction(window, "&Figures (CSV, JSON)…", {"Ctrl+Shift+F"})),
      naiveLaunch(makeAction(window, "Launch of the &naive kernel…", {"Ctrl+Shift+L"})),
      runLaunch(makeAction(window, "&Launch of its naive kernel…")),
      checkSetUp(makeAction(window, "&Check set-up…")),
      addRemote(makeAction(window, "Add remote &device…", {}, icon(Glyph::Plus))),
      manual(makeAction(window, "&Manual", {"F1"})),
      functions(makeAction(window, "&Functions", {"Shift+F1"})),
      about(makeAction(window, "&About gpuarith")), history(new QMenu("H&istory", window)),
      operations(makeOperations(window)), examples(makeExamples(window))
{
    history->addActions({reopen, runAgain, setBeside, runLaunch, copyCommand});
    history->addSeparator();
    history->addMenu("&Export")->addActions({exportReport, exportFigures});
    QObject::connect(run, &QAction::changed, checkResult,
                     [run = run, check = checkResult] { check->setEnabled(run->isEnabled()); });
}
