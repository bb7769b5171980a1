#include "ui/common/message_bar.h"

#include "ui/common/text.h"

#include <QToolButton>

namespace
{

// Returns the button that dismisses the card.
QToolButton *fillCard(Card *card, Label *text, QWidget *button = nullptr)
{
    text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    text->setWordWrap(true);
    auto *dismiss = described(new QToolButton, "Dismiss", "Dismiss");
    dismiss->setIcon(icon(Glyph::Close));
    dismiss->setAutoRaise(true);

    QBoxLayout *inside = hbox({{text, 1}}, usualSpacing, {0, 5, 0, 5});
    card->setLayout(inside);
    if (button)
        inside->addWidget(button);
    inside->addWidget(dismiss);
    return dismiss;
}

} // namespace

MessageBar::MessageBar()
{
    m_offerCard->setBadge(Badge::caution);
    connect(fillCard(m_card, m_text), &QToolButton::clicked, this, &MessageBar::clear);
    // Copies, as either may set another offer.
    connect(fillCard(m_offerCard, m_offerText, m_offerButton), &QToolButton::clicked, this,
            [this] { Offer(m_offer).decline(); });
    connect(m_offerButton, &QPushButton::clicked, this, [this] { Offer(m_offer).take(); });

    setLayout(vbox({m_offerCard, m_card}, usualSpacing,
                   {pageMargins.left(), pageMargins.top(), pageMargins.right(), 0}));
    hide();
}

void MessageBar::setOffer(Offer offer)
{
    m_offer = std::move(offer);
    m_offerText->setText(m_offer.sentence);
    m_offerButton->setText(m_offer.button);
    m_offerButton->setAccessibleName(m_offer.button);
    refresh();
}

void MessageBar::addNote(const QString &sentence)
{
    m_notes << sentence;
    m_notes.removeDuplicates();
    refresh();
}

void MessageBar::addError(const QString &sentence)
{
    m_errors << sentence;
    m_errors.removeDuplicates();
    refresh();
}

void MessageBar::clear()
{
    m_errors.clear();
    m_notes.clear();
    refresh();
}

void MessageBar::refresh()
{
    constexpr int mostLines = 5;
    const QStringList all = m_errors + m_notes;
    QStringList shown = all;
    if (all.size() > mostLines) {
        shown = all.mid(0, mostLines - 1);
        shown << QString("Point here for %1 more.").arg(all.size() - shown.size());
    }
    m_text->setText(shown.join('\n'));
    m_text->setToolTip(shown == all ? QString() : text::toolTip(all.join('\n')));
    m_card->setBadge(m_errors.isEmpty() ? Badge::information : Badge::failure);
    m_card->setVisible(!all.isEmpty());
    m_offerCard->setVisible(!m_offer.sentence.isEmpty());
    setVisible(!all.isEmpty() || !m_offer.sentence.isEmpty());
}
