/* The vocabulary that the expression graph, the plan and the backends share. */
#ifndef GA_OPS_OPS_H
#define GA_OPS_OPS_H

#include "gpuarith.h"

GA_BEGIN_C

/* Element-wise operations. Both arguments have one type, except where stated. */
typedef enum ga_op {
    GA_OP_LOAD,     /* in programs only */
    GA_OP_CONSTANT, /* in programs only */
    GA_OP_CAST,
    GA_OP_NEGATE,
    GA_OP_ABS,
    GA_OP_SQRT,
    GA_OP_EXP,
    GA_OP_LOG,
    GA_OP_SIN,
    GA_OP_COS,
    GA_OP_TAN,
    GA_OP_TANH,
    GA_OP_REAL,
    GA_OP_IMAG,
    GA_OP_CONJ,
    GA_OP_ADD, /* the first with two arguments */
    GA_OP_SUBTRACT,
    GA_OP_MULTIPLY,
    GA_OP_DIVIDE,
    GA_OP_POWER,
    GA_OP_MIN,
    GA_OP_MAX,
    GA_OP_SCALE,   /* complex times real */
    GA_OP_UNSCALE, /* complex over real */
    GA_OP_COMPLEX, /* from two reals */
    GA_OP_COUNT
} ga_op;

static inline bool ga_op_is_binary(ga_op op)
{
    return op >= GA_OP_ADD;
}

const char *ga_op_name(ga_op op); /* "add", "sqrt" */

typedef enum ga_reduction {
    GA_REDUCE_SUM,
    GA_REDUCE_MIN,
    GA_REDUCE_MAX,
    GA_REDUCE_NORM
} ga_reduction;

/* Directions, as a set: MATLAB's dimension 1 runs down the columns, 2 along the rows. */
enum { GA_DOWN = 1, GA_ACROSS = 2, GA_BOTH = 3 };

typedef enum ga_variant {
    GA_AUTO,
    GA_NAIVE,
    GA_SIMD,
    GA_OPENBLAS,
    GA_LAPACK,
    GA_FFTW,
    GA_VECTOR,
    GA_FUSED,
    GA_TILED,
    GA_REGISTER,
    GA_CUBLAS,
    GA_TF32,
    GA_SPLIT,
    GA_CUFFT,
    GA_CUSOLVER,
    GA_VARIANT_COUNT
} ga_variant;

typedef uint32_t ga_variant_set;
#define GA_VARIANT_BIT(variant) ((ga_variant_set)1 << (variant))

const char *ga_variant_name(ga_variant variant);
ga_variant ga_variant_find(const char *name); /* GA_VARIANT_COUNT when unknown */
void ga_variant_list(ga_variant_set set, const char *separator, char *text, size_t size);

GA_END_C
#endif
