// The two runs of a comparison, as the parts of the Timing tab show them.
#pragma once

#include "gpuarith.h"

#include <array>

using Sides = std::array<ga_run_record, 2>;

// The side's series in charts: grey for a CPU, green for a GPU, violet for the second of a kind.
inline int seriesOf(const Sides &sides, size_t side)
{
    constexpr int violet = 6;
    if (side == 1 && sides[0].is_gpu == sides[1].is_gpu)
        return violet;
    return sides[side].is_gpu ? 1 : 0;
}
