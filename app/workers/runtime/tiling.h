/* Cutting a step into tiles that fit the device. */
#ifndef GA_RUNTIME_TILING_H
#define GA_RUNTIME_TILING_H

#include "runtime/runner.h"

/* Rows and columns of the output (of the input, for a reduction), and a product's inner size. */
typedef struct ga_extent {
    int64_t rows, cols, inner;
} ga_extent;

typedef struct ga_tiling {
    ga_extent whole, tile;
    int lanes;
    int32_t block_count; /* per lane: the inputs, the output, the workspace */
    int64_t bytes[GA_MAX_OPERANDS + 2];
} ga_tiling;

/* Chooses the largest tile that fits, or says how many bytes the step needs. */
ga_status ga_tiling_choose(ga_runner *runner, const ga_step *step, ga_tiling *tiling);
/* The part of `step` that starts at `at`. A reduction's tile fills one row or column of `out`. */
void ga_tiling_cut(const ga_tiling *tiling, const ga_step *step, ga_extent at, ga_step *tile);
/* Rewrites a tile's tensors as the dense ones that the device holds in `blocks` (or NULL). */
void ga_tile_pack(ga_step *tile, const ga_block *blocks);
/* If the tiles cut across a reduced axis, the shape of their partial results; else 0×0. */
ga_shape ga_tiling_partials(const ga_tiling *tiling, const ga_step *step);

#endif
