#include "ui/lab/kernel_tab.h"

#include "ui/common/parts.h"
#include "ui/lab/kernel_banner.h"
#include "ui/lab/kernel_controls.h"
#include "ui/lab/kernel_details.h"
#include "ui/lab/kernel_menu.h"
#include "ui/lab/source_pane.h"

#include <QKeyEvent>
#include <QSplitter>

namespace
{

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
        "Write a __global__ function or open a file of yours, and say what it should compute.\n"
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
    auto *details = new KernelDetails(m_lab, m_menu);
    source->setContentsMargins(0, 0, gap, 0);
    details->setContentsMargins(gap, 0, 0, 0);
    auto *splitter = new QSplitter;
    splitter->addWidget(source);
    splitter->addWidget(details);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5600, 4400}); // as shares

    QWidget *page = panel(
        vbox({new KernelControls(m_lab, m_menu), new KernelBanner(m_lab, m_menu), {splitter, 1}}, 6,
             pageMargins));
    page->setFocusProxy(source);
    return page;
}
