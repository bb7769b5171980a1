#include "expr/label_lists.h"

#include "core/array.h"
#include "core/dtype.h"

#include <string.h>

/* A loop that shuffles rows one by one makes a long list in each pass. After so many runs, which
 * take about a second, only short lists are made. */
enum { MOST_WORK = 1 << 24, FEW_RUNS = 64 };

static ga_labels *make_list(const ga_label_run *runs, int32_t count)
{
    ga_labels *list = calloc(1, ga_labels_bytes(count));
    if (list)
        memcpy(list->runs, runs, (size_t)(list->count = count) * sizeof *runs);
    return list;
}

bool ga_labels_copy(const ga_labels *labels, ga_labels **copy)
{
    *copy = labels ? make_list(labels->runs, labels->count) : NULL;
    return *copy || !labels;
}

bool ga_label_pool_open(ga_label_pool *pool)
{
    *pool = (ga_label_pool){.lost = make_list(&(ga_label_run){INT32_MAX, GA_LOST_LABEL, 0}, 1)};
    return pool->lost;
}

void ga_label_pool_sweep(ga_label_pool *pool)
{
    for (ga_labels **link = &pool->lists; *link;) {
        ga_labels *list = *link;
        if (list->is_reached) {
            list->is_reached = false;
            link = &list->next;
        } else {
            *link = list->next;
            free(list);
        }
    }
}

void ga_label_pool_close(ga_label_pool *pool)
{
    ga_label_pool_sweep(pool);
    free(pool->lost);
    free(pool->runs);
    *pool = (ga_label_pool){0};
}

/* ---- Making a list --------------------------------------------------------------------------- */

/* Whether the last run can take these lines too. */
static bool extend(ga_label_pool *pool, int64_t first, int64_t step, int64_t count)
{
    ga_label_run *last = &pool->runs[pool->count - 1];
    const int64_t length = last->end - (pool->count > 1 ? last[-1].end : 0);
    const int64_t own =
        length == 1 && first > 0 && last->first > 0 ? first - last->first : last->step;
    if ((first > 0) != (last->first > 0) || last->first + length * own != first ||
        (count > 1 && step != own))
        return false;
    last->step = (int32_t)own;
    last->end += (int32_t)count;
    return true;
}

void ga_labels_add(ga_label_pool *pool, int64_t first, int64_t step, int64_t count)
{
    const int64_t end = (pool->count > 0 ? pool->runs[pool->count - 1].end : 0) + count;
    pool->work++;
    pool->is_full |= end > INT32_MAX;
    if (pool->is_full || count == 0 || (pool->count > 0 && extend(pool, first, step, count)))
        return;
    ga_label_run *runs = pool->count < (pool->work > MOST_WORK ? FEW_RUNS : GA_MOST_LABEL_RUNS)
                             ? ga_array_grow(pool->runs, (size_t)pool->count, sizeof *runs)
                             : NULL;
    pool->is_full = !runs;
    if (runs)
        (pool->runs = runs)[pool->count++] =
            (ga_label_run){(int32_t)end, (int32_t)first, count > 1 ? (int32_t)step : 0};
}

const ga_labels *ga_labels_finish(ga_label_pool *pool)
{
    const int32_t count = pool->count;
    const bool is_full = pool->is_full;
    pool->count = 0;
    pool->is_full = false;
    if (!is_full && (count == 0 || (count == 1 && pool->runs->first == GA_NO_LABEL)))
        return NULL;
    ga_labels *list = is_full ? NULL : make_list(pool->runs, count);
    if (!list)
        return pool->lost;
    list->next = pool->lists;
    return pool->lists = list;
}

/* ---- Reading one ----------------------------------------------------------------------------- */

/* The run that a line is in, with the number of that line. */
typedef struct stretch {
    int64_t start, end, label, step;
} stretch;

static stretch stretch_at(const ga_labels *labels, int64_t line)
{
    const int32_t count = labels ? labels->count : 0;
    int32_t low = 0;
    for (int32_t high = count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (labels->runs[middle].end <= line)
            low = middle + 1;
        else
            high = middle;
    }
    const int64_t start = low > 0 ? labels->runs[low - 1].end : 0;
    if (low == count)
        return (stretch){start, INT64_MAX, GA_NO_LABEL, 0};
    const ga_label_run run = labels->runs[low];
    return (stretch){start, run.end, run.first + (line - start) * run.step, run.step};
}

int32_t ga_label_at(const ga_labels *labels, int64_t line)
{
    return (int32_t)stretch_at(labels, line).label;
}

bool ga_labels_name_any(const ga_labels *labels)
{
    for (int32_t i = 0; labels && i < labels->count; i++)
        if (labels->runs[i].first > 0)
            return true;
    return false;
}

