#include "ui/widgets/grid_view.h"

#include "ui/widgets/parts.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSpinBox>
#include <QStyledItemDelegate>

namespace
{

class CellValidator : public QValidator
{
public:
    CellValidator(GridView &view, const GridModel &model, QObject *parent)
        : QValidator(parent), m_view(view), m_model(model)
    {
    }

    State validate(QString &text, int & /*position*/) const override
    {
        return refusal(text).isEmpty() ? Acceptable : Intermediate;
    }

    // Qt calls this when the user tries to enter a text that is not acceptable.
    void fixup(QString &text) const override { m_view.showRefusal(refusal(text)); }

private:
    QString refusal(const QString &text) const
    {
        return m_model.matrix() ? m_model.matrix()->refusal(text) : QString();
    }

    GridView &m_view;
    const GridModel &m_model;
};

class CellDelegate : public QStyledItemDelegate
{
public:
    CellDelegate(GridView &view, const GridModel &model)
        : QStyledItemDelegate(&view), m_view(view), m_model(model)
    {
    }

    QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem & /*option*/,
                          const QModelIndex & /*index*/) const override
    {
        auto *editor = new QLineEdit(parent);

        editor->setAlignment(Qt::AlignRight);
        editor->setValidator(new CellValidator(m_view, m_model, editor));
        return editor;
    }

private:
    GridView &m_view;
    const GridModel &m_model;
};

QSpinBox *makePageBox(const QString &name)
{
    auto *box = new QSpinBox;
    box->setAccessibleName(name);
    box->setPrefix(name + ' ');
    box->setKeyboardTracking(false);
    box->setMinimum(1);
    return box;
}

void showPage(QSpinBox *box, qint64 first, qint64 count)
{
    const QSignalBlocker blocker(box);
    box->setMaximum(static_cast<int>((count - 1) / GridModel::pageSize) + 1);
    box->setSuffix(" of " + QString::number(box->maximum()));
    box->setValue(static_cast<int>(first / GridModel::pageSize) + 1);
    box->setVisible(box->maximum() > 1);
}

} // namespace

GridView::GridView(GridModel *model) : m_model(model), m_refusal(new Card(16)), m_reason(new Label)
{
    model->setParent(this);
    setModel(model);
    setItemDelegate(new CellDelegate(*this, *model));
    setFont(theme::fixedFont());
    setSelectionMode(SingleSelection);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle); // keeps the exponent
    setTabKeyNavigation(false);        // Tab leaves the table, except while editing
    setCornerButtonEnabled(false);
    for (QHeaderView *header : {horizontalHeader(), verticalHeader()}) {
        header->setHighlightSections(false);
        header->setSectionsClickable(false);
        header->setTextElideMode(Qt::ElideRight);
        header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    verticalHeader()->setMaximumWidth(200);

    m_reason->setObjectName("refusal");
    m_reason->setFont(theme::font(1));
    auto *inside = new QHBoxLayout(m_refusal);
    inside->setContentsMargins(0, 7, 0, 7);
    inside->addWidget(m_reason);
    m_refusal->setBadge({Glyph::Exclamation, theme::Tone::Bad});
    m_refusal->setParent(viewport());
    m_refusal->hide();
    connect(model, &GridModel::modelReset, m_refusal, &QWidget::hide);
}

void GridView::showRefusal(const QString &reason)
{
    constexpr int gap = 4;
    m_reason->setText(reason);
    m_refusal->adjustSize();
    const QRect cell = visualRect(currentIndex());
    const QSize room = viewport()->size() - m_refusal->size();
    const bool fitsBelow = cell.bottom() + gap <= room.height();
    m_refusal->move(std::max(0, std::min(cell.left(), room.width())),
                    fitsBelow ? cell.bottom() + gap : cell.top() - gap - m_refusal->height());
    m_refusal->show();
}

void GridView::goTo(Cell cell)
{
    m_model->turnTo(cell);
    setCurrentIndex(m_model->indexOf(cell));
}

void GridView::fitColumns()
{
    const bool editable = m_model->flags(m_model->index(0, 0)).testFlag(Qt::ItemIsEditable);
    const int characters = std::max(m_model->usualLength(), editable ? 8 : 4) + 2;
    horizontalHeader()->setDefaultSectionSize(
        fontMetrics().horizontalAdvance(QString(characters, '0')));
}

void GridView::currentChanged(const QModelIndex &current, const QModelIndex &previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid())
        emit cellChosen(m_model->cellAt(current));
}

void GridView::closeEditor(QWidget *editor, QAbstractItemDelegate::EndEditHint hint)
{
    setTabKeyNavigation(true);
    QTableView::closeEditor(editor, hint);
    setTabKeyNavigation(false);
    if (hint == QAbstractItemDelegate::SubmitModelCache) // Enter, as in a spreadsheet
        setCurrentIndex(moveCursor(MoveDown, Qt::NoModifier));
    m_refusal->hide();
}

Pager::Pager(const GridModel &model)
    : m_model(model), m_rowPage(makePageBox("Row page")), m_colPage(makePageBox("Column page"))
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (QSpinBox *box : {m_rowPage, m_colPage}) {
        layout->addWidget(box);
        connect(box, qOverload<int>(&QSpinBox::valueChanged), this, [this] {
            emit turned({(m_rowPage->value() - 1) * GridModel::pageSize,
                         (m_colPage->value() - 1) * GridModel::pageSize});
        });
    }
    connect(&model, &GridModel::modelReset, this, &Pager::refresh);
    refresh();
}

void Pager::refresh()
{
    const Matrix *matrix = m_model.matrix();
    showPage(m_rowPage, m_model.origin().row, matrix ? matrix->rows() : 1);
    showPage(m_colPage, m_model.origin().col, matrix ? matrix->cols() : 1);
}
