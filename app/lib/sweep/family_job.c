/* The random matrices of one size, and the job on them. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"
#include "run/job.h"
#include "sweep/family.h"

#include <math.h>
#include <stdlib.h>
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
static ga_status make_input(ga_shape shape, bool inverts, uint64_t seed, int32_t index,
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

ga_status ga_family_job(const ga_family *family, ga_sweep_case member, uint64_t seed,
                        const ga_observer *observer, ga_job **job, ga_error *error)
{
    ga_outline outline;
    GA_TRY(ga_family_outline(family, member, &outline, error));
    GA_TRY(ga_require_memory(outline.bytes, "Holding the matrices and the result", error));
    char *text = ga_family_text(family, member.n);
    ga_status status = text ? GA_OK : ga_fail_memory(error, strlen(family->text));
    ga_matrix *matrices[GA_MAX_FREE_NAMES] = {0};
    ga_input inputs[GA_MAX_FREE_NAMES];
    for (int32_t i = 0; i < family->name_count && status == GA_OK; i++) {
        status = make_input(ga_member_shape(member), outline.inverts, seed, i, observer,
                            &matrices[i], error);
        inputs[i] = (ga_input){family->names[i], matrices[i]};
    }
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = text;
    spec.inputs = inputs;
    spec.input_count = (size_t)family->name_count;
    spec.dtype = member.dtype;
    spec.seed = seed;
    if (status == GA_OK)
        status = ga_job_create(&spec, observer, job, error);
    for (int32_t i = 0; i < family->name_count; i++)
        ga_matrix_release(matrices[i]);
    free(text);
    return status;
}
