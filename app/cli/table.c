/* A matrix with labels, in columns that line up on a terminal. */
#include "cli/cli.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { GAP = 2 };

/* In a terminal's columns, of which a Chinese character takes two. */
static int width_of(const char *text)
{
    wchar_t wide[GA_TEXT_SIZE];
    const size_t count = mbstowcs(wide, text, GA_TEXT_SIZE);
    const int width = count < GA_TEXT_SIZE ? wcswidth(wide, count) : -1;
    return width < 0 ? (int)strlen(text) : width;
}

/* A line without a label goes by its number, as in the window. */
static const char *heading(const char *label, int64_t index, char text[GA_TEXT_SIZE])
{
    if (!ga_format_label(label, text)[0])
        (void)snprintf(text, GA_TEXT_SIZE, "%lld", (long long)index + 1);
    return text;
}

/* Row and column -1 have the headings. */
static const char *text_at(const ga_matrix *matrix, int64_t row, int64_t col,
                           char text[GA_TEXT_SIZE])
{
    if (row < 0)
        return col < 0 ? "" : heading(ga_matrix_col_label(matrix, col), col, text);
    if (col < 0)
        return heading(ga_matrix_row_label(matrix, row), row, text);
    ga_format_scalar(ga_matrix_get(matrix, row, col), ga_matrix_dtype(matrix), 0, text);
    return text;
}

ga_status print_table(console *c, const ga_matrix *matrix)
{
    const int64_t top = ga_matrix_col_label(matrix, 0) ? -1 : 0;
    const int64_t left = ga_matrix_row_label(matrix, 0) ? -1 : 0;
    const int64_t cols = ga_matrix_cols(matrix);
    char text[GA_TEXT_SIZE];
    int *widths = calloc((size_t)cols + 1, sizeof *widths);
    if (!widths)
        return refuse(&c->error, "There is no memory left to print the result.");
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    for (int64_t row = top; row < ga_matrix_rows(matrix); row++) {
        for (int64_t col = left; col < cols; col++) {
            const int width = width_of(text_at(matrix, row, col, text));
            widths[col + 1] = width > widths[col + 1] ? width : widths[col + 1];
        }
    }
    for (int64_t row = top; row < ga_matrix_rows(matrix); row++) {
        for (int64_t col = left; col < cols; col++) {
            const char *own = text_at(matrix, row, col, text);
            const int spare = widths[col + 1] - width_of(own);
            if (col < 0)
                printf("%s%*s", own, spare, "");
            else
                printf("%*s%s", spare + (col > left ? GAP : 0), "", own);
        }
        putchar('\n');
    }
    free(widths);
    return GA_OK;
}
