/* Fitting a result that another program computed to the expression's. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/verify.h"

#include <string.h>

typedef struct extents {
    int64_t rows, cols, pages; /* the rows of one page */
} extents;

static bool are(extents a, int64_t rows, int64_t cols, int64_t pages)
{
    return a.rows == rows && a.cols == cols && a.pages == pages;
}

static bool is_list(extents a)
{
    return (a.rows > 1) + (a.cols > 1) + (a.pages > 1) <= 1;
}

/* Its pages are rows or columns, so NumPy would have left out a dimension. */
static bool is_thin(extents a)
{
    return a.pages > 1 && ga_min(a.rows, a.cols) == 1;
}

static const char *advice(extents given, extents w)
{
    if (are(given, w.cols, w.rows, w.pages))
        return w.pages > 1 ? " Is each page transposed?" : " Is it transposed?";
    if (given.pages == 1 && is_thin(w) && given.rows == w.pages && given.cols == w.pages)
        return " Its rows or its columns could be the pages. Save it with all three dimensions, "
               "as keepdims=True leaves them.";
    if (are(given, w.pages, w.rows, w.cols))
        return " If its first dimension counts the pages, as in a[k, i, j], add --pages first.";
    if (are(given, w.cols, w.pages, w.rows))
        return " If its last dimension counts the pages, as in a[i, j, k], give --pages last.";
    if (are(given, w.rows, w.pages, w.cols) || are(given, w.pages, w.cols, w.rows))
        return " Are its dimensions in another order? Pages come last, or first with --pages "
               "first.";
    return "";
}

/* `given` has a column for each page, and `folded` gets a row for each. */
static void transpose(const ga_matrix *given, ga_matrix *folded)
{
    const size_t size = ga_dtype_size(given->dtype);
    for (int64_t row = 0; row < given->rows; row++)
        for (int64_t col = 0; col < given->cols; col++)
            memcpy((char *)folded->cells + (size_t)(col * given->rows + row) * size,
                   (const char *)given->cells + (size_t)(row * given->cols + col) * size, size);
}

/* `*folded` stays NULL if the result has the wanted size as it is. */
static ga_status fold(const ga_matrix *given, ga_shape wanted, int64_t pages,
                      const ga_observer *observer, ga_matrix **folded, ga_error *error)
{
    const extents g = {ga_matrix_page_rows(given), given->cols, ga_matrix_pages(given)};
    const extents w = {wanted.rows / pages, wanted.cols, pages};
    const int64_t page_cells = w.rows * w.cols;
    if (are(g, w.rows, w.cols, w.pages))
        return GA_OK;
    const bool by_rows = is_thin(w) && are(g, pages, page_cells, 1);
    const bool by_cols = is_thin(w) && are(g, page_cells, pages, 1);
    const char *note = NULL;
    if (is_list(g) && given->rows * given->cols == ga_shape_cells(wanted))
        note = is_list(w)  ? ""
               : pages > 1 ? "is one list of values, which is read page by page, each row by row"
                           : "is one list of values, which is read row by row";
    else if (by_rows != by_cols)
        note = by_rows ? "has two dimensions, and is read with a page in each row"
                       : "has two dimensions, and is read with a page in each column";
    else if (!is_thin(w) && are(g, wanted.rows, wanted.cols, 1))
        note = "has two dimensions, and is read as its pages one below the other";
    else
        return ga_fail(error, GA_BAD_INPUT, "The given result is %s, but the expression's is %s.%s",
                       ga_size_text(given), ga_format_size(wanted, pages, GA_TEMPORARY_TEXT),
                       advice(g, w));
    wanted.dtype = given->dtype;
    GA_TRY(ga_matrix_create_any(wanted, given->cells, folded, error));
    (*folded)->pages = pages;
    if (by_cols)
        transpose(given, *folded);
    if (note[0])
        ga_note(observer, "The given result %s.", note);
    return GA_OK;
}

/* Some libraries give eigenvalues as complex even where all are real. */
static ga_status conform_real_part(const ga_matrix *given, ga_shape wanted, int64_t pages,
                                   const ga_observer *observer, ga_matrix **result, ga_error *error)
{
    const ga_shape shape = {given->rows, given->cols, ga_dtype_real(given->dtype)};
    for (int64_t i = 0; i < ga_shape_cells(shape); i++)
        if (ga_cell_load(given->cells, given->dtype, i).im != 0)
            return ga_fail(
                error, GA_BAD_INPUT,
                "The given result is complex, but the expression's is %s. Save its real part.",
                ga_dtype_name(wanted.dtype));
    ga_matrix *real = NULL;
    GA_TRY(ga_matrix_create_any(shape, NULL, &real, error));
    real->pages = given->pages;
    for (int64_t i = 0; i < ga_shape_cells(shape); i++)
        ga_cell_store(real->cells, shape.dtype, i, ga_cell_load(given->cells, given->dtype, i));
    const ga_status status = ga_conform(real, wanted, pages, observer, result, error);
    ga_matrix_release(real);
    return status;
}

/* It is not rounded to an integer type, since that could hide a fault. */
ga_status ga_conform(const ga_matrix *given, ga_shape wanted, int64_t pages,
                     const ga_observer *observer, ga_matrix **result, ga_error *error)
{
    if (ga_dtype_is_complex(given->dtype) && !ga_dtype_is_complex(wanted.dtype))
        return conform_real_part(given, wanted, pages, observer, result, error);
    ga_matrix *folded = NULL;
    GA_TRY(fold(given, wanted, pages, observer, &folded, error));
    const ga_status status = ga_matrix_convert(
        folded ? folded : given, ga_dtype_is_integer(wanted.dtype) ? GA_DTYPE_AUTO : wanted.dtype,
        observer, result, error);
    ga_matrix_release(folded);
    return status;
}
