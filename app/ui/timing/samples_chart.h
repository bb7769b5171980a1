#pragma once

#include "ui/common/chart.h"
#include "ui/common/sides.h"

#include <optional>

// A dot per sample of each side's total and kernel, over a box between the quartiles. Each row is
// relative to its own median, since one side's times may be a thousandth of the other's.
class SamplesChart : public Chart
{
public:
    SamplesChart();

    void present(const Sides &sides);

private:
    struct Row;

    void populate() override;
    void addRow(const Row &row, int place, double limit); // counts the samples above `limit`

    std::optional<Sides> m_sides;
};
