#include "expr/rules_statistics.h"

#include "core/dtype.h"
#include "core/matrix.h"

#include <math.h>

static ga_id number(ga_builder *b, double value)
{
    return ga_add_constant(b, (ga_scalar){value, 0}, GA_FLOAT64);
}

ga_id ga_widened(ga_builder *b, ga_id a)
{
    return ga_dtype_size(ga_shape_of(b, a).dtype) < sizeof(float) ? ga_cast(b, a, GA_FLOAT32) : a;
}

static ga_id as_floating(ga_builder *b, ga_id a)
{
    return ga_dtype_is_integer(ga_shape_of(b, a).dtype) ? ga_cast(b, a, GA_FLOAT64)
                                                        : ga_widened(b, a);
}

ga_id ga_nan_mask(ga_builder *b, ga_id a)
{
    const ga_id real = ga_unary(b, GA_OP_IS_NAN, ga_unary(b, GA_OP_REAL, a));
    if (!ga_dtype_is_complex(ga_shape_of(b, a).dtype))
        return real;
    return ga_binary(b, GA_OP_MAX, real, ga_unary(b, GA_OP_IS_NAN, ga_unary(b, GA_OP_IMAG, a)));
}

ga_id ga_replace_nan(ga_builder *b, ga_id a, double value)
{
    const ga_dtype dtype = ga_shape_of(b, a).dtype;
    if (ga_dtype_is_integer(dtype))
        return a;
    const ga_id mask = ga_nan_mask(b, a);
    return ga_choose(b, mask, ga_add_filled(b, (ga_shape){1, 1, dtype}, value), a);
}

static int64_t length_along(ga_shape shape, int axes)
{
    return (axes & GA_DOWN ? shape.rows : 1) * (axes & GA_ACROSS ? shape.cols : 1);
}

/* float64 adds parts of 22 bits exactly, so the int64 is cut into three of them. */
static ga_id running_sum_of_int64(ga_builder *b, int axes, ga_id a)
{
    const ga_id unit = number(b, 0x1p22);
    ga_id sums[3];
    for (int i = 0; i < 3; i++) {
        const ga_id part = i < 2 ? ga_binary(b, GA_OP_MOD, a, unit) : a;
        sums[i] = ga_scan(b, GA_REDUCE_SUM, axes, ga_cast(b, part, GA_FLOAT64));
        a = ga_binary(b, GA_OP_DIVIDE, ga_binary(b, GA_OP_SUBTRACT, a, part), unit);
    }
    /* With the carry in the highest part, only the last addition can saturate. */
    const ga_id middle = ga_cast(b, sums[1], GA_INT64);
    const ga_id kept = ga_binary(b, GA_OP_MOD, middle, unit);
    const ga_id carry =
        ga_binary(b, GA_OP_DIVIDE, ga_binary(b, GA_OP_SUBTRACT, middle, kept), unit);
    const ga_id high =
        ga_cast(b, ga_binary(b, GA_OP_ADD, carry, ga_cast(b, sums[2], GA_INT64)), GA_FLOAT64);
    const ga_id low = ga_binary(b, GA_OP_ADD, ga_binary(b, GA_OP_MULTIPLY, kept, unit),
                                ga_cast(b, sums[0], GA_INT64));
    return ga_binary(b, GA_OP_ADD, low, ga_binary(b, GA_OP_MULTIPLY, high, number(b, 0x1p44)));
}

ga_id ga_scan(ga_builder *b, ga_reduction kind, int axes, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    if (length_along(from, axes) <= 1)
        return a;
    if (from.dtype == GA_INT64 && kind == GA_REDUCE_SUM)
        return running_sum_of_int64(b, axes, a);
    const ga_id terms = as_floating(b, a);
    const ga_node node = {.kind = GA_NODE_SCAN,
                          .shape = ga_shape_of(b, terms),
                          .axes = axes,
                          .statistic = {.reduction = kind}};
    return ga_cast(b, ga_add_unary(b, node, terms), from.dtype);
}

