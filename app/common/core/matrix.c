#include "core/matrix.h"

#include "core/array.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COPY_PIECE = 2 << 20 };

double ga_shape_bytes(ga_shape shape)
{
    return (double)shape.rows * (double)shape.cols * (double)ga_dtype_size(shape.dtype);
}

ga_status ga_shape_check(ga_shape shape, ga_error *error)
{
    if (!ga_dtype_is_valid(shape.dtype))
        return ga_fail(error, GA_BAD_INPUT, "%d is not a cell type.", (int)shape.dtype);
    if (shape.rows < 1 || shape.cols < 1)
        return ga_fail(error, GA_BAD_INPUT,
                       "A %" PRId64 "×%" PRId64 " matrix is empty; at least one cell is needed.",
                       shape.rows, shape.cols);
    if (ga_shape_bytes(shape) < 0x1p53)
        return GA_OK;
    return ga_fail(error, GA_NO_MEMORY, "A %s matrix needs %s of memory.", ga_shape_text(shape),
                   ga_bytes_text(ga_shape_bytes(shape)));
}

ga_status ga_shape_check_any(ga_shape shape, ga_error *error)
{
    const bool is_empty = ga_min(shape.rows, shape.cols) == 0;
    return ga_shape_check(is_empty ? (ga_shape){1, 1, shape.dtype} : shape, error);
}

static ga_status allocate_cells(ga_matrix *matrix, ga_error *error)
{
    const size_t bytes = ga_matrix_bytes(matrix);
    if (bytes < GA_SHARED_BYTES) {
        matrix->cells = calloc(1, bytes + 1);
        return matrix->cells ? GA_OK : ga_fail_memory(error, bytes);
    }
    const char *purpose = ga_text("A %s matrix", ga_shape_text(ga_matrix_shape(matrix)));
    GA_TRY(ga_require_memory((double)bytes, purpose, error));
    const int cause = ga_shared_create(bytes, &matrix->shared);
    if (cause != 0)
        return ga_fail(error, GA_NO_MEMORY, "%s needs %s of shared memory: %s.", purpose,
                       ga_bytes_text(bytes), strerror(cause));
    matrix->cells = matrix->shared.data;
    return GA_OK;
}

typedef struct copy_work {
    char *to;
    const char *from;
    int64_t bytes;
} copy_work;

static void copy_piece(void *context, int64_t piece)
{
    const copy_work *work = context;
    const int64_t start = piece * COPY_PIECE;
    const size_t bytes = (size_t)ga_min(COPY_PIECE, work->bytes - start);
    if (bytes >= GA_SHARED_BYTES)
        ga_memory_prefault(work->to + start, bytes, true);
    memcpy(work->to + start, work->from + start, bytes);
}

void ga_copy_bytes(void *to, const void *from, int64_t bytes)
{
    if (bytes <= COPY_PIECE)
        copy_piece(&(copy_work){to, from, bytes}, 0);
    else
        ga_parallel_for(ga_ceil_div(bytes, COPY_PIECE), copy_piece, NULL,
                        &(copy_work){to, from, bytes});
}

ga_status ga_matrix_create(int64_t rows, int64_t cols, ga_dtype dtype, const void *cells,
                           ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    GA_TRY(ga_shape_check((ga_shape){rows, cols, dtype}, error));
    return ga_matrix_create_any((ga_shape){rows, cols, dtype}, cells, matrix, error);
}

ga_status ga_matrix_create_empty(ga_shape shape, ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    if (ga_min(shape.rows, shape.cols) != 0)
        return ga_fail(error, GA_BAD_INPUT, "A %s matrix is not empty.", ga_shape_text(shape));
    GA_TRY(ga_shape_check_any(shape, error));
    return ga_matrix_create_any(shape, NULL, matrix, error);
}

ga_status ga_matrix_create_any(ga_shape shape, const void *cells, ga_matrix **matrix,
                               ga_error *error)
{
    ga_matrix *made = NULL;
    GA_TRY(ga_allocate(made, 1, error));
    *made =
        (ga_matrix){.references = 1, .rows = shape.rows, .cols = shape.cols, .dtype = shape.dtype};
    const ga_status status = allocate_cells(made, error);
    if (status != GA_OK) {
        free(made);
        return status;
    }
    if (cells)
        ga_copy_bytes(made->cells, cells, (int64_t)ga_matrix_bytes(made));
    *matrix = made;
    return GA_OK;
}

