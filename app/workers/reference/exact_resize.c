/* Bilinear resampling, a cell at a time. */
#include "reference/reference.h"

#define RESIZE_ROUNDINGS 8 /* two blends, each with a rounded weight, a product and a sum */
#define PLACE_ROUNDINGS 3  /* of a coordinate that is computed in the matrix's own type */
#define RESIZE_NOISE 0.2   /* the deviation, as a share of those bounds */

/* The one or two source cells that a resized cell lies between. */
typedef struct neighbours {
    int64_t first, size;
    int count;
    long double weights[2];
    double doubt; /* in its place, in cells */
} neighbours;

/* Half-pixel centres put it at (cell + ½)·from / to − ½, corners at cell·(from − 1) / (to − 1). */
static neighbours neighbours_of(int64_t cell, int64_t from, int64_t to, bool corners, double u)
{
    const int64_t whole = corners ? ga_max(to - 1, 1) : 2 * to;
    const int64_t unclamped = corners ? cell * (from - 1) : 2 * cell * from + from - to;
    const int64_t place = ga_max(0, ga_min(unclamped, (from - 1) * whole));
    const long double beyond = (long double)(place % whole) / whole;
    const int64_t first = place / whole;
    const bool is_exact = from == to || place != unclamped;
    return (neighbours){first,
                        from,
                        beyond > 0 ? 2 : 1,
                        {1 - beyond, beyond},
                        is_exact ? 0 : PLACE_ROUNDINGS * u * (double)(first + 2)};
}

static double gap_between(ga_bounded a, ga_bounded b)
{
    const double gap = (double)ga_magnitude((ga_bounded){a.re - b.re, a.im - b.im, 0});
    return isfinite(gap) ? gap : 0;
}

/* What the doubt in one coordinate does, given the neighbours on one line. A place that is in doubt
 * of being between them may be on the slope to the next cell. */
static double drift_along(const ga_evaluation *e, int32_t id, const neighbours *n, int axis,
                          int64_t line, ga_bounded first, ga_bounded last)
{
    double slope = gap_between(first, last);
    for (int side = 0; side < 2 && n->doubt > 0; side++) {
        const int64_t next = side ? n->first + n->count : n->first - 1;
        if (next < 0 || next >= n->size || (n->count == 2 && n->weights[!side] > n->doubt))
            continue;
        const ga_bounded cell = axis == GA_DOWN ? ga_evaluate_cell(e, id, next, line, NULL)
                                                : ga_evaluate_cell(e, id, line, next, NULL);
        slope = fmax(slope, gap_between(cell, side ? last : first));
    }
    return n->doubt * slope;
}

ga_bounded ga_resized_cell(const ga_evaluation *e, const ga_node *node, int64_t row, int64_t col,
                           ga_replicas *replicas)
{
    const int32_t id = node->args[0];
    const ga_shape from = e->graph->nodes[id].shape;
    const double u = ga_dtype_roundoff(from.dtype);
    const neighbours y = neighbours_of(row, from.rows, node->shape.rows, node->corners, u);
    const neighbours x = neighbours_of(col, from.cols, node->shape.cols, node->corners, u);
    ga_bounded corners[2][2] = {0};
    ga_bounded sum = {0, 0, 0};
    long double sizes = 0;
    if (replicas)
        ga_replicas_clear(replicas, ga_dtype_is_complex(from.dtype));
    for (int r = 0; r < y.count; r++) {
        for (int c = 0; c < x.count; c++) {
            ga_replicas theirs;
            const ga_bounded corner = corners[r][c] =
                ga_evaluate_cell(e, id, y.first + r, x.first + c, replicas ? &theirs : NULL);
            const long double weight = y.weights[r] * x.weights[c];
            sum.re += weight * corner.re;
            sum.im += weight * corner.im;
            sum.error += weight * corner.error;
            sizes += ga_magnitude(corner) + corner.error;
            if (replicas)
                ga_replicas_add(replicas, weight, 0, &theirs);
        }
    }
    if (!ga_is_finite(sum) || isinf(sum.error))
        return sum;
    const long double inherited = sum.error;
    if (x.count * y.count > 1 || x.doubt + y.doubt > 0)
        sum.error += RESIZE_ROUNDINGS * (u * sizes + ga_underflow_of(e, from.dtype));
    for (int r = 0; r < y.count; r++)
        sum.error += y.weights[r] * drift_along(e, id, &x, GA_ACROSS, y.first + r, corners[r][0],
                                                corners[r][x.count - 1]);
    for (int c = 0; c < x.count; c++)
        sum.error += x.weights[c] * drift_along(e, id, &y, GA_DOWN, x.first + c, corners[0][c],
                                                corners[y.count - 1][c]);
    sum = ga_store(e, node, sum, 0);
    const ga_seed seed = {ga_id_of(e, node), row * node->shape.cols + col, ga_group_of(sum)};
    if (replicas)
        ga_replicas_add_noise(replicas, &e->lanes, seed, RESIZE_NOISE * (sum.error - inherited));
    return sum;
}
