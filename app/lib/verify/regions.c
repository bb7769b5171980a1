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

/* The rows, or the columns, that have bad cells. `first` and `last` count among those checked. */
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

static void name_region(ga_finding *finding, const lines *rows, const lines *cols, bool is_on_edge)
{
    const int64_t bad = finding->lenient.beyond;
    const bool spans[2] = {is_all(rows), is_all(cols)};
    const bool is_vector = rows->checked == 1 || cols->checked == 1;
    const bool has_shape =
        (is_range(rows) || is_periodic(rows)) && (is_range(cols) || is_periodic(cols));
    const bool is_filled = (double)bad > FILLED * (double)rows->count * (double)cols->count;
    const lines *across = spans[0] ? cols : rows;
    const bool is_few_lines =
        spans[0] != spans[1] && !is_vector && 4 * across->count <= across->checked;
    const char *checked = rows->numbers ? " in the checked rows" : "";
    char where[192] = "";
    if (!is_filled || (spans[0] && spans[1]) || !(has_shape || is_few_lines)) {
        if (is_on_edge)
            ga_name_cause(
                finding, GA_WRONG, GA_CAUSE_STRIPE,
                "All bad cells%s lie along its edges. Check the halo and the bounds test.",
                checked);
        return;
    }
    if (!spans[0])
        describe(rows, where, sizeof where);
    GA_APPEND(where, "%s", spans[0] || spans[1] ? "" : ", ");
    if (!spans[1])
        describe(cols, where, sizeof where);
    const bool is_stripe =
        is_periodic(rows) || is_periodic(cols) || (!is_vector && (spans[0] || spans[1]));
    ga_name_cause(finding, GA_WRONG, is_stripe ? GA_CAUSE_STRIPE : GA_CAUSE_BLOCK,
                  "All bad cells%s lie in %s. Check the index and the bounds of what computes that "
                  "%s.",
                  checked, where, is_stripe ? "stripe" : "block");
}

ga_status ga_test_region(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    const ga_reference *reference = &ctx->lenient;
    if (finding->lenient.beyond < 2)
        return GA_OK;
    lines rows = {"row", ctx->sample.count > 0 ? ctx->sample.rows : NULL,
                  .checked = reference->value->rows};
    lines cols = {"column", .checked = result->cols};
    rows.is_bad = calloc((size_t)(rows.checked + cols.checked), sizeof(bool));
    if (!rows.is_bad)
        return ga_fail_memory(ctx->error, rows.checked + cols.checked);
    cols.is_bad = rows.is_bad + rows.checked;
    bool is_on_edge = ga_min(result->rows, result->cols) > 4 * WIDEST_EDGE &&
                      finding->lenient.beyond >= ga_min(rows.checked, cols.checked);
    for (int64_t i = 0; i < rows.checked; i++) {
        const int64_t row = number_of(&rows, i) - 1;
        for (int64_t col = 0; col < cols.checked; col++) {
            if (ga_is_allowed(ga_cell_of(result, row * result->cols + col), reference,
                              i * result->cols + col))
                continue;
            rows.is_bad[i] = cols.is_bad[col] = true;
            is_on_edge &= ga_min(ga_min(row, result->rows - 1 - row),
                                 ga_min(col, result->cols - 1 - col)) < WIDEST_EDGE;
        }
    }
    summarise(&rows);
    summarise(&cols);
    name_region(finding, &rows, &cols, is_on_edge);
    free(rows.is_bad);
    return GA_OK;
}
