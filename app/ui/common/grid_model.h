#pragma once

#include "ui/common/matrix.h"

#include <QAbstractTableModel>

// One part of a page's cells. Qt's headers count pixels in an int and keep a record per section,
// so a table of all the rows of a tall matrix would hang.
class GridModel : public QAbstractTableModel
{
public:
    static constexpr qint64 partSize = 100000; // rows, and columns

    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    virtual const Matrix *matrix() const = 0; // null when there is nothing to show
    // The longest line of text in a sample of the cells and column labels, from all of the parts.
    int usualLength() const;

    Cell origin() const { return m_origin; } // the part's first cell
    void turnTo(Cell cell);                  // the part that has this cell
    Cell cellAt(const QModelIndex &index) const;
    QModelIndex indexOf(Cell cell) const; // invalid for a cell on another part

protected:
    virtual QString cellText(Cell cell) const = 0;

    // Calls `change`, which alters what matrix() gives, and turns to the part that has `cell`.
    template <typename Change>
    void reset(Change change, Cell cell = {})
    {
        beginResetModel();
        change();
        m_origin = partOf(cell);
        endResetModel();
    }

private:
    static Cell partOf(Cell cell);

    Cell m_origin;
};
