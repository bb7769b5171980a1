// The split product's factors, as they lie in the workspace.
//
// Each line is scaled by a power of two so that its largest cell is just under 2^15. A cell x then
// becomes two float16: high = x rounded, and low = x − high rounded. They are stored in the order
// of the tensor cores' registers, so the product reads them with plain 16-byte loads:
//
//   [panel of 128 lines][step of 16 along the depth][unit of 16 lines][high, low][lane] → uint4
#pragma once

#include "factor.cuh"

namespace ga::split
{

constexpr int unit = 16, panel = 128;
constexpr int unit_packs = 2 * 32;                    // uint4 in one step of one unit
constexpr int step_packs = panel / unit * unit_packs; // uint4 in one step of one panel
constexpr int block_lines[2] = {panel, 2 * panel}; // the tile of the result that a block computes
constexpr int pack_tile = 64;                      // the depth is padded to this

struct Packed {
    uint4 *packs;
    unsigned *largest;  // per line, as the bits of a float32
    int *substantial;   // per line: cells that are not far below the largest
    Index lines, steps; // padded
};

struct Layout {
    Packed sides[2];
    char *statistics; // everything that starts at zero
    int *is_unsuitable;
    int64_t statistics_bytes, bytes;
};

inline Layout layout_of(const ga_step &step, void *workspace)
{
    Layout layout = {};
    const auto take = [&](int64_t bytes) {
        layout.bytes += bytes;
        return Cells{reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(workspace) +
                                              layout.bytes - bytes)};
    };
    for (int side = 0; side < 2; side++) {
        const Factor<float> factor = factor_of<float>(step, side);
        Packed &packed = layout.sides[side];
        packed.lines = ga_ceil_div(factor.lines, block_lines[side]) * block_lines[side];
        packed.steps = ga_ceil_div(factor.depth, pack_tile) * pack_tile / unit;
        packed.packs = take(packed.lines * packed.steps * unit * 4);
    }
    const int64_t packs_bytes = layout.bytes;
    layout.statistics = take(0);
    for (Packed &packed : layout.sides) {
        packed.largest = take(packed.lines * 4);
        packed.substantial = take(packed.lines * 4);
    }
    layout.is_unsuitable = take(4);
    layout.statistics_bytes = layout.bytes - packs_bytes;
    return layout;
}

// A line is multiplied by 2 to this power.
__device__ inline int shift_for(unsigned largest)
{
    return largest == 0 ? 0 : 14 - (int(largest >> 23) - 127);
}

} // namespace ga::split
