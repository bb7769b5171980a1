/* What the shortcuts of "fast math" lose beyond correct functions: a division by way of a
 * reciprocal and, in float32, a GPU's approximate instructions, with twice the errors that the CUDA
 * Programming Guide gives for its intrinsic functions. For tanh it gives 2⁻¹¹, which would excuse
 * real faults; a Hopper card errs by at most 183 u. */
#include "reference/elementwise.h"

/* In units of u. */
static double single_loss(ga_op op, double x, double y)
{
    const double of_angle = 16 + 8 * fabs(x);
    switch (op) {
    case GA_OP_EXP:
        return (8 + 5 * fabs(x)) * exp(x);
    case GA_OP_LOG:
        return 16 + 12 * fabs(log(x));
    case GA_OP_SIN:
    case GA_OP_COS:
        return of_angle;
    case GA_OP_TAN:
        return 2 * of_angle / (cos(x) * cos(x));
    case GA_OP_TANH:
        return 512 * fabs(tanh(x));
    case GA_OP_POWER:
        return (8 + fabs(y) * (16 + 20 * fabs(log(fabs(x))))) * fabs(pow(x, y));
    default:
        return 0;
    }
}

double ga_fast_math_error(ga_op op, ga_dtype dtype, ga_bounded x, ga_bounded y)
{
    if (dtype != GA_FLOAT32 && dtype != GA_FLOAT64)
        return 0;
    long double loss = dtype == GA_FLOAT32 ? single_loss(op, (double)x.re, (double)y.re) : 0;
    if (op == GA_OP_DIVIDE || op == GA_OP_SQRT)
        loss = 4 * (op == GA_OP_SQRT ? sqrtl(x.re) : fabsl(x.re / y.re));
    const double error = (double)(loss * ga_dtype_roundoff(dtype));
    return isfinite(error) ? error : 0;
}
