/* Factorisations, and taking their factors apart. */
#include "expr/labelling.h"

/* Only an orthogonal factor or a permutation can have cells. */
static ga_id factor_of_nothing(ga_builder *b, ga_factoring asked, int which, ga_shape shape)
{
    if (ga_is_empty(shape) || asked.method == GA_CHOLESKY)
        return ga_add_filled(b, shape, 0);
    shape.dtype = ga_dtype_real(shape.dtype);
    if (which == GA_THIRD_FACTOR && asked.pivoting == GA_PIVOT_LIST)
        return ga_add_run(b, 1, 1, shape);
    return ga_add_leaf_as_is(b, (ga_leaf){.kind = GA_LEAF_EYE}, shape);
}

static ga_id unpack(ga_builder *b, ga_id packed, int64_t offset, ga_shape shape)
{
    const ga_id cells =
        ga_take(b, packed, (ga_slice){offset, 1, 0, 1, 0}, shape.rows * shape.cols, 1);
    return shape.cols == 1
               ? cells
               : ga_add_unary(b, (ga_node){.kind = GA_NODE_RESHAPE, .shape = shape}, cells);
}

static bool is_real(ga_factoring asked, int which)
{
    if (asked.method == GA_SVD || asked.method == GA_SYMMETRIC_EIG)
        return which == GA_SECOND_FACTOR;
    return which == GA_THIRD_FACTOR;
}

static void check_matrix(ga_builder *b, ga_factoring asked, ga_id a)
{
    const char *name = ga_method_name((ga_method)asked.method);
    const ga_shape shape = ga_shape_of(b, ga_needs_float(b, name, a));
    const bool takes_any = asked.method == GA_LU || asked.method == GA_QR || asked.method == GA_SVD;
    if (!takes_any && shape.rows != shape.cols)
        ga_refuse(b, "%s needs a square matrix, not %s.", name, ga_size_of(shape).text);
    const double pivots = (double)(asked.method == GA_LU ? shape.rows : shape.cols);
    if (asked.pivoting == GA_PIVOT_LIST && pivots * ga_dtype_roundoff(shape.dtype) > 1)
        ga_refuse(b, "%s cannot list so many pivots in single precision. Convert with double.",
                  name);
}

void ga_factorise(ga_builder *b, ga_factoring asked, ga_id a, ga_id factors[GA_FACTORS])
{
    /* Half precision is factorised in float32, and only the factors are rounded. */
    const ga_dtype own = ga_shape_of(b, a).dtype;
    a = ga_dtype_is_half(own) ? ga_cast(b, a, GA_FLOAT32) : a;
    check_matrix(b, asked, a);
    const ga_shape from = ga_shape_of(b, a);
    const ga_packing packing = ga_packing_of(asked, from);
    const ga_node node = {.kind = GA_NODE_FACTOR, .shape = packing.whole, .factoring = asked};
    const ga_id packed = ga_is_empty(from) ? 0 : ga_add_unary(b, node, a);
    for (int i = 0; i < GA_FACTORS; i++) {
        const ga_shape shape = packing.factors[i];
        if (ga_is_empty(from) && (b->is_script || i == GA_SECOND_FACTOR))
            factors[i] = factor_of_nothing(b, asked, i, shape);
        else if (ga_is_empty(shape) || b->status != GA_OK) /* nobody reads it */
            factors[i] = ga_add_constant(b, (ga_scalar){0, 0}, GA_FLOAT64);
        else
            factors[i] = asked.has_all ? unpack(b, packed, packing.offsets[i], shape) : packed;
        if (is_real(asked, i))
            factors[i] = ga_unary(b, GA_OP_REAL, factors[i]);
        const bool counts = i == GA_THIRD_FACTOR &&
                            (asked.pivoting == GA_PIVOT_LIST || asked.method == GA_CHOLESKY);
        if (ga_dtype_is_half(own) && !counts && asked.method != GA_GENERAL_EIG)
            factors[i] = ga_cast(b, factors[i], own);
    }
    ga_label_factors(b, asked, a, factors);
}

ga_id ga_spectral_norm(ga_builder *b, ga_id a)
{
    const ga_shape shape = ga_shape_of(b, a);
    ga_id factors[GA_FACTORS];
    ga_factorise(b, (ga_factoring){.method = GA_SVD},
                 shape.rows < shape.cols ? ga_transpose(b, a, false) : a, factors);
    return ga_take(b, factors[GA_SECOND_FACTOR], (ga_slice){0, 1, 0, 1, 0}, 1, 1);
}
