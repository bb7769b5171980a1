#pragma once

#include "ui/model/run.h"
#include "ui/widgets/parts.h"

// One cell of a run: its place, both values with their errors, and the reference.
class CellInspector : public Card
{
public:
    CellInspector();

    void present(const Run &run, const RunCells &cells, Cell cell);

private:
    struct Column {
        Label *caption;
        Label *value;
    };

    Column addColumn(const QString &name, int stretch);

    QGridLayout *m_grid;
    Column m_place;
    std::array<Column, 2> m_sides;
    Column m_reference;
};
