#include "ui/common/text.h"

#include <QLocale>

#include <array>

namespace text
{

using Buffer = std::array<char, GA_TEXT_SIZE>;

QString scalar(ga_scalar value, ga_dtype dtype, int digits)
{
    Buffer buffer{};
    ga_format_scalar(value, dtype, digits, buffer.data());
    return buffer.data();
}

QString number(double value, int digits)
{
    return scalar({value, 0}, GA_FLOAT64, digits);
}

QString count(qint64 value)
{
    // Not the user's locale, whose thousands mark may be the point that cells use for decimals.
    return QLocale(QLocale::English).toString(value);
}

QString count(qint64 value, const QString &noun)
{
    return count(value) + ' ' + noun + (value == 1 ? "" : "s");
}

QString bytes(qint64 value)
{
    Buffer buffer{};
    return ga_format_bytes(static_cast<double>(value), buffer.data());
}

QString ms(double value)
{
    Buffer buffer{};
    return ga_format_ms(value, buffer.data());
}

QString clock(const QDateTime &time)
{
    return time.toString("HH:mm:ss");
}

QString size(qint64 first, qint64 second)
{
    return QString("%1×%2").arg(first).arg(second);
}

QString shape(const Shape &shape)
{
    std::array<char, GA_TEXT_SIZE> text{};
    return QString(ga_format_size(shape, shape.pages, text.data())) + ' ' +
           ga_dtype_name(shape.dtype);
}

QString cellLabels(Cell cell, const Matrix &matrix)
{
    std::array<char, GA_CELL_LABELS_SIZE> text{};
    return ga_format_cell_labels(matrix.get(), cell.row, cell.col, text.data());
}

QString indices(Cell cell, const Shape &shape)
{
    std::array<char, GA_TEXT_SIZE> text{};
    return QString("(%1)").arg(
        ga_format_indices(cell.row, cell.col, shape.pages > 1 ? shape.pageRows() : 0, text.data()));
}

QString deviceId(const QString &choice)
{
    const QByteArray bytes = choice.toUtf8();
    return QString::fromUtf8(bytes.constData(),
                             static_cast<int>(ga_device_id_length(bytes.constData())));
}

QString dotted(const QStringList &parts)
{
    QStringList kept = parts;
    kept.removeAll(QString());
    return kept.join(" · ");
}

const QStringList &functionNames()
{
    static const QStringList names = [] {
        QStringList all;
        for (std::array<char, GA_NAME_SIZE> name{}; ga_function_name_at(all.size(), name.data());)
            all << name.data();
        all.removeDuplicates();
        all.sort(Qt::CaseInsensitive);
        return all;
    }();
    return names;
}

QStringList completions(const QString &start, const QStringList &names)
{
    QStringList found;
    for (const QString &name : names + functionNames()) {
        if (name.startsWith(start))
            found << name;
    }
    found.removeDuplicates();
    return found;
}

QString toolTip(const QString &plain)
{
    if (plain.isEmpty())
        return {};
    return "<p style='white-space: pre-wrap'>" + plain.toHtmlEscaped() + "</p>";
}

} // namespace text
