#pragma once

#include "ui/model/marked_text.h"
#include "ui/model/pictures.h"
#include "ui/model/workspace.h"

#include <QAbstractTableModel>

// One page of a matrix's cells. Qt's headers count pixels in an int and keep a record per section,
// so a table of all the rows of a tall matrix would hang.
class GridModel : public QAbstractTableModel
{
public:
    static constexpr qint64 pageSize = 100000; // rows, and columns

    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    virtual const Matrix *matrix() const = 0; // null when there is nothing to show
    // The longest line of text in a sample of the cells and column labels, from all of the pages.
    int usualLength() const;

    Cell origin() const { return m_origin; } // the page's first cell
    void turnTo(Cell cell);                  // the page that has this cell
    Cell cellAt(const QModelIndex &index) const;
    QModelIndex indexOf(Cell cell) const; // invalid for a cell on another page

protected:
    virtual QString cellText(Cell cell) const = 0;

    // Calls `change`, which alters what matrix() gives, and goes back to the first page.
    template <typename Change>
    void reset(Change change)
    {
        beginResetModel();
        change();
        m_origin = {};
        endResetModel();
    }

private:
    Cell m_origin;
};

// A matrix of the workspace, for editing. It holds no reference of its own, which would make every
// edit copy the matrix.
class MatrixModel : public GridModel
{
public:
    explicit MatrixModel(Workspace &workspace, QObject *parent = nullptr);

    void show(const QModelIndex &entry);

    const Matrix *matrix() const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

private:
    QString cellText(Cell cell) const override;

    Workspace &m_workspace;
    QPersistentModelIndex m_entry;
};

// A result, with the digits marked that differ from its rival's, or a distance, tinted unless 0.
class PictureModel : public GridModel
{
public:
    using GridModel::GridModel;

    void show(const Picture &picture, const Matrix &rival);
    MarkedText markedText(Cell cell) const;
    int linesPerCell() const;

    const Matrix *matrix() const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    QString cellText(Cell cell) const override;

    Picture m_picture;
    Matrix m_rival;
};
