#include "ui/common/marked_text.h"

void MarkedText::append(const QString &more, quint64 mask)
{
    text += more;
    for (qsizetype i = 0; i < more.size(); i++, mask >>= 1)
        marks.push_back((mask & 1) != 0);
}

MarkedText markedDigits(ga_scalar value, ga_scalar other, ga_dtype dtype)
{
    MarkedText marked;
    const ga_spelling real = ga_spell(value.re, other.re, dtype);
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
    const auto append = [&marked](const ga_spelling &part) {
        const auto field = [&](int first, int count) {
            marked.append(QString(part.bits).mid(first, count), part.differing_bits >> first);
        };
        field(0, 1);
        marked.append(" ");
        field(1, part.exponent_bits);
        marked.append(part.exponent_bits > 0 ? " " : "");
        field(1 + part.exponent_bits, -1);
    };
    append(ga_spell(value.re, other.re, dtype));
    if (ga_dtype_is_complex(dtype)) {
        marked.append("\n");
        append(ga_spell(value.im, other.im, dtype));
    }
    return marked;
}

QString bitsHeading(ga_dtype dtype)
{
    const int exponentBits = ga_spell(0, 0, dtype).exponent_bits;
    if (exponentBits == 0)
        return "± two's complement";
    return "± " + QString("exponent").leftJustified(exponentBits) + " mantissa";
}
