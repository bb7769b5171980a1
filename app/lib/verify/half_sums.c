/* Sums that were accumulated in half precision. Those err by more than a missing term, and in a
 * long sum by as much as the result, so it proves nothing that the errors are no larger. Either a
 * replay must reproduce them, or they must look like roundings: each cell's its own. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

enum { SIDE = 128, FEWEST_LINES = 4, FEWEST_CELLS = 256 };
/* A replay reproduces an error when it leaves at most this share of it. */
#define UNEXPLAINED 0.3
/* Of normal errors, the mean is about a sixth of the largest, and an eighth of the allowance. The
 * first leaves room for cells of unlike size. */
#define LEAST_MEAN_OF_WORST (1.0 / 20)
#define MOST_MEAN_SHARE 0.2
#define MOST_MEAN_ERROR 0.25 /* of the scale */

typedef enum texture {
    UNKNOWN,
    RANDOM,
    ONE_SIDED, /* the cells are mostly too large, or mostly too small */
    PATTERNED
} texture;

/* Runs of neighbours, which are of one page if there are pages. */
static int64_t row_of(int i, int64_t rows)
{
    enum { RUN = 16 };
    return rows <= SIDE ? i : i / RUN * (rows - RUN) / (SIDE / RUN - 1) + i % RUN;
}

/* A wrong or missing term of a product adds a column times a row to it. The signs of the errors at
 * the corners of a rectangle then multiply to 1. With r such terms their product averages 0.4 / r,
 * and with roundings 0 ± 2 / cells. */
static texture texture_of(const ga_matrix *result, const ga_reference *reference)
{
    const ga_matrix *exact = reference->value;
    const int rows = (int)ga_min(exact->rows, SIDE);
    const int cols = (int)ga_min(exact->cols, SIDE);
    if (ga_min(rows, cols) < FEWEST_LINES || rows * cols < FEWEST_CELLS)
        return UNKNOWN;
    int8_t signs[SIDE][SIDE];
    double outwards = 0;
    double corners = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            const int64_t k = row_of(i, exact->rows) * exact->cols + j * exact->cols / cols;
            const double right = ga_cell_of(exact, k).re;
            const double value = ga_cell_of(result, ga_result_index(reference, k)).re;
            signs[i][j] = (int8_t)((value > right) - (value < right));
            outwards += right < 0 ? -signs[i][j] : signs[i][j];
        }
        for (int other = 0; other < i; other++) {
            int sum = 0;
            int squares = 0;
            for (int j = 0; j < cols; j++) {
                sum += signs[i][j] * signs[other][j];
                squares += signs[i][j] != 0 && signs[other][j] != 0;
            }
            corners += 2 * (sum * sum - squares);
        }
    }
    const double cells = rows * cols;
    if (fabs(outwards) > fmax(5 * sqrt(cells), cells / 4))
        return ONE_SIDED;
    return corners / (cells * (rows - 1) * (cols - 1)) > fmax(10 / cells, 0.004) ? PATTERNED
                                                                                 : RANDOM;
}

static bool looks_rounded(const ga_verdict_context *ctx, const ga_tally *tally)
{
    const double erring = (double)tally->erring;
    const double mean_share = tally->summed_share / erring;
    return !ga_tally_fails(tally) && mean_share >= LEAST_MEAN_OF_WORST * tally->worst_share &&
           (mean_share <= MOST_MEAN_SHARE || erring < FEWEST_CELLS) &&
           tally->summed_error / erring <= MOST_MEAN_ERROR * ctx->usual.scale;
}

static void name_cause(const ga_verdict_context *ctx, ga_finding *finding, const char *how)
{
    finding->undecided = 0;
    finding->checked = fmax(finding->usual.relative_allowance, finding->usual.relative_error);
    ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_HALF_ACCUMULATOR,
                  "Its errors are those of a %s accumulator%s. Accumulate in float32, and round "
                  "only the result to half precision.",
                  ga_dtype_name(ctx->half), how);
}

