#include "ui/common/marked_text.h"

#include <QPainter>

#include <algorithm>

void MarkedText::append(const QString &more, quint64 mask)
{
    text += more;
    for (qsizetype i = 0; i < more.size(); i++, mask >>= 1)
        marks.push_back((mask & 1) != 0);
}

MarkedText markedDigits(ga_scalar value, ga_scalar other, ga_dtype dtype)
{
    MarkedText marked;
    const ga_spelling real = ga_spell_cell(value, other, dtype);
    marked.append(real.digits, real.differing_digits);
    if (ga_dtype_is_complex(dtype)) {
        const ga_spelling imaginary = ga_spell(value.im, other.im, dtype);
        marked.append(imaginary.digits[0] == '-' ? "\n" : "\n+");
        marked.append(imaginary.digits, imaginary.differing_digits);
        marked.append("i");
    }
    return marked;
}

MarkedText markedBits(ga_scalar value, ga_scalar other, ga_dtype dtype)
{
    MarkedText marked;
    const auto append = [&marked, dtype](const ga_spelling &part) {
        const auto field = [&](int first, int count) {
            marked.append(QString(part.bits).mid(first, count), part.differing_bits >> first);
        };
        field(0, 1);
        marked.append(dtype == GA_UINT8 ? "" : " "); // which has no sign
        field(1, part.exponent_bits);
        marked.append(part.exponent_bits > 0 ? " " : "");
        field(1 + part.exponent_bits, -1);
    };
    append(ga_spell_cell(value, other, dtype));
    if (ga_dtype_is_complex(dtype)) {
        marked.append("\n");
        append(ga_spell(value.im, other.im, dtype));
    }
    return marked;
}

QString bitsHeading(ga_dtype dtype)
{
    const int exponentBits = ga_dtype_info_of(dtype)->exponent_bits;
    if (dtype == GA_UINT8)
        return "binary";
    if (exponentBits == 0)
        return "± two's complement";
    return "± " + QString("exponent").leftJustified(exponentBits) + " mantissa";
}

void paintMarked(QPainter &painter, const QRectF &area, Qt::Alignment side,
                 const MarkedText &marked)
{
    constexpr QColor tint(245, 166, 35, 80); // translucent, so that it suits any palette
    constexpr QColor underline(224, 134, 0);
    const QFontMetricsF metrics(painter.font());
    const double advance = metrics.horizontalAdvance('0');
    const QStringList lines = marked.text.split('\n');
    double widest = 1;
    for (const QString &line : lines)
        widest = std::max(widest, advance * static_cast<double>(line.size()));

    painter.save();
    const double scale = std::min(1.0, area.width() / widest);
    painter.translate(area.left(), area.center().y());
    painter.scale(scale, 1);
    const double pitch =
        std::min(area.height() / static_cast<double>(lines.size()), metrics.height() + 2);
    QRectF box(0, (pitch * static_cast<double>(1 - lines.size()) - metrics.height()) / 2, 0,
               metrics.height());
    auto mark = marked.marks.begin();
    for (const QString &line : lines) {
        const double width = advance * static_cast<double>(line.size());
        const double left = side.testFlag(Qt::AlignRight) ? area.width() / scale - width : 0;
        for (int i = 0; i < line.size(); i++) {
            if (!*mark++)
                continue;
            box.setLeft(left + i * advance);
            box.setWidth(advance);
            painter.fillRect(box, tint);
            painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), underline);
        }
        painter.drawText(QPointF(left, box.top() + metrics.ascent()), line);
        box.translate(0, pitch);
        if (mark != marked.marks.end())
            ++mark; // that of the line break
    }
    painter.restore();
}

MarkedLabel::MarkedLabel(const QString &name, bool isFaint) : m_isFaint(isFaint)
{
    setObjectName(name);
    setFont(theme::fixedFont(0.95));
    elide();
}

void MarkedLabel::present(const MarkedText &marked)
{
    m_marked = marked;
    setText(marked.text);
    update();
}

void MarkedLabel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    if (m_isFaint)
        painter.setPen(theme::faintText(palette()));
    paintMarked(painter, rect(), Qt::AlignLeft, m_marked);
}
