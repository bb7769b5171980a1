#include "ui/help/help_dialog.h"

#include "ui/common/parts.h"
#include "ui/help/pages.h"

#include <QDesktopServices>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace
{

constexpr int pageRole = Qt::UserRole;

} // namespace

void HelpDialog::showPage(QWidget *window, const QString &page)
{
    auto *dialog = window->findChild<HelpDialog *>();
    if (!dialog)
        dialog = new HelpDialog(window);
    dialog->show();
    dialog->activateWindow();
    dialog->turnTo(page);
}

HelpDialog::HelpDialog(QWidget *window)
    : PageDialog(window, "gpuarith help"), m_pages(described(new QListWidget, "Pages")),
      m_search(described(new QLineEdit, "Search")), m_text(described(new QTextBrowser, "Page"))
{
    for (const HelpPage &page : helpPages()) {
        auto *item = new QListWidgetItem(page.title, m_pages);
        item->setData(pageRole, page.name);
        item->setSizeHint({0, fontMetrics().height() + 10});
    }
    m_pages->setFixedWidth(220);
    m_pages->setFrameShape(QFrame::NoFrame);
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_search->setPlaceholderText("Find on this page");
    m_text->setOpenLinks(false);
    QPushButton *close = layOut(
        {1040, 700}, vbox({{hbox({vbox({m_search, m_pages}, 8), {m_text, 1}}, 12), 1}}, 10), {});
    close->setAutoDefault(false); // Enter finds the next

    connect(m_pages, &QListWidget::currentRowChanged, this, &HelpDialog::render);
    connect(m_text, &QTextBrowser::anchorClicked, this, &HelpDialog::follow);
    connect(m_search, &QLineEdit::textChanged, this, [this] { find(false); });
    connect(m_search, &QLineEdit::returnPressed, this, [this] { find(true); });
}

void HelpDialog::turnTo(const QString &page, const QString &anchor)
{
    for (int row = 0; row < m_pages->count(); row++) {
        if (m_pages->item(row)->data(pageRole) == page)
            m_pages->setCurrentRow(row);
    }
    m_text->scrollToAnchor(anchor);
}

void HelpDialog::render()
{
    if (const QListWidgetItem *item = m_pages->currentItem()) {
        const int room = m_text->width() - m_text->verticalScrollBar()->sizeHint().width();
        typeset(item->data(pageRole).toString(), *m_text->document(), palette(), room);
        m_text->moveCursor(QTextCursor::Start);
    }
}

void HelpDialog::follow(const QUrl &link)
{
    if (link.scheme().startsWith("http"))
        QDesktopServices::openUrl(link);
    else
        turnTo(link.fileName(), link.fragment());
}

void HelpDialog::find(bool isNext)
{
    if (isNext && m_text->find(m_search->text()))
        return;
    m_text->moveCursor(QTextCursor::Start);
    m_text->find(m_search->text());
}

void HelpDialog::changeEvent(QEvent *event)
{
    PageDialog::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        render();
}
