/* Arithmetic on the numbers written in an expression, so that end-1 can be an index and 2*pi one
 * constant. */
#include "expr/builder.h"
#include "ops/generic_math.h"

static double complex real_value(ga_op op, double x, double y)
{
#define VALUE(id, name, title, arguments, signature, flags, real, ...)                             \
    case GA_OP_##id:                                                                               \
        return real;
    switch (op) {
        GA_OP_ROWS(VALUE) // NOLINT(bugprone-branch-clone): rows may agree
    case GA_OP_LOAD:
    case GA_OP_CONSTANT:
    case GA_OP_REDUCE:
    case GA_OP_STORE:
    case GA_OP_CAST:
        break;
    }
    return x;
}

/* A part that is not finite is left to the device, since C has its own ways with those. */
static bool fold_complex(ga_op op, double complex x, double complex y, ga_scalar *result)
{
#define COMPLEX_VALUE(id, name, title, arguments, signature, flags, real, complex_value, ...)      \
    if (op == GA_OP_##id)                                                                          \
        value = complex_value;
    double complex value = NAN;
    GA_FUNCTION_ROWS(COMPLEX_VALUE)
    if (op == GA_OP_MULTIPLY || op == GA_OP_DIVIDE)
        value = op == GA_OP_MULTIPLY ? x * y : x / y;
    *result = (ga_scalar){creal(value), cimag(value)};
    return isfinite(result->re) && isfinite(result->im) && isfinite(fabs(x));
}

static bool fold_by_parts(ga_op op, ga_scalar x, ga_scalar y, bool is_complex, ga_scalar *result)
{
    const double complex value = real_value(op, x.re, y.re);
    *result = (ga_scalar){creal(value), cimag(value)};
    if (is_complex)
        result->im = creal(real_value(op, x.im, ga_ops[op].signature == GA_BY_REAL ? y.re : y.im));
    return !is_complex || ga_op_has(op, GA_BY_PARTS);
}

static ga_wide whole_of(const ga_node *node)
{
    return (ga_wide)ga_real_part(GA_INT64, node->value);
}

static ga_wide int64_value(ga_op op, const ga_node *first, const ga_node *second)
{
#define MIXED_VALUE(id, name)                                                                      \
    if (op == GA_OP_##id && first->shape.dtype != second->shape.dtype)                             \
        return ga_mixed_##name(turned ? y : x, (turned ? first : second)->value.re, turned);
#define WHOLE_VALUE(id, name, title, arguments, signature, flags, real, complex_value, whole, ...) \
    if (op == GA_OP_##id)                                                                          \
        return whole;
    const bool turned = first->shape.dtype != GA_INT64;
    const ga_wide x = turned ? 0 : whole_of(first);
    const ga_wide y = second->shape.dtype == GA_INT64 ? whole_of(second) : 0;
    GA_MIXED_ROWS(MIXED_VALUE)
    GA_OP_ROWS(WHOLE_VALUE)
    return x;
}

bool ga_fold(const ga_builder *b, const ga_node *x, const ga_node *y, ga_node *node)
{
    const ga_dtype dtype = node->shape.dtype;
    const bool is_complex = ga_dtype_is_complex(x->shape.dtype);
    if (!x->is_known || !y->is_known || (!b->is_script && ga_dtype_real(dtype) != GA_FLOAT64))
        return false;
    if (dtype == GA_INT64) {
        const ga_wide value = int64_value(node->op, x, y);
        node->value = ga_int64_scalar((int64_t)value);
        return value >= INT64_MIN && value <= INT64_MAX;
    }
    const bool is_folded =
        fold_by_parts(node->op, x->value, y->value, is_complex, &node->value) ||
        (b->is_script && fold_complex(node->op, ga_complex(x->value.re, x->value.im),
                                      ga_complex(y->value.re, y->value.im), &node->value));
    /* An integer that saturates is left to the device, which reports it. */
    const bool fits = ga_is_in_range(dtype, node->value.re);
    node->value = ga_round_to_type(dtype, node->value);
    return is_folded && fits;
}
