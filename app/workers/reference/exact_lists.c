/* Lists of offsets, which rounding may have changed. */
#include "reference/reference.h"

int64_t ga_offset_at(const ga_evaluation *e, int32_t id, int64_t index, int64_t count,
                     bool *is_open)
{
    const int64_t cols = e->graph->nodes[id].shape.cols;
    const ga_bounded offset = ga_evaluate_cell(e, id, index / cols, index % cols, NULL);
    const long double whole = roundl(offset.re);
    const bool is_within = whole >= 0 && whole < count;
    *is_open |= !is_within || !(offset.error < 0.5);
    return is_within ? (int64_t)whole : -1;
}

typedef struct census {
    int64_t set, doubted[2]; /* the latter by whether they are set */
    int64_t first_doubted, last_doubted;
} census;

static bool is_doubted(const ga_table *mask, int64_t i)
{
    return ga_table_read(mask, GA_ERROR, i) >= 0.5;
}

static census count_cells(const ga_table *mask)
{
    census c = {.first_doubted = INT64_MAX};
    for (int64_t i = 0; i < ga_table_cells(mask); i++) {
        const bool is_set = mask->planes[GA_RE][i] != 0;
        c.set += is_set;
        if (!is_doubted(mask, i))
            continue;
        c.doubted[is_set]++;
        c.first_doubted = ga_min(c.first_doubted, i);
        c.last_doubted = i;
    }
    return c;
}

/* The count is the device's, so as many doubted cells change sides as that takes. Unless that is
 * all of them or none, it is open which, and so is every offset among them. */
ga_status ga_reference_find(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    ga_table mask = {0};
    const int64_t wanted = node->shape.rows * node->shape.cols;
    ga_status status = ga_tabulate(e, node->args[0], GA_WITH_ERRORS, false, &mask);
    if (status == GA_OK)
        status = ga_table_create(node->shape, GA_WITH_ERRORS, 0, out, e->error);
    const census c = status == GA_OK ? count_cells(&mask) : (census){0};
    const int64_t doubted_and_set = wanted - (c.set - c.doubted[true]);
    const bool is_open =
        doubted_and_set > 0 && doubted_and_set < c.doubted[false] + c.doubted[true];
    int64_t missing = wanted - c.set;
    for (int64_t i = 0, found = 0; status == GA_OK && found < wanted && i < ga_table_cells(&mask);
         i++) {
        bool is_set = mask.planes[GA_RE][i] != 0;
        if (is_doubted(&mask, i) && (is_set ? missing < 0 : missing > 0)) {
            is_set = !is_set;
            missing += is_set ? -1 : 1;
        }
        const bool is_unknown = is_open && i >= c.first_doubted && i <= c.last_doubted;
        if (is_set)
            ga_table_set(
                out, found++,
                (ga_bounded){i, 0,
                             is_unknown ? (long double)(c.last_doubted - c.first_doubted) : 0});
    }
    ga_table_free(&mask);
    return status;
}
