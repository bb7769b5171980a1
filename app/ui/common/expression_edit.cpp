#include "ui/common/expression_edit.h"

#include <QPainter>

namespace
{

// A QString needs two entries for some characters.
int indexAfter(const QString &text, qint64 characters)
{
    int index = 0;
    for (; characters > 0 && index < text.size(); characters--)
        index += text[index].isHighSurrogate() ? 2 : 1;
    return index;
}

} // namespace

ExpressionEdit::ExpressionEdit()
{
    setFont(theme::fixedFont(1.1));
    setTextMargins(6, 0, 6, 0);
    setMinimumWidth(160);
    // Qt would cut a longer text short in silence; the library has a limit with a message.
    setMaxLength(std::numeric_limits<int>::max());
    setPlaceholderText("An expression, such as A' * A");
    setAccessibleName("Expression");
}

void ExpressionEdit::markFault(qint64 column, qint64 length, theme::Tone tone)
{
    m_tone = tone;
    m_hasFault = column > 0;
    m_faultStart = indexAfter(text(), column - 1);
    m_faultEnd = m_hasFault ? indexAfter(text(), column - 1 + length) : 0;
    update();
}

void ExpressionEdit::paintEvent(QPaintEvent *event)
{
    QLineEdit::paintEvent(event);
    if (!m_hasFault)
        return;

    // Only the cursor's place tells how far the text has scrolled.
    const QFontMetricsF metrics(font());
    const auto advance = [&](int index) { return metrics.horizontalAdvance(text().left(index)); };
    const QRectF cursor = cursorRect();
    const double left = cursor.center().x() - advance(cursorPosition()) + advance(m_faultStart);
    const double width =
        std::max(advance(m_faultEnd) - advance(m_faultStart), metrics.averageCharWidth());

    QPainter painter(this);
    painter.setClipRect(rect().adjusted(4, 0, -4, 0));
    QColor colour = theme::colour(m_tone, palette());
    painter.fillRect(QRectF(left, cursor.bottom(), width, 2), colour);
    colour.setAlpha(45);
    painter.fillRect(QRectF(left, cursor.top(), width, cursor.height()), colour);
}
