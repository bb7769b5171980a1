/* Runs a step's program on one small tile of cells at a time, an instruction per SIMD loop, so that
 * its intermediate values never leave the cache.
 *
 * Each value has a register, and is computed again only when a tile asks for other cells of it.
 * That one rule fills a constant or a repeated row once, reduces a line once for all of its tiles,
 * and makes a single pass over lines that fit in a tile. The tiles depend on the step alone, never
 * on the number of threads. */
#ifndef GA_CPU_INTERPRETER_H
#define GA_CPU_INTERPRETER_H

/* Packing the fields of a tile or a view into vectors makes their loads wait for their stores,
 * which costs more than the rest of the interpreter's work on a tile. */
#ifndef __clang__
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#include "cpu/chains.h"
#include "cpu/loops.h"

enum {
    /* An instruction may expand both arguments, and its result may be rounded and widened. */
    GA_MOST_VALUES = 5 * GA_MAX_INSTRUCTIONS + 1,
    GA_REGISTER_BYTES = 256 << 10, /* of a thread */
    GA_MOST_LINES = 2048,          /* that are reduced together */
    GA_FEWEST_ROWS = 256 /* of a part of some columns, or merging would take much of the time */
};

typedef enum ga_value_source { GA_LOADED, GA_EXPANDED, GA_COMPUTED, GA_REDUCED } ga_value_source;

/* A ga_link, by the indices of its values. */
typedef struct ga_planned_link {
    ga_link_op op;
    int16_t operand, factor; /* -1 for no factor */
} ga_planned_link;

typedef struct ga_value {
    ga_value_source kind;
    ga_dtype dtype;
    int size;       /* of a cell */
    int a, b;       /* earlier values */
    int varies;     /* the axes along which its cells differ */
    int spans;      /* the axes along which its register holds more than one cell */
    int offset;     /* of its register */
    ga_view source; /* of a load */
    int64_t ahead;  /* bytes to the next tile's cells, if they are worth prefetching; else 0 */
    bool may_stay;  /* where it lies, if loops can read its rows there; else it is packed */
    ga_op op;
    ga_map_loop *loop;
    ga_chain_loop *chain; /* computes it from earlier values than `a` and `b`; may be NULL */
    int first_link, link_count;
    ga_reduction reduction;
    double divisor;
    const ga_folds *of_pairs; /* sum the cells of `a` straight from `pair`; may be NULL */
    int pair[2];
} ga_value;

typedef struct ga_tile_program {
    const ga_loops *loops;
    bool is_naive;
    int64_t rows, cols; /* that it walks over, which may be the step's in another shape */
    int64_t tile_rows, tile_cols;
    int shortest_row; /* that fills a vector */
    int axes;         /* that its reductions run along; else 0 */
    ga_view out;
    int store_count;
    struct {
        int value;
        ga_view to;
    } stores[GA_MAX_OPERANDS]; /* its other results */
    bool bypasses_cache;       /* when it writes the result */
    bool prefetches;           /* whole tiles at once, as it has a large transposed operand */
    int spare[2];              /* offsets of registers for a reduction */
    int count;
    ga_value values[GA_MOST_VALUES]; /* the last is the result */
    ga_scalar constants[GA_MAX_OPERANDS];
    int link_count;
    ga_planned_link links[GA_MOST_VALUES];
} ga_tile_program;

static inline int ga_walked_axes(const ga_tile_program *p)
{
    return (p->rows > 1 ? GA_DOWN : 0) | (p->cols > 1 ? GA_ACROSS : 0);
}

/* The cells of a value that were last asked for. */
typedef struct ga_held {
    ga_tile tile;
    ga_view view;
} ga_held;

/* One thread's state. */
typedef struct ga_interpreter {
    const ga_tile_program *program;
    bool saturated;
    ga_held held[GA_MOST_VALUES];
    _Alignas(64) char registers[GA_REGISTER_BYTES];
} ga_interpreter;

/* combine.c: lets loops do the work of several values at once. Returns how many values that fill a
 * whole tile must still be kept in registers. */
int ga_combine_values(ga_tile_program *program);

/* For a step that is element-wise, along lines, a reduction or a transpose. */
void ga_compile_step(ga_tile_program *program, const ga_step *step, ga_variant variant);

/* The value's cells in a tile, valid until it is evaluated for another. Rows too short for a
 * vector come packed. Longer ones are contiguous, or repeat a cell if they are expanded. */
const ga_view *ga_evaluate(ga_interpreter *in, int index, const ga_tile *tile);
/* Writes the result's cells in a tile to the step's output. */
void ga_evaluate_result(ga_interpreter *in, const ga_tile *tile);

/* map.c: computes the whole result, each line on one thread. Returns whether it saturated. */
bool ga_run_program(const ga_tile_program *program, int threads);

/* reduce_lines.c: the results of a GA_REDUCED value for the whole lines that cross the tile. */
void ga_reduce_lines(ga_interpreter *in, const ga_value *value, const ga_tile *tile, void *results);

/* Calls `work` for each region of a grid over the program's cells, with its number in row order.
 * Returns whether a result saturated. */
typedef void ga_region_work(ga_interpreter *in, const ga_tile *region, int64_t number,
                            const void *context);
bool ga_for_each_region(const ga_tile_program *program, int64_t rows, int64_t cols, int threads,
                        ga_region_work *work, const void *context);

#endif
