#pragma once

#include "ui/common/grid_model.h"
#include "ui/common/grid_view.h"
#include "ui/common/marked_text.h"
#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

// A result, with the digits marked that differ from the other result's, or a distance, tinted
// unless 0.
class PictureModel : public GridModel
{
public:
    using GridModel::GridModel;

    void show(const Picture &picture, const Matrix &otherResult);
    MarkedText markedText(Cell cell) const;
    int linesPerCell() const;

    const Matrix *matrix() const override { return m_picture.matrix ? &m_picture.matrix : nullptr; }
    QVariant data(const QModelIndex &index, int role) const override;

private:
    QString cellText(Cell cell) const override { return markedText(cell).text; }

    Picture m_picture;
    Matrix m_otherResult;
};

// A picture's cells as a table with the differing digits marked. Its current cell is the
// viewport's.
class PictureTable : public GridView
{
public:
    explicit PictureTable(Viewport &viewport);

    void present(const Picture &picture, const Matrix &otherResult);
    // Follows the leader's rows and columns, and so needs no row numbers of its own.
    void scrollWith(PictureTable &leader);

    const PictureModel &cells() const { return *m_cells; }
    int widthForColumns(int count) const;

private:
    PictureTable(Viewport &viewport, PictureModel *cells);
    void followSelection();

    Viewport &m_viewport;
    PictureModel *m_cells;
    PictureTable *m_leader = nullptr;
};
