#pragma once

#include <QStyledItemDelegate>

class SheetView;

// Paints a sheet's cells with its selection, and edits them. A bad entry keeps its editor open.
class CellDelegate : public QStyledItemDelegate
{
public:
    explicit CellDelegate(SheetView &view);

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem &option,
                          const QModelIndex &index) const override;
    void setEditorData(QWidget *editor, const QModelIndex &index) const override;
    void setModelData(QWidget *editor, QAbstractItemModel *model,
                      const QModelIndex &index) const override;

protected:
    bool eventFilter(QObject *editor, QEvent *event) override;

private:
    SheetView &m_view;
};
