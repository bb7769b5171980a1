#include "ui/lab/row_list.h"

#include "ui/common/input.h"
#include "ui/common/text.h"

#include <QStyledItemDelegate>

namespace
{

constexpr int padding = 4, gap = 8, badgeSize = 14, barHeight = 6;

class RowDelegate : public QStyledItemDelegate
{
public:
    explicit RowDelegate(RowList *list) : QStyledItemDelegate(list), m_list(*list) {}

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const RowList::Row &row = m_list.rows()[index.row()];
        const QRect text = textArea(row, m_list.viewport()->rect());
        const int detail =
            row.detail.isEmpty()
                ? 0
                : option.fontMetrics.boundingRect(text, Qt::TextWordWrap, row.detail).height() + 1;
        return {0, option.fontMetrics.height() + detail + (row.share > 0 ? barHeight + 3 : 0) +
                       2 * padding};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        const RowList::Row &row = m_list.rows()[index.row()];
        const QPalette &palette = option.palette;
        const QColor ink = palette.color(QPalette::Text);
        painter->save();
        if (row.key >= 0 && option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus))
            theme::fillRounded(*painter, option.rect, theme::translucent(ink, 16), 4);
        const QRect area = textArea(row, option.rect);
        const QRect line(area.topLeft(), QSize(area.width(), option.fontMetrics.height()));
        if (row.badge) {
            row.badge->paint(*painter,
                             QRectF(option.rect.left() + padding,
                                    line.top() + (line.height() - badgeSize) / 2.0, badgeSize,
                                    badgeSize),
                             palette);
        }
        painter->setFont(theme::font(1, row.isBold));
        const QFontMetrics metrics = painter->fontMetrics();
        const int room = line.width() - metrics.horizontalAdvance(row.figure) - gap;
        painter->setPen(ink);
        painter->drawText(line, Qt::AlignLeft, metrics.elidedText(row.title, Qt::ElideRight, room));
        painter->drawText(line, Qt::AlignRight, row.figure);
        painter->setFont(option.font);
        painter->setPen(theme::faintText(palette));
        painter->drawText(area.adjusted(0, line.height() + 1, 0, 0), Qt::TextWordWrap, row.detail);
        if (row.share > 0) {
            const QRectF bar(area.left(), area.bottom() + 1 - barHeight,
                             std::max(row.share * area.width(), 3.0), barHeight);
            theme::fillRounded(*painter, bar,
                               row.colour.isValid() ? row.colour : theme::accent(palette), 2);
        }
        painter->restore();
    }

private:
    static QRect textArea(const RowList::Row &row, const QRect &whole)
    {
        return whole.adjusted(padding + (row.badge ? badgeSize + gap : 0), padding, -gap, -padding);
    }

    const RowList &m_list;
};

} // namespace

RowList::RowList(const QString &name)
{
    setAccessibleName(name);
    setItemDelegate(new RowDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(NoSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setWordWrap(true); // so that the rows are measured again at another width
    setResizeMode(Adjust);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    viewport()->setAttribute(Qt::WA_Hover);
    setMouseTracking(true);
    connect(this, &RowList::clicked, this, [this](const QModelIndex &at) { choose(at.row()); });
    connect(this, &RowList::entered, this, [this](const QModelIndex &at) {
        viewport()->setCursor(m_rows[at.row()].key >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    });
}

void RowList::present(std::vector<Row> rows)
{
    clear();
    m_rows = std::move(rows);
    for (const Row &row : m_rows) {
        auto *item = new QListWidgetItem(text::dotted({row.title, row.figure, row.detail}), this);
        if (!row.toolTip.isEmpty())
            item->setToolTip(text::toolTip(row.toolTip));
    }
}

void RowList::keyPressEvent(QKeyEvent *event)
{
    if (isEnter(event->key()) || event->key() == Qt::Key_Space)
        choose(currentRow());
    else
        QListWidget::keyPressEvent(event);
}

void RowList::choose(int row)
{
    if (row >= 0 && m_rows[row].key >= 0)
        emit chosen(m_rows[row].key);
}
