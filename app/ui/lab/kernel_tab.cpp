#include "ui/lab/kernel_tab.h"

#include "ui/common/parts.h"
#include "ui/lab/kernel_controls.h"
#include "ui/lab/kernel_details.h"
#include "ui/lab/kernel_menu.h"
#include "ui/lab/source_pane.h"
#include "ui/session/lessons.h"
#include "ui/session/verdict_banner.h"

#include <QKeyEvent>
#include <QSplitter>

namespace
{

// The latest outcome of a kernel or, without one, whether it can run here.
class KernelBanner : public VerdictBanner
{
public:
    explicit KernelBanner(const KernelLab &lab);

private:
    void refresh();

    const KernelLab &m_lab;
};

struct Answer {
    Badge badge;
    QString headline, detail;
    const ga_comparison *judged = nullptr;
};

Answer answerToFailure(const ga_error &error)
{
    const QString unharmed =
        "Your source and matrices are unharmed, and the next run starts afresh.";
    const QString message = QString(error.message).simplified();
    if (error.status == GA_CANCELLED)
        return {{Glyph::Stop, theme::Tone::Neutral}, "Stopped.", unharmed};
    if (error.status == GA_DEVICE_FAILED)
        return {Badge::failure, "The kernel did not finish.", message + ' ' + unharmed};
    return {Badge::failure, "The kernel could not be run.", message};
}

Answer answerTo(const KernelOutcome &outcome)
{
    if (outcome.error.status != GA_OK)
        return answerToFailure(outcome.error);
    if (const Comparison &found = outcome.comparison)
        return {Badge::of(found->verdict), found->headline,
                (QString(found->speed) + ' ' + found->detail).trimmed(), &*found};
    if (outcome.trials)
        return {Badge::of(outcome.trials->verdict), outcome.trials->headline,
                outcome.trials->detail};
    return {Badge::information, "The kernel ran.",
            "Nothing was checked, as no result is expected."};
}

Answer prospect(const KernelLab &lab)
{
    const ga_device_list *devices = lab.bench().devices();
    if (const QString &failure = lab.compiler().failure(); !failure.isEmpty())
        return {Badge::caution, "The kernel can be edited and saved, but not compiled.", failure};
    if (devices && !lab.gpu())
        return {Badge::information,
                "Without a GPU, a kernel is compiled and planned, but cannot run.",
                devices->no_gpu_reason};
    return {{Glyph::Run, theme::Tone::Neutral},
            "Is this kernel right, and how fast is it?",
            "Run kernel (Ctrl+Enter) holds it against the expected result and the built-in code."};
}

KernelBanner::KernelBanner(const KernelLab &lab) : m_lab(lab)
{
    setObjectName("kernelBanner");
    reserveLines(1);
    connect(&lab, &KernelLab::updated, this, &KernelBanner::refresh);
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelBanner::refresh);
    refresh();
}

void KernelBanner::refresh()
{
    if (!m_lab.request())
        return;
    const KernelRunner &runner = m_lab.bench().kernels();
    const KernelOutcome *outcome = runner.outcome();
    Answer answer = outcome ? answerTo(*outcome) : prospect(m_lab);
    if (runner.isRunning()) {
        answer = {Badge::waiting, "Running…", "Esc stops it."};
    } else if (outcome && !runAlike(outcome->request, *m_lab.request())) {
        answer.badge = Badge::waiting;
        answer.headline.prepend("Before the latest change: ");
    }
    present(answer.badge, answer.headline, answer.detail, answer.judged);
    const bool isSampled = outcome && outcome->comparison && outcome->comparison->is_sampled;
    setFootnote(isSampled ? outcome->comparison->coverage : "");
}

// The window's keys for Run and Run again, which here would run something else than what is shown.
bool isRunKey(const QKeyEvent &key)
{
    return (key.key() == Qt::Key_F5 && key.modifiers() == Qt::NoModifier) ||
           (key.key() == Qt::Key_R && key.modifiers() == Qt::ControlModifier);
}

} // namespace

KernelTab::KernelTab(KernelLab &lab, const KernelMenu &menu) : m_lab(lab), m_menu(menu)
{
    connect(&lab, &KernelLab::replaced, this, &KernelTab::showPage);
    connect(&menu, &KernelMenu::opened, this, &KernelTab::focusSource);
}

bool KernelTab::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if ((type == QEvent::ShortcutOverride || type == QEvent::KeyPress) &&
        isRunKey(*static_cast<QKeyEvent *>(event))) {
        if (type == QEvent::KeyPress)
            m_menu.run->trigger();
        event->accept();
        return true;
    }
    if (type == QEvent::Show)
        showPage();
    if (type == QEvent::Show && !event->spontaneous())
        focusSource();
    if (type == QEvent::Show || type == QEvent::Hide)
        m_lab.setWatched(type == QEvent::Show);
    return QStackedWidget::event(event);
}

void KernelTab::showPage()
{
    if (!isVisible())
        return;
    QWidget *&page = m_lab.request() ? m_workPage : m_invitation;
    if (!page) {
        page = m_lab.request() ? makeWorkPage() : scrolling(makeInvitation());
        addWidget(page);
    }
    setCurrentWidget(page);
}

// Not from the tab bar, where the arrow keys must go on to the next tab.
void KernelTab::focusSource()
{
    if (isVisible() && m_lab.request() && !qobject_cast<QTabBar *>(window()->focusWidget()))
        m_workPage->setFocus();
}

QWidget *KernelTab::makeInvitation()
{
    QPushButton *create = primary(buttonFor(m_menu.create, "New kernel"));
    return invitation(
        "Is your kernel right, and how fast is it?",
        "Write only the __global__ function, and say what it should compute, such as A * B.\n"
        "It is launched on your matrices, checked and timed. Or start from a lesson.",
        {hbox({spring(), create, buttonFor(m_menu.open, "Open a .cu file…"), spring()}, 8),
         space(10),
         {makeLessons(), 0, Qt::AlignHCenter}});
}

QWidget *KernelTab::makeLessons()
{
    auto *table = new QWidget;
    auto *grid = makeGrid(table, 12, 6, styleMargins);
    QStringList groups;
    int row = 0;
    for (QAction *action : m_menu.lessons->actions()) {
        if (!action->data().isValid())
            continue;
        const ga_lesson &lesson = *ga_lesson_at(action->data().toInt());
        if (!groups.contains(lesson.group)) {
            row = 0;
            grid->addWidget(new Label(lesson.group, Label::Faint), row,
                            static_cast<int>(groups.size()), Qt::AlignHCenter);
            groups << lesson.group;
        }
        grid->addWidget(buttonFor(action, lesson.title), ++row,
                        static_cast<int>(groups.indexOf(lesson.group)));
    }
    return table;
}

QWidget *KernelTab::makeWorkPage()
{
    constexpr int gap = 10;
    auto *source = new SourcePane(m_lab);
    auto *details = new KernelDetails(m_lab);
    source->setContentsMargins(0, 0, gap, 0);
    details->setContentsMargins(gap, 0, 0, 0);
    auto *splitter = new QSplitter;
    splitter->addWidget(source);
    splitter->addWidget(details);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5600, 4400}); // as shares

    QWidget *page =
        panel(vbox({new KernelControls(m_lab, m_menu), new KernelBanner(m_lab), {splitter, 1}}, 6,
                   pageMargins));
    page->setFocusProxy(source);
    return page;
}
