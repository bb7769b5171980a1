/* Element-wise functions that may take several operations. */
#include "core/dtype.h"
#include "expr/builder.h"

#include <math.h>

static ga_id number(ga_builder *b, double value)
{
    return ga_add_constant(b, (ga_scalar){value, 0}, GA_FLOAT64);
}

static bool is_complex(const ga_builder *b, ga_id a)
{
    return ga_dtype_is_complex(ga_shape_of(b, a).dtype);
}

static ga_id angle_of(ga_builder *b, ga_id z)
{
    const ga_id imaginary = is_complex(b, z) ? ga_unary(b, GA_OP_IMAG, z) : number(b, 0);
    return ga_binary(b, GA_OP_ATAN2, imaginary, ga_unary(b, GA_OP_REAL, z));
}

static ga_id side_of(ga_builder *b, const ga_call *call, int index)
{
    const ga_id a = ga_arg_matrix(b, call, index);
    return is_complex(b, a) ? ga_unary(b, GA_OP_ABS, a) : a;
}

static ga_id sign_of(ga_builder *b, ga_id a)
{
    if (!is_complex(b, a))
        return ga_unary(b, GA_OP_SIGN, a);
    /* Dividing by the larger part first keeps the magnitude in range. */
    const ga_id real = ga_unary(b, GA_OP_ABS, ga_unary(b, GA_OP_REAL, a));
    const ga_id larger =
        ga_binary(b, GA_OP_MAX, real, ga_unary(b, GA_OP_ABS, ga_unary(b, GA_OP_IMAG, a)));
    const ga_id is_zero = ga_binary(b, GA_OP_EQUAL, larger, number(b, 0));
    const ga_id near_one = ga_binary(b, GA_OP_DIVIDE, a, ga_binary(b, GA_OP_MAX, larger, is_zero));
    const ga_id size = ga_unary(b, GA_OP_ABS, near_one);
    return ga_binary(b, GA_OP_DIVIDE, near_one, ga_binary(b, GA_OP_MAX, size, is_zero));
}

/* `power` is 10 to the number of places, or of digits before the point. A cell that has no digit
 * so far down stays as it is. */
static ga_id rounded_at(ga_builder *b, ga_id a, ga_id power, bool is_before_point)
{
    const ga_id scaled = ga_binary(b, is_before_point ? GA_OP_DIVIDE : GA_OP_MULTIPLY, a, power);
    const ga_id whole = ga_unary(b, GA_OP_ROUND, scaled);
    const ga_id back = ga_binary(b, is_before_point ? GA_OP_MULTIPLY : GA_OP_DIVIDE, whole, power);
    const ga_id limit = number(b, 1 / ga_dtype_roundoff(ga_shape_of(b, a).dtype));
    return ga_choose(b, ga_binary(b, GA_OP_LESS, ga_unary(b, GA_OP_ABS, scaled), limit), back, a);
}

static ga_id to_significant(ga_builder *b, ga_id a, double digits)
{
    const ga_id decade =
        ga_unary(b, GA_OP_FLOOR, ga_unary(b, GA_OP_LOG10, ga_unary(b, GA_OP_ABS, a)));
    const ga_id places = ga_binary(b, GA_OP_SUBTRACT, number(b, digits - 1), decade);
    const ga_id power = ga_unary(
        b, GA_OP_ROUND, ga_binary(b, GA_OP_POWER, number(b, 10), ga_unary(b, GA_OP_ABS, places)));
    const ga_id is_large = ga_binary(b, GA_OP_LESS, places, number(b, 0));
    const ga_id if_large = rounded_at(b, a, power, true);
    return ga_choose(b, is_large, if_large, rounded_at(b, a, power, false));
}

static ga_id rounded(ga_builder *b, const ga_call *call, ga_id a)
{
    if (call->count == 1)
        return ga_unary(b, GA_OP_ROUND, a);
    const ga_dtype dtype = ga_shape_of(b, ga_needs_float(b, "round(x, n)", a)).dtype;
    const ga_id given = ga_arg_matrix(b, call, 1);
    const ga_node n = ga_is_scalar(ga_shape_of(b, given)) ? ga_learn(b, given) : (ga_node){0};
    const bool is_significant = ga_arg_is_word(call, 2, "significant");
    if (!n.is_known || n.value.im != 0 || n.value.re != floor(n.value.re))
        return ga_refuse(b, "The number of digits in round must be one whole number.");
    if (call->count == 3 && !is_significant && !ga_arg_is_word(call, 2, "decimals"))
        return ga_refuse(b, "The options of round are 'decimals' and 'significant'.");
    if (is_significant && (n.value.re < 1 || is_complex(b, a)))
        return ga_refuse(b, "round with 'significant' takes real values, and 1 digit or more.");
    /* In a half type, the scaled cell would lose the very digit that decides. */
    const ga_dtype working = is_complex(b, a) ? dtype : ga_type(dtype)->computes_in;
    const double power = fmin(pow(10, fabs(n.value.re)), ga_type(working)->largest);
    a = ga_cast(b, a, working);
    if (is_significant)
        return ga_cast(b, to_significant(b, a, n.value.re), dtype);
    if (n.value.re > 0 && power == ga_type(working)->largest)
        return ga_cast(b, a, dtype);
    return ga_cast(b, rounded_at(b, a, number(b, power), n.value.re < 0), dtype);
}

ga_id ga_call_compound(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    switch ((ga_compound)call->code) {
    case GA_ANGLE:
        return angle_of(b, ga_needs_float(b, call->name, a));
    case GA_HYPOT: {
        const ga_id first = side_of(b, call, 0);
        return ga_binary(b, GA_OP_HYPOT, first, side_of(b, call, 1));
    }
    case GA_ROUND:
        return rounded(b, call, a);
    case GA_SIGN:
        return sign_of(b, a);
    }
    return a;
}
