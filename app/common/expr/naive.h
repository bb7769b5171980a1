/* How a GPU's `naive` variant lays threads over cells. The worker launches by it, and the client
 * draws it. */
#ifndef GA_EXPR_NAIVE_H
#define GA_EXPR_NAIVE_H

#include "expr/graph.h"

typedef struct ga_naive_grid {
    int32_t grid[2], block[2]; /* x and y */
} ga_naive_grid;

/* A side of `block` that is 0 has its default. Where `max_grid` cuts the grid, threads loop. */
ga_naive_grid ga_naive_grid_over(int64_t rows, int64_t cols, const int32_t block[2],
                                 const int32_t max_grid[2]);

typedef struct ga_naive_cells {
    const char *name;   /* of the step: "the product" */
    int64_t rows, cols; /* that get a thread each; 0 in a step that a library does */
    bool is_input;      /* they are the step's input, not its result */
} ga_naive_cells;

/* One for each step of the graph. The caller frees `*steps`. */
ga_status ga_naive_cells_of(const ga_graph *graph, ga_naive_cells **steps, size_t *count,
                            ga_error *error);

#endif