static ga_status try_replays(const ga_verdict_context *ctx, ga_finding *finding, uint32_t traits)
{
    /* One term at a time, or as many as a tensor core or a tile takes. */
    static const struct {
        int32_t run;
        uint32_t traits;
    } orders[] = {{1, GA_NARROW_RUNS}, {16, 0}, {1, 0}, {8, 0}, {32, 0}, {64, 0},
                  {16, GA_NARROW_RUNS}};
    for (size_t i = 0; i < GA_COUNT(orders) && !finding->cause; i++) {
        const ga_model model = {traits | orders[i].traits | GA_IN_ORDER, .run = orders[i].run};
        ga_tally left;
        GA_TRY(ga_try_model(ctx, finding, &model, &left));
        if (!ga_tally_fails(&left) && left.summed_error < UNEXPLAINED * finding->usual.summed_error)
            name_cause(ctx, finding, " that adds the terms in order");
    }
    return GA_OK;
}

static bool is_sum(const ga_graph *graph, const ga_node *node)
{
    return node->arg_count > 0 && ga_node_terms(graph, node) > 2 &&
           !ga_dtype_is_integer(node->shape.dtype);
}

/* Its error shows in a whole row or column of the result, as that of a softmax's total does. */
static bool is_shared_sum(const ga_graph *graph, const ga_node *node)
{
    return is_sum(graph, node) &&
           ga_shape_cells(node->shape) < ga_shape_cells(ga_graph_result(graph)->shape);
}

/* A function such as std computes in float32 here, but NumPy's rounds each of its steps. */
static ga_status try_rounded_steps(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_tally tally;
    GA_TRY(ga_try_model(ctx, finding, &(ga_model){.traits = GA_NARROW_RESULTS}, &tally));
    if (ga_tally_fails(&tally) || ga_undecided_cells(ctx, &tally) > 0)
        return GA_OK;
    finding->checked = tally.relative_allowance;
    ga_name_cause(finding, GA_IMPRECISE,
                  ctx->half == GA_FLOAT16 ? GA_CAUSE_FLOAT16 : GA_CAUSE_BFLOAT16,
                  "Its errors are those of rounding to %s on the way, where float32 is usual.",
                  ga_dtype_name(ctx->half));
    return GA_OK;
}

static bool computes_in_float32(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return node->arg_count > 0 && node->shape.dtype == GA_FLOAT32 &&
           !(node->kind == GA_NODE_MAP && node->op == GA_OP_CAST);
}

ga_status ga_test_half_sums(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_graph *graph = ctx->references->graph;
    if (!ctx->half || finding->usual.lost > 0)
        return GA_OK;
    const bool has_wide_steps = !ctx->usual_traits && ga_dtype_is_half(ctx->stored) &&
                                ga_last_steps(graph, computes_in_float32, &(int32_t){0}, 1) > 0;
    if (has_wide_steps)
        GA_TRY(try_rounded_steps(ctx, finding));
    if (finding->cause || ga_last_steps(graph, is_sum, &(int32_t){0}, 1) == 0)
        return GA_OK;
    const uint32_t traits = GA_NARROW_SUMS | (has_wide_steps ? GA_NARROW_RESULTS : 0);
    texture found = texture_of(ga_result_of(ctx, finding), &ctx->usual);
    if (found == PATTERNED && ga_last_steps(graph, is_shared_sum, &(int32_t){0}, 1) == 0)
        return GA_OK;
    if (found == PATTERNED && !ga_node_follows(ga_graph_result(graph), GA_NODE_PRODUCT))
        found = UNKNOWN;
    if (found == RANDOM || found == UNKNOWN) {
        ga_tally tally;
        const ga_model model = {.traits = traits | (found == RANDOM ? GA_DRIFTS : 0)};
        GA_TRY(ga_try_model(ctx, finding, &model, &tally));
        if (looks_rounded(ctx, &tally))
            name_cause(ctx, finding, "");
    }
    return try_replays(ctx, finding, traits);
}
