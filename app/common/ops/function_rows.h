/* The table of element-wise operations. The parser, the menus, the help, constant folding, the
 * CPU's loops, the fused CUDA kernels and the tests all come from these rows. A new function is a
 * row here and its rule in reference/error_rules.h.
 *
 * ROW(id, name, title, arguments, signature, flags, real, complex, whole, cuda)
 *   signature  SAME: arguments and result have one type. TO_REAL: the result is real. BY_REAL: the
 *              second argument is real. TO_COMPLEX: the result is complex.
 *   flags      see ga_op_flag
 *   real       its value for floating-point x and y, in both <tgmath.h> C and CUDA
 *   complex    for complex x and y, in C
 *   whole      for integers, which x and y hold in twice their bits, in C; the result saturates
 *   cuda       for complex cells and integers. z is x in the working precision, with the parts a
 *              and b.
 * A value for cells that the flags leave out is written 0. */
#ifndef GA_OPS_FUNCTION_ROWS_H
#define GA_OPS_FUNCTION_ROWS_H

// clang-format off

/* Those that are called by name. */
#define GA_FUNCTION_ROWS(ROW)                                                                      \
    ROW(ABS, "abs", "Absolute value", 1, TO_REAL, GA_ON_ALL | GA_KEEPS_SYMMETRY,                   \
        fabs(x), fabs(x), x < 0 ? -x : x, "alu.abs(x)")                                            \
    ROW(SQRT, "sqrt", "Square root", 1, SAME, GA_ON_FLOATING,                                      \
        sqrt(x), sqrt(x), 0, "wide::sqrt(z)")                                                      \
    ROW(EXP, "exp", "Exponential", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                      \
        exp(x), exp(x), 0, "wide::exp(z)")                                                         \
    ROW(LOG, "log", "Natural logarithm", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                \
        log(x), log(x), 0, "wide::log(z)")                                                         \
    ROW(LOG2, "log2", "Logarithm to base 2", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,            \
        ga_log2(x), ga_rebased(log(x), M_LOG2E), 0, "wide::log(z, 1.4426950408889634)")            \
    ROW(LOG10, "log10", "Logarithm to base 10", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,         \
        ga_log10(x), ga_rebased(log(x), M_LOG10E), 0, "wide::log(z, 0.4342944819032518)")          \
    ROW(LOG1P, "log1p", "Logarithm of 1 + x", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,           \
        log1p(x), ga_complex_log1p(x), 0, "wide::log1p(z)")                                        \
    ROW(EXPM1, "expm1", "Exponential less 1", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,           \
        expm1(x), ga_complex_expm1(x), 0, "wide::expm1(z)")                                        \
    ROW(SIN, "sin", "Sine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                             \
        sin(x), sin(x), 0, "ga_complex(sin(a) * cosh(b), cos(a) * sinh(b))")                       \
    ROW(COS, "cos", "Cosine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                           \
        cos(x), cos(x), 0, "ga_complex(cos(a) * cosh(b), -sin(a) * sinh(b))")                      \
    ROW(TAN, "tan", "Tangent", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                          \
        tan(x), tan(x), 0, "wide::tan(z)")                                                         \
    ROW(SINH, "sinh", "Hyperbolic sine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                \
        sinh(x), sinh(x), 0, "ga_complex(sinh(a) * cos(b), cosh(a) * sin(b))")                     \
    ROW(COSH, "cosh", "Hyperbolic cosine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,              \
        cosh(x), cosh(x), 0, "ga_complex(cosh(a) * cos(b), sinh(a) * sin(b))")                     \
    ROW(TANH, "tanh", "Hyperbolic tangent", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,             \
        tanh(x), tanh(x), 0, "wide::tanh(z)")                                                      \
    ROW(ASIN, "asin", "Inverse sine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                   \
        asin(x), asin(ga_below_cut(x)), 0, "wide::asin(wide::below_cut(z))")                       \
    ROW(ACOS, "acos", "Inverse cosine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                 \
        acos(x), acos(ga_below_cut(x)), 0, "wide::acos(wide::below_cut(z))")                       \
    ROW(ATAN, "atan", "Inverse tangent", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                \
        atan(x), atan(x), 0, "wide::swapped(wide::atanh(wide::swapped(z)))")                       \
    ROW(ATAN2, "atan2", "Four-quadrant inverse tangent", 2, SAME, GA_ON_REAL | GA_APPROXIMATED,    \
        atan2(x, y), 0, 0, "")                                                                     \
    ROW(ASINH, "asinh", "Inverse hyperbolic sine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,      \
        asinh(x), asinh(x), 0, "wide::swapped(wide::asin(wide::swapped(z)))")                      \
    ROW(ACOSH, "acosh", "Inverse hyperbolic cosine", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,    \
        acosh(x), acosh(x), 0, "wide::acosh(z)")                                                   \
    ROW(ATANH, "atanh", "Inverse hyperbolic tangent", 1, SAME, GA_ON_FLOATING | GA_APPROXIMATED,   \
        atanh(x), atanh(x), 0, "wide::atanh(z)")                                                   \
    ROW(ERF, "erf", "Error function", 1, SAME, GA_ON_REAL | GA_APPROXIMATED, erf(x), 0, 0, "")     \
    ROW(ERFC, "erfc", "Complementary error function", 1, SAME, GA_ON_REAL | GA_APPROXIMATED,       \
        erfc(x), 0, 0, "")                                                                         \
    ROW(FLOOR, "floor", "Round down", 1, SAME, GA_ROUNDS,                                          \
        floor(x), ga_complex(floor(creal(x)), floor(cimag(x))), 0,                                 \
        "ga_complex(floor(a), floor(b))")                                                          \
    ROW(CEIL, "ceil", "Round up", 1, SAME, GA_ROUNDS,                                              \
        ceil(x), ga_complex(ceil(creal(x)), ceil(cimag(x))), 0, "ga_complex(ceil(a), ceil(b))")    \
    ROW(FIX, "fix", "Round toward zero", 1, SAME, GA_ROUNDS,                                       \
        trunc(x), ga_complex(trunc(creal(x)), trunc(cimag(x))), 0,                                 \
        "ga_complex(trunc(a), trunc(b))")                                                          \
    ROW(REAL, "real", "Real part", 1, TO_REAL, GA_ON_COMPLEX | GA_KEEPS_REALS | GA_KEEPS_SYMMETRY, \
        0, creal(x), 0, "x.re")                                                                    \
    ROW(IMAG, "imag", "Imaginary part", 1, TO_REAL, GA_ON_ALL,                                     \
        0, cimag(x), 0, "alu.imag(x)")                                                             \
    ROW(CONJ, "conj", "Complex conjugate", 1, SAME,                                                \
        GA_ON_COMPLEX | GA_KEEPS_REALS | GA_KEEPS_SYMMETRY,                                        \
        0, conj(x), 0, "conjugate(x)")

/* Those that operators, or the rules of other functions, stand for. They have no title. */
#define GA_OPERATOR_ROWS(ROW)                                                                      \
    ROW(NEGATE, "negate", , 1, SAME, GA_ON_ALL | GA_KEEPS_SYMMETRY | GA_BY_PARTS,                  \
        -x, -x, -x, "alu.negate(x)")                                                               \
    ROW(ADD, "add", , 2, SAME, GA_ON_ALL | GA_KEEPS_SYMMETRY | GA_BY_PARTS,                        \
        x + y, x + y, x + y, "alu.add(x, y)")                                                      \
    ROW(SUBTRACT, "subtract", , 2, SAME, GA_ON_ALL | GA_KEEPS_SYMMETRY | GA_BY_PARTS,              \
        x - y, x - y, x - y, "alu.subtract(x, y)")                                                 \
    ROW(MULTIPLY, "multiply", , 2, SAME, GA_ON_ALL | GA_KEEPS_SYMMETRY,                            \
        x * y, ga_multiply(x, y), x * y, "alu.multiply(x, y)")                                     \
    ROW(DIVIDE, "divide", , 2, SAME, GA_ON_ALL | GA_KEEPS_SYMMETRY,                                \
        x / y, ga_divide(x, y), ga_whole_quotient(x, y), "alu.divide(x, y)")                       \
    ROW(POWER, "power", , 2, SAME, GA_ON_FLOATING | GA_APPROXIMATED,                               \
        ga_real_power(x, y), ga_power(x, y), 0, "alu.power(x, y)")                                           \
    /* Unlike fmin and fmax, these vectorise. They skip NaN all the same. */                       \
    ROW(MIN, "min", , 2, SAME, GA_ON_ALL,                                                          \
        y < x || isnan(x) ? y : x, ga_complex_beats(y, x, false) ? y : x, y < x ? y : x,           \
        "alu.min(x, y)")                                                                           \
    ROW(MAX, "max", , 2, SAME, GA_ON_ALL,                                                          \
        y > x || isnan(x) ? y : x, ga_complex_beats(y, x, true) ? y : x, y > x ? y : x,            \
        "alu.max(x, y)")                                                                           \
    ROW(ROUND, "round", , 1, SAME, GA_ROUNDS,                                                      \
        round(x), ga_complex(round(creal(x)), round(cimag(x))), 0,                                 \
        "ga_complex(round(a), round(b))")                                                          \
    ROW(SIGN, "sign", , 1, SAME, GA_TESTS,                                                         \
        x > 0 ? 1 : x < 0 ? -1 : fabs(x), 0, x > 0 ? 1 : -(x != 0), "x > 0 ? 1 : -int(x != 0)")    \
    ROW(HYPOT, "hypot", , 2, SAME, GA_ON_REAL, ga_hypot(x, y), 0, 0, "")                           \
    ROW(REM, "rem", , 2, SAME, GA_ON_REAL | GA_ON_WHOLE,                                           \
        ga_remainder(x, y), 0, ga_whole_remainder(x, y), "ga_whole_remainder(x, y)")               \
    ROW(SCALE, "scale", , 2, BY_REAL, GA_ON_COMPLEX | GA_KEEPS_SYMMETRY | GA_BY_PARTS,             \
        x * y, ga_complex(creal(x) * y, cimag(x) * y), 0, "alu.scale(x, y)")                       \
    ROW(UNSCALE, "unscale", , 2, BY_REAL, GA_ON_COMPLEX | GA_KEEPS_SYMMETRY | GA_BY_PARTS,         \
        x / y, ga_complex(creal(x) / y, cimag(x) / y), 0, "alu.unscale(x, y)")                     \
    ROW(MOD, "mod", , 2, SAME, GA_ON_REAL | GA_ON_WHOLE,                                           \
        ga_modulo(x, y), 0, ga_whole_modulo(x, y), "ga_whole_modulo(x, y)")                        \
    /* Tests give 0 or 1 in the type of their arguments. */                                        \
    ROW(LESS, "<", , 2, SAME, GA_TESTS, x < y, 0, x < y, "x < y")                                  \
    ROW(AT_MOST, "<=", , 2, SAME, GA_TESTS, x <= y, 0, x <= y, "x <= y")                           \
    ROW(EQUAL, "==", , 2, SAME, GA_TESTS, x == y, 0, x == y, "x == y")                             \
    ROW(UNEQUAL, "~=", , 2, SAME, GA_TESTS, x != y, 0, x != y, "x != y")                           \
    ROW(IS_NAN, "isnan", , 1, SAME, GA_TESTS, x != x, 0, 0, "0")                                   \
    ROW(IS_INF, "isinf", , 1, SAME, GA_TESTS, fabs(x) == 1 / 0.0F, 0, 0, "0")                      \
    /* A choice by a mask is MERGE of the two before it. Adding -0 changes no number. */           \
    ROW(WHERE, "where", , 2, BY_REAL, GA_ON_ALL | GA_BY_PARTS,                                     \
        y != 0 ? x : -0.0F, y != 0 ? x : -(__typeof__(x))0, y != 0 ? x : 0,                        \
        "alu.where(x, y != 0)")                                                                    \
    ROW(UNLESS, "unless", , 2, BY_REAL, GA_ON_ALL | GA_BY_PARTS,                                   \
        y == 0 ? x : -0.0F, y == 0 ? x : -(__typeof__(x))0, y == 0 ? x : 0,                        \
        "alu.where(x, y == 0)")                                                                    \
    ROW(MERGE, "merge", , 2, SAME, GA_ON_ALL | GA_BY_PARTS, x + y, x + y, x + y, "alu.add(x, y)")  \
    ROW(COMPLEX, "complex", , 2, TO_COMPLEX, GA_ON_REAL,                                           \
        ga_complex(x, y), 0, 0, "")

// clang-format on

#define GA_OP_ROWS(ROW) GA_FUNCTION_ROWS(ROW) GA_OPERATOR_ROWS(ROW)

#endif
