#pragma once

#include "ui/common/parts.h"
#include "ui/session/run.h"

class MarkedLabel;

// One cell of a run: both values and the reference, with their errors and their bits.
class CellInspector : public Card
{
public:
    CellInspector();

    void prepare(const Run &run); // for the run's names and type
    void present(const Run &run, const RunCells &cells, Cell cell);

private:
    struct Row {
        Label *name;
        MarkedLabel *value;
        Label *error;
        MarkedLabel *bits;
    };

    Row addRow(const QString &name, int position);

    QGridLayout *m_grid;
    Label *m_place = Label::make()->named("Cell")->bold();
    Label *m_allowed = Label::make({}, Label::Faint)->named("Allowed")->elide();
    MarkedLabel *m_bitsHeading;
    std::array<Row, 2> m_sides;
    Row m_reference;
};
