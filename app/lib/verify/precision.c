/* Causes that are a lower precision. Such a model allows so much that fitting it proves little, so
 * each also needs evidence: values that the format holds, or errors that its rounding reproduces.
 */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>
#include <string.h>

/* Rounding reproduces an error when it leaves at most this share of it. Along a chain of products
 * it reproduces only what is done to exact factors, which is half of the variance, and printing
 * leaves errors of its own. In few cells, chance often does as well as that. */
#define UNEXPLAINED 0.3
#define UNEXPLAINED_IF_PARTIAL 0.85
enum { MANY_CELLS = 16 };
/* With a relative allowance past this, the format is named but excuses nothing. */
#define COARSEST 0.1

typedef struct format {
    ga_cause cause;
    ga_narrow narrow;
    const char *name;
    int digits;
} format;

static const format float32 = {GA_CAUSE_FLOAT32, GA_NARROW_COUNT, "float32", 7};
static const format halves[] = {{GA_CAUSE_BFLOAT16, GA_NARROW_BFLOAT16, "bfloat16", 2},
                                {GA_CAUSE_FLOAT16, GA_NARROW_FLOAT16, "float16", 3}};

static bool holds_only(const ga_matrix *matrix, const format *f, ga_printing printing)
{
    const ga_dtype part = ga_dtype_real(matrix->dtype);
    const double u = printing.digits > 0 ? ga_dtype_roundoff(part) : 0;
    for (int64_t i = 0; i < (int64_t)(ga_matrix_bytes(matrix) / ga_dtype_size(part)); i++) {
        const double x = ga_cell_load(matrix->cells, part, i).re;
        const double held = f == &float32 ? ga_round_float32(x) : ga_narrow_round(f->narrow, x);
        if (fabs(x - held) > ga_printing_slack(printing, x) + u * fabs(x))
            return false;
    }
    return true;
}

/* Whole numbers from 0 to 256 fit bfloat16, and to 2048 float16, whatever made them. Only in the
 * upper half of that range does the format itself round to them. */
static bool fits_by_chance(const ga_matrix *result, const format *f)
{
    const double most =
        1 / ga_dtype_roundoff(f->cause == GA_CAUSE_FLOAT16 ? GA_FLOAT16 : GA_BFLOAT16);
    bool has_small = false;
    for (int64_t i = 0; i < result->rows * result->cols; i++) {
        const ga_scalar x = ga_cell_of(result, i);
        if (x.re != rint(x.re) || x.im != 0 || fabs(x.re) > most)
            return false;
        has_small |= fabs(x.re) < most / 2;
    }
    return has_small;
}

/* Where the right values fit the format too, as whole numbers do, only widespread errors tell. */
static bool looks_stored_in(const ga_verdict_context *ctx, const ga_finding *finding,
                            const format *f)
{
    const ga_printing printing = finding->side == 1 ? ctx->printing : (ga_printing){0, 0};
    const bool shows_format = printing.digits == 0 || printing.digits > f->digits + 1;
    /* What is left after cancellation has few bits in any type. */
    const bool has_cancelled = f != &float32 && finding->usual.relative_allowance > 1e-3;
    return (shows_format || f == &float32) && !has_cancelled &&
           holds_only(ga_result_of(ctx, finding), f, printing) &&
           (4 * finding->usual.beyond > ga_checked_cells(&ctx->usual) ||
            !holds_only(ctx->usual.value, f, (ga_printing){0, 0}));
}

static ga_verdict verdict_of(const ga_verdict_context *ctx, ga_finding *finding,
                             const ga_tally *tally)
{
    const double checked = ga_cancels(ctx)
                               ? ctx->trace.terms_share * fmax(finding->usual.worst_share, 1)
                               : fmax(tally->relative_allowance, finding->usual.relative_error);
    if (!(checked <= COARSEST))
        return finding->verdict;
    finding->checked = checked;
    return GA_IMPRECISE;
}

static ga_status test_storage(const ga_verdict_context *ctx, ga_finding *finding, const format *f,
                              uint32_t traits)
{
    const ga_model model = {traits | GA_THOROUGH, .narrow = f == &float32 ? 0 : f->narrow};
    ga_tally tally;
    bool fits = false;
    GA_TRY(ga_try_spread(ctx, finding, &model, &tally, &fits));
    if (fits && (ga_cancels(ctx) || finding->usual.relative_error < 0.5))
        ga_name_cause(finding, verdict_of(ctx, finding, &tally), f->cause,
                      "It is right only to the precision of %s. Was it computed or stored in %s "
                      "precision?",
                      f->name, f == &float32 ? "single" : "half");
    return GA_OK;
}

bool ga_ran_in_tf32(const ga_verdict_context *ctx, const ga_finding *finding)
{
    return strstr(ctx->comparison->runs[finding->side]->variant, "tf32");
}

