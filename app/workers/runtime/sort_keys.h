/* Cells as unsigned keys of their own size, which rise in the order that a sort wants. So the
 * backends need code only for keys of 4 and of 8 bytes. */
#ifndef GA_RUNTIME_SORT_KEYS_H
#define GA_RUNTIME_SORT_KEYS_H

#include "expr/plan.h"

/* The key of a cell's bits is bits ^ sign ^ flip, and also ^ `negative` if the sign is set. */
typedef struct ga_key_rule {
    uint64_t flip, negative;
    uint64_t infinity; /* bits that exceed this without their sign are NaN */
    uint64_t nan;      /* the key of any of those */
    /* Where places are wanted, -0 must tie with 0. These are its bits then, and else those of 0. */
    uint64_t minus_zero;
} ga_key_rule;

/* Cell k of line i is at i·line_stride + k·cell_stride, in the step's input and in its results. */
typedef struct ga_sorting {
    const void *cells;
    void *sorted;   /* may be NULL */
    double *places; /* may be NULL */
    int64_t lines, length, line_stride, cell_stride;
    ga_key_rule rule;
} ga_sorting;

/* Over GA_BOTH, the matrix in row order is one line. */
static inline ga_sorting ga_sorting_of(const ga_step *step)
{
    const ga_tensor *in = &step->in[0];
    const ga_statistic how = step->statistic;
    const bool is_wide = ga_dtype_size(in->dtype) == sizeof(uint64_t);
    const bool is_whole = ga_dtype_is_integer(in->dtype);
    const uint64_t all = is_wide ? UINT64_MAX : UINT32_MAX;
    const bool is_down = step->axes == GA_DOWN && in->cols > 1;
    ga_sorting s;
    s.cells = in->data;
    s.sorted = how.gives_places ? NULL : step->out.data;
    s.places = (double *)(how.gives_places        ? step->out.data
                          : step->input_count > 1 ? step->in[1].data
                                                  : NULL);
    s.lines = is_down ? in->cols : step->axes == GA_ACROSS ? in->rows : 1;
    s.length = in->rows * in->cols / s.lines;
    s.line_stride = is_down ? 1 : s.length;
    s.cell_stride = is_down ? s.lines : 1;
    s.rule.flip = how.descends ? all : 0;
    s.rule.negative = is_whole ? 0 : all / 2;
    s.rule.infinity = is_whole ? all : is_wide ? 0x7FF0000000000000U : 0x7F800000U;
    s.rule.nan = how.is_extreme ? all : all ^ s.rule.flip;
    s.rule.minus_zero = s.places && !is_whole ? all / 2 + 1 : 0;
    return s;
}

/* Unlike `places` above, this holds before the step is bound to memory. */
static inline bool ga_sort_gives_places(const ga_step *step)
{
    return step->statistic.gives_places || step->input_count > 1;
}

#endif
