#pragma once

#include "gpuarith.h"
#include "ui/widgets/chart.h"

#include <array>
#include <optional>

// A bar per side, stacked from upload, kernel and download, with the caller's whole wait marked.
class TimingChart : public Chart
{
public:
    using Sides = std::array<ga_run_record, 2>;

    TimingChart();

    void present(const Sides &sides);

private:
    void populate() override;

    std::optional<Sides> m_sides;
};
