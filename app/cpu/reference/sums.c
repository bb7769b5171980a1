#include "cpu/reference/sums.h"

/* A program with few sums to make cuts each into short runs, to use its lanes and threads. One with
 * many may give each to one thread. These bound the runs that are then added in order. */
enum { RUN_PER_OUTPUT = 128, LONGEST_RUN = 16384 };

/* Each addition errs by GA_ROUNDING_NOISE·u times its partial sum. After t of n terms in a random
 * order, that has a mean square of (t/n)²·sum² + (t/n)(1 − t/n)·length². Over all t, the two
 * factors average 1/3 and 1/6. The constant is for rounding the terms themselves, which the split
 * variant does to 22 bits. */
static long double in_order(double run, const ga_sum *sum)
{
    return GA_ROUNDING_NOISE *
           sqrtl(run / 3 * sum->size * sum->size + (run / 6 + 8) * sum->length * sum->length);
}

/* Any order gives the exact sum while all partial sums are whole numbers that the type holds. Two
 * bits are spared, for the split variant. */
static bool is_exact(const ga_sum *sum, double u)
{
    return sum->is_whole && sum->terms * sum->length * sum->length * u * u <= 1.0 / 16;
}

long double ga_sum_noise(const ga_evaluation *e, const ga_node *node, const ga_sum *sum)
{
    const double u = ga_dtype_roundoff(node->shape.dtype);
    if (u == 0 || sum->terms == 0 || is_exact(sum, u))
        return 0;
    /* A sample has fewer rows than the program computed, but never so few that it matters. */
    const double outputs = (double)node->shape.rows * (double)node->shape.cols;
    const double run = fmin(RUN_PER_OUTPUT * outputs, LONGEST_RUN);
    long double any_order = u * in_order(sum->terms, sum);
    if (sum->terms <= run && sum->replayed <= any_order && !ga_assumes(e, GA_NARROW_FACTORS))
        return ga_leniency(e) * any_order;
    const long double blocked = u * in_order(fmin(sum->terms, run), sum);
    any_order = fmaxl(any_order, sum->replayed);
    if (ga_assumes(e, GA_IN_ORDER))
        return blocked;
    /* Tensor cores cut off instead of rounding, once for every eight terms. */
    if (ga_assumes(e, GA_NARROW_FACTORS) && node->kind == GA_NODE_PRODUCT)
        return any_order + sum->terms / 32 * u * (sum->size + sum->length / 2);
    /* Any order passes as long as its allowance cannot hide a quarter of a typical term. */
    const long double quarter_term = sum->length / sqrt(sum->terms) / 4 / ga_known_multiple(1);
    const long double usual = fminl(any_order, fmaxl(blocked, quarter_term));
    if (!ga_assumes(e, GA_LENIENT))
        return usual;
    return fmaxl(any_order, GA_LENIENCY * fminl(usual, u * in_order(sum->terms, sum)));
}