/* The matrix that the node lists in column order, as A(:) does; else 0. */
static ga_id listed_by(const ga_builder *b, ga_id id)
{
    const ga_node list = ga_node_of(b, id);
    const ga_node turned = ga_node_of(b, list.args[0]);
    return list.kind == GA_NODE_RESHAPE && ga_is_vector(list.shape) &&
                   turned.kind == GA_NODE_TRANSPOSE && !turned.conjugate
               ? turned.args[0]
               : 0;
}

ga_id ga_sort(ga_builder *b, ga_statistic how, int axes, ga_id a, ga_id *places)
{
    const ga_shape from = ga_shape_of(b, a);
    const int64_t length = length_along(from, axes);
    if (length <= 1) {
        if (places)
            *places = ga_add_filled(b, (ga_shape){from.rows, from.cols, GA_FLOAT64}, 1);
        return a;
    }
    if (length > INT32_MAX)
        return ga_refuse(b, "A line to sort, or to find an index in, has fewer than 2^31 cells.");
    ga_node node = {.kind = GA_NODE_SORT, .shape = from, .axes = axes, .statistic = how};
    if (how.is_extreme) {
        node.shape.rows = axes & GA_DOWN ? 1 : from.rows;
        node.shape.cols = axes & GA_ACROSS ? 1 : from.cols;
    }
    if (ga_is_scalar(node.shape) && listed_by(b, a)) { /* which spares the transpose */
        a = listed_by(b, a);
        node.axes = GA_BOTH;
    }
    if (node.axes == GA_BOTH && ga_is_vector(ga_shape_of(b, a)))
        node.axes = ga_shape_of(b, a).rows > 1 ? GA_DOWN : GA_ACROSS;
    a = ga_widened(b, a);
    node.shape.dtype = ga_shape_of(b, a).dtype;
    const ga_id cells = ga_add_unary(b, node, a);
    node.shape.dtype = GA_FLOAT64;
    node.statistic.gives_places = true;
    if (places) /* right after the cells, where the plan looks for them */
        *places = ga_add_unary(b, node, a);
    return ga_cast(b, cells, from.dtype);
}

ga_id ga_extreme_of(ga_builder *b, ga_reduction kind, int axes, ga_id a, ga_id *places)
{
    const ga_shape from = ga_shape_of(b, a);
    if (ga_is_empty(from)) {
        const ga_id none = ga_reduce(b, kind, axes, a);
        *places = ga_cast(b, ga_unary(b, GA_OP_REAL, none), GA_FLOAT64);
        return none;
    }
    if (!ga_dtype_is_complex(from.dtype))
        return ga_sort(b, (ga_statistic){.descends = kind == GA_REDUCE_MAX, .is_extreme = true},
                       axes, a, places);
    const ga_id picked = ga_reduce(b, kind, axes, a);
    ga_extreme_of(b, GA_REDUCE_MAX, axes, ga_test(b, GA_OP_EQUAL, a, picked), places);
    return picked;
}

ga_id ga_linear_places(ga_builder *b, int axes, ga_shape from, ga_id places)
{
    const ga_shape shape = ga_shape_of(b, places);
    const double rows = (double)from.rows;
    if (axes == GA_BOTH || ga_is_empty(shape))
        return places;
    if (axes == GA_DOWN)
        return ga_binary(b, GA_OP_ADD, places, ga_add_run(b, 0, rows, shape));
    const ga_id ends = ga_binary(b, GA_OP_MULTIPLY, places, number(b, rows));
    return ga_binary(b, GA_OP_ADD, ends, ga_add_run(b, 1 - rows, 1, shape));
}

ga_id ga_tally(ga_builder *b, ga_reduction kind, ga_id values, ga_id bins, int64_t count)
{
    const ga_dtype dtype = ga_shape_of(b, values).dtype;
    if (ga_is_empty(ga_shape_of(b, bins)))
        return ga_add_filled(b, (ga_shape){count, 1, dtype}, ga_reductions[kind].start);
    values = as_floating(b, values);
    const ga_node node = {.kind = GA_NODE_TALLY,
                          .shape = {count, 1, ga_shape_of(b, values).dtype},
                          .statistic = {.reduction = kind}};
    return ga_cast(b, ga_add_binary(b, node, values, ga_widened(b, bins)), dtype);
}

