#include "ui/compare/picture_table.h"

#include <QColor>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace
{

constexpr int cellPadding = 6;
constexpr int longestUsual = 20; // characters; the few longer numbers are squeezed

class MarkingDelegate : public QStyledItemDelegate
{
public:
    MarkingDelegate(const PictureModel &model, QObject *parent)
        : QStyledItemDelegate(parent), m_model(model)
    {
    }

    // The current cell is outlined, because marks would not show on a fill.
    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        painter->save();
        painter->fillRect(option.rect, option.palette.base());
        if (const QVariant tint = index.data(Qt::BackgroundRole); tint.isValid())
            painter->fillRect(option.rect, tint.value<QColor>());
        if (option.state.testFlag(QStyle::State_Selected)) {
            const int width = option.state.testFlag(QStyle::State_HasFocus) ? 3 : 2;
            painter->setPen(QPen(theme::accent(option.palette), width, Qt::SolidLine, Qt::SquareCap,
                                 Qt::MiterJoin));
            const double inset = width / 2.0;
            painter->drawRect(QRectF(option.rect).adjusted(inset, inset, -inset, -inset));
        }
        painter->setFont(option.font);
        painter->setPen(option.palette.color(QPalette::Text));
        paintMarked(*painter, option.rect.adjusted(cellPadding, 0, -cellPadding, 0), Qt::AlignRight,
                    m_model.markedText(m_model.cellAt(index)));
        painter->restore();
    }

private:
    const PictureModel &m_model;
};

// One way only. A bar that is at its end does not pull back another that can go further.
void drive(QScrollBar *from, QScrollBar *to)
{
    QObject::connect(from, &QScrollBar::valueChanged, to, [from, to](int value) {
        if (value != std::min(to->value(), from->maximum()))
            to->setValue(value);
    });
}

} // namespace

void PictureModel::show(const Picture &picture, const Matrix &otherResult)
{
    reset([&] {
        m_picture = picture;
        m_otherResult = otherResult;
    });
}

MarkedText PictureModel::markedText(Cell cell) const
{
    if (!m_picture.other)
        return markedDigits(m_picture.matrix.at(cell), m_otherResult.at(cell),
                            m_picture.matrix.dtype());
    MarkedText plain;
    plain.append(m_picture.text(cell));
    return plain;
}

int PictureModel::linesPerCell() const
{
    return matrix() && ga_dtype_is_complex(matrix()->dtype()) ? 2 : 1;
}

QVariant PictureModel::data(const QModelIndex &index, int role) const
{
    if (role != Qt::BackgroundRole || !index.isValid() || !m_picture.other)
        return GridModel::data(index, role);
    // Translucent, so that they suit any palette.
    constexpr QRgb amberTint = 0x24f5a623;
    constexpr QRgb greyTint = (GA_UNCHECKED_COLOUR & RGB_MASK) | 0x30000000;
    const Cell cell = cellAt(index);
    if (!m_picture.isChecked(cell))
        return QColor::fromRgba(greyTint);
    return m_picture.at(cell) != 0 ? QColor::fromRgba(amberTint) : QVariant();
}

PictureTable::PictureTable(Viewport &viewport) : PictureTable(viewport, new PictureModel) {}

PictureTable::PictureTable(Viewport &viewport, PictureModel *cells)
    : GridView(cells), m_viewport(viewport), m_cells(cells)
{
    setFont(theme::fixedFont(0.92));
    setItemDelegate(new MarkingDelegate(*cells, this));
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    connect(&viewport, &Viewport::selectionChanged, this, &PictureTable::followSelection);
    connect(this, &GridView::cellChosen, &viewport, &Viewport::select);
}

void PictureTable::present(const Picture &picture, const Matrix &otherResult)
{
    // A reset scrolls this table, and with it the others.
    const QPoint place = m_leader ? QPoint(m_leader->horizontalScrollBar()->value(),
                                           m_leader->verticalScrollBar()->value())
                                  : QPoint();
    m_cells->show(picture, otherResult);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * m_cells->linesPerCell() + 10);
    fitColumns();
    const PictureTable *sized = m_leader && !picture.other ? m_leader : this;
    const int widest =
        fontMetrics().horizontalAdvance(QString(longestUsual, '0')) + 2 * cellPadding;
    horizontalHeader()->setDefaultSectionSize(
        std::min(sized->horizontalHeader()->defaultSectionSize(), widest));
    followSelection();
    if (m_leader) {
        updateGeometries();
        for (PictureTable *table : {this, m_leader}) {
            table->horizontalScrollBar()->setValue(place.x());
            table->verticalScrollBar()->setValue(place.y());
        }
    }
}

void PictureTable::scrollWith(PictureTable &leader)
{
    for (const auto bar : {&QTableView::horizontalScrollBar, &QTableView::verticalScrollBar}) {
        drive((this->*bar)(), (leader.*bar)());
        drive((leader.*bar)(), (this->*bar)());
    }
    verticalHeader()->hide();
    m_leader = &leader;
}

int PictureTable::widthForColumns(int count) const
{
    const int numbers = m_leader ? 0 : verticalHeader()->sizeHint().width();
    return numbers + count * horizontalHeader()->defaultSectionSize() +
           verticalScrollBar()->sizeHint().width();
}

void PictureTable::followSelection()
{
    const QSignalBlocker blocker(this);
    goTo(m_viewport.selected());
}
