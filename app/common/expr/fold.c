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
    case GA_OP_CAST:
        break;
    }
    return x;
}

bool ga_fold(ga_op op, ga_scalar x, ga_scalar y, bool is_complex, ga_scalar *result)
{
    const double complex value = real_value(op, x.re, y.re);
    *result = (ga_scalar){creal(value), cimag(value)};
    if (is_complex)
        result->im = creal(real_value(op, x.im, ga_ops[op].signature == GA_BY_REAL ? y.re : y.im));
    return !is_complex || ga_op_has(op, GA_BY_PARTS);
}