ga_id ga_count_between(ga_builder *b, ga_id a, ga_id edges, bool gives_places)
{
    const ga_shape from = ga_shape_of(b, a);
    const int64_t bins = ga_shape_cells(ga_shape_of(b, edges)) - 1;
    const ga_node node = {
        .kind = GA_NODE_TALLY,
        .shape = {gives_places ? from.rows : 1, gives_places ? from.cols : bins, GA_FLOAT64},
        .statistic = {GA_REDUCE_SUM, .has_edges = true, .gives_places = gives_places}};
    if (bins >= INT32_MAX)
        return ga_refuse(b, "A histogram has fewer than 2^31 edges.");
    a = as_floating(b, ga_widened(b, a));
    return ga_add_binary(b, node, a, ga_cast(b, edges, GA_FLOAT64));
}

/* Unlike in max, a NaN is not skipped. */
static ga_id extreme_size(ga_builder *b, ga_reduction kind, ga_id sizes)
{
    const ga_id picked = ga_reduce(b, kind, GA_BOTH, sizes);
    const ga_id has_nan = ga_reduce(b, GA_REDUCE_MAX, GA_BOTH, ga_nan_mask(b, sizes));
    return ga_choose(b, has_nan, ga_add_filled(b, ga_shape_of(b, picked), NAN), picked);
}

/* The cells are scaled by the largest or, for p below 0, the least, so that no power overflows. */
static ga_id power_norm(ga_builder *b, double p, ga_id sizes)
{
    const ga_id most = ga_reduce(b, p > 0 ? GA_REDUCE_MAX : GA_REDUCE_MIN, GA_BOTH, sizes);
    const ga_dtype_info *type = ga_type(ga_shape_of(b, sizes).dtype);
    const ga_id raised = ga_binary(b, GA_OP_MAX, most, number(b, type->least_normal));
    const ga_id unit = ga_binary(b, GA_OP_MIN, raised, number(b, type->largest / 4));
    const ga_id scaled = ga_binary(b, GA_OP_DIVIDE, sizes, unit);
    const ga_id sum =
        ga_reduce(b, GA_REDUCE_SUM, GA_BOTH, ga_binary(b, GA_OP_POWER, scaled, number(b, p)));
    return ga_binary(b, GA_OP_MULTIPLY, ga_binary(b, GA_OP_POWER, sum, number(b, 1 / p)), unit);
}

/* NaN for what is no order. */
static double read_order(ga_builder *b, const ga_call *call)
{
    const ga_argument *given = &call->args[1];
    if (ga_arg_is_word(call, 1, "inf") || ga_arg_is_word(call, 1, "Inf"))
        return INFINITY;
    if (given->kind != GA_ARG_VALUE || !ga_is_scalar(ga_shape_of(b, given->node)))
        return ga_arg_is_word(call, 1, "fro") ? 2 : NAN;
    const ga_scalar p = ga_learn(b, given->node).value;
    return p.im == 0 && p.re != 0 ? p.re : NAN;
}

ga_id ga_other_norm(ga_builder *b, const ga_call *call, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    const ga_shape result = {1, 1, ga_dtype_real(from.dtype)};
    const double p = read_order(b, call);
    const bool is_matrix = !ga_is_vector(from) && !ga_is_empty(from);
    if (p == 2)
        return 0;
    if (isnan(p) || (is_matrix && p != 1 && p != INFINITY)) {
        b->at = call->args[1].span;
        return ga_refuse(b, is_matrix ? "The norm of a matrix is 1, 2, Inf or 'fro'."
                                      : "The norm of a vector is 'fro', or a real number but 0.");
    }
    if (ga_is_empty(from))
        return ga_add_filled(b, result, 0);
    ga_id sizes = ga_unary(b, GA_OP_ABS, ga_widened(b, a));
    if (is_matrix)
        sizes = ga_reduce(b, GA_REDUCE_SUM, p == 1 ? GA_DOWN : GA_ACROSS, sizes);
    const ga_id norm = is_matrix || isinf(p)
                           ? extreme_size(b, p > 0 ? GA_REDUCE_MAX : GA_REDUCE_MIN, sizes)
                       : p == 1 ? ga_reduce(b, GA_REDUCE_SUM, GA_BOTH, sizes)
                                : power_norm(b, p, sizes);
    return ga_cast(b, norm, result.dtype);
}
