#include "runtime/dense_job.h"

#include <stdlib.h>

enum { ALIGNMENT = 256 };

static void *take(ga_dense_job *job, int64_t count, size_t size)
{
    void *start = job->task->workspace ? (char *)job->task->workspace + job->bytes : NULL;
    job->bytes += ga_ceil_div(count * (int64_t)size, ALIGNMENT) * ALIGNMENT;
    return start;
}

ga_dense_job ga_dense_job_of(const ga_dense_device *device, const ga_task *task,
                             const int64_t cells[3], int64_t items)
{
    const ga_tensor *matrix = &task->step->in[0];
    const size_t size = ga_dtype_size(matrix->dtype);
    ga_dense_job job = {device, task, matrix->dtype, (int)matrix->rows, .cols = (int)matrix->cols};
    job.a = take(&job, cells[0], size);
    job.left = take(&job, cells[1], size);
    job.right = take(&job, cells[2], size);
    job.values = take(&job, items, sizeof(ga_scalar));
    job.list = take(&job, items, (size_t)ga_max(sizeof(ga_column), sizeof(ga_column_facts)));
    job.pivots = take(&job, items, sizeof *job.pivots);
    job.weights = take(&job, items, sizeof *job.weights);
    job.work = take(&job, 0, 1);
    return job;
}

ga_status ga_dense_job_measure(const ga_dense_job *job, const ga_dense_call *calls, int count,
                               int64_t *workspace_bytes)
{
    for (int i = 0; i < count; i++) {
        int64_t work = 0;
        GA_TRY(job->device->measure(job->device->context, &calls[i], &work, job->task->error));
        *workspace_bytes = ga_max(*workspace_bytes, job->bytes + work);
    }
    return GA_OK;
}

ga_status ga_dense_job_open(ga_dense_job *job, int64_t items)
{
    GA_TRY(ga_allocate(job->facts, items, job->task->error));
    GA_TRY(ga_allocate(job->columns, items, job->task->error));
    return ga_allocate(job->order, 2 * items, job->task->error);
}

void ga_dense_job_close(ga_dense_job *job)
{
    free(job->facts);
    free(job->columns);
    free(job->order);
}

ga_dense_call ga_dense_call_of(const ga_dense_job *job, ga_dense_routine routine, int rows,
                               int cols, int count)
{
    return (ga_dense_call){.routine = routine,
                           .dtype = job->dtype,
                           .rows = rows,
                           .cols = cols,
                           .count = count,
                           .a = job->a,
                           .values = job->values,
                           .left = job->left,
                           .right = job->right,
                           .pivots = job->pivots,
                           .work = job->work};
}

ga_status ga_dense_run(const ga_dense_job *job, ga_dense_call *call)
{
    return job->device->run(job->device->context, call, job->task->error);
}

void ga_dense_copy_cells(const ga_dense_job *job, ga_dense_copy copy)
{
    if (copy.omits == GA_ALL_CELLS)
        copy.in = copy.out;
    if (copy.out.rows > 0 && copy.out.cols > 0)
        job->device->copy(job->device->context, &copy);
}

ga_status ga_dense_move(const ga_dense_job *job, ga_phase direction, void *host, void *device,
                        int64_t bytes)
{
    return job->device->move(job->device->context, direction, host, device, bytes,
                             job->task->error);
}

ga_status ga_dense_survey(const ga_dense_job *job, ga_tensor matrix, bool is_upper,
                          const double *weights)
{
    job->device->survey(job->device->context, &matrix, is_upper, weights, job->list);
    return ga_dense_move(job, GA_DOWNLOAD, job->facts, job->list,
                         matrix.cols * (int64_t)sizeof *job->facts);
}

ga_status ga_dense_copy_columns(const ga_dense_job *job, ga_dense_copy copy)
{
    GA_TRY(ga_dense_move(job, GA_UPLOAD, job->columns, job->list,
                         copy.out.cols * (int64_t)sizeof *job->columns));
    copy.columns = job->list;
    ga_dense_copy_cells(job, copy);
    return GA_OK;
}
