/* Sorts, and the extreme of a line with its place. Each may give whatever some values within the
 * cells' allowances give. */
#include "reference/elementwise.h"

#include <float.h>
#include <omp.h>
#include <stdlib.h>

/* The deviation that stands for a change of places, as a share of what that may change. */
#define SWAP_NOISE (1.0L / 4)

/* A cell, negated if the sort descends. */
typedef struct entry {
    long double key;
    /* No cell up to this one can be above the first, and none from this one on below the second. */
    long double upper, lower;
    double error;
    int32_t place;
    int8_t side; /* of all the numbers that a NaN comes on: -1 or 1; else 0 */
} entry;

typedef struct sorter {
    const ga_evaluation *e;
    const ga_node *node;
    const ga_table *out;
    ga_shape from;
    int64_t length;
    int32_t (*ranks)[2]; /* as in GA_REFERENCE_RANKS; may be NULL */
} sorter;

/* Over GA_BOTH, the line goes down one column after another. */
static ga_line part_of(const sorter *s, int64_t which, int64_t first)
{
    const int64_t rows = s->from.rows;
    if (s->node->axes == GA_BOTH && rows > 1)
        return (ga_line){first % rows, first / rows, 1, 0,
                         (int)ga_min(GA_LINE_CELLS, rows - first % rows)};
    return ga_reduced_line(s->node->axes, s->from.cols, which, first, s->length);
}

static void read_line(const sorter *s, int64_t which, entry *entries)
{
    const ga_statistic how = s->node->statistic;
    for (int64_t first = 0; first < s->length;) {
        ga_bounded cells[GA_LINE_CELLS];
        const ga_line line = part_of(s, which, first);
        ga_evaluate_line(s->e, s->node->args[0], line, cells, NULL);
        for (int i = 0; i < line.count; i++, first++) {
            const ga_bounded x = ga_limit_range(cells[i], s->from.dtype);
            entry *own = &entries[first];
            *own = (entry){.key = how.descends ? -x.re : x.re,
                           .error = x.error > DBL_TRUE_MIN ? (double)x.error : 0,
                           .place = (int32_t)first};
            if (isnan(x.re)) {
                own->side = how.descends && !how.is_extreme ? -1 : 1;
                own->key = own->side * (long double)INFINITY;
            }
            if (isinf(own->key) && own->error > 0)
                own->error = INFINITY;
        }
    }
}

static int compare(const void *first, const void *second)
{
    const entry *x = first;
    const entry *y = second;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return x->side != y->side ? x->side - y->side : (x->place > y->place) - (x->place < y->place);
}

static long double highest(const entry *x)
{
    return isinf(x->error) ? INFINITY : x->key + x->error;
}

static long double lowest(const entry *x)
{
    return isinf(x->error) ? -INFINITY : x->key - x->error;
}

static long double distance(long double x, long double y)
{
    return x == y ? 0 : fabsl(x - y);
}

/* Gives the result's cell `index` from the entry `x`, which might also be any value from its
 * `lower` to its `upper`, or come from up to `reach` places away. */
static void give(const sorter *s, int64_t which, int64_t index, const entry *x, int64_t reach)
{
    const ga_evaluation *e = s->e;
    const ga_statistic how = s->node->statistic;
    const long double above = distance(x->upper, x->key);
    const long double below = distance(x->lower, x->key);
    ga_bounded cell = {x->side        ? NAN
                       : how.descends ? -x->key
                                      : x->key,
                       0, above > below ? above : below};
    long double doubt = isinf(cell.error) ? INFINITY : cell.error - x->error;
    ga_replicas replicas = {.spread = 0};
    if (how.gives_places) {
        cell = (ga_bounded){x->place + 1, 0, reach};
        doubt = reach;
    } else if (s->out->replicas && ga_passes_on_error(e, s->node->args[0])) {
        const ga_line line = part_of(s, which, x->place);
        ga_evaluate_cell(e, s->node->args[0], line.row, line.col, &replicas);
    }
    ga_table_set(s->out, index, cell);
    if (!s->out->replicas)
        return;
    ga_replicas_add_noise(&replicas, &e->lanes, (ga_seed){ga_id_of(e, s->node), index, index},
                          doubt > 0 ? SWAP_NOISE * doubt : 0);
    ga_table_set_replicas(s->out, index, &replicas);
}

/* Whether rounding may take a cell from one side of the gap between these two to the other. Exact
 * ties stay as they are, since the sort is stable. */
static bool may_cross(const entry *x, const entry *next)
{
    return x->upper >= next->lower &&
           (x->upper > x->key || next->lower < next->key || isinf(x->error) || isinf(next->error));
}

/* Whether x comes before y, whatever values they have. */
static bool surely_precedes(long double upper, const entry *x, long double lower, const entry *y)
{
    return upper < lower || (upper == lower && x->side < y->side && x->error + y->error == 0);
}

