#include "ui/sheet/cell_delegate.h"

#include "ui/common/input.h"
#include "ui/sheet/sheet_view.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>

namespace
{

constexpr int cellPadding = 6;

bool endsEntry(int key)
{
    return isEnter(key) || key == Qt::Key_Tab || key == Qt::Key_Backtab || key == Qt::Key_Up ||
           key == Qt::Key_Down;
}

} // namespace

CellDelegate::CellDelegate(SheetView &view) : QStyledItemDelegate(&view), m_view(view) {}

void CellDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                         const QModelIndex &index) const
{
    const Cell cell = m_view.cells().cellAt(index);
    const bool isSelected = contains(m_view.selection(), cell);
    const QColor base = option.palette.base().color();
    const QColor accent = theme::accent(option.palette);
    const QVariant value = index.data(Qt::BackgroundRole);
    QColor fill = value.isValid() ? value.value<QColor>() : base;
    if (isSelected && !(cell == m_view.activeCell()))
        fill = value.isValid() ? theme::blend(fill, base, 0.25) : theme::blend(base, accent, 0.14);

    painter->save();
    painter->fillRect(option.rect, fill);
    painter->setFont(option.font);
    painter->setPen(value.isValid() ? theme::inkOn(fill) : option.palette.text().color());
    const QRect room = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
    painter->drawText(
        room, Qt::AlignRight | Qt::AlignVCenter,
        option.fontMetrics.elidedText(index.data().toString(), option.textElideMode, room.width()));
    painter->restore();
}

QWidget *CellDelegate::createEditor(QWidget *parent, const QStyleOptionViewItem & /*option*/,
                                    const QModelIndex & /*index*/) const
{
    auto *editor = new QLineEdit(parent);
    editor->setAlignment(Qt::AlignRight);
    return editor;
}

// A slow edit that ends meanwhile must not take away what is being typed.
void CellDelegate::setEditorData(QWidget *editor, const QModelIndex &index) const
{
    if (!static_cast<QLineEdit *>(editor)->isModified())
        QStyledItemDelegate::setEditorData(editor, index);
}

void CellDelegate::setModelData(QWidget *editor, QAbstractItemModel *model,
                                const QModelIndex &index) const
{
    if (static_cast<QLineEdit *>(editor)->text() != index.data(Qt::EditRole).toString())
        QStyledItemDelegate::setModelData(editor, model, index);
}

bool CellDelegate::eventFilter(QObject *editor, QEvent *event)
{
    if (event->type() != QEvent::KeyPress || !endsEntry(static_cast<QKeyEvent *>(event)->key()))
        return QStyledItemDelegate::eventFilter(editor, event);
    const auto &key = *static_cast<QKeyEvent *>(event);
    auto *field = static_cast<QLineEdit *>(editor);
    const QString text = field->text();
    if (const QString reason = cellRefusal(m_view.cells().matrix()->dtype(), text);
        !reason.isEmpty()) {
        m_view.showHint(reason, theme::Tone::Bad);
        return true;
    }
    const bool fills = key.modifiers().testFlag(Qt::ControlModifier) && isEnter(key.key());
    if (!fills)
        emit commitData(field);
    emit closeEditor(field);
    if (fills)
        emit m_view.filled(text);
    else
        m_view.navigate(key);
    return true;
}
