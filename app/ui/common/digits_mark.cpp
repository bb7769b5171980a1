#include "ui/common/digits_mark.h"

#include "ui/common/text.h"

#include <QPainter>

DigitsMark::DigitsMark()
{
    setObjectName("digits");
    setFont(theme::font(0.9, true));
    setContentsMargins(11, 4, 11, 4);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    hide();
}

void DigitsMark::present(int digits, bool cancels, theme::Tone tone)
{
    m_tone = tone;
    setText(digits > 0 ? text::count(digits, "digit") + " checked" : QString());
    setToolTip(text::toolTip(
        cancels ? "The result is meant to be zero, so these are digits of the terms that cancel."
                : "A fault in any of these significant digits would have shown."));
    setVisible(digits > 0);
    update();
}

void DigitsMark::paintEvent(QPaintEvent * /*event*/)
{
    const QColor base = palette().color(QPalette::Base);
    const QColor tone = theme::colour(m_tone, palette());
    QPainter painter(this);
    theme::paintBox(painter, rect(), base, theme::blend(base, tone, 0.5), (height() - 1) / 2.0);
    painter.setPen(theme::blend(tone, palette().color(QPalette::Text), 0.25));
    painter.drawText(rect(), Qt::AlignCenter, text());
}
