/* Tables of cells. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "report/report.h"

enum { MOST_ROWS = 10, MOST_COLS = 8, WORST_CELLS = 5 };

bool ga_html_is_small(ga_shape shape, int64_t pages)
{
    return shape.rows / ga_max(pages, 1) <= MOST_ROWS && shape.cols <= MOST_COLS;
}

static const char *cell_text(const ga_matrix *matrix, int64_t row, int64_t col,
                             char text[GA_TEXT_SIZE])
{
    ga_format_scalar(ga_matrix_get(matrix, row, col), matrix->dtype, 0, text);
    return text;
}

static void put_heading(FILE *out, const char *label, int index)
{
    if (label && label[0])
        ga_html(out, "<th>%s</th>", label);
    else
        ga_html(out, "<th>%d</th>", index + 1);
}

void ga_html_matrix(FILE *out, const char *caption, const ga_matrix *matrix, int64_t page,
                    const ga_matrix *other)
{
    const int64_t top = page * ga_matrix_page_rows(matrix);
    const int rows = (int)ga_min(ga_matrix_page_rows(matrix), MOST_ROWS);
    const int cols = matrix->cols < MOST_COLS ? (int)matrix->cols : MOST_COLS;
    const ga_surface distance = {.matrix = matrix, .other = other};
    ga_html(out, "<figure class=\"cells\"><figcaption>%s", caption);
    if (matrix->pages > 1)
        ga_put(out, " <small>page %lld of %lld</small>", (long long)page + 1,
               (long long)matrix->pages);
    if (!ga_html_is_small(ga_matrix_shape(matrix), matrix->pages))
        ga_html(out, " <small>the first %d×%d cells</small>", rows, cols);
    ga_put(out, "</figcaption><table><tr><th></th>");
    for (int col = 0; col < cols; col++)
        put_heading(out, ga_matrix_col_label(matrix, col), col);
    for (int row = 0; row < rows; row++) {
        ga_put(out, "</tr>\n<tr>");
        put_heading(out, ga_matrix_row_label(matrix, row), row);
        for (int col = 0; col < cols; col++) {
            const bool differs = other && ga_surface_get(distance, top + row, col) != 0;
            ga_html(out, differs ? "<td><mark>%s</mark></td>" : "<td>%s</td>",
                    cell_text(matrix, top + row, col, GA_TEMPORARY_TEXT));
        }
    }
    ga_put(out, "</tr></table></figure>\n");
}

static void put_worst_cell(FILE *out, const ga_comparison *c, int64_t row, int64_t col)
{
    char text[GA_TEXT_SIZE];
    char labels[GA_CELL_LABELS_SIZE];
    ga_put(out, "<tr><th>%s", ga_indices_text(row, col, c->page_rows));
    if (ga_format_cell_labels(c->runs[0]->result, row, col, labels)[0])
        ga_html(out, " <small>%s</small>", labels);
    ga_put(out, "</th>");
    for (int side = 0; side < 2; side++) {
        const ga_surface share =
            ga_comparison_surface(c, side ? GA_SECOND_ERROR : GA_FIRST_ERROR, GA_MEASURE_SHARE);
        ga_html(out,
                ga_surface_get(share, row, col) <= 1 ? "<td>%s</td>" : "<td><mark>%s</mark></td>",
                cell_text(c->runs[side]->result, row, col, text));
    }
    /* With a few digits more than the results have, where it has them. */
    ga_format_scalar(ga_matrix_get(c->reference, row, col), c->reference->dtype,
                     ga_type(c->runs[0]->result->dtype)->digits < 11 ? 11 : 0, text);
    ga_html(out, "<td>%s</td>", text);
    ga_html(out, "<td>%s</td></tr>\n",
            ga_format_figure(ga_matrix_get(c->allowed, row, col).re, text));
}

ga_status ga_html_worst_cells(FILE *out, const ga_report *report, const ga_observer *observer,
                              ga_error *error)
{
    const ga_comparison *c = report->comparison;
    int64_t cells[WORST_CELLS];
    size_t count = 0;
    GA_TRY(ga_worst_cells(c, observer, WORST_CELLS, cells, &count, error));
    if (count == 0)
        return GA_OK;
    ga_html(out,
            "<figure class=\"cells worst\"><figcaption>Worst cells <small>marked where beyond the "
            "allowance</small></figcaption><table><tr>"
            "<th>Row, column%s</th><th>%s</th><th>%s</th><th>Reference</th><th>Allowed</th></tr>\n",
            c->pages > 1 ? ", page" : "", c->runs[0]->label, c->runs[1]->label);
    for (size_t i = 0; i < count; i++)
        put_worst_cell(out, c, cells[i] / report->shape.cols, cells[i] % report->shape.cols);
    ga_put(out, "</table></figure>\n");
    return GA_OK;
}
