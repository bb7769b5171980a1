#include "ui/import/preview_table.h"

#include "ui/common/text.h"
#include "ui/common/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <array>

QList<qint64> numbersOf(const ga_column_list &columns)
{
    return {columns.numbers, columns.numbers + columns.count};
}

class PreviewModel : public QAbstractTableModel
{
public:
    explicit PreviewModel(QWidget *view) : QAbstractTableModel(view), m_view(view) {}

    void reset(std::shared_ptr<ga_preview> preview)
    {
        beginResetModel();
        m_preview = std::move(preview);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return m_preview && !parent.isValid() ? static_cast<int>(m_preview->rows) : 0;
    }

    int columnCount(const QModelIndex &parent = {}) const override
    {
        return m_preview && !parent.isValid() ? static_cast<int>(m_preview->cols) : 0;
    }

    const ga_preview_cell &cell(int row, int col) const
    {
        return *ga_preview_cell_at(m_preview.get(), row, col);
    }

    QString textOf(int row, int col) const
    {
        const ga_preview_cell &shown = cell(row, col);
        const QString text = QString(shown.text).simplified();
        if (shown.role == GA_ROLE_BAD)
            return text.isEmpty() ? QString("⚠ %1").arg(shown.cause)
                                  : QString("%1  ⚠ %2").arg(text, shown.cause);
        return shown.role == GA_ROLE_EMPTY && text.isEmpty() ? "NaN" : text;
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (!index.isValid())
            return {};
        const ga_cell_role part = cell(index.row(), index.column()).role;
        switch (role) {
        case Qt::DisplayRole:
            return textOf(index.row(), index.column());
        case Qt::ToolTipRole:
            return part == GA_ROLE_BAD ? text::toolTip(textOf(index.row(), index.column()))
                                       : QVariant();
        case Qt::TextAlignmentRole:
            return static_cast<int>(Qt::AlignVCenter |
                                    (part == GA_ROLE_REMARK ? Qt::AlignLeft : Qt::AlignRight));
        case Qt::FontRole:
            return fontOf(part);
        case Qt::ForegroundRole:
            return inkOf(part);
        case Qt::BackgroundRole:
            return groundOf(part);
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool isRow = orientation == Qt::Vertical;
        if (!hasIndex(isRow ? section : 0, isRow ? 0 : section))
            return {};
        if (isRow)
            return role == Qt::DisplayRole ? QString::number(cell(section, 0).line) : QVariant();
        const bool isLeftOut = numbersOf(m_preview->left_out).contains(section + 1);
        switch (role) {
        case Qt::DisplayRole:
            if (m_preview->format != GA_FILE_XLSX)
                return section + 1;
            return QString("%1 (%2)")
                .arg(ga_column_letters(section + 1, std::array<char, GA_LETTERS_SIZE>().data()))
                .arg(section + 1);
        case Qt::CheckStateRole:
            return isLeftOut ? Qt::Unchecked : Qt::Checked;
        case Qt::ToolTipRole:
            return isLeftOut ? "Read this column" : "Leave this column out";
        default:
            return {};
        }
    }

private:
    static QFont fontOf(ga_cell_role part)
    {
        QFont font = theme::font(1, part == GA_ROLE_LABEL);
        font.setStrikeOut(part == GA_ROLE_SKIPPED);
        font.setItalic(part == GA_ROLE_REMARK || part == GA_ROLE_EMPTY);
        return font;
    }

    QColor inkOf(ga_cell_role part) const
    {
        const QPalette &palette = m_view->palette();
        if (part == GA_ROLE_BAD)
            return theme::colour(theme::Tone::Bad, palette);
        return part == GA_ROLE_NUMBER || part == GA_ROLE_LABEL ? palette.text().color()
                                                               : theme::faintText(palette);
    }

    QVariant groundOf(ga_cell_role part) const
    {
        const QPalette &palette = m_view->palette();
        if (part == GA_ROLE_SKIPPED || part == GA_ROLE_REMARK)
            return palette.alternateBase().color();
        if (part != GA_ROLE_BAD && part != GA_ROLE_LABEL)
            return {};
        const auto tone = part == GA_ROLE_BAD ? theme::Tone::Bad : theme::Tone::Neutral;
        return theme::blend(palette.base().color(), theme::colour(tone, palette), 0.1);
    }

    QWidget *m_view;
    std::shared_ptr<ga_preview> m_preview;
};

namespace
{

constexpr int lineHeight = 24;
constexpr int narrowest = 76;
constexpr int widest = 260;
constexpr int boxSize = 15;

class CheckedHeader : public QHeaderView
{
public:
    CheckedHeader() : QHeaderView(Qt::Horizontal)
    {
        setSectionsClickable(true);
        setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setFixedHeight(lineHeight + 4);
    }

protected:
    void paintSection(QPainter *painter, const QRect &rect, int section) const override
    {
        painter->save();
        QHeaderView::paintSection(painter, rect, section);
        painter->restore();
        QStyleOptionButton box;
        box.palette = palette();
        box.rect = {rect.left() + 7, rect.center().y() - boxSize / 2, boxSize, boxSize};
        const bool isOn =
            model()->headerData(section, Qt::Horizontal, Qt::CheckStateRole).toInt() == Qt::Checked;
        box.state = QStyle::State_Enabled | (isOn ? QStyle::State_On : QStyle::State_Off);
        style()->drawPrimitive(QStyle::PE_IndicatorCheckBox, &box, painter);
    }
};

} // namespace

PreviewTable::PreviewTable() : m_model(new PreviewModel(this))
{
    setAccessibleName("Preview");
    setModel(m_model);
    setHorizontalHeader(new CheckedHeader);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setCornerButtonEnabled(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(lineHeight);
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    verticalHeader()->setMinimumWidth(36);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this,
            [this](int section) { emit columnToggled(section + 1); });
}

void PreviewTable::display(std::shared_ptr<ga_preview> preview)
{
    const QModelIndex current = currentIndex();
    const qint64 faultyLine = preview->fault.line;
    m_model->reset(std::move(preview));
    clearSpans();
    fitColumns();
    setAutoScroll(false);
    setCurrentIndex(m_model->index(current.row(), current.column()));
    setAutoScroll(true);
    for (int row = 0; row < m_model->rowCount(); row++) {
        const ga_preview_cell &first = m_model->cell(row, 0);
        if (first.role == GA_ROLE_REMARK && m_model->columnCount() > 1)
            setSpan(row, 0, 1, m_model->columnCount());
        for (int col = 0; first.line == faultyLine && col < m_model->columnCount(); col++) {
            if (m_model->cell(row, col).role == GA_ROLE_BAD) {
                executeDelayedItemsLayout();
                m_fault = m_model->index(row, col);
                scrollTo(m_fault);
                break;
            }
        }
    }
}

// Measures only the longest text of each column, as there may be 30,000 cells.
void PreviewTable::fitColumns()
{
    const QFontMetrics metrics(theme::font(1, true));
    const bool isAlone = m_model->columnCount() == 1;
    for (int col = 0; col < m_model->columnCount(); col++) {
        QString longest;
        for (int row = 0; row < m_model->rowCount(); row++) {
            const QString text = m_model->textOf(row, col);
            if ((isAlone || m_model->cell(row, col).role != GA_ROLE_REMARK) &&
                text.size() > longest.size())
                longest = text;
        }
        setColumnWidth(col, std::clamp(metrics.horizontalAdvance(longest) + 14, narrowest,
                                       isAlone ? 2 * widest : widest));
    }
}

// The message above takes its room only after the cells are there.
void PreviewTable::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    if (m_fault.isValid())
        scrollTo(m_fault);
}

void PreviewTable::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Space && currentIndex().isValid())
        emit columnToggled(currentIndex().column() + 1);
    else
        QTableView::keyPressEvent(event);
}
