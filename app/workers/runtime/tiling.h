/* Cutting a step into tiles that fit the device. */
#ifndef GA_RUNTIME_TILING_H
#define GA_RUNTIME_TILING_H

#include "runtime/runner.h"

/* Rows and columns of the output (of the input, for a reduction), and a product's inner size. */
typedef struct ga_extent {
    int64_t rows, cols, inner;
} ga_extent;

/* The fewest cells of a product's tile that keep a large device busy. */
#define GA_PANEL_CELLS ((int64_t)1 << 22)

typedef struct ga_tiling {
    ga_extent whole, tile;
    ga_extent count; /* of tiles */
    /* For each input, the output and the workspace: the bytes of a tile's block, and how many such
     * blocks the device holds. */
    int64_t bytes[GA_MAX_OPERANDS + 2];
    int32_t blocks[GA_MAX_OPERANDS + 2];
} ga_tiling;

/* Chooses the largest tile that fits, or says how many bytes the step needs. */
ga_status ga_tiling_choose(ga_runner *runner, const ga_step *step, ga_tiling *tiling);
/* Where the tile starts that is computed after `index` others. */
ga_extent ga_tiling_place(const ga_tiling *tiling, int64_t index);
/* The part of `step` that starts at `at`. A reduction's tile fills one row or column of `out`. */
void ga_tiling_cut(const ga_tiling *tiling, const ga_step *step, ga_extent at, ga_step *tile);
/* Rewrites a tile's tensors as the dense ones that the device holds in `blocks` (or NULL). */
void ga_tile_pack(ga_step *tile, void *const *blocks);
/* If the tiles cut across a reduced axis, the shape of their partial results; else 0×0. */
ga_shape ga_tiling_partials(const ga_tiling *tiling, const ga_step *step);

#endif
