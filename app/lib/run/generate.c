/* The matrices that an expression makes for itself. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "gpuarith.h"
#include "run/job.h"

#include <math.h>

/* Goes through a conversion, which says what it had to round or saturate. */
static ga_status make_literal(const ga_graph *graph, const ga_node *leaf,
                              const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    const ga_shape shape = leaf->shape;
    const ga_dtype wide = ga_dtype_wide(shape.dtype);
    ga_matrix *written = NULL;
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, wide, NULL, &written, error));
    for (int64_t i = 0; i < shape.rows * shape.cols; i++)
        ga_cell_store(written->cells, wide, i, graph->literals[leaf->leaf.source + i]);
    const ga_status status = ga_matrix_convert(written, shape.dtype, observer, matrix, error);
    ga_matrix_release(written);
    return status;
}

static ga_recipe_kind recipe_kind(ga_leaf_kind kind)
{
    switch (kind) {
    case GA_LEAF_ZEROS:
        return GA_RECIPE_ZEROS;
    case GA_LEAF_RANGE:
        return GA_RECIPE_RAMP;
    case GA_LEAF_EYE:
        return GA_RECIPE_IDENTITY;
    case GA_LEAF_RAND:
        return GA_RECIPE_UNIFORM;
    case GA_LEAF_RANDN:
        return GA_RECIPE_NORMAL;
    case GA_LEAF_ONES:
        return GA_RECIPE_ONES;
    case GA_LEAF_INPUT: /* these have their cells */
    case GA_LEAF_LITERAL:
    case GA_LEAF_HELD:
        break;
    }
    return GA_RECIPE_ZEROS;
}

/* Rounding may have taken the last cell past the range's end. */
static void end_range(const ga_leaf *range, ga_matrix *matrix)
{
    const int64_t last = matrix->rows * matrix->cols - 1;
    const double value = range->first + (double)last * range->step;
    const double end = range->step > 0 ? fmin(value, range->last) : fmax(value, range->last);
    ga_cell_store(matrix->cells, matrix->dtype, last, (ga_scalar){end, 0});
}

ga_status ga_generate(const ga_graph *graph, const ga_node *leaf, uint64_t seed,
                      const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    if (leaf->leaf.kind == GA_LEAF_LITERAL)
        return make_literal(graph, leaf, observer, matrix, error);
    const ga_recipe recipe = {.size = sizeof recipe,
                              .kind = recipe_kind(leaf->leaf.kind),
                              .shape = leaf->shape,
                              .start = leaf->leaf.first,
                              .step = leaf->leaf.step,
                              .seed = seed,
                              .draw = (uint64_t)leaf->leaf.source};
    GA_TRY(ga_matrix_generate(&recipe, observer, matrix, error));
    if (leaf->leaf.kind == GA_LEAF_RANGE)
        end_range(&leaf->leaf, *matrix);
    return GA_OK;
}