/* Whether rounding as the model does, in the reference too, reproduces the result's error. */
static ga_status is_reproduced(const ga_verdict_context *ctx, ga_finding *finding,
                               const ga_model *model, ga_verdict *verdict, bool *fits)
{
    /* In a long sum the tensor cores' drift can hide the rounding of the factors. */
    const bool is_known = ga_ran_in_tf32(ctx, finding) && model->traits & GA_NARROW_FACTORS &&
                          model->narrow != GA_NARROW_BFLOAT16;
    ga_tally tally;
    GA_TRY(ga_try_model(ctx, finding, model, &tally));
    const bool is_partial =
        model->traits & GA_NARROW_FACTORS && ga_checked_cells(&ctx->usual) >= MANY_CELLS;
    const double share =
        is_partial || ctx->printing.digits > 0 ? UNEXPLAINED_IF_PARTIAL : UNEXPLAINED;
    *fits = !ga_tally_fails(&tally) &&
            (is_known || tally.summed_error < share * finding->usual.summed_error);
    if (*fits)
        *verdict = verdict_of(ctx, finding, &tally);
    if (*fits && is_known)
        *verdict = GA_IMPRECISE;
    return GA_OK;
}

static bool is_product(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    return (node->kind == GA_NODE_PRODUCT || node->kind == GA_NODE_CONVOLVE) &&
           !ga_dtype_is_integer(node->shape.dtype);
}

static bool is_single_product(const ga_graph *graph, const ga_node *node)
{
    return is_product(graph, node) && ga_computes_in_single(node->shape.dtype);
}

static ga_status test_factors(const ga_verdict_context *ctx, ga_finding *finding, uint32_t traits)
{
    static const ga_narrow formats[] = {GA_TF32_ROUNDED, GA_TF32_CHOPPED, GA_NARROW_BFLOAT16};
    enum { MOST_STEPS = 2 };
    int32_t steps[MOST_STEPS + 2] = {0};
    const int found = ga_last_steps(ctx->references->graph, traits ? is_product : is_single_product,
                                    steps + 1, MOST_STEPS + 1);
    /* Every product; or, of two, either by itself. */
    for (int i = 0; i < (found == MOST_STEPS ? 1 + found : found > 0); i++) {
        for (size_t n = 0; n < GA_COUNT(formats); n++) {
            const ga_model model = {traits | GA_NARROW_FACTORS, formats[n], .step = steps[i]};
            const bool is_tf32 = formats[n] != GA_NARROW_BFLOAT16;
            ga_verdict verdict = GA_WRONG;
            bool fits = false;
            GA_TRY(is_reproduced(ctx, finding, &model, &verdict, &fits));
            if (!fits)
                continue;
            ga_name_cause(finding, verdict, is_tf32 ? GA_CAUSE_TF32 : GA_CAUSE_BFLOAT16,
                          "It is the product of factors that were cut to %s, which keeps about %s "
                          "digits where float32 keeps seven.",
                          is_tf32 ? "TF32 or float16" : "bfloat16", is_tf32 ? "three" : "two");
            return GA_OK;
        }
    }
    return GA_OK;
}

static ga_status test_inputs(const ga_verdict_context *ctx, ga_finding *finding, const format *f,
                             uint32_t traits)
{
    const ga_model model = {traits | GA_THOROUGH | (f == &float32 ? 0 : GA_NARROW_INPUTS),
                            .narrow = f == &float32 ? 0 : f->narrow};
    ga_verdict verdict = GA_WRONG;
    bool fits = false;
    GA_TRY(is_reproduced(ctx, finding, &model, &verdict, &fits));
    if (fits)
        ga_name_cause(finding, verdict, f->cause,
                      "It is the result for inputs that were rounded to %s, which keeps about %d "
                      "digits.",
                      f->name, f->digits);
    return GA_OK;
}

ga_status ga_test_precision(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_dtype dtype = ga_result_of(ctx, finding)->dtype;
    const ga_tally *usual = &finding->usual;
    const bool is_widespread = 10 * usual->beyond >= usual->erring ||
                               usual->backward_error > usual->backward_allowed ||
                               usual->summed_share > 0.15 * (double)usual->erring;
    if (ga_dtype_is_integer(ctx->stored) || ga_dtype_is_half(ctx->stored) || usual->lost > 0 ||
        !is_widespread)
        return GA_OK;
    const bool is_double = dtype == ga_dtype_wide(dtype);
    const bool is_narrowed = is_double && looks_stored_in(ctx, finding, &float32);
    const uint32_t traits = is_narrowed ? GA_ALL_SINGLE : 0;
    if (is_narrowed)
        GA_TRY(test_storage(ctx, finding, &float32, traits));
    for (size_t i = 0; i < GA_COUNT(halves) && !finding->cause; i++)
        if (looks_stored_in(ctx, finding, &halves[i]) &&
            !fits_by_chance(ga_result_of(ctx, finding), &halves[i]))
            GA_TRY(test_storage(ctx, finding, &halves[i], traits | GA_NARROW_RESULTS));
    if (!finding->cause)
        GA_TRY(test_factors(ctx, finding, traits));
    const bool has_inputs = !ctx->references->has_lines || ctx->references->graph->leaf_count > 0;
    for (size_t i = GA_COUNT(halves); i > 0 && has_inputs && !finding->cause; i--)
        GA_TRY(test_inputs(ctx, finding, &halves[i - 1], traits));
    if (is_double && !is_narrowed && has_inputs && !finding->cause)
        GA_TRY(test_inputs(ctx, finding, &float32, GA_ALL_SINGLE));
    return GA_OK;
}