ga_matrix *ga_matrix_retain(const ga_matrix *matrix)
{
    ga_matrix *held = (ga_matrix *)matrix;
    if (held)
        atomic_fetch_add(&held->references, 1);
    return held;
}

void ga_matrix_release(ga_matrix *matrix)
{
    if (!matrix || atomic_fetch_sub(&matrix->references, 1) > 1)
        return;
    if (matrix->shared.data)
        ga_shared_destroy(&matrix->shared);
    else
        free(matrix->cells);
    ga_list_free(matrix->row_labels, (size_t)matrix->rows);
    ga_list_free(matrix->col_labels, (size_t)matrix->cols);
    free(matrix);
}

bool ga_matrix_is_shared_with_others(const ga_matrix *matrix)
{
    return atomic_load(&matrix->references) > 1;
}

int64_t ga_matrix_rows(const ga_matrix *matrix)
{
    return matrix->rows;
}

int64_t ga_matrix_cols(const ga_matrix *matrix)
{
    return matrix->cols;
}

ga_dtype ga_matrix_dtype(const ga_matrix *matrix)
{
    return matrix->dtype;
}

uint64_t ga_matrix_version(const ga_matrix *matrix)
{
    return matrix->version;
}

const void *ga_matrix_cells(const ga_matrix *matrix)
{
    return matrix->cells;
}

ga_shape ga_matrix_shape(const ga_matrix *matrix)
{
    return (ga_shape){matrix->rows, matrix->cols, matrix->dtype};
}

bool ga_matrix_has_shape(const ga_matrix *matrix, ga_shape shape)
{
    return matrix && matrix->rows == shape.rows && matrix->cols == shape.cols &&
           matrix->dtype == shape.dtype;
}

size_t ga_matrix_bytes(const ga_matrix *matrix)
{
    return (size_t)ga_shape_bytes(ga_matrix_shape(matrix));
}

static bool has_cell(const ga_matrix *matrix, int64_t row, int64_t col)
{
    return row >= 0 && row < matrix->rows && col >= 0 && col < matrix->cols;
}

ga_scalar ga_matrix_get(const ga_matrix *matrix, int64_t row, int64_t col)
{
    if (!has_cell(matrix, row, col))
        return (ga_scalar){NAN, 0};
    return ga_cell_load(matrix->cells, matrix->dtype, row * matrix->cols + col);
}

const char *ga_matrix_row_label(const ga_matrix *matrix, int64_t row)
{
    return matrix->row_labels && has_cell(matrix, row, 0) ? matrix->row_labels[row] : NULL;
}

const char *ga_matrix_col_label(const ga_matrix *matrix, int64_t col)
{
    return matrix->col_labels && has_cell(matrix, 0, col) ? matrix->col_labels[col] : NULL;
}

static bool copy_labels(char *const *labels, int64_t count, char ***copy)
{
    if (!labels)
        return true;
    *copy = calloc((size_t)count, sizeof **copy);
    for (int64_t i = 0; *copy && i < count; i++) {
        (*copy)[i] = labels[i] ? strdup(labels[i]) : NULL;
        if (labels[i] && !(*copy)[i])
            return false;
    }
    return *copy != NULL;
}

ga_status ga_matrix_edit(ga_matrix **matrix, void **cells, ga_error *error)
{
    ga_matrix *old = *matrix;
    if (ga_matrix_is_shared_with_others(old)) {
        ga_matrix *copy = NULL;
        GA_TRY(ga_matrix_create(old->rows, old->cols, old->dtype, old->cells, &copy, error));
        if (!copy_labels(old->row_labels, old->rows, &copy->row_labels) ||
            !copy_labels(old->col_labels, old->cols, &copy->col_labels)) {
            ga_matrix_release(copy);
            return ga_fail_memory(error, (size_t)(old->rows + old->cols) * sizeof(char *));
        }
        copy->version = old->version;
        copy->pages = old->pages;
        copy->photo_bits = old->photo_bits;
        ga_matrix_release(old);
        *matrix = copy;
    }
    (*matrix)->version++;
    *cells = (*matrix)->cells;
    return GA_OK;
}

