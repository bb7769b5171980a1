#include "ui/lab/kernel_menu.h"

#include "ui/common/dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/recent_files.h"
#include "ui/common/text.h"
#include "ui/lab/line_dialogs.h"
#include "ui/session/lessons.h"

#include <QMessageBox>

#include <algorithm>

namespace
{

const char *const kernelFilter = "CUDA source (*.cu)";
const char *const sourceFilter = "CUDA sources and headers (*.cu *.cuh *.cpp)";

} // namespace

KernelMenu::KernelMenu(KernelLab &lab, QAction *stop, QWidget *window)
    : QMenu("&Kernel", window), create(new QAction(::icon(Glyph::Plus), "&New kernel", this)),
      open(new QAction(::icon(Glyph::Open), "&Open kernel…", this)),
      save(new QAction(::icon(Glyph::Save), "&Save kernel", this)),
      saveAs(new QAction("Save kernel &as…", this)),
      takeFromRun(new QAction("Take the selected run's &kernel", this)),
      makeInputs(new QAction("Make random &inputs…", this)),
      run(new QAction(::icon(Glyph::Run), "&Run kernel", this)),
      stress(new QAction("S&tress", this)), sanitize(new QAction("Saniti&ze", this)),
      tryBlocks(new QAction("Try &block shapes", this)), tune(new QAction("Tune &defines", this)),
      stop(stop), lessons(new QMenu("&Lessons", this)), m_lab(lab)
{
    save->setShortcut({"Ctrl+Alt+K"});
    run->setShortcuts({QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});
    stress->setShortcut({"Ctrl+Shift+Return"});
    stress->setToolTip("Launch it repeatedly, on odd and tiny shapes and on other values");
    sanitize->setToolTip("Look for races, stray accesses and unset memory, and name their lines");
    tune->setToolTip("Check, time and rank every combination of some values");
    makeInputs->setToolTip("Make a matrix for each pointer that it reads");
    tryBlocks->setToolTip("Check and time it with every block shape");
    makeLessons();
    addMenu(lessons);
    addActions({create, open, takeFromRun});
    addSeparator();
    addActions({save, saveAs});
    addSeparator();
    addActions({makeInputs, run, stress, sanitize, tryBlocks, tune});

    connect(create, &QAction::triggered, this,
            [this] { leave([this] { m_lab.openLesson(newKernel()); }); });
    connect(open, &QAction::triggered, this, &KernelMenu::askForFile);
    connect(save, &QAction::triggered, this, [this] { saveSource(false); });
    connect(saveAs, &QAction::triggered, this, [this] { saveSource(true); });
    connect(takeFromRun, &QAction::triggered, this, [this] {
        leave([this, selected = *m_lab.bench().currentRun()] { m_lab.reopen(selected); });
    });
    connect(makeInputs, &QAction::triggered, this, [this] { askForInputs(m_lab, parentWidget()); });
    connect(&lab, &KernelLab::updated, this, &KernelMenu::enableActions);
    connect(&lab.bench(), &Workbench::runChosen, this, &KernelMenu::enableActions);
    enableActions();
}

void KernelMenu::makeLessons()
{
    lessons->setToolTipsVisible(true);
    for (int i = 0; const ga_lesson *lesson = ga_lesson_at(i); i++) {
        if (i > 0 && qstrcmp(lesson->group, ga_lesson_at(i - 1)->group) != 0)
            lessons->addSeparator();
        if (i == 0 || lessons->actions().constLast()->isSeparator())
            lessons->addAction(lesson->group)->setEnabled(false);
        QAction *action = lessons->addAction("    " + QString(lesson->title));
        action->setToolTip(text::toolTip(lesson->description));
        action->setData(i);
        connect(action, &QAction::triggered, this,
                [this, lesson] { leave([this, lesson] { m_lab.openLesson(*lesson); }); });
    }
}

void KernelMenu::askForFile()
{
    askWhatToOpen(parentWidget(), "Open a kernel", QFileDialog::ExistingFile,
                  {sourceFilter, "All files (*)"},
                  [this](const QStringList &paths) { emit fileChosen(paths.value(0)); });
}

void KernelMenu::openFile(const QString &path, const QString &expression)
{
    m_lab.read(path, [this, path, expression](const QString &source) {
        if (isKernelFile(path))
            rememberFile(path);
        leave([this, path, source, expression] {
            // Saving what was there may have written this very file.
            const bool isSaved = m_lab.request() && m_lab.kernel().isInFile() &&
                                 QFileInfo(m_lab.kernel().path) == QFileInfo(path);
            m_lab.openSource(path, isSaved ? QString(m_lab.kernel().source) : source, expression);
        });
    });
}

bool KernelMenu::reopen(const Run &run)
{
    const std::deque<Run> &runs = m_lab.bench().history().runs();
    const bool isKept =
        m_lab.isSourceKept() || std::any_of(runs.begin(), runs.end(), [this](const Run &kept) {
            return kept.request.kernel && kept.request.kernel->source == m_lab.kernel().source;
        });
    if (isKept)
        m_lab.reopen(run);
    return isKept;
}

void KernelMenu::saveSource(bool asksWhere, const KernelLab::Then &then)
{
    const Kernel &kernel = m_lab.kernel();
    if (!asksWhere && m_lab.canSaveInPlace()) {
        m_lab.save(QString(kernel.path), then);
        return;
    }
    const QFileInfo file(kernel.path.isEmpty() ? kernel.fileName : kernel.path);
    askWhereToSave(parentWidget(), "Save kernel",
                   file.dir().absoluteFilePath(file.completeBaseName()), {kernelFilter},
                   [this, then](const QString &path) { m_lab.save(path, then); });
}

// Calls `then` once the present source may go.
void KernelMenu::leave(const KernelLab::Then &then)
{
    const auto go = [this, then] {
        then();
        emit opened();
    };
    if (m_lab.isSourceKept()) {
        go();
        return;
    }
    const QString question =
        "Save " + m_lab.kernel().fileName + "?\nOtherwise your changes to its source are lost.";
    askWhetherToSave(parentWidget(), "Unsaved kernel", question, [this, go](auto answer) {
        if (answer == QMessageBox::Discard)
            go();
        else if (answer == QMessageBox::Save)
            saveSource(false, go);
    });
}

void KernelMenu::enableActions()
{
    const Workbench &bench = m_lab.bench();
    const Run *selected = bench.currentRun();
    for (QAction *action : lessons->actions())
        action->setEnabled(action->data().isValid() && bench.canRun());
    create->setEnabled(bench.canRun());
    takeFromRun->setEnabled(selected && selected->request.kernel);
    for (QAction *action : {save, saveAs})
        action->setEnabled(m_lab.request().has_value());
    const KernelLab::Subject subject = m_lab.subject();
    makeInputs->setEnabled(m_lab.function() && bench.canRun());
    for (QAction *action : {run, sanitize})
        action->setEnabled(m_lab.canRun());
    for (QAction *action : {stress, tune})
        action->setEnabled(m_lab.canRun() && subject != KernelLab::Subject::Program);
    tryBlocks->setEnabled(m_lab.canRun() && subject == KernelLab::Subject::Kernel);
}
