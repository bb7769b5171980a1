/* Arithmetic on the numbers written in an expression, so that end-1 can be an index and 2*pi one
 * constant. */
#include "expr/builder.h"

#include <math.h>

static bool fold_real(ga_op op, double x, double y, double *result)
{
    static double (*const unary[GA_OP_COUNT])(double) = {
        [GA_OP_ABS] = fabs, [GA_OP_SQRT] = sqrt, [GA_OP_EXP] = exp, [GA_OP_LOG] = log,
        [GA_OP_SIN] = sin,  [GA_OP_COS] = cos,   [GA_OP_TAN] = tan, [GA_OP_TANH] = tanh};
    static double (*const binary[GA_OP_COUNT])(double, double) = {
        [GA_OP_POWER] = pow, [GA_OP_MIN] = fmin, [GA_OP_MAX] = fmax};
    if (unary[op])
        *result = unary[op](x);
    else if (binary[op])
        *result = binary[op](x, y);
    else if (op == GA_OP_MULTIPLY || op == GA_OP_DIVIDE)
        *result = op == GA_OP_MULTIPLY ? x * y : x / y;
    else
        return false;
    return true;
}

bool ga_fold(ga_op op, ga_scalar x, ga_scalar y, bool is_complex, ga_scalar *result)
{
    switch (op) {
    case GA_OP_NEGATE:
        *result = (ga_scalar){-x.re, is_complex ? -x.im : 0};
        return true;
    case GA_OP_ADD:
        *result = (ga_scalar){x.re + y.re, x.im + y.im};
        return true;
    case GA_OP_SUBTRACT:
        *result = (ga_scalar){x.re - y.re, x.im - y.im};
        return true;
    case GA_OP_SCALE:
        *result = (ga_scalar){x.re * y.re, x.im * y.re};
        return true;
    case GA_OP_UNSCALE:
        *result = (ga_scalar){x.re / y.re, x.im / y.re};
        return true;
    case GA_OP_COMPLEX:
        *result = (ga_scalar){x.re, y.re};
        return true;
    default:
        result->im = 0;
        return !is_complex && fold_real(op, x.re, y.re, &result->re);
    }
}