int64_t ga_matrix_pages(const ga_matrix *matrix)
{
    return ga_max(matrix->pages, 1);
}

int64_t ga_matrix_page_rows(const ga_matrix *matrix)
{
    return matrix->rows / ga_matrix_pages(matrix);
}

ga_status ga_matrix_set_pages(ga_matrix **matrix, int64_t pages, ga_error *error)
{
    void *cells = NULL;
    if (pages < 1 || pages > INT32_MAX || (*matrix)->rows % pages != 0)
        return ga_fail(error, GA_BAD_INPUT, "%" PRId64 " rows do not make %" PRId64 " pages.",
                       (*matrix)->rows, pages);
    if (pages != ga_matrix_pages(*matrix))
        GA_TRY(ga_matrix_edit(matrix, &cells, error));
    if (cells)
        (*matrix)->pages = pages;
    return GA_OK;
}

ga_status ga_matrix_page(const ga_matrix *matrix, int64_t index, ga_matrix **page, ga_error *error)
{
    const ga_shape shape = {ga_matrix_page_rows(matrix), matrix->cols, matrix->dtype};
    *page = NULL;
    if (index < 0 || index >= ga_matrix_pages(matrix))
        return ga_fail(error, GA_BAD_INPUT,
                       "There is no page %" PRId64 ": the last is %" PRId64 ".", index + 1,
                       ga_matrix_pages(matrix));
    if (ga_matrix_pages(matrix) > 1)
        return ga_matrix_create_any(
            shape, (const char *)matrix->cells + index * (int64_t)ga_shape_bytes(shape), page,
            error);
    *page = ga_matrix_retain(matrix);
    return GA_OK;
}

static bool type_holds(ga_dtype dtype, ga_scalar value)
{
    const ga_scalar held = ga_round_to_type(dtype, value);
    if (ga_dtype_is_integer(dtype))
        return held.re == value.re && held.im == value.im;
    if (value.im != 0 && !ga_dtype_is_complex(dtype))
        return false;
    return !isinf(held.re) == !isinf(value.re) && !isinf(held.im) == !isinf(value.im);
}

ga_status ga_cell_check(ga_dtype dtype, ga_scalar value, ga_error *error)
{
    if (type_holds(dtype, value))
        return GA_OK;
    if (!error) /* asked of every cell of a matrix, so it must be quick */
        return GA_BAD_INPUT;
    char text[GA_TEXT_SIZE];
    ga_format_scalar(value, value.im != 0 ? GA_COMPLEX128 : GA_FLOAT64, 0, text);
    return ga_fail(error, GA_BAD_INPUT, "A cell of type %s cannot hold %s.", ga_dtype_name(dtype),
                   text);
}

ga_status ga_area_check(ga_shape shape, ga_area block, ga_error *error)
{
    if (block.row >= 0 && block.rows > 0 && block.rows <= shape.rows - block.row &&
        block.col >= 0 && block.cols > 0 && block.cols <= shape.cols - block.col)
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT,
                   "The block of cells does not lie within the %" PRId64 "×%" PRId64 " matrix.",
                   shape.rows, shape.cols);
}

ga_area ga_area_whole(const ga_matrix *matrix)
{
    return (ga_area){0, 0, matrix->rows, matrix->cols};
}

ga_status ga_matrix_set(ga_matrix **matrix, int64_t row, int64_t col, ga_scalar value,
                        ga_error *error)
{
    if (!has_cell(*matrix, row, col))
        return ga_fail(error, GA_BAD_INPUT,
                       "A %" PRId64 "×%" PRId64 " matrix has no cell (%" PRId64 ", %" PRId64 ").",
                       (*matrix)->rows, (*matrix)->cols, row + 1, col + 1);
    const ga_dtype dtype = (*matrix)->dtype;
    GA_TRY(ga_cell_check(dtype, value, error));
    void *cells = NULL;
    GA_TRY(ga_matrix_edit(matrix, &cells, error));
    ga_cell_store(cells, dtype, row * (*matrix)->cols + col, value);
    return GA_OK;
}
