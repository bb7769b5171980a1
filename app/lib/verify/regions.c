/* The block or stripe that holds a wrong result's bad cells. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <inttypes.h>
#include <stdlib.h>

/* Bad cells must fill this share of a region. Some may be right by chance, as zeros are. */
#define FILLED 0.35
enum { WIDEST_EDGE = 3 };

/* The rows, the columns or the pages that have bad cells. `first` and `last` count among those
 * checked. */
typedef struct lines {
    const char *noun;
    const int64_t *numbers; /* of those checked; NULL if all are */
    bool *is_bad;
    int64_t checked, count, first, last;
    int64_t period; /* the greatest common divisor of their distances */
} lines;

static int64_t number_of(const lines *l, int64_t i)
{
    return (l->numbers ? l->numbers[i] : i) + 1;
}

static void summarise(lines *l)
{
    for (int64_t i = 0; i < l->checked; i++) {
        if (!l->is_bad[i])
            continue;
        l->first = l->count++ == 0 ? i : l->first;
        l->last = i;
        for (int64_t other = number_of(l, i) - number_of(l, l->first); other > 0;) {
            const int64_t rest = l->period % other;
            l->period = other;
            other = rest;
        }
    }
}

static bool is_periodic(const lines *l)
{
    const int64_t span = number_of(l, l->last) - number_of(l, l->first);
    const int64_t places = span / ga_max(l->period, 1) + 1;
    return l->count >= 3 && l->period > 1 &&
           (l->numbers || (double)l->count > FILLED * (double)places);
}

static bool is_range(const lines *l)
{
    return !is_periodic(l) && (double)l->count > FILLED * (double)(l->last - l->first + 1);
}

static bool is_all(const lines *l)
{
    return is_range(l) && 10 * (l->last - l->first + 1) >= 9 * l->checked &&
           (l->count < l->last - l->first + 1 || l->count == l->checked);
}

static void describe(const lines *l, char *text, size_t size)
{
    const int64_t first = number_of(l, l->first);
    const int64_t last = number_of(l, l->last);
    if (l->count == 1)
        ga_append(text, size, "%s %" PRId64, l->noun, first);
    else if (is_periodic(l))
        ga_append(text, size, "%ss %" PRId64 ", %" PRId64 " and so on up to %" PRId64, l->noun,
                  first, first + l->period, last);
    else if (l->count == 2)
        ga_append(text, size, "%ss %" PRId64 " and %" PRId64, l->noun, first, last);
    else if (is_range(l))
        ga_append(text, size, "%ss %" PRId64 " to %" PRId64, l->noun, first, last);
    else
        ga_append(text, size, "%" PRId64 " %ss from %" PRId64 " to %" PRId64, l->count, l->noun,
                  first, last);
}

enum { ROWS, COLS, PAGES, AXES };

static void name_region(ga_finding *finding, const lines axes[AXES], bool is_on_edge)
{
    const lines *part = NULL; /* one that the bad cells do not span */
    int parts = 0;
    int long_axes = 0;
    bool has_shape = true;
    bool repeats = false;
    double region_cells = 1;
    char where[192] = "";
    for (const lines *l = axes; l < axes + AXES; l++) {
        long_axes += l->checked > 1;
        has_shape &= is_range(l) || is_periodic(l);
        repeats |= is_periodic(l);
        region_cells *= (double)l->count;
        if (is_all(l))
            continue;
        part = l;
        GA_APPEND(where, "%s", parts++ == 0 ? "" : l == &axes[PAGES] ? " of " : ", ");
        describe(l, where, sizeof where);
    }
    const bool is_filled = (double)finding->lenient.beyond > FILLED * region_cells;
    const bool is_few_lines = parts == 1 && long_axes > 1 && 4 * part->count <= part->checked;
    const bool spans_pages = axes[PAGES].checked > 1 && part != &axes[PAGES];
    const char *checked = axes[ROWS].numbers ? " in the checked rows" : "";
    if (!is_filled || parts == 0 || !(has_shape || is_few_lines)) {
        if (is_on_edge)
            ga_name_cause(finding, GA_WRONG, GA_CAUSE_STRIPE,
                          "All bad cells%s lie along %s edges. Check the halo and the bounds test.",
                          checked, axes[PAGES].checked > 1 ? "its pages'" : "its");
        return;
    }
    const bool is_stripe = repeats || (is_all(&axes[ROWS]) != is_all(&axes[COLS]) &&
                                       axes[ROWS].checked > 1 && axes[COLS].checked > 1);
    ga_name_cause(finding, GA_WRONG, is_stripe ? GA_CAUSE_STRIPE : GA_CAUSE_BLOCK,
                  "All bad cells%s lie in %s%s. Check the index and the bounds of what computes "
                  "that %s.",
                  checked, where, spans_pages ? " of each page" : "",
                  is_stripe ? "stripe" : "block");
}

ga_status ga_test_region(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    const ga_reference *reference = &ctx->lenient;
    if (finding->lenient.beyond < 2)
        return GA_OK;
    const int64_t pages = ga_matrix_pages(result);
    const int64_t page_rows = ga_matrix_page_rows(result);
    lines axes[AXES] = {[ROWS] = {"row", ctx->sample.count > 0 ? ctx->sample.rows : NULL,
                                  .checked = reference->value->rows / pages},
                        [COLS] = {"column", .checked = result->cols},
                        [PAGES] = {"page", .checked = pages}};
    const int64_t rows = axes[ROWS].checked;
    GA_TRY(ga_allocate(axes[ROWS].is_bad, rows + result->cols + pages, ctx->error));
    axes[COLS].is_bad = axes[ROWS].is_bad + rows;
    axes[PAGES].is_bad = axes[COLS].is_bad + result->cols;
    bool is_on_edge = ga_min(page_rows, result->cols) > 4 * WIDEST_EDGE &&
                      finding->lenient.beyond >= ga_min(rows, result->cols);
    for (int64_t i = 0; i < pages * rows; i++) {
        const int64_t row = number_of(&axes[ROWS], i % rows) - 1;
        const int64_t first = (i / rows * page_rows + row) * result->cols;
        for (int64_t col = 0; col < result->cols; col++) {
            if (ga_is_allowed(ga_cell_of(result, first + col), reference, i * result->cols + col))
                continue;
            axes[ROWS].is_bad[i % rows] = axes[COLS].is_bad[col] = true;
            axes[PAGES].is_bad[i / rows] = true;
            is_on_edge &= ga_min(ga_min(row, page_rows - 1 - row),
                                 ga_min(col, result->cols - 1 - col)) < WIDEST_EDGE;
        }
    }
    for (int axis = 0; axis < AXES; axis++)
        summarise(&axes[axis]);
    name_region(finding, axes, is_on_edge);
    free(axes[ROWS].is_bad);
    return GA_OK;
}
