/* The cells of a comparison that use most of their allowance. */
#include "core/error.h"
#include "display/surface.h"

#include <math.h>
#include <stdlib.h>

typedef struct candidate {
    double share, error;
    int64_t cell;
} candidate;

/* The worst cells so far, as a heap with the mildest on top. Unused places are all zero. */
typedef struct shortlist {
    candidate *heap;
    size_t size;
} shortlist;

/* Where nothing is allowed, as in int32, every share is infinite and the error decides. */
static inline bool is_worse(candidate a, candidate b)
{
    if (a.share != b.share)
        return a.share > b.share;
    return a.error != b.error ? a.error > b.error : a.cell < b.cell;
}

static inline void offer(shortlist list, candidate offered)
{
    if (!is_worse(offered, list.heap[0]))
        return;
    size_t at = 0;
    for (size_t child = 1; child < list.size; child = 2 * at + 1) {
        child += child + 1 < list.size && is_worse(list.heap[child], list.heap[child + 1]);
        if (!is_worse(offered, list.heap[child]))
            break;
        list.heap[at] = list.heap[child];
        at = child;
    }
    list.heap[at] = offered;
}

typedef struct cell_search {
    const ga_comparison *comparison;
    int64_t known_worst;
    size_t capacity;
    candidate *heaps; /* one for each piece */
} cell_search;

/* The larger of the two results' errors, with NaN as infinity. */
static void read_larger(const ga_comparison *comparison, int64_t first, int count, double *values)
{
    double second[GA_BATCH];
    ga_surface_read(ga_comparison_surface(comparison, GA_FIRST_ERROR, GA_MEASURE_ABSOLUTE), first,
                    count, values);
    ga_surface_read(ga_comparison_surface(comparison, GA_SECOND_ERROR, GA_MEASURE_ABSOLUTE), first,
                    count, second);
    for (int i = 0; i < count; i++) {
        const double larger = values[i] > second[i] ? values[i] : second[i];
        values[i] = isunordered(values[i], second[i]) ? INFINITY : larger;
    }
}

static void search_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    const cell_search *s = context;
    const shortlist list = {s->heaps + (size_t)piece * s->capacity, s->capacity};
    double errors[GA_BATCH];
    for (; first < end; first += GA_BATCH) {
        const int count = ga_batch_size(first, end);
        const double *allowed = (const double *)s->comparison->allowed->cells + first;
        read_larger(s->comparison, first, count, errors);
        for (int i = 0; i < count; i++) {
            if (errors[i] <= 0)
                continue;
            const double share = isinf(allowed[i]) ? 0 : errors[i] / allowed[i];
            offer(list, (candidate){share, errors[i], first + i});
        }
    }
}

static int worst_first(const void *a, const void *b)
{
    const candidate *x = a;
    const candidate *y = b;
    return is_worse(*y, *x) - is_worse(*x, *y);
}

/* The verdict knows the reference to more digits than the comparison keeps, so its worst cell
 * leads even where these errors would put another first. */
static size_t write_list(const cell_search *s, size_t candidates, int64_t *cells)
{
    qsort(s->heaps, candidates, sizeof *s->heaps, worst_first);
    const double *max_error = s->comparison->max_error;
    size_t count = 0;
    if (max_error[0] != 0 || max_error[1] != 0)
        cells[count++] = s->known_worst;
    const bool is_listed = count > 0;
    for (size_t i = 0; i < candidates && count < s->capacity && s->heaps[i].error > 0; i++) {
        if (!is_listed || s->heaps[i].cell != s->known_worst)
            cells[count++] = s->heaps[i].cell;
    }
    return count;
}

ga_status ga_worst_cells(const ga_comparison *comparison, const ga_observer *observer,
                         size_t capacity, int64_t *cells, size_t *count, ga_error *error)
{
    *count = 0;
    for (ga_subject side = GA_FIRST_ERROR; side <= GA_SECOND_ERROR; side++)
        GA_TRY(ga_surface_check(ga_comparison_surface(comparison, side, GA_MEASURE_SHARE), error));
    if (capacity == 0)
        return GA_OK;
    const ga_matrix *shape = comparison->allowed;
    const int64_t total = shape->rows * shape->cols;
    cell_search s = {comparison, comparison->worst_row * shape->cols + comparison->worst_col,
                     capacity < (size_t)total ? capacity : (size_t)total, NULL};
    const size_t candidates = s.capacity * (size_t)ga_piece_count(total);
    GA_TRY(ga_allocate(s.heaps, candidates, error));
    const ga_status status =
        ga_for_pieces(total, ga_piece_size(total), search_piece, &s, "Ranking", observer, error);
    if (status == GA_OK)
        *count = write_list(&s, candidates, cells);
    free(s.heaps);
    return status;
}
