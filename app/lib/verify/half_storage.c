/* Recognising work in half precision where the types do not show it. Files of float16 are widened
 * when they are loaded, and NumPy has no bfloat16 to save at all. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

enum { FEWEST_FULL_CELLS = 8, PIXEL_LEVELS = 256 };

/* Whole numbers, and pixels as 256ths, fit by chance. */
typedef enum likeness { TOO_FINE, FITS_BY_CHANCE, FITS, IS_OF_TYPE } likeness;

/* Small whole numbers and pixels fit a half type too. But those of its own use their last bit at
 * every magnitude, where numbers on a fixed grid do so only at the largest. */
static likeness likeness_to(const ga_matrix *matrix, ga_dtype half)
{
    const ga_dtype part = ga_dtype_real(matrix->dtype);
    const bool is_named = part == half || matrix->widened_from == half;
    const int64_t count = (int64_t)(ga_matrix_bytes(matrix) / ga_dtype_size(part));
    int64_t full = 0;
    double least = INFINITY;
    double largest = 0;
    likeness fit = FITS_BY_CHANCE;
    for (int64_t i = 0; i < count; i++) {
        const ga_scalar x = {ga_cell_load(matrix->cells, part, i).re, 0};
        if (!isfinite(x.re))
            continue;
        if (ga_round_to_type(half, x).re != x.re)
            return TOO_FINE;
        fit = x.re * PIXEL_LEVELS == rint(x.re * PIXEL_LEVELS) ? fit : FITS;
        if ((half == GA_FLOAT16 ? ga_float16_bits : ga_bfloat16_bits)(x.re) % 2 == 0)
            continue;
        full++;
        least = fmin(least, fabs(x.re));
        largest = fmax(largest, fabs(x.re));
    }
    return is_named || (full >= FEWEST_FULL_CELLS && ilogb(least) < ilogb(largest)) ? IS_OF_TYPE
                                                                                    : fit;
}

/* One matrix of the type makes a job of that type, as in the language. Without one, a result of the
 * type does, if every input fits, and not all by chance. Single numbers are parameters, and say
 * nothing. */
static bool has_half_inputs(const ga_reference_source *references, ga_dtype half, likeness result)
{
    bool do_all_fit = true;
    bool has_evidence = false;
    for (int32_t i = 0; i < references->graph->leaf_count; i++) {
        const ga_matrix *leaf = references->leaves[i];
        const likeness own = leaf->rows * leaf->cols > 1 ? likeness_to(leaf, half) : FITS_BY_CHANCE;
        if (own == IS_OF_TYPE)
            return true;
        do_all_fit &= own != TOO_FINE;
        has_evidence |= own == FITS;
    }
    return do_all_fit && has_evidence && result == IS_OF_TYPE;
}

ga_dtype ga_coarsest_half(const ga_graph *graph)
{
    ga_dtype half = GA_DTYPE_AUTO;
    for (const ga_node *node = graph->nodes; node <= ga_graph_result(graph); node++)
        if (ga_dtype_is_half(node->shape.dtype) && half != GA_BFLOAT16)
            half = node->shape.dtype;
    return half;
}

bool ga_recognise_half(ga_verdict_context *ctx)
{
    static const ga_dtype halves[] = {GA_BFLOAT16, GA_FLOAT16}; /* the first fits the second too */
    const ga_matrix *given = ctx->references->given;
    if (!given || ga_dtype_is_integer(ctx->stored) || ga_dtype_is_half(ctx->stored))
        return false;
    for (size_t i = 0; i < GA_COUNT(halves); i++) {
        const likeness result = likeness_to(given, halves[i]);
        const bool has_inputs =
            result != TOO_FINE && has_half_inputs(ctx->references, halves[i], result);
        if (!has_inputs && result != IS_OF_TYPE)
            continue;
        ctx->usual_traits =
            GA_NARROW_RESULTS | (ga_computes_in_single(ctx->stored) ? 0 : GA_ALL_SINGLE);
        ctx->half = ctx->stored = halves[i];
        ctx->is_narrower_than_inputs = !has_inputs;
        if (has_inputs)
            ga_note(ctx->observer,
                    "The inputs and the result are %s values, so the result is "
                    "judged as one of that type.",
                    ga_dtype_name(halves[i]));
        return true;
    }
    return false;
}

void ga_name_half_storage(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_name_cause(finding, GA_IMPRECISE,
                  ctx->half == GA_FLOAT16 ? GA_CAUSE_FLOAT16 : GA_CAUSE_BFLOAT16,
                  "It is right only to the precision of %s, though the inputs have more. If half "
                  "precision is meant, choose %s as the type.",
                  ga_dtype_name(ctx->half), ga_dtype_name(ctx->half));
}
