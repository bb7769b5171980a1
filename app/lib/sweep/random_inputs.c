/* The matrices that a sweep makes for the names in its expression. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"
#include "run/job.h"
#include "sweep/family.h"

#include <math.h>
#include <string.h>

/* Past any call of rand in an expression, so that A and rand(n) differ. */
enum { FIRST_STREAM = GA_MAX_EXPRESSION_BYTES };

/* From 1 to 9: nothing divides by zero, and products stay far from saturating. */
static void make_row_whole(void *context, int64_t row)
{
    const ga_matrix *matrix = context;
    for (int64_t i = row * matrix->cols; i < (row + 1) * matrix->cols; i++) {
        float uniform = 0;
        memcpy(&uniform, (const float *)matrix->cells + i, sizeof uniform);
        ((int32_t *)matrix->cells)[i] = 1 + (int32_t)(9 * (double)uniform);
    }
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

/* Every type starts as uniform real numbers of its own size in bytes, and is changed in place. */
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
    (*matrix)->cols = shape.cols;
    (*matrix)->dtype = shape.dtype;
    if (is_whole || inverts)
        ga_parallel_for(shape.rows, is_whole ? make_row_whole : make_row_invertible, NULL, *matrix);
    return GA_OK;
}
