/* The vocabulary that the expression graph, the plan and the backends share. */
#ifndef GA_OPS_OPS_H
#define GA_OPS_OPS_H

#include "core/dtype.h"
#include "ops/function_rows.h"
#include "ops/reduction_rows.h"

GA_BEGIN_C

#define GA_OP_ID(id, ...) GA_OP_##id,
typedef enum ga_op {
    GA_OP_LOAD,     /* in programs only */
    GA_OP_CONSTANT, /* in programs only */
    GA_OP_REDUCE,   /* in programs only */
    GA_OP_STORE,    /* in programs only */
    GA_OP_CAST,
    GA_OP_ROWS(GA_OP_ID)
} ga_op;
enum { GA_OP_COUNT = 5 GA_OP_ROWS(GA_PLUS_ONE) };

typedef enum ga_signature { GA_SAME, GA_TO_REAL, GA_BY_REAL, GA_TO_COMPLEX } ga_signature;

typedef enum ga_op_flag {
    /* The cells that it takes. */
    GA_ON_REAL = 1 << 0,
    GA_ON_COMPLEX = 1 << 1,
    GA_ON_WHOLE = 1 << 2,
    GA_ON_FLOATING = GA_ON_REAL | GA_ON_COMPLEX,
    GA_ON_ALL = GA_ON_FLOATING | GA_ON_WHOLE,

    GA_KEEPS_REALS = 1 << 3,    /* it leaves a cell that is not complex as it is */
    GA_KEEPS_SYMMETRY = 1 << 4, /* of a real matrix's spectrum */
    GA_BY_PARTS = 1 << 5,       /* it does to each part of a complex cell what it does to a real */
    GA_APPROXIMATED = 1 << 6,   /* libraries do not round it correctly, and fast math less so */
    GA_KEEPS_WHOLES = 1 << 7,   /* it leaves an integer as it is */
    GA_JUMPS = 1 << 8,          /* its results are whole numbers, with no rounding in them */

    GA_ROUNDS = GA_ON_FLOATING | GA_BY_PARTS | GA_KEEPS_WHOLES | GA_JUMPS,
    GA_TESTS = GA_ON_REAL | GA_ON_WHOLE | GA_JUMPS
} ga_op_flag;

typedef struct ga_op_info {
    const char *name;
    int arguments;
    ga_signature signature;
    int flags;
    const char *real_in_cuda, *other_in_cuda;
} ga_op_info;
extern const ga_op_info ga_ops[GA_OP_COUNT];

static inline bool ga_op_has(ga_op op, ga_op_flag flag)
{
    return ga_ops[op].flags & flag;
}

bool ga_op_takes(ga_op op, ga_dtype dtype);

/* The real numbers, with both ends, at which a function of one argument is real. */
typedef struct ga_domain {
    double low, high;
} ga_domain;
ga_domain ga_op_domain(ga_op op);

#define GA_REDUCTION_ID(id, ...) GA_REDUCE_##id,
typedef enum ga_reduction { GA_REDUCTION_ROWS(GA_REDUCTION_ID) } ga_reduction;
enum { GA_REDUCTION_COUNT = 0 GA_REDUCTION_ROWS(GA_PLUS_ONE) };

typedef enum ga_reduction_kind {
    GA_ADDS,       /* a term for each real number */
    GA_MULTIPLIES, /* with the exponent kept apart, so that no order of the cells overflows */
    GA_PICKS       /* one of the cells, so it rounds nothing */
} ga_reduction_kind;

typedef struct ga_reduction_info {
    ga_reduction_kind kind;
    ga_reduction merge;
    ga_signature result;
    double start;
} ga_reduction_info;
extern const ga_reduction_info ga_reductions[GA_REDUCTION_COUNT];

/* Directions, as a set: MATLAB's dimension 1 runs down the columns, 2 along the rows. */
enum { GA_DOWN = 1, GA_ACROSS = 2, GA_BOTH = 3 };

// clang-format off
#define GA_VARIANT_ROWS(ROW)                                                                       \
    ROW(AUTO, "auto") ROW(NAIVE, "naive")                                                          \
    ROW(SIMD, "simd") ROW(OPENBLAS, "openblas") ROW(LAPACK, "lapack") ROW(FFTW, "fftw")            \
    ROW(VECTOR, "vector") ROW(FUSED, "fused") ROW(TILED, "tiled") ROW(REGISTER, "register")        \
    ROW(CUBLAS, "cublas") ROW(TF32, "tf32") ROW(SPLIT, "split") ROW(CUFFT, "cufft")                \
    ROW(CUSOLVER, "cusolver") ROW(BATCHED, "batched")
// clang-format on
#define GA_VARIANT_ID(id, name) GA_##id,
typedef enum ga_variant { GA_VARIANT_ROWS(GA_VARIANT_ID) GA_VARIANT_COUNT } ga_variant;

#define GA_HOST_VARIANT "host" /* of a script that gave its device nothing to do */

typedef uint32_t ga_variant_set;
#define GA_VARIANT_BIT(variant) ((ga_variant_set)1 << (variant))

const char *ga_variant_name(ga_variant variant);
ga_variant ga_variant_find(const char *name); /* GA_VARIANT_COUNT when unknown */
void ga_variant_list(ga_variant_set set, const char *separator, char *text, size_t size);

GA_END_C
#endif
