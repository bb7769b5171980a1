/* Factorisations and least-norm solutions, written once over what LAPACK and cuSOLVER both have.
 * The device does all work on matrices. The host only keeps the books of pivots, signs and order.
 */
#ifndef GA_RUNTIME_DENSE_H
#define GA_RUNTIME_DENSE_H

#include "runtime/backend.h"

GA_BEGIN_C

/* Each works in place on `a`, as LAPACK's routine of that name does. */
typedef enum ga_dense_routine {
    GA_GETRF, /* `pivots` gets the row that each row changed places with, from 1 */
    GA_POTRF, /* of the lower triangle */
    GA_GEQRF, /* `values` gets the factors of the reflections */
    GA_GEQP3, /* and `pivots` the order of the columns, from 1 */
    /* These use `count` such reflections. */
    GA_ORGQR,         /* makes `cols` columns of Q */
    GA_ORMQR,         /* multiplies the `cols` columns of `left` by Q */
    GA_ORMQR_ADJOINT, /* by Qᴴ */
    GA_TRSM_ADJOINT,  /* divides their first `count` rows by Rᴴ */
    GA_SYEVD,         /* the vectors replace `a` */
    GA_GEEV, /* the vectors go to `right`. A real matrix's values are n real and n imaginary parts.
              */
    GA_GESVD /* `count` columns of U go to `left`, and V to `right` */
} ga_dense_routine;

/* Matrices are column-major, and all but `right` have `rows` rows. */
typedef struct ga_dense_call {
    ga_dense_routine routine;
    ga_dtype dtype;
    int rows, cols, count;
    bool has_vectors;
    void *a, *values, *left, *right;
    int64_t *pivots;
    void *work;
    bool is_retry; /* a quicker method has left a positive `info` */
    /* These are set by the call. */
    int info;        /* LAPACK's, but only of GA_POTRF and the last three */
    bool is_adjoint; /* `right` has Vᴴ */
} ga_dense_call;

/* A column of a copy is (column `from` + i·sign·column `partner`) · factor. */
typedef struct ga_column {
    int32_t from, partner;
    double sign;
    ga_scalar factor;
} ga_column;

enum { GA_BELOW_DIAGONAL = 1, GA_ON_DIAGONAL = 2, GA_ABOVE_DIAGONAL = 4 };
enum { GA_ALL_CELLS = GA_BELOW_DIAGONAL | GA_ON_DIAGONAL | GA_ABOVE_DIAGONAL };

/* `out` has the type of `in`, or is its complex kin. It also gives the size. */
typedef struct ga_dense_copy {
    ga_tensor out, in;
    int omits;                  /* these cells of `in` are not read, and count as */
    double diagonal, elsewhere; /* these */
    bool conjugates;            /* before the factor */
    double scale;               /* 0 stands for 1 */
    const ga_column *columns;   /* may be NULL */
    const int64_t *rows_to;     /* the row of `out` that each goes to; may be NULL */
} ga_dense_copy;

typedef struct ga_column_facts {
    double length;      /* infinite if a cell is not finite */
    double diagonal;    /* the magnitude of its cell there */
    ga_scalar weighted; /* the sum of its cells, each times its weight */
} ga_column_facts;

/* Pointers are to the device's memory, and work may go on after a call has returned. */
typedef struct ga_dense_device {
    ga_context *context;
    ga_status (*measure)(ga_context *context, const ga_dense_call *call, int64_t *work_bytes,
                         ga_error *error);
    ga_status (*run)(ga_context *context, ga_dense_call *call, ga_error *error);
    void (*copy)(ga_context *context, const ga_dense_copy *copy);
    /* Of each column, or with `is_upper` of its part down to the diagonal. `weights` may be NULL.
     */
    void (*survey)(ga_context *context, const ga_tensor *matrix, bool is_upper,
                   const double *weights, ga_column_facts *facts);
    /* Has done with `host` when it returns. */
    ga_status (*move)(ga_context *context, ga_phase direction, void *host, void *device,
                      int64_t bytes, ga_error *error);
} ga_dense_device;

/* factors.c: for a GA_STEP_FACTOR. */
ga_status ga_factors_prepare(const ga_dense_device *device, const ga_task *task,
                             int64_t *workspace_bytes);
ga_status ga_factors_execute(const ga_dense_device *device, const ga_task *task);

/* least_norm.c: for a GA_STEP_SOLVE that is not square. */
ga_status ga_least_norm_prepare(const ga_dense_device *device, const ga_task *task,
                                int64_t *workspace_bytes);
ga_status ga_solve_wide(const ga_dense_device *device, const ga_task *task);
/* For a tall system whose R starts the workspace, and has that estimate of 1 / condition. If its
 * rank is not full, this replaces the result, and sets `*is_deficient`. */
ga_status ga_solve_if_deficient(const ga_dense_device *device, const ga_task *task, double rcond,
                                bool *is_deficient);

GA_END_C
#endif
