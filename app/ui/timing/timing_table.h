#pragma once

#include "ui/common/parts.h"
#include "ui/common/sides.h"

// A row of figures per side: medians over their quartiles, and what ran.
class TimingTable : public Card
{
public:
    TimingTable();

    void present(const Sides &sides);

private:
    QGridLayout *m_grid;
};
