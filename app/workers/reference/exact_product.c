/* Products: in float64 for single precision, and in double-double for double precision and small
 * integers.
 */
#include "reference/halves.h"
#include "reference/product.h"

#include <float.h>

/* Beyond this share of its line's largest cell, an error is no longer small beside it. */
#define MOSTLY_ERROR 1e-3

typedef struct product {
    const ga_evaluation *e;
    const ga_node *node;
    ga_factor *a, *b;
    int64_t terms;
    double tiny;      /* terms this small may have underflowed */
    ga_table squares; /* each cell's sum of squared terms, in the units of its two lines */
    ga_table replay;  /* may be without planes */
    const ga_table *out;
} product;

static bool is_mostly_error(const ga_line_norms *line)
{
    return line->largest.error > MOSTLY_ERROR * line->largest.size;
}

/* What the replicas miss: terms too small for their range, and products of two errors. */
static double missed_noise(const ga_line_norms *a, const ga_line_norms *b, double terms)
{
    if (a->largest.error + b->largest.error == 0)
        return 0;
    const double range = GA_SINGLE_BOTTOM / GA_SINGLE_TOP;
    const double lost = terms * (range * a->largest.error * b->largest.size +
                                 range * b->largest.error * a->largest.size);
    if (!is_mostly_error(a) || !is_mostly_error(b))
        return lost;
    return lost + terms * a->largest.error * b->largest.error / 64;
}

/* An infinite or NaN result is certain unless overflow had a hand in it, or a factor's error, or
 * complex arithmetic, where each library has its own way with infinities. */
static long double non_finite_error(const product *p, const ga_line_norms *a,
                                    const ga_line_norms *b)
{
    const bool has_finite_factors = isfinite(a->largest.size) && isfinite(b->largest.size);
    if (has_finite_factors)
        ga_report_hazard(p->e, p->node, GA_MAY_OVERFLOW);
    const long double largest_sum = (long double)a->largest_finite * b->largest_finite * p->terms;
    const bool is_unbounded = ga_dtype_is_complex(p->node->shape.dtype) ||
                              !(largest_sum < ga_largest_of(p->node->shape.dtype)) ||
                              isinf(a->largest.error + b->largest.error);
    return is_unbounded ? INFINITY : 0;
}

static void conclude_cell(const product *p, int64_t row, int64_t col)
{
    const ga_evaluation *e = p->e;
    const ga_table *out = p->out;
    const ga_line_norms *a = &p->a->lines[row];
    const ga_line_norms *b = &p->b->lines[col];
    const int64_t index = row * out->cols + col;
    if (p->replay.planes[GA_RE] && ga_assumes(e, GA_IN_ORDER))
        ga_table_set(out, index, ga_table_get(&p->replay, index));
    const double size = ga_table_size(out, index);
    if (!isfinite(size)) {
        out->planes[GA_ERROR][index] = (double)non_finite_error(p, a, b);
        return;
    }
    const double terms = (double)ga_min(a->nonzeros, b->nonzeros) * (out->planes[GA_IM] ? 2 : 1);
    const double root = sqrt(ga_table_read(&p->squares, GA_RE, index));
    const double length = root * p->a->units[row] * p->b->units[col];
    const bool is_whole = !a->has_fractions && !b->has_fractions && !ga_sums_in_half(e, p->node) &&
                          a->largest.error + b->largest.error == 0;
    double noise = missed_noise(a, b, terms);
    double bound = 0;
    if (length > 0 && !(is_whole && ga_holds_whole_sum(p->node, terms, length))) {
        const ga_sum sum = {terms, size / length,
                            ga_table_read(&p->replay, GA_ERROR, index) / length};
        noise += length * ga_sum_noise(e, p->node, sum);
    }
    if ((root > 0 || noise > 0) && length < p->tiny * terms) {
        bound = terms * ga_underflow_of(e, p->node->shape.dtype);
        ga_report_hazard(e, p->node, GA_MAY_UNDERFLOW);
    }
    /* Whether a partial sum overflows depends on the order. */
    if (length > 0x1p64 && ga_may_overflow(e, p->node, sqrt(terms) * (long double)length))
        bound = INFINITY;
    ga_conclude_cell(e, p->node, out, index, bound, noise);
}

static void conclude_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    (void)first, (void)step;
    for (int i = 0; i < line.count; i++)
        conclude_cell(context, line.row + i * line.row_step, line.col + i * line.col_step);
}

static bool has_errors(const product *p, ga_side side)
{
    const ga_factor *factor = side == GA_LEFT ? p->a : p->b;
    const int64_t count = side == GA_LEFT ? factor->values.rows : factor->values.cols;
    for (int64_t i = 0; !ga_assumes(p->e, GA_VALUES_ONLY) && i < count; i++)
        if (factor->lines[i].largest.error > 0)
            return true;
    return false;
}

static ga_status compute(product *p, ga_table *out)
{
    const ga_evaluation *e = p->e;
    const ga_shape shape = p->node->shape;
    GA_TRY(ga_factor_of(e, p->node, GA_LEFT, &p->a));
    GA_TRY(ga_factor_of(e, p->node, GA_RIGHT, &p->b));
    const bool inherits[2] = {has_errors(p, GA_LEFT), has_errors(p, GA_RIGHT)};
    GA_TRY(ga_result_table(e, p->node, inherits[GA_LEFT] || inherits[GA_RIGHT], out));
    if (shape.dtype == GA_INT64)
        GA_TRY(ga_multiply_int64(e, &p->a->values, &p->b->values, p->terms, out));
    else
        ga_table_multiply(e, &p->a->values, &p->b->values, p->terms, 1, out);
    if (inherits[GA_LEFT])
        GA_TRY(ga_inherit_product(e, p->node, p->a->lines, p->b, 1, out));
    if (inherits[GA_RIGHT])
        GA_TRY(ga_inherit_product(e, p->node, p->b->lines, p->a, 1, out));
    if (!ga_dtype_is_integer(shape.dtype) && !ga_assumes(e, GA_VALUES_ONLY)) {
        GA_TRY(ga_factor_square(p->a, e->error));
        GA_TRY(ga_factor_square(p->b, e->error));
        GA_TRY(ga_table_create((ga_shape){shape.rows, shape.cols, GA_FLOAT64}, 0, 0, &p->squares,
                               e->error));
        ga_table_multiply(e, &p->a->squares, &p->b->squares, p->terms, 1, &p->squares);
    }
    if (ga_sums_in_half(e, p->node) && ga_assumes(e, GA_IN_ORDER))
        ga_multiply_in_half(e, p->node, &p->a->values, &p->b->values, p->terms, out);
    else if (ga_is_replayed(e, p->node))
        GA_TRY(ga_table_replay(e, &p->a->values, &p->b->values, p->terms, shape.dtype, &p->replay));
    ga_for_each_line(shape, conclude_line, p);
    return GA_OK;
}

ga_status ga_reference_product(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    if (ga_max(ga_node_terms(e->graph, node), ga_max(node->shape.rows, node->shape.cols)) >
        INT32_MAX)
        return ga_fail(e->error, GA_BAD_INPUT,
                       "The reference for a product takes at most %d rows or columns.", INT32_MAX);
    product p = {e, node, .terms = ga_added_terms(e, node), .out = out};
    p.tiny =
        ga_least_scale(node->shape.dtype) / fmax(ga_dtype_roundoff(node->shape.dtype), 0x1p-53);
    const ga_status status = compute(&p, out);
    ga_tables_free(&p.squares, &p.replay);
    return status;
}