static void find_ranks(const sorter *s, int64_t which, const entry *entries)
{
    for (int64_t k = 0; k < s->length; k++) {
        const entry *x = &entries[k];
        int64_t first = k;
        int64_t last = k;
        /* The steps grow while they succeed, as most cells have few rivals or none. */
        for (int64_t step = 1; step > 0;) {
            const bool goes_on =
                first >= step &&
                !surely_precedes(entries[first - step].upper, &entries[first - step], lowest(x), x);
            first -= goes_on ? step : 0;
            step = goes_on ? 2 * step : step / 2;
        }
        for (int64_t step = 1; step > 0;) {
            const bool goes_on =
                last + step < s->length &&
                !surely_precedes(highest(x), x, entries[last + step].lower, &entries[last + step]);
            last += goes_on ? step : 0;
            step = goes_on ? 2 * step : step / 2;
        }
        s->ranks[which * s->length + x->place][0] = (int32_t)first;
        s->ranks[which * s->length + x->place][1] = (int32_t)last;
    }
}

/* Cells that have lost their digits may come in any order, and that would check nothing. */
static bool keeps_digits(const ga_evaluation *e, const entry *entries, int64_t count)
{
    long double largest = 0;
    double error = 0;
    for (const entry *x = entries; x < entries + count; x++) {
        largest = isfinite(x->key) && fabsl(x->key) > largest ? fabsl(x->key) : largest;
        error = x->error > error ? x->error : error;
    }
    return error <= ga_loose_share(e->model->half) * largest;
}

static void sort_line(const sorter *s, int64_t which, entry *entries)
{
    const int64_t n = s->length;
    qsort(entries, (size_t)n, sizeof *entries, compare);
    long double upper = -INFINITY;
    long double lower = INFINITY;
    for (int64_t k = 0; k < n; k++) {
        entry *mirror = &entries[n - 1 - k];
        entries[k].upper = upper = highest(&entries[k]) > upper ? highest(&entries[k]) : upper;
        mirror->lower = lower = lowest(mirror) < lower ? lowest(mirror) : lower;
    }
    if (s->ranks)
        find_ranks(s, which, entries);
    for (int64_t first = 0, end = 1; first < n; first = end++) {
        int64_t least = entries[first].place;
        int64_t most = least;
        for (; end < n && may_cross(&entries[end - 1], &entries[end]); end++) {
            least = ga_min(least, entries[end].place);
            most = ga_max(most, entries[end].place);
        }
        for (int64_t k = first; k < end; k++)
            give(s, which, s->node->axes == GA_DOWN ? k * s->from.cols + which : which * n + k,
                 &entries[k], ga_max(entries[k].place - least, most - entries[k].place));
    }
}

static void find_first(const sorter *s, int64_t which, entry *entries)
{
    entry best = entries[0];
    long double upper = INFINITY;
    long double lower = INFINITY;
    for (const entry *x = entries; x < entries + s->length; x++) {
        best = compare(x, &best) < 0 ? *x : best;
        upper = highest(x) < upper ? highest(x) : upper;
        lower = lowest(x) < lower ? lowest(x) : lower;
    }
    int64_t reach = 0;
    for (const entry *x = entries; x < entries + s->length; x++)
        if (lowest(x) <= upper && x->error + best.error > 0)
            reach = ga_max(reach, llabs((int64_t)x->place - best.place));
    for (int64_t k = 0; s->ranks && k < s->length; k++)
        s->ranks[which * s->length + k][0] =
            surely_precedes(upper, &best, lowest(&entries[k]), &entries[k]);
    best.upper = upper;
    best.lower = lower;
    give(s, which, which, &best, reach);
}

ga_status ga_reference_sort(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape from = e->graph->nodes[node->args[0]].shape;
    const int64_t length =
        (node->axes & GA_DOWN ? from.rows : 1) * (node->axes & GA_ACROSS ? from.cols : 1);
    const int64_t lines = from.rows * from.cols / length;
    const int parts = lines * length > GA_FEW_CELLS ? (int)ga_min(lines, omp_get_max_threads()) : 1;
    ga_known_structure *known = &ga_state_of(e, node)->structure;
    if (e->is_segment && node->statistic.gives_places && !ga_assumes(e, GA_VALUES_ONLY))
        GA_TRY(ga_allocate(known->ranks, lines * length, e->error));
    const sorter s = {e, node, out, from, length, known->ranks};
    bool is_sound = known->ranks;
    entry *entries = NULL;
    GA_TRY(ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           ga_state_of(e, node)->gives_replicas ? e->lanes.count : 0, out,
                           e->error));
    GA_TRY(ga_allocate(entries, parts * length, e->error));
#pragma omp parallel for schedule(static) reduction(&& : is_sound) if (parts > 1)
    for (int part = 0; part < parts; part++) {
        entry *own = entries + part * length;
        for (int64_t which = lines * part / parts; which < lines * (part + 1) / parts; which++) {
            read_line(&s, which, own);
            is_sound = is_sound && keeps_digits(e, own, length);
            (node->statistic.is_extreme ? find_first : sort_line)(&s, which, own);
        }
    }
    free(entries);
    if (is_sound && known->ranks)
        *known = (ga_known_structure){{GA_PLACES, node->axes, 1}, lines, length, known->ranks};
    return GA_OK;
}
