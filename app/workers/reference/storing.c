/* What storing a step's result in its type does to a cell. */
#include "reference/halves.h"

#include <float.h>

double ga_largest_of(ga_dtype dtype)
{
    return ga_dtype_is_integer(dtype) ? DBL_MAX : ga_type(dtype)->largest; /* integers saturate */
}

double ga_underflow_of(const ga_evaluation *e, ga_dtype dtype)
{
    if (ga_assumes(e, GA_FLUSHES))
        return ga_least_scale(dtype);
    return ga_dtype_is_integer(dtype) ? DBL_TRUE_MIN : ga_type(dtype)->least;
}

void ga_report_hazard(const ga_evaluation *e, const ga_node *node, ga_hazard hazard)
{
    const int id = ga_id_of(e, node);
    int first = e->hazards[hazard];
    while (id < first && !atomic_compare_exchange_weak(&e->hazards[hazard], &first, id)) {
    }
}

static bool leaves_range(const ga_evaluation *e, const ga_node *node, ga_dtype dtype,
                         long double size)
{
    if (!(size > ga_largest_of(dtype)))
        return false;
    ga_report_hazard(e, node, GA_MAY_OVERFLOW);
    return ga_assumes(e, GA_OVERFLOWS);
}

bool ga_may_overflow(const ga_evaluation *e, const ga_node *node, long double size)
{
    return leaves_range(e, node, node->shape.dtype, size);
}

ga_bounded ga_limit_range(ga_bounded x, ga_dtype dtype)
{
    const long double size = ga_magnitude(x);
    const double largest = ga_largest_of(dtype);
    if (!ga_is_finite(x) || size + x.error <= largest)
        return x;
    /* It overflows, or may. In complex arithmetic, which part does depends on the formula. */
    x.error = size - x.error > largest && !ga_dtype_is_complex(dtype) ? 0 : INFINITY;
    x.re = fabsl(x.re) > largest ? copysignl(INFINITY, x.re) : x.re;
    x.im = fabsl(x.im) > largest ? copysignl(INFINITY, x.im) : x.im;
    return x;
}

static long double to_whole(ga_dtype dtype, long double x)
{
    return dtype == GA_INT64 ? (long double)ga_round_int64(x)
                             : ga_round_to_type(dtype, (ga_scalar){(double)roundl(x), 0}).re;
}

static ga_bounded store_whole(ga_dtype dtype, ga_bounded x)
{
    const long double value = to_whole(dtype, x.re);
    if (x.error == 0 || isinf(x.error))
        return (ga_bounded){value, 0, x.error};
    if (isinf(x.re)) /* of either sign */
        return (ga_bounded){value, 0, INFINITY};
    return (ga_bounded){
        value, 0,
        fmaxl(to_whole(dtype, x.re + x.error) - value, value - to_whole(dtype, x.re - x.error))};
}

static long double half_loss(const ga_evaluation *e, ga_dtype half, ga_bounded x)
{
    const double error = (double)x.error;
    if (ga_magnitude(x) + x.error > DBL_MAX / 4)
        return ga_dtype_roundoff(half) * (ga_magnitude(x) + x.error);
    return hypot(ga_half_error(e, half, (double)x.re, error),
                 x.im == 0 ? 0 : ga_half_error(e, half, (double)x.im, error));
}

