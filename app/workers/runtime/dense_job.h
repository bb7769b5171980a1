/* What factors.c and least_norm.c share: a workspace, and the lists that the host keeps. */
#ifndef GA_RUNTIME_DENSE_JOB_H
#define GA_RUNTIME_DENSE_JOB_H

#include "runtime/dense.h"

typedef struct ga_dense_job {
    const ga_dense_device *device;
    const ga_task *task;
    ga_dtype dtype;
    int rows, cols; /* of the step's matrix */
    int64_t bytes;  /* of the workspace so far */
    /* In the workspace. `list` has room for an item of each row or column. */
    void *a, *left, *right, *values, *list, *work;
    int64_t *pivots;
    double *weights;
    /* On the host, with room for as many items; NULL until ga_dense_job_open */
    ga_column_facts *facts;
    ga_column *columns;
    int64_t *order;
} ga_dense_job;

/* Lays out `a`, `left` and `right` with so many cells, and the rest. Lists have `items` items. */
ga_dense_job ga_dense_job_of(const ga_dense_device *device, const ga_task *task,
                             const int64_t cells[3], int64_t items);
/* Raises `*workspace_bytes` to what the job needs with these calls. */
ga_status ga_dense_job_measure(const ga_dense_job *job, const ga_dense_call *calls, int count,
                               int64_t *workspace_bytes);
ga_status ga_dense_job_open(ga_dense_job *job, int64_t items);
void ga_dense_job_close(ga_dense_job *job); /* whatever the outcome */

ga_dense_call ga_dense_call_of(const ga_dense_job *job, ga_dense_routine routine, int rows,
                               int cols, int count);
ga_status ga_dense_run(const ga_dense_job *job, ga_dense_call *call);
void ga_dense_copy_cells(const ga_dense_job *job, ga_dense_copy copy);
ga_status ga_dense_move(const ga_dense_job *job, ga_phase direction, void *host, void *device,
                        int64_t bytes);
/* Fills `facts`. */
ga_status ga_dense_survey(const ga_dense_job *job, ga_tensor matrix, bool is_upper,
                          const double *weights);
/* The same copy, by the first of `columns`. */
ga_status ga_dense_copy_columns(const ga_dense_job *job, ga_dense_copy copy);

static inline ga_tensor ga_by_columns(void *cells, ga_dtype dtype, int64_t rows, int64_t cols)
{
    return ga_tensor_transposed(ga_tensor_dense((ga_shape){cols, rows, dtype}, cells));
}

#endif