/* ---- Lists from lists ------------------------------------------------------------------------ */

static void add_lines(ga_label_pool *pool, const ga_labels *labels, int64_t line, int64_t step,
                      int64_t count)
{
    while (count > 0 && !pool->is_full) {
        const stretch own = stretch_at(labels, line);
        const int64_t room = step > 0 ? own.end - 1 - line : line - own.start;
        const int64_t taken = step == 0 ? count : ga_min(count - 1, room / llabs(step)) + 1;
        ga_labels_add(pool, own.label, taken > 1 ? own.step * step : 0, taken);
        line += taken * step;
        count -= taken;
    }
}

const ga_labels *ga_labels_pick(ga_label_pool *pool, const ga_labels *labels, ga_positions at)
{
    if (!labels || labels == pool->lost)
        return labels;
    if (!at.list && at.first == 0 && at.step == 1 &&
        at.count == labels->runs[labels->count - 1].end)
        return labels;
    if (!at.list)
        add_lines(pool, labels, at.first, at.step, at.count);
    for (int64_t i = 0; at.list && i < at.count && !pool->is_full; i++)
        ga_labels_add(pool, ga_label_at(labels, at.list[i]), 0, 1);
    return ga_labels_finish(pool);
}

const ga_labels *ga_labels_join(ga_label_pool *pool, const ga_labels *first, int64_t first_length,
                                const ga_labels *second, int64_t second_length)
{
    if (!first && !second)
        return NULL;
    add_lines(pool, first, 0, 1, first_length);
    add_lines(pool, second, 0, 1, second_length);
    return ga_labels_finish(pool);
}

static const ga_labels *merge(ga_label_pool *pool, const ga_labels *a, const ga_labels *b,
                              int64_t length, bool replaces)
{
    if (!a || !b || a == b)
        return b ? b : a;
    for (int64_t line = 0; line < length && !pool->is_full;) {
        const stretch x = stretch_at(a, line);
        const stretch y = stretch_at(b, line);
        const int64_t count = ga_min(ga_min(x.end, y.end), length) - line;
        pool->is_full = !replaces && x.label > 0 && y.label > 0 &&
                        (x.label != y.label || (count > 1 && x.step != y.step));
        const bool is_first = y.label == GA_NO_LABEL || (!replaces && x.label == GA_LOST_LABEL);
        ga_labels_add(pool, is_first ? x.label : y.label, is_first ? x.step : y.step, count);
        line += count;
    }
    return ga_labels_finish(pool);
}

const ga_labels *ga_labels_combine(ga_label_pool *pool, const ga_labels *a, const ga_labels *b,
                                   int64_t length)
{
    return merge(pool, a, b, length, false);
}

const ga_labels *ga_labels_replace(ga_label_pool *pool, const ga_labels *old,
                                   const ga_labels *fresh, int64_t length)
{
    return merge(pool, old, fresh, length, true);
}

static int64_t position_of(ga_positions at, int64_t index)
{
    return at.list ? at.list[index] : at.first + index * at.step;
}

static void add_scattered(ga_label_pool *pool, const ga_labels *labels, int64_t length,
                          ga_positions at, const ga_labels *part)
{
    int32_t *lines =
        length <= MOST_WORK - pool->work ? malloc((size_t)length * sizeof *lines) : NULL;
    pool->is_full = !lines;
    for (int64_t i = 0; lines && i < length; i++)
        lines[i] = ga_label_at(labels, i);
    for (int64_t i = 0; lines && i < at.count; i++)
        if (position_of(at, i) < length)
            lines[position_of(at, i)] = ga_label_at(part, i);
    for (int64_t i = 0; lines && i < length; i++)
        ga_labels_add(pool, lines[i], 0, 1);
    free(lines);
}

static bool has_same_runs(const ga_labels *a, const ga_labels *b)
{
    return a == b || (a && b && a->count == b->count &&
                      memcmp(a->runs, b->runs, (size_t)a->count * sizeof *a->runs) == 0);
}

const ga_labels *ga_labels_place(ga_label_pool *pool, const ga_labels *labels, int64_t length,
                                 ga_positions at, const ga_labels *part)
{
    if (has_same_runs(ga_labels_pick(pool, labels, at), part)) /* as in X(k, :) = 2 * X(k, :) */
        return labels;
    if (at.list || at.step != 1) {
        add_scattered(pool, labels, length, at, part);
    } else {
        add_lines(pool, labels, 0, 1, at.first);
        add_lines(pool, part, 0, 1, at.count);
        add_lines(pool, labels, at.first + at.count, 1, length - at.first - at.count);
    }
    return ga_labels_finish(pool);
}
