#pragma once

#include "ui/common/grid_view.h"
#include "ui/compare/picture_model.h"
#include "ui/compare/viewport.h"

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
