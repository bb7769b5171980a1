/* Reading a ga_surface, a batch of cells at a time so that the loops are free of choices. */
#ifndef GA_DISPLAY_SURFACE_H
#define GA_DISPLAY_SURFACE_H

#include "core/dtype.h"
#include "core/matrix.h"
#include "core/pieces.h"
#include "gpuarith.h"

enum { GA_BATCH = 512 };

/* Refuses matrices that do not go together. */
ga_status ga_surface_check(ga_surface surface, ga_error *error);

static inline int64_t ga_surface_cells(ga_surface surface)
{
    return surface.matrix->rows * surface.matrix->cols;
}

static inline bool ga_surface_is_phase(ga_surface surface)
{
    return !surface.other && surface.part == GA_PART_PHASE &&
           ga_dtype_is_complex(surface.matrix->dtype);
}

/* These take at most GA_BATCH cells, counted row by row, of a surface that passed the check. */
void ga_surface_read(ga_surface surface, int64_t first, int count, double *values);
/* The allowed errors in the surface's measure; NaN where unchecked. */
void ga_surface_read_allowed(ga_surface surface, int64_t first, int count, double *values);

/* For ga_for_pieces: few enough pieces for each to have a tally of its own. */
enum { GA_MAX_PIECES = 256, GA_LEAST_PIECE_CELLS = 1 << 17 };
static inline int ga_piece_count(int64_t cells)
{
    return (int)ga_min(ga_ceil_div(cells, GA_LEAST_PIECE_CELLS), GA_MAX_PIECES);
}

static inline int64_t ga_piece_size(int64_t cells)
{
    return cells > 0 ? ga_ceil_div(cells, ga_piece_count(cells)) : 1;
}

static inline int ga_batch_size(int64_t first, int64_t end)
{
    return (int)ga_min(end - first, GA_BATCH);
}

#endif
