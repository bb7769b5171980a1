/* Sums whose running total is of half precision: their errors, and a replay of them. */
#include "cpu/cpu.h"
#include "reference/halves.h"

enum { STRIP = 64 };            /* columns of a product that are replayed together */
#define SHARE_OF_TERM (3.0 / 4) /* that an allowance may reach and still show a missing term */

double ga_half_sum_noise(const ga_evaluation *e, const ga_node *node, ga_sum sum)
{
    const double u = ga_dtype_roundoff(ga_state_of(e, node)->half);
    const double in_order = u * ga_noise_in_order(sum.terms, sum.size);
    if (ga_assumes(e, GA_IN_ORDER | GA_DRIFTS))
        return in_order;
    /* Each level of a tree of additions rounds partial sums whose squares add up to the terms'. */
    const double pairwise =
        u * GA_ROUNDING_NOISE * sqrt(2 * sum.size * sum.size + log2(sum.terms) + 1);
    return fmax(pairwise, fmin(in_order, SHARE_OF_TERM / sqrt(sum.terms) / ga_known_multiple(1)));
}

/* Beside a number whose own spacing is the type's, float64 rounds `x` as the type would. */
static inline double rounded(const ga_dtype_info *type, double x)
{
    const double large = 0x3p52 * ga_half_spacing(type, x);
    return x + large - large;
}

static inline double add(const ga_dtype_info *type, bool rounds_run, double total, double run)
{
    return rounded(type, total + (rounds_run ? rounded(type, run) : run));
}

double ga_add_in_half(const ga_evaluation *e, const ga_node *node, double total, double run)
{
    return add(ga_type(ga_state_of(e, node)->half), ga_assumes(e, GA_NARROW_RUNS), total, run);
}

typedef struct replay {
    ga_dtype_info type;
    bool rounds_runs;
    int64_t terms, run, stride;
} replay;

GA_FOR_EACH_ISA static void replay_strip(replay r, const double *restrict a,
                                         const double *restrict b, int count,
                                         double *restrict totals)
{
    memset(totals, 0, (size_t)count * sizeof *totals);
    for (int64_t first = 0; first < r.terms; first += r.run) {
        double runs[STRIP];
        for (int j = 0; j < count; j++)
            runs[j] = a[first] * b[first * r.stride + j];
        for (int64_t k = first + 1; k < ga_min(first + r.run, r.terms); k++)
            for (int j = 0; j < count; j++)
                runs[j] += a[k] * b[k * r.stride + j];
        for (int j = 0; j < count; j++)
            totals[j] = add(&r.type, r.rounds_runs, totals[j], runs[j]);
    }
}

void ga_multiply_in_half(const ga_evaluation *e, const ga_node *node, const ga_table *a,
                         const ga_table *b, int64_t terms, const ga_table *out)
{
    const replay r = {*ga_type(ga_state_of(e, node)->half), ga_assumes(e, GA_NARROW_RUNS), terms,
                      ga_max(e->model->run, 1), b->cols};
#pragma omp parallel for collapse(2) schedule(static)
    for (int64_t col = 0; col < b->cols; col += STRIP)
        for (int64_t row = 0; row < a->rows; row++)
            replay_strip(r, a->planes[GA_RE] + row * a->cols, b->planes[GA_RE] + col,
                         (int)ga_min(STRIP, b->cols - col),
                         out->planes[GA_RE] + row * b->cols + col);
}
