/* What the two halves of a reduction share: reduce_lines.c folds a region's lines into totals on
 * one thread, and reduce.c cuts lines into parts and merges those. */
#ifndef GA_CPU_REDUCE_H
#define GA_CPU_REDUCE_H

#include "cpu/interpreter.h"

#include <math.h>

#include "ops/wholes.h"

/* How one reduction takes its cells. A first run takes them quickly, and the rare lines that it
 * cannot answer for take a second. */
typedef struct ga_folding {
    const ga_tile_program *program;
    const ga_value *value, *cells;
    ga_reduction_kind kind;
    int numbers;  /* of a cell */
    int channels; /* numbers of a total: 2 if it is complex */
    double start;
    double scale;             /* of the numbers */
    ga_folds folds;           /* NULL where the cells are taken one by one */
    const ga_folds *of_pairs; /* see ga_value */
    ga_fold_loop *merge;
} ga_folding;

/* Room for the totals of a tile's lines. */
typedef struct ga_totals_room {
    _Alignas(64) double values[2 * GA_MOST_LINES];
    int64_t exponents[2 * GA_MOST_LINES];
} ga_totals_room;

/* A sum or a real pick has no use for exponents, unless it overflows. */
static inline bool ga_has_exponents(const ga_folding *f)
{
    return f->kind == GA_MULTIPLIES || (f->kind == GA_PICKS && f->numbers == 2);
}

static inline ga_totals ga_totals_from(const ga_folding *f, ga_totals totals, int64_t first)
{
    return (ga_totals){totals.values + first * f->channels, totals.exponents + first * f->channels};
}

static inline int ga_lines_of(const ga_tile_program *p, const ga_tile *tile)
{
    return (int)(p->axes == GA_BOTH ? 1 : p->axes == GA_DOWN ? tile->cols : tile->rows);
}

static inline long double ga_widened(double value, int64_t exponent)
{
    return exponent == 0 ? value
                         : ldexpl((long double)value, (int)ga_max(-4096, ga_min(exponent, 4096)));
}

void ga_folding_init(ga_folding *f, const ga_tile_program *p, const ga_value *value);
/* Makes it take its cells as the table of reductions says, and a product's one by one. */
void ga_folding_make_plain(ga_folding *f);
/* Returns whether the totals have exponents. */
bool ga_fold_region(const ga_folding *f, ga_interpreter *in, const ga_tile *region,
                    ga_totals totals);
void ga_merge_totals(const ga_folding *f, ga_totals totals, ga_totals more, int lines);
long double ga_finish_total(const ga_folding *f, long double x);
/* Turns totals into results, in place. */
void ga_finish_totals(const ga_folding *f, ga_totals totals, int lines, bool is_scaled);
/* Rounds the results to their type. Returns whether one saturated. */
bool ga_store_results(const ga_folding *f, void *results, const double *values, int lines);

/* reduce_int64.c: a total for each of the region's lines. */
void ga_fold_int64(ga_interpreter *in, const ga_value *value, const ga_tile *region,
                   ga_wide *totals);
/* Merges the totals of each line's parts into its result. Returns whether one saturated. */
bool ga_store_int64(const ga_value *value, const ga_wide *totals, int64_t parts, int64_t lines,
                    void *results);

#endif
