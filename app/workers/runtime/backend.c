/* Services that both backends use. */
#include "runtime/backend.h"

#include "core/dtype.h"
#include "runtime/cell_sizes.h"

#include <inttypes.h>
#include <string.h>

static inline void move(ga_phase direction, char *host, char *dense, int64_t bytes)
{
    if (direction == GA_UPLOAD)
        memcpy(dense, host, (size_t)bytes);
    else
        memcpy(host, dense, (size_t)bytes);
}

static inline void move_cells(ga_phase direction, char *host, int64_t stride, char *dense,
                              int64_t count, int64_t size)
{
    for (int64_t i = 0; i < count; i++)
        move(direction, host + i * stride * size, dense + i * size, size);
}

static void move_run(ga_phase direction, char *host, int64_t stride, char *dense, int64_t count,
                     int64_t size)
{
    if (stride == 1)
        move(direction, host, dense, count * size);
    else
        GA_WITH_CELL_SIZE(size, move_cells, direction, host, stride, dense, count);
}

void ga_tensor_copy(ga_phase direction, const ga_tensor *host, int64_t first, int64_t count,
                    void *dense)
{
    const int64_t size = (int64_t)ga_dtype_size(host->dtype);
    char *const cells = host->data;
    char *next = dense;
    if (host->cols == 1 || ga_tensor_is_dense(host)) {
        const int64_t stride = host->cols == 1 ? host->row_stride : 1;
        move_run(direction, cells + first * stride * size, stride, next, count, size);
        return;
    }
    for (int64_t row = first / host->cols, col = first % host->cols; count > 0; row++, col = 0) {
        const int64_t run = ga_min(count, host->cols - col);
        move_run(direction, cells + (row * host->row_stride + col * host->col_stride) * size,
                 host->col_stride, next, run, size);
        next += run * size;
        count -= run;
    }
}

bool ga_product_is_symmetric(const ga_step *step)
{
    const ga_tensor *a = &step->in[0];
    const ga_tensor *b = &step->in[1];
    const bool are_same = a->data == b->data && a->buffer == b->buffer && a->offset == b->offset &&
                          a->rows == b->rows && a->cols == b->cols;
    return are_same && (step->orientation[0] == GA_PLAIN) != (step->orientation[1] == GA_PLAIN) &&
           !step->accumulate && !ga_dtype_is_integer(step->out.dtype);
}

bool ga_product_conjugates(const ga_step *step)
{
    return ga_dtype_is_complex(step->out.dtype) &&
           (step->orientation[0] == GA_CONJUGATED || step->orientation[1] == GA_CONJUGATED);
}

void ga_report_triangle(const ga_task *task)
{
    const double side = (double)task->step->out.rows;
    task->outcome->spared_flops += ga_step_flops(task->step) / side * (side - 1) / 2;
}

ga_status ga_fail_singular(const ga_task *task, int64_t pivot)
{
    const ga_tensor *a = &task->step->in[0];
    return ga_fail(task->error, GA_BAD_INPUT,
                   "The %" PRId64 "×%" PRId64 " matrix in %s is %s: its column %" PRId64
                   " is zero or depends on the columns before it.",
                   a->rows, a->cols, ga_step_name(task->step),
                   a->rows == a->cols ? "singular" : "rank deficient", pivot);
}

void ga_report_condition(const ga_task *task, double rcond)
{
    ga_outcome *outcome = task->outcome;
    const double epsilon = 2 * ga_dtype_roundoff(task->step->out.dtype);
    if (rcond < epsilon && (!outcome->is_ill_conditioned || rcond < outcome->rcond)) {
        outcome->is_ill_conditioned = true;
        outcome->rcond = rcond;
    }
}
