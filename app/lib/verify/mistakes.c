/* Mistakes that are tested by making them in the reference too, or by undoing them in the result.
 */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>

/* A mistake explains a result when it leaves at most this share of the error. */
#define UNEXPLAINED 0.25
#define UNEXPLAINED_BY_SCALE 0.05
enum { STEPS_TRIED = 3 };

static bool is_explained(const ga_finding *finding, const ga_tally *left)
{
    return !ga_tally_fails(left) && left->undecided <= finding->usual.undecided &&
           left->summed_error < UNEXPLAINED * finding->usual.summed_error;
}

/* The factor that brings the reference nearest to the result, or 1. Unless `takes_any`, it must
 * account for nearly all of the error, and cells of like size do not count, as long sums drift by
 * one factor. */
static double fit_factor(const ga_matrix *result, const ga_reference *reference, bool takes_any)
{
    long double exact_squares = 0;
    long double error_squares = 0;
    long double products = 0;
    double low = INFINITY;
    double high = 0;
    for (int64_t k = 0; k < ga_checked_cells(reference); k++) {
        const ga_scalar y = ga_cell_of(reference->value, k);
        const ga_scalar x = ga_cell_of(result, ga_result_index(reference, k));
        const long double re = (long double)x.re - y.re;
        const long double im = (long double)x.im - y.im;
        exact_squares += (long double)y.re * y.re + (long double)y.im * y.im;
        error_squares += re * re + im * im;
        products += re * y.re + im * y.im;
        low = fmin(low, fabs(y.re) + fabs(y.im));
        high = fmax(high, fabs(y.re) + fabs(y.im));
    }
    const long double excess = products / exact_squares;
    /* In half precision, rounding leaves much of the error of a small factor. */
    const double left = reference->loose > GA_LOOSE_SHARE ? 0.5 : UNEXPLAINED_BY_SCALE;
    const bool explains = error_squares - excess * products < left * left * error_squares;
    return (takes_any || (explains && 2 * low < high)) && isnormal((double)(1 + excess))
               ? (double)(1 + excess)
               : 1;
}

/* Whether the result, divided by `factor`, is right, with at most `share` of its error left. */
static ga_status is_right_but_for(const ga_verdict_context *ctx, const ga_finding *finding,
                                  double factor, double share, bool *is_right)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    ga_matrix *undone = NULL;
    GA_TRY(ga_matrix_create(result->rows, result->cols, result->dtype, NULL, &undone, ctx->error));
    for (int64_t k = 0; k < ga_checked_cells(&ctx->usual); k++) {
        const int64_t i = ga_result_index(&ctx->usual, k);
        const ga_scalar x = ga_cell_of(result, i);
        ga_cell_store(undone->cells, undone->dtype, i, (ga_scalar){x.re / factor, x.im / factor});
    }
    ga_tally left = {0};
    const ga_status status = ga_try_result(ctx, undone, &(ga_model){0}, &ctx->usual, &left);
    ga_matrix_release(undone);
    *is_right = status == GA_OK && !ga_tally_fails(&left) &&
                left.undecided <= finding->usual.undecided &&
                left.summed_error <= share * finding->usual.summed_error;
    return status;
}

/* For where the allowances are too wide for the pattern of the same name, as in a solve. */
ga_status ga_test_factor(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    if (ga_dtype_is_integer(result->dtype) || result->rows * result->cols < GA_FEWEST_CELLS)
        return GA_OK;
    const double factor = fit_factor(result, &ctx->usual, false);
    bool is_right = false;
    if (fabs(factor - 1) >= fmax(GA_LEAST_SCALING, 2 * ga_dtype_roundoff(ctx->stored)))
        GA_TRY(is_right_but_for(ctx, finding, factor, 1, &is_right));
    if (is_right)
        ga_name_factor(finding, factor);
    return GA_OK;
}

/* The count that a node divides by, if it is that of a sum's terms or one less; else 0. */
static int64_t count_of(const ga_graph *graph, const ga_node *node)
{
    if (node->kind == GA_NODE_REDUCE)
        return node->reduce.divisor > 2 ? node->reduce.divisor : 0;
    if (node->kind != GA_NODE_MAP || node->op != GA_OP_DIVIDE)
        return 0;
    const ga_node *divisor = &graph->nodes[node->args[1]];
    const double terms = (double)ga_node_terms(graph, &graph->nodes[node->args[0]]);
    return terms > 2 && divisor->is_known && fabs(terms - 0.5 - divisor->value.re) == 0.5
               ? (int64_t)terms
               : 0;
}

