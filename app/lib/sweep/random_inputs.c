/* The matrices that a sweep makes for the names in its expression. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"
#include "run/job.h"
#include "sweep/family.h"

#include <math.h>

/* Past any call of rand in an expression, so that A and rand(n) differ. */
enum { FIRST_STREAM = GA_MAX_EXPRESSION_BYTES };

typedef struct wholes {
    const ga_matrix *uniform, *made;
} wholes;

/* From 1 to 9: nothing divides by zero, and only uint8 saturates in a product. */
static void make_row_whole(void *context, int64_t row)
{
    const wholes *w = context;
    const float *uniform = w->uniform->cells;
    for (int64_t i = row * w->made->cols; i < (row + 1) * w->made->cols; i++)
        ga_cell_store(w->made->cells, w->made->dtype, i,
                      (ga_scalar){1 + floor(9 * (double)uniform[i]), 0});
}

static ga_status make_whole(ga_shape shape, ga_matrix **matrix, ga_error *error)
{
    ga_matrix *uniform = *matrix;
    *matrix = NULL;
    const ga_status status =
        ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, matrix, error);
    if (status == GA_OK)
        ga_parallel_for(shape.rows, make_row_whole, NULL, &(wholes){uniform, *matrix});
    ga_matrix_release(uniform);
    return status;
}

/* The identity plus noise whose norm stays below about 0.8 at any size, which keeps the condition
 * number under 10 and the determinant near 1. */
static void make_row_invertible(void *context, int64_t row)
{
    const ga_matrix *matrix = context;
    const double scale = 1 / sqrt((double)matrix->cols);
    for (int64_t col = 0, i = row * matrix->cols; col < matrix->cols; col++, i++) {
        const ga_scalar cell = ga_cell_load(matrix->cells, matrix->dtype, i);
        ga_cell_store(matrix->cells, matrix->dtype, i,
                      (ga_scalar){(row == col) + (cell.re - 0.5) * scale, (cell.im - 0.5) * scale});
    }
}

/* Every type starts as uniform real numbers. */
ga_status ga_random_input(ga_shape shape, bool inverts, uint64_t seed, int32_t index,
                          const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    const bool is_whole = ga_dtype_is_integer(shape.dtype);
    const ga_node uniform = {.kind = GA_NODE_LEAF,
                             .shape = {shape.rows,
                                       shape.cols * (ga_dtype_is_complex(shape.dtype) ? 2 : 1),
                                       is_whole ? GA_FLOAT32 : ga_dtype_real(shape.dtype)},
                             .leaf = {.kind = GA_LEAF_RAND, .source = FIRST_STREAM + index}};
    GA_TRY(ga_generate(NULL, &uniform, seed, observer, matrix, error));
    if (is_whole)
        return make_whole(shape, matrix, error);
    (*matrix)->cols = shape.cols;
    (*matrix)->dtype = shape.dtype;
    if (inverts)
        ga_parallel_for(shape.rows, make_row_invertible, NULL, *matrix);
    return GA_OK;
}
