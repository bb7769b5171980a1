#include "ui/persistence/restore_offer.h"

#include "ui/common/parts.h"
#include "ui/common/text.h"

#include <QLocale>
#include <QMenu>

#include <algorithm>

namespace
{

QString describe(const RecoveryFolder::Leftover &leftover)
{
    const bool isToday = leftover.time.date() == QDate::currentDate();
    return text::dotted(
        {leftover.summary,
         QLocale::c().toString(leftover.time, isToday ? "'today at' HH:mm" : "d MMMM 'at' HH:mm")});
}

} // namespace

RestoreOffer::RestoreOffer(QWidget *window)
    : QWidget(window), m_detail(new Label({}, Label::Faint)),
      m_restore(new QPushButton("Res&tore")), m_menu(new QMenu("Restore &unsaved work", window))
{
    setObjectName("offer");
    auto *headline = new Label("gpuarith ended before this work was saved.");
    headline->setFont(theme::font(1.1, true));
    m_detail->setObjectName("leftover");
    m_detail->elide();
    m_restore->setAccessibleName("Restore");
    m_restore->setProperty("primary", true);
    auto *later = new QPushButton("Not no&w");
    later->setAccessibleName("Not now");

    auto *lines = new QVBoxLayout;
    lines->setSpacing(2);
    lines->addWidget(headline);
    lines->addWidget(m_detail);
    auto *card = new Card(24);
    card->setBadge({Glyph::Clock, theme::Tone::Doubtful});
    auto *inside = new QHBoxLayout(card);
    inside->setContentsMargins(0, 10, 0, 10);
    inside->setSpacing(6);
    inside->addLayout(lines, 1);
    inside->addWidget(m_restore);
    inside->addWidget(later);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(pageMargins.left(), pageMargins.top(), pageMargins.right(), 0);
    layout->addWidget(card);
    hide();
    m_menu->setObjectName("leftovers");
    m_menu->menuAction()->setEnabled(false);

    connect(m_restore, &QPushButton::clicked, this, [this] { emit chosen(m_offered); });
    connect(later, &QPushButton::clicked, this, &RestoreOffer::decline);
    connect(m_menu, &QMenu::aboutToShow, this, &RestoreOffer::fillMenu);
}

void RestoreOffer::look()
{
    const auto leftovers = RecoveryFolder::leftovers();
    m_menu->menuAction()->setEnabled(true);
    const auto latest = std::find_if(leftovers.begin(), leftovers.end(),
                                     [](const auto &leftover) { return !leftover.isDeclined; });
    setVisible(latest != leftovers.end());
    if (latest == leftovers.end())
        return;
    m_offered = latest->id;
    m_detail->setText(describe(*latest));
}

void RestoreOffer::decline()
{
    if (const RecoveryFolder::Held folder = RecoveryFolder::claim(m_offered))
        folder->decline();
    hide();
    emit declined();
}

void RestoreOffer::fillMenu()
{
    m_menu->clear();
    for (const RecoveryFolder::Leftover &leftover : RecoveryFolder::leftovers())
        m_menu->addAction(describe(leftover).replace('&', "&&"), this,
                          [this, id = leftover.id] { emit chosen(id); });
    if (m_menu->isEmpty())
        m_menu->addAction("None was left behind")->setEnabled(false);
}
