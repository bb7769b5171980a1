#include "reference/sums.h"

#include "reference/halves.h"

/* A program with few sums to make cuts each into short runs, to use its lanes and threads. One with
 * many may give each to one thread. These bound the runs that are then added in order. */
enum { RUN_PER_OUTPUT = 128, LONGEST_RUN = 16384 };
/* A sum drifts if its replay errs this many times more than random roundings would. */
enum { DRIFTING = 3 };
#define SHARE_OF_TERM (1.0 / 16)

/* Each addition errs by GA_ROUNDING_NOISE·u times its partial sum. After t of n terms in a random
 * order, that has a mean square of (t/n)²·sum² + (t/n)(1 − t/n)·length². Over all t, the two
 * factors average 1/3 and 1/6. The constant is for rounding the terms themselves, which the split
 * variant does to 22 bits. */
double ga_noise_in_order(double run, double size)
{
    return GA_ROUNDING_NOISE * sqrt(run / 3 * size * size + run / 6 + 8);
}

/* Tensor cores cut off instead of rounding, once for every eight terms. */
static double cutting_noise(double terms, double size)
{
    return terms / 32 * ga_dtype_roundoff(GA_FLOAT32) * (size + 0.5);
}

static double usual_noise(const ga_evaluation *e, const ga_node *node, ga_sum sum)
{
    const double u = ga_dtype_roundoff(node->shape.dtype);
    const double outputs = (double)node->shape.rows * (double)node->shape.cols;
    const double run =
        RUN_PER_OUTPUT * outputs < LONGEST_RUN ? RUN_PER_OUTPUT * outputs : LONGEST_RUN;
    const double random = u * ga_noise_in_order(sum.terms, sum.size);
    if (sum.terms <= run && sum.replayed <= random &&
        !ga_assumes(e, GA_NARROW_FACTORS | GA_LENIENT))
        return random;
    const double blocked = u * ga_noise_in_order(fmin(sum.terms, run), sum.size);
    const double any_order = fmax(random, sum.replayed);
    if (ga_assumes(e, GA_IN_ORDER))
        return blocked;
    if (ga_assumes(e, GA_NARROW_FACTORS) &&
        (node->kind == GA_NODE_PRODUCT || node->kind == GA_NODE_CONVOLVE))
        return any_order + cutting_noise(sum.terms, sum.size);
    if (ga_assumes(e, GA_DRIFTS) && sum.replayed > DRIFTING * random)
        return any_order;
    /* Any order passes as long as its allowance is far too small to hide a term. */
    const double limit = SHARE_OF_TERM / sqrt(sum.terms) / ga_known_multiple(1);
    const double usual = fmin(any_order, fmax(blocked, limit));
    if (!ga_assumes(e, GA_LENIENT))
        return usual;
    /* Where signs alternate, each of eight lanes may add up terms of one sign. Their magnitudes
     * come to at most √terms lengths. */
    double in_lanes = u * ga_noise_in_order(sum.terms, sqrt(sum.terms) / 8);
    /* A whole matrix is as often added down its columns, where every rounding may go one way. */
    if (node->kind == GA_NODE_REDUCE && node->axes == GA_BOTH)
        in_lanes = fmax(in_lanes, sum.terms * u * sum.size / 2 / ga_known_multiple(1));
    return fmax(fmax(fmax(random, 2 * sum.replayed), fmin(in_lanes, 4 * limit)),
                GA_LENIENCY * fmin(usual, random));
}

double ga_sum_noise(const ga_evaluation *e, const ga_node *node, ga_sum sum)
{
    if (ga_sums_in_half(e, node))
        return ga_half_sum_noise(e, node, sum);
    const double noise = usual_noise(e, node, sum);
    if (node->kind != GA_NODE_PRODUCT || !ga_state_of(e, node)->half)
        return noise;
    const double outputs = (double)node->shape.rows * (double)node->shape.cols;
    return noise + cutting_noise(fmin(sum.terms, RUN_PER_OUTPUT * outputs), sum.size);
}
