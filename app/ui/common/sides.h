// The two runs of a comparison, and their colours in every chart.
#pragma once

#include "gpuarith.h"

#include <array>
#include <memory>

struct Sides {
    std::shared_ptr<const ga_comparison> comparison;

    static constexpr size_t size() { return 2; }
    const ga_run_record &operator[](size_t side) const { return *comparison->runs[side]; }
};

using SideSeries = std::array<int, 2>;

// The sides' series in charts: grey for a CPU, green for a GPU, violet for the second of a kind.
inline SideSeries seriesOfSides(bool isFirstGpu, bool isSecondGpu)
{
    constexpr int violet = 6;
    const auto ofKind = [](bool isGpu) { return isGpu ? 1 : 0; };
    return {ofKind(isFirstGpu), isFirstGpu == isSecondGpu ? violet : ofKind(isSecondGpu)};
}

inline SideSeries seriesOf(const Sides &sides)
{
    return seriesOfSides(sides[0].is_gpu, sides[1].is_gpu);
}

inline int seriesOf(const Sides &sides, size_t side)
{
    return seriesOf(sides).at(side);
}
