#include "ui/widgets/message_bar.h"

#include "ui/model/text.h"

#include <QToolButton>

MessageBar::MessageBar() : m_card(new Card(16)), m_text(new Label)
{
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_text->setWordWrap(true);
    auto *dismiss = new QToolButton;
    dismiss->setIcon(icon(Glyph::Close));
    dismiss->setAutoRaise(true);
    dismiss->setToolTip("Dismiss");
    dismiss->setAccessibleName("Dismiss");
    connect(dismiss, &QToolButton::clicked, this, &MessageBar::clear);

    auto *inside = new QHBoxLayout(m_card);
    inside->setContentsMargins(0, 5, 0, 5);
    inside->addWidget(m_text, 1);
    inside->addWidget(dismiss);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(pageMargins.left(), pageMargins.top(), pageMargins.right(), 0);
    layout->addWidget(m_card);
    hide();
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
    m_card->setBadge(m_errors.isEmpty() ? Badge{Glyph::Information, theme::Tone::Neutral}
                                        : Badge{Glyph::Exclamation, theme::Tone::Bad});
    setVisible(!all.isEmpty());
}
