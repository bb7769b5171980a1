#include "ui/session/picture_headings.h"

#include "ui/common/theme.h"

#include <QPainter>

#include <array>
#include <cmath>

namespace
{

constexpr qint64 mostLabels = 24;
constexpr int widest = 110;
constexpr int narrowestLevel = 44; // of a column whose label is written across it
constexpr int mostLevel = 7;       // labels, beyond which they get room to stand upright
constexpr int gap = 4;

} // namespace

QStringList labelsOf(const Matrix &matrix, bool ofRows, qint64 most)
{
    const qint64 count = !matrix ? 0 : ofRows ? matrix.rows() : matrix.cols();
    QStringList labels;
    bool hasAny = false;
    for (qint64 i = 0; count <= most && i < count; i++) {
        std::array<char, GA_TEXT_SIZE> text{};
        ga_format_label((ofRows ? ga_matrix_row_label : ga_matrix_col_label)(matrix.get(), i),
                        text.data());
        hasAny |= text[0] != '\0';
        labels << (text[0] ? QString(text.data()) : QString::number(i + 1));
    }
    return hasAny ? labels : QStringList();
}

PictureHeadings::PictureHeadings(Qt::Orientation along, const Viewport &viewport,
                                 const QWidget &view)
    : m_along(along), m_viewport(viewport), m_view(view)
{
    setFont(theme::font(0.9));
    setAccessibleName(along == Qt::Vertical ? "Row labels of the picture"
                                            : "Column labels of the picture");
    setSizePolicy(along == Qt::Vertical ? QSizePolicy::Fixed : QSizePolicy::Ignored,
                  along == Qt::Vertical ? QSizePolicy::Ignored : QSizePolicy::Fixed);
    hide();
    connect(&viewport, &Viewport::moved, this, qOverload<>(&QWidget::update));
}

void PictureHeadings::present(const Matrix &matrix)
{
    const bool isDown = m_along == Qt::Vertical;
    m_labels = isDown && m_viewport.isLine()
                   ? QStringList()
                   : labelsOf(matrix, isDown != m_viewport.place().isTransposed, mostLabels);
    setAccessibleDescription(m_labels.join(", "));
    setVisible(!m_labels.isEmpty());
    updateGeometry();
    update();
}

QSize PictureHeadings::sizeHint() const
{
    int longest = 0;
    for (const QString &label : m_labels)
        longest = std::max(longest, fontMetrics().horizontalAdvance(label) + 1);
    if (m_labels.isEmpty())
        return {0, 0};
    if (m_along == Qt::Vertical)
        return {std::min(longest, widest) + gap, 0};
    return {0, m_labels.size() > mostLevel ? std::min(longest, widest / 2) + gap
                                           : fontMetrics().height()};
}

void PictureHeadings::paintEvent(QPaintEvent * /*event*/)
{
    const Placement placement = m_viewport.place();
    const bool isDown = m_along == Qt::Vertical;
    const QPointF origin = mapFrom(window(), m_view.mapTo(window(), QPoint()));
    const QPointF start = origin + placement.cells.topLeft();
    const double pitch = isDown ? placement.cell.height() : placement.cell.width();
    const bool isUpright = !isDown && pitch < narrowestLevel && m_labels.size() > mostLevel;
    const QRectF shown = placement.shown.translated(origin);
    const QFontMetrics metrics = fontMetrics();
    const int stride = std::max(1, static_cast<int>(std::ceil(0.8 * metrics.height() / pitch)));
    QPainter painter(this);
    painter.setPen(palette().text().color());
    painter.setClipRect(isDown ? QRectF(0, shown.top(), width(), shown.height())
                               : QRectF(shown.left(), 0, shown.width(), height()));
    if (isUpright)
        painter.setTransform(QTransform().translate(0, height()).rotate(-90));
    for (int i = 0; i < m_labels.size(); i += stride) {
        const double at = (isDown ? start.y() : start.x()) + i * pitch;
        const QRectF box = isDown      ? QRectF(0, at, width() - gap, pitch)
                           : isUpright ? QRectF(gap, at, height() - gap, pitch)
                                       : QRectF(at + 1, 0, pitch - 2, height());
        const Qt::Alignment side = isDown      ? Qt::AlignRight | Qt::AlignVCenter
                                   : isUpright ? Qt::AlignLeft | Qt::AlignVCenter
                                               : Qt::AlignHCenter | Qt::AlignBottom;
        painter.drawText(
            box, static_cast<int>(side) | Qt::TextDontClip,
            metrics.elidedText(m_labels[i], Qt::ElideRight, static_cast<int>(box.width())));
    }
}
