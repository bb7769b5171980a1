/* Giving a matrix labels, and naming a cell by them. */
#include "core/array.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/printable.h"

#include <string.h>

static ga_status replace(char ***own, const char *const *labels, int64_t count, ga_error *error)
{
    char **copy = NULL;
    if (labels && count > 0)
        GA_TRY(ga_allocate(copy, count, error));
    for (int64_t i = 0; copy && i < count; i++) {
        if (!(copy[i] = strdup(labels[i] ? labels[i] : ""))) {
            ga_list_free(copy, (size_t)count);
            return ga_fail_memory(error, (size_t)count * sizeof *copy);
        }
    }
    ga_list_free(*own, (size_t)count);
    *own = copy;
    return GA_OK;
}

ga_status ga_matrix_relabel(ga_matrix *matrix, const char *const *rows, const char *const *cols,
                            ga_error *error)
{
    GA_TRY(replace(&matrix->row_labels, rows, matrix->rows, error));
    return replace(&matrix->col_labels, cols, matrix->cols, error);
}

bool ga_matrix_has_labels(const ga_matrix *matrix)
{
    return matrix->row_labels || matrix->col_labels;
}

ga_status ga_matrix_set_labels(ga_matrix **matrix, const char *const *rows, const char *const *cols,
                               ga_error *error)
{
    void *cells = NULL;
    if (!rows && !cols && !ga_matrix_has_labels(*matrix))
        return GA_OK;
    GA_TRY(ga_matrix_edit(matrix, &cells, error));
    return ga_matrix_relabel(*matrix, rows, cols, error);
}

const char *ga_format_label(const char *label, char text[GA_TEXT_SIZE])
{
    static const char ellipsis[] = "…";
    char whole[2 * GA_TEXT_SIZE];
    ga_copy_printable(whole, sizeof whole, label ? label : "");
    for (char *at = whole; (at = strpbrk(at, "\t\n"));)
        *at = ' ';
    const bool fits = strlen(whole) < GA_TEXT_SIZE;
    ga_print(text, fits ? GA_TEXT_SIZE : GA_TEXT_SIZE - strlen(ellipsis), "%s", whole);
    ga_append(text, GA_TEXT_SIZE, "%s", fits ? "" : ellipsis);
    return text;
}

const char *ga_format_cell_labels(const ga_matrix *matrix, int64_t row, int64_t col,
                                  char text[GA_CELL_LABELS_SIZE])
{
    char first[GA_TEXT_SIZE];
    char second[GA_TEXT_SIZE];
    ga_format_label(ga_matrix_row_label(matrix, row), first);
    ga_format_label(ga_matrix_col_label(matrix, col), second);
    ga_print(text, GA_CELL_LABELS_SIZE, "%s%s%s", first, first[0] && second[0] ? ", " : "", second);
    return text;
}