/* n − 1 for n, or the reverse, in a mean, a variance or a standard deviation. */
ga_status ga_test_count(const ga_verdict_context *ctx, ga_finding *finding)
{
    static const double powers[] = {1, -1, 0.5, -0.5};
    const ga_graph *graph = ctx->references->graph;
    const ga_matrix *result = ga_result_of(ctx, finding);
    int64_t n = 0;
    for (const ga_node *node = ga_graph_result(graph); node >= graph->nodes && n == 0; node--)
        n = count_of(graph, node);
    const double fitted =
        n > 0 && !ga_dtype_is_integer(result->dtype) ? fit_factor(result, &ctx->usual, true) : 1;
    for (size_t i = 0; i < GA_COUNT(powers) && fitted != 1 && !finding->cause; i++) {
        const double factor = pow((double)n / (double)(n - 1), powers[i]);
        bool is_right = false;
        if (fabs(fitted - factor) < fabs(factor - 1) / 4)
            GA_TRY(is_right_but_for(ctx, finding, factor,
                                    finding->verdict == GA_WRONG ? 0.25 : 1.0 / 32, &is_right));
        if (is_right)
            ga_name_cause(finding, GA_WRONG, GA_CAUSE_SCALED,
                          "It is off by a factor that mixing up %s and %s gives. Does it divide by "
                          "n − 1 where n is right, or the reverse?",
                          ga_count_text(n, NULL), ga_count_text(n - 1, NULL));
    }
    return GA_OK;
}

static bool is_transform(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return node->kind == GA_NODE_FFT;
}

static bool may_conjugate(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return ga_dtype_is_complex(node->shape.dtype) &&
           (node->kind == GA_NODE_TRANSPOSE ||
            (node->kind == GA_NODE_MAP && node->op == GA_OP_CONJ));
}

static bool is_resize(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return node->kind == GA_NODE_RESIZE;
}

static bool is_convolution(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return node->kind == GA_NODE_CONVOLVE;
}

ga_status ga_test_other_step(const ga_verdict_context *ctx, ga_finding *finding)
{
    static const struct {
        bool (*applies)(const ga_graph *, const ga_node *);
        uint32_t trait;
        ga_cause cause;
        const char *what, *query;
    } mistakes[] = {
        {is_transform, GA_OTHER_SIGN, GA_CAUSE_FFT_SIGN, "the other sign in the exponent of",
         "Were the forward and the inverse transform mixed up?"},
        {may_conjugate, GA_OTHER_CONJUGATE, GA_CAUSE_CONJUGATE, "a conjugate missing or added at",
         "Were ' and .' mixed up, or conj left out?"},
        {is_convolution, GA_UNTURNED_KERNEL, GA_CAUSE_KERNEL_FLIP,
         "the kernel the other way round in",
         "conv2 and conv turn it by 180 degrees; filter2 and PyTorch's conv2d do not."},
        {is_resize, GA_OTHER_GRID, GA_CAUSE_RESIZE_GRID, "the other grid in",
         "Half-pixel centres and 'corners' have been mixed up."}};
    for (size_t i = 0; i < GA_COUNT(mistakes) && finding->verdict == GA_WRONG; i++) {
        int32_t steps[STEPS_TRIED + 1] = {0};
        int count = ga_last_steps(ctx->references->graph, mistakes[i].applies, steps, STEPS_TRIED);
        for (count += count > 1; count > 0; count--) { /* first all of them at once */
            const ga_model model = {GA_THOROUGH | GA_LENIENT | mistakes[i].trait,
                                    .step = steps[count - 1]};
            ga_tally left;
            GA_TRY(ga_try_model(ctx, finding, &model, &left));
            if (!is_explained(finding, &left))
                continue;
            ga_name_cause(finding, GA_WRONG, mistakes[i].cause, "It is the result with %s %s. %s",
                          mistakes[i].what,
                          model.step ? ga_step_text(ctx, model.step) : "every such step",
                          mistakes[i].query);
            return GA_OK;
        }
    }
    return GA_OK;
}
