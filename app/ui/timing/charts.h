// The charts of the Timing tab.
#pragma once

#include "ui/common/chart.h"
#include "ui/common/sides.h"

#include <optional>

class SidesChart : public Chart
{
public:
    using Chart::Chart;

    void present(const Sides &sides)
    {
        m_sides = sides;
        refresh();
    }

protected:
    std::optional<Sides> m_sides;
};

// A bar per side, stacked from upload, kernel and download, with the caller's whole wait marked.
class TimingChart : public SidesChart
{
public:
    TimingChart();

private:
    void populate() override;
};

// A dot per sample of each side's total and kernel, over a box between the quartiles. Each row is
// relative to its own median, since one side's times may be a thousandth of the other's.
class SamplesChart : public SidesChart
{
public:
    SamplesChart();

private:
    struct Row;

    void populate() override;
    void addRow(const Row &row, int place, double limit); // counts the samples above `limit`
};

// Each side's kernel as a point under the roof that its device's measured peaks make.
class RooflineChart : public SidesChart
{
public:
    RooflineChart();

private:
    void populate() override;
    void addRoof(const Sides &sides, size_t side);
    void addRun(const Sides &sides, size_t side);

    const ga_roofline &roofline() const { return m_sides->comparison->roofline; }
};