ga_bounded ga_store(const ga_evaluation *e, const ga_node *node, ga_bounded x, double roundings)
{
    const ga_dtype dtype = node->shape.dtype;
    if (ga_dtype_is_integer(dtype))
        return store_whole(dtype, x);
    if (!ga_is_finite(x) || isinf(x.error))
        return x;
    const long double size = ga_magnitude(x);
    x.error += roundings * GA_MARGIN * ga_dtype_roundoff(dtype) * (size + x.error);
    if (size - x.error < ga_least_scale(dtype) && size + x.error > GA_EITHER_SIGN) {
        const double underflow = ga_underflow_of(e, dtype);
        ga_report_hazard(e, node, GA_MAY_UNDERFLOW);
        if (ga_assumes(e, GA_FLUSHES))
            x.error += size < underflow ? size : underflow;
        x.error += roundings * 2 * ga_dtype_roundoff(dtype) * (long double)ga_least_scale(dtype);
    }
    const ga_dtype half = ga_state_of(e, node)->half;
    /* An operation that rounds nothing, such as abs, leaves a cell of half precision as it is. */
    if (half && !(node->kind == GA_NODE_MAP && roundings == 0 && x.error > 0))
        x.error += half_loss(e, half, x);
    const ga_dtype stored = ga_stored_dtype(e, node);
    if (size <= ga_largest_of(stored) && x.error > ga_largest_of(stored))
        return x; /* it has lost its digits, as a chaotic map does, and overflow is not to blame */
    return leaves_range(e, node, stored, size + x.error) ? ga_limit_range(x, stored) : x;
}

static long double root_of_squares(long double a, long double b)
{
    return a == 0 || b == 0 ? a + b : sqrtl(a * a + b * b);
}

ga_bounded ga_conclude(const ga_evaluation *e, const ga_node *node, ga_bounded x,
                       long double *noise, long double inherited)
{
    const ga_state *state = ga_state_of(e, node);
    if (!ga_is_finite(x))
        return x;
    x.error +=
        root_of_squares(state->known_multiple * *noise, state->measured_multiple * inherited);
    if (!(x.error < INFINITY))
        return (ga_bounded){x.re, x.im, INFINITY};
    const long double before = ga_dtype_is_integer(node->shape.dtype) ? 0 : x.error;
    x = ga_store(e, node, x, before > 0);
    *noise = root_of_squares(*noise, (state->half ? GA_HALF_NOISE : GA_ROUNDING_NOISE) *
                                         (x.error - before));
    return x;
}

void ga_conclude_cell(const ga_evaluation *e, const ga_node *node, const ga_table *out,
                      int64_t index, double bound, double noise)
{
    const ga_state *state = ga_state_of(e, node);
    const double inherited = ga_table_read(out, GA_SPREAD, index);
    const double re = out->planes[GA_RE][index];
    const double im = ga_table_read(out, GA_IM, index);
    const double size = sqrt(re * re + im * im);
    const double own = state->known_multiple * noise;
    const double theirs = state->measured_multiple * inherited;
    const double error = bound + sqrt(own * own + theirs * theirs);
    const double moderate = state->half == GA_FLOAT16 ? 0x1p15 : 0x1p100;
    if (noise > 0x1p-100 && !ga_dtype_is_integer(node->shape.dtype) && size + error < moderate &&
        !ga_assumes(e, GA_FLUSHES) && (!state->half || im == 0)) { /* most need no long double */
        const double rounding = GA_MARGIN * ga_dtype_roundoff(node->shape.dtype) * (size + error);
        const double loss = state->half ? ga_half_error(e, state->half, re, error + rounding) : 0;
        out->planes[GA_ERROR][index] = error + rounding + loss;
        noise =
            loss > 0 ? sqrt(noise * noise + GA_HALF_NOISE * GA_HALF_NOISE * loss * loss) : noise;
    } else {
        long double wide_noise = noise;
        ga_bounded cell = ga_table_get(out, index);
        cell.error = bound;
        ga_table_set(out, index, ga_conclude(e, node, cell, &wide_noise, inherited));
        noise = (double)wide_noise;
    }
    if (out->planes[GA_NOISE])
        out->planes[GA_NOISE][index] = noise;
}

ga_status ga_result_table(const ga_evaluation *e, const ga_node *node, bool inherits, ga_table *out)
{
    const int noise = ga_state_of(e, node)->gives_replicas ? GA_WITH_NOISE : 0;
    return ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | noise,
                           inherits ? e->lanes.count : 0, out, e->error);
}
