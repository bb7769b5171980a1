#pragma once

#include "ui/common/chart.h"
#include "ui/common/sides.h"

#include <optional>

// Each side's kernel as a point under the roof that its device's measured peaks make.
class RooflineChart : public Chart
{
public:
    RooflineChart();

    void present(const Sides &sides, const ga_roofline &roofline);

private:
    void populate() override;
    void addRoof(const Sides &sides, size_t side);
    void addRun(const Sides &sides, size_t side);

    std::optional<Sides> m_sides;
    ga_roofline m_roofline{};
};
