/* Bounds on the Frobenius norm of a node's error. A Fourier transform scales that norm exactly,
 * whereas bounds on single cells grow by the root of its length. So from a transform on, a bound on
 * the norm is passed along beside them, through every step that has a simple rule for it. */
#include "cpu/reference/reference.h"

#include <omp.h>

enum { MOST_THREADS = 256 };

typedef struct totals {
    _Alignas(64) long double squares; /* each thread has its own cache line */
    long double squared_errors;
    double largest, smallest;
} totals;

static void add_cell(const void *context, int64_t index, const ga_bounded *cell)
{
    (void)index;
    totals *t = (totals *)context + omp_get_thread_num();
    const long double size = ga_is_finite(*cell) ? ga_magnitude(*cell) : INFINITY;
    t->squares += size * size;
    t->squared_errors += (long double)cell->error * cell->error;
    t->largest = fmax(t->largest, (double)size + cell->error);
    t->smallest = fmin(t->smallest, (double)size - cell->error);
}

ga_extent ga_extent_of(const ga_evaluation *e, int32_t id)
{
    totals parts[MOST_THREADS];
    const int threads = omp_get_max_threads();
    for (int i = 0; i < MOST_THREADS; i++)
        parts[i] = (totals){0, 0, 0, INFINITY};
    omp_set_num_threads((int)ga_min(threads, MOST_THREADS));
    ga_evaluate_all(e, id, add_cell, parts);
    omp_set_num_threads(threads);
    totals all = parts[0];
    for (const totals *t = parts + 1; t < parts + MOST_THREADS; t++)
        all = (totals){all.squares + t->squares, all.squared_errors + t->squared_errors,
                       fmax(all.largest, t->largest), fmin(all.smallest, t->smallest)};
    const double error = (double)sqrtl(all.squared_errors);
    return (ga_extent){(double)sqrtl(all.squares),
                       isinf(all.largest) ? INFINITY : fmin(error, e->norm_errors[id]), all.largest,
                       all.smallest};
}

static double cells_of(const ga_node *node)
{
    return (double)node->shape.rows * (double)node->shape.cols;
}

/* The bound for an argument, as often as an element-wise step repeats it. */
static double error_of(const ga_evaluation *e, const ga_node *node, int arg)
{
    const int32_t id = node->args[arg];
    const double error = e->is_exact[id]                ? 0
                         : isfinite(e->norm_errors[id]) ? e->norm_errors[id]
                                                        : ga_extent_of(e, id).error;
    return node->kind == GA_NODE_MAP ? error * sqrt(cells_of(node) / cells_of(&e->graph->nodes[id]))
                                     : error;
}

static double inherited_by_map(const ga_evaluation *e, const ga_node *node)
{
    switch (node->op) {
    case GA_OP_CAST:
    case GA_OP_NEGATE:
    case GA_OP_ABS:
    case GA_OP_REAL:
    case GA_OP_IMAG:
    case GA_OP_CONJ:
        return error_of(e, node, 0);
    case GA_OP_ADD:
    case GA_OP_SUBTRACT:
    case GA_OP_COMPLEX:
        return error_of(e, node, 0) + error_of(e, node, 1);
    case GA_OP_MULTIPLY:
    case GA_OP_SCALE:
        return error_of(e, node, 0) * ga_extent_of(e, node->args[1]).largest +
               error_of(e, node, 1) * ga_extent_of(e, node->args[0]).largest;
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE: {
        const double least = fmax(ga_extent_of(e, node->args[1]).smallest, 0);
        const double quotient = ga_extent_of(e, node->args[0]).largest / least;
        return (error_of(e, node, 0) + error_of(e, node, 1) * quotient) / least;
    }
    default:
        return INFINITY;
    }
}

static double bound_map(const ga_evaluation *e, int32_t id)
{
    const ga_node *node = &e->graph->nodes[id];
    const ga_dtype from = e->graph->nodes[node->args[0]].shape.dtype;
    const double inherited = node->shape.dtype == GA_INT32 ? INFINITY : inherited_by_map(e, node);
    const double roundings = ga_own_roundings(node->op, ga_dtype_is_complex(from));
    if (!isfinite(inherited) || roundings == 0)
        return inherited;
    return ga_norm_after_rounding(inherited, ga_extent_of(e, id).size, node->shape, roundings);
}

double ga_norm_after_rounding(double inherited, double size, ga_shape shape, double roundings)
{
    const double underflow =
        sqrt((double)shape.rows * (double)shape.cols) * ga_smallest_of(shape.dtype);
    return inherited +
           roundings *
               (GA_MARGIN * ga_dtype_roundoff(shape.dtype) * (size + inherited) + underflow);
}

void ga_bound_norm(const ga_evaluation *e, int32_t id)
{
    const ga_node *node = &e->graph->nodes[id];
    double bound = INFINITY;
    if (!ga_node_follows(node, GA_NODE_FFT) || node->kind == GA_NODE_RESIZE)
        return;
    if (node->kind == GA_NODE_MAP)
        bound = bound_map(e, id);
    else if (node->kind == GA_NODE_JOIN)
        bound = hypot(error_of(e, node, 0), error_of(e, node, 1));
    else /* it moves or drops cells */
        bound = e->norm_errors[node->args[0]];
    e->norm_errors[id] = isnan(bound) ? INFINITY : bound;
}
