#pragma once

#include "ui/common/chart.h"
#include "ui/common/sides.h"

#include <optional>

// A bar per side, stacked from upload, kernel and download, with the caller's whole wait marked.
class TimingChart : public Chart
{
public:
    TimingChart();

    void present(const Sides &sides);

private:
    void populate() override;

    std::optional<Sides> m_sides;
};
