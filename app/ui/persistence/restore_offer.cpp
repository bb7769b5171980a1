#include "ui/persistence/restore_offer.h"

#include "ui/common/text.h"

#include <QLocale>
#include <QMenu>

namespace
{

struct Leftover {
    QString id, description;
    bool isOffered;
};

QList<Leftover> leftovers()
{
    QList<Leftover> all;
    const auto add = [](void *list, const ga_leftover *found) {
        const QDateTime time = QDateTime::fromMSecsSinceEpoch(found->time);
        const bool isToday = time.date() == QDate::currentDate();
        const QString when =
            QLocale::c().toString(time, isToday ? "'today at' HH:mm" : "d MMMM 'at' HH:mm");
        static_cast<QList<Leftover> *>(list)->append(
            Leftover{found->id, text::dotted({found->summary, when}), found->is_offered});
    };
    ga_leftovers_visit(add, &all);
    return all;
}

} // namespace

RestoreOffer::RestoreOffer(QWidget *window)
    : QWidget(window), m_menu(new QMenu("Restore &unsaved work", window))
{
    setObjectName("offer");
    Label *headline = Label::make("gpuarith ended before this work was saved.")->bold(1.1);
    auto *restore = primary(textButton("Res&tore"));
    auto *later = textButton("Not no&w");

    QBoxLayout *lines = vbox({headline, m_detail}, 2);
    auto *card = new Card(24);
    card->setBadge({Glyph::Clock, theme::Tone::Doubtful});
    card->setLayout(hbox({{lines, 1}, restore, later}, 6, {0, 10, 0, 10}));
    setLayout(vbox({card}, usualSpacing,
                   {pageMargins.left(), pageMargins.top(), pageMargins.right(), 0}));
    hide();
    m_menu->setObjectName("leftovers");
    m_menu->menuAction()->setEnabled(false);

    connect(restore, &QPushButton::clicked, this, [this] { emit chosen(m_offered); });
    connect(later, &QPushButton::clicked, this, &RestoreOffer::decline);
    connect(m_menu, &QMenu::aboutToShow, this, &RestoreOffer::fillMenu);
}

void RestoreOffer::look()
{
    m_menu->menuAction()->setEnabled(true);
    for (const Leftover &leftover : leftovers()) {
        if (!leftover.isOffered)
            continue;
        m_offered = leftover.id;
        m_detail->setText(leftover.description);
        show();
    }
}

void RestoreOffer::decline()
{
    ga_leftover_decline(qUtf8Printable(m_offered));
    hide();
    emit declined();
}

void RestoreOffer::fillMenu()
{
    m_menu->clear();
    for (Leftover &leftover : leftovers())
        m_menu->addAction(leftover.description.replace('&', "&&"), this,
                          [this, id = leftover.id] { emit chosen(id); });
    if (m_menu->isEmpty())
        m_menu->addAction("None was left behind")->setEnabled(false);
}
