#include "ui/common/hint_card.h"

HintCard::HintCard(QWidget *parent) : Card(16), m_text(new Label)
{
    m_text->setObjectName("refusal");
    m_text->setFont(theme::font(1));
    m_text->setWordWrap(true);
    auto *inside = new QHBoxLayout(this);
    inside->setContentsMargins(0, 7, 0, 7);
    inside->addWidget(m_text);
    setParent(parent);
    hide();
}

void HintCard::showBeside(const QRect &cause, const QString &text, theme::Tone tone)
{
    constexpr int gap = 4;
    constexpr int widestText = 520;
    setBadge({tone == theme::Tone::Bad ? Glyph::Exclamation : Glyph::Information, tone});
    m_text->setText(text);
    const QRect bounds(0, 0, std::min(widestText, parentWidget()->width() - 64), 0);
    m_text->setFixedSize(m_text->fontMetrics().boundingRect(bounds, Qt::TextWordWrap, text).size() +
                         QSize(2, 0));
    resize(m_text->size().grownBy(contentsMargins() + layout()->contentsMargins()));

    const QSize room = (parentWidget()->size() - size() - QSize(gap, gap)).expandedTo({gap, gap});
    const bool fitsBelow = cause.bottom() + gap <= room.height();
    const int top = fitsBelow ? cause.bottom() + gap : cause.top() - gap - height();
    move(std::clamp(cause.left(), gap, room.width()), std::clamp(top, gap, room.height()));
    show();
    raise();
}
