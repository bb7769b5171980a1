/* Which steps round to half precision, and the conversions that must. */
#include "reference/halves.h"

/* A value that errs by no more roundings of float32 than these seldom lies near a tie. */
enum { FEW_ROUNDINGS = 64 };

void ga_find_halves(const ga_evaluation *e)
{
    const ga_dtype assumed =
        ga_assumes(e, GA_NARROW_RESULTS) ? ga_narrow_dtype(e->model->narrow) : GA_DTYPE_AUTO;
    for (int32_t id = 0; id < e->graph->count; id++) {
        const ga_node *node = &e->written[id];
        if (!ga_dtype_is_half(node->shape.dtype)) {
            if (ga_computes_in_single(e->graph->nodes[id].shape.dtype))
                e->states[id].half = assumed;
            continue;
        }
        e->states[id].half = node->shape.dtype;
        /* NumPy rounds the 0.1 of 0.1 * A to half precision first. PyTorch does not. */
        const bool computes = node->kind == GA_NODE_MAP && node->op != GA_OP_CAST;
        for (int i = 0; computes && i < node->arg_count; i++)
            e->states[node->args[i]].half = node->shape.dtype;
    }
}

static long double rounded(ga_dtype half, long double x)
{
    return ga_round_to_type(half, (ga_scalar){(double)x, 0}).re;
}

/* Every program gets the same cells from half(A), so they have no error to pass on. */
bool ga_convert_to_half(const ga_map *map, ga_bounded *x, ga_effect *effect)
{
    const long double rounding = ga_dtype_roundoff(GA_FLOAT32) * fabsl(x->re);
    if (!ga_is_finite(*x) || !(x->error <= FEW_ROUNDINGS * rounding))
        return false;
    /* PyTorch converts float64 by way of float32. */
    const long double doubt = x->error + (ga_is_representable(x->re, GA_FLOAT32) ? 0 : rounding);
    const long double low = rounded(map->half, x->re - doubt);
    const long double high = rounded(map->half, x->re + doubt);
    *x = (ga_bounded){rounded(map->half, x->re), 0, low == high ? 0 : high - low};
    *effect = (ga_effect){0};
    if (isinf(x->re))
        ga_report_hazard(map->e, map->node, GA_MAY_OVERFLOW);
    return true;
}
