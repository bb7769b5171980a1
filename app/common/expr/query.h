/* What a worker is asked about a graph, and the matrices that go with each query. */
#ifndef GA_EXPR_QUERY_H
#define GA_EXPR_QUERY_H

#include "expr/model.h"

enum { GA_SAMPLE_ROWS = 128 };

/* An allowance is loose if it is more than this share of its cell's scale: of the cell's magnitude
 * or, if that is larger, of the root mean square of the cells that are not loose by themselves. */
#define GA_LOOSE_SHARE 0.01
/* The same for work in half precision, where a few steps leave no second digit. */
#define GA_LOOSE_SHARE_OF_HALF 0.1

static inline double ga_loose_share(ga_dtype half)
{
    return half ? GA_LOOSE_SHARE_OF_HALF : GA_LOOSE_SHARE;
}

/* A matrix has lost its digits if more than this share of its cells have a loose allowance. */
#define GA_FEW_SHARE 0.01

/* Below its least normal number, a type itself keeps no digits. */
static inline double ga_least_scale(ga_dtype dtype)
{
    return ga_dtype_is_integer(dtype) ? DBL_MIN : ga_type(dtype)->least_normal;
}

/* The type of a reference's values: one that holds every result exactly. */
static inline ga_dtype ga_reference_dtype(ga_dtype dtype)
{
    return dtype == GA_INT64 ? dtype : ga_dtype_wide(dtype);
}

typedef enum ga_query_kind {
    GA_COMPUTE,     /* gives the result */
    GA_REFERENCE,   /* gives those below; a remainder only for a result of double precision */
    GA_PROJECTION,  /* gives the exact result times the column of ga_projection_weight */
    GA_RESIDUAL,    /* takes a result of the graph, which ends in a solve, and gives facts */
    GA_TRACE,       /* gives facts on where digits are lost */
    GA_FACTOR_TEST, /* takes factors after the leaves, and gives facts */
    GA_QUERY_KIND_COUNT
} ga_query_kind;
enum {
    GA_REFERENCE_VALUE,
    GA_REFERENCE_FACTS,
    GA_REFERENCE_ALLOWED,
    GA_REFERENCE_REMAINDER,
    GA_REFERENCE_RANKS, /* only a script has it, and only for GA_PLACES */
    GA_MAX_OUTPUTS
};

/* Rows of a result, rising. None stands for all of them. */
typedef struct ga_sample {
    int32_t count;
    int64_t rows[GA_SAMPLE_ROWS];
} ga_sample;

typedef struct ga_query {
    ga_query_kind kind;
    ga_model model;
    ga_sample sample; /* of a reference, which then has only these rows, or of a trace */
    double relative_slack, absolute_slack; /* how far printing moved the result of a residual */
    /* Of a GA_FACTOR_TEST: as in ga_role, and the shapes of those factors that come with it */
    int32_t factorisation;
    ga_shape factors[GA_FACTORS];
    bool is_turned[GA_FACTORS];
} ga_query;

/* What may go amiss in a step, though the arithmetic is correct. */
typedef enum ga_hazard {
    GA_MAY_OVERFLOW,
    GA_MAY_UNDERFLOW,
    GA_MAY_VANISH, /* a running product underflows and rises again; it counts as an overflow too */
    GA_MAY_LEAVE_DOMAIN, /* rounding can make the argument of a real root negative */
    GA_MAKES_NAN,        /* from arguments that are none */
    GA_HAZARD_COUNT
} ga_hazard;

/* What holds among the cells of a right result, which their allowances cannot say. */
typedef enum ga_structure_kind {
    GA_NO_STRUCTURE,
    GA_RUNNING_SUMS, /* `slack` is the largest allowance of a term */
    /* Each line has the first places that a sort gives, counted from `slack`. GA_REFERENCE_RANKS
     * has a row for each line, with two int32 for each sorted cell: the first and the last rank,
     * from 0, that ties and rounding allow it. */
    GA_PLACES,
    GA_COUNTS /* of a histogram. `slack` cells may fall on either side of its outer edges. */
} ga_structure_kind;

typedef struct ga_structure {
    int32_t kind, axes;
    double slack;
} ga_structure;

/* What a result is, if it is itself a factor, or one of many solutions. */
typedef struct ga_role {
    int32_t factorisation; /* from 1, in the order of the reference; 0 if it is no factor */
    int32_t factor;
    int32_t are_values;   /* eigenvalues, which may come in any order */
    int32_t is_uncertain; /* another factor has the same cells, as those of the identity do */
    int32_t is_turned;    /* it is the factor's adjoint, as V' is, or a solution's transpose */
} ga_role;

typedef enum ga_flaw {
    GA_MISFIT,
    GA_NOT_ORTHONORMAL,
    GA_NOT_UNIT,
    GA_DEPENDENT,
    GA_NOT_TRIANGULAR,
    GA_NO_PERMUTATION,
    GA_BAD_PIVOTS,
    GA_POOR_FIT,
    GA_FLAW_COUNT
} ga_flaw;

/* What is known of a result as a whole. It travels as a row of float64. A step is given as by
 * ga_step_of, or is 0. */
typedef struct ga_facts {
    double condition;                 /* of a final solve whose residual can be judged; else 0 */
    int32_t hazards[GA_HAZARD_COUNT]; /* the first step that has each */
    double backward_error, backward_allowed; /* the answer to GA_RESIDUAL; zeros for none */
    ga_flaw flaw;                            /* with those two, the answer to GA_FACTOR_TEST */
    int32_t has_choices;                     /* some step may rightly give another result */
    ga_role role;
    /* The answer to GA_TRACE. */
    int32_t lost_at;    /* the step at which the result lost its digits */
    double terms_share; /* if it is meant to cancel there: its terms' allowance over their scale */
    /* Of a script: the pass of the loop in which each of those steps did so */
    int64_t hazard_passes[GA_HAZARD_COUNT], lost_pass;
    ga_structure structure;
} ga_facts;

/* The shapes of the matrices that follow the leaves. Returns how many there are. */
int ga_output_shapes(const ga_query *query, ga_shape result, ga_shape shapes[GA_MAX_OUTPUTS]);

/* How many matrices follow the leaves before those. */
static inline int ga_factor_count(const ga_query *query)
{
    int count = 0;
    for (int which = 0; which < GA_FACTORS; which++)
        count += query->factors[which].rows > 0;
    return count;
}

/* How many of the outputs, from the first, the client fills instead of the worker. */
static inline int ga_given_count(const ga_query *query)
{
    return query->kind == GA_RESIDUAL;
}

#endif
