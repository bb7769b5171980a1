/* A block's cells as text, and its place from text. */
#include "core/dtype.h"
#include "core/error.h"
#include "edit/blocks.h"
#include "io/text/write.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_PER_TICK = 4096 };

static ga_status write_cells(const ga_matrix *matrix, ga_area block, bool is_literal,
                             ga_meter *meter, ga_text_buffer *text, ga_error *error)
{
    const int64_t cells = block.rows * block.cols;
    for (int64_t i = 0; i < cells; i++) {
        if (i % CELLS_PER_TICK == 0 && !ga_meter_tick(meter, (double)i / (double)cells))
            return ga_fail_cancelled(error);
        if (!ga_text_reserve(text, 2 * GA_TEXT_SIZE))
            return ga_fail_memory(error, 2 * text->size);
        const int64_t col = i % block.cols;
        char *end = stpcpy(text->bytes + text->size, is_literal && i == 0 ? "[" : "");
        end += ga_format_scalar(ga_matrix_get(matrix, block.row + i / block.cols, block.col + col),
                                matrix->dtype, 0, end);
        if (col + 1 < block.cols)
            end = stpcpy(end, is_literal ? " " : "\t");
        else if (i + 1 < cells)
            end = stpcpy(end, is_literal ? "; " : "\n");
        else if (is_literal || cells > 1) /* a lone number may be meant for a text field */
            end = stpcpy(end, is_literal ? "]" : "\n");
        text->size = (size_t)(end - text->bytes);
    }
    return GA_OK;
}

ga_status ga_area_text(const ga_matrix *matrix, ga_area block, ga_notation notation,
                       const ga_observer *observer, char **text, ga_error *error)
{
    *text = NULL;
    GA_TRY(ga_area_check(ga_matrix_shape(matrix), block, error));
    if (block.rows * block.cols > GA_MAX_TEXT_CELLS)
        return ga_fail(error, GA_BAD_INPUT,
                       "%" PRId64 "×%" PRId64
                       " cells are too many to copy; the most is %d million. "
                       "Save the matrix to a file instead.",
                       block.rows, block.cols, GA_MAX_TEXT_CELLS / 1000000);
    ga_text_buffer buffer = {0};
    const ga_status status = write_cells(matrix, block, notation == GA_NOTATION_MATLAB,
                                         &(ga_meter){observer, "Writing", 0}, &buffer, error);
    if (status == GA_OK)
        *text = buffer.bytes;
    else
        free(buffer.bytes);
    return status;
}

static bool take(const char **at, const char *word)
{
    *at += strspn(*at, " ");
    const bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool take_index(const char **at, int64_t last, int64_t *index)
{
    *index = last;
    if (take(at, "end"))
        return true;
    char *end = NULL;
    if (!isdigit((unsigned char)**at))
        return false;
    *index = strtoll(*at, &end, 10);
    *at = end;
    return true;
}

static bool take_range(const char **at, int64_t last, int64_t ends[2])
{
    ends[0] = 1;
    ends[1] = last;
    if (take(at, ":"))
        return true;
    if (!take_index(at, last, &ends[0]))
        return false;
    ends[1] = ends[0];
    return !take(at, ":") || take_index(at, last, &ends[1]);
}

static ga_status check_range(const int64_t ends[2], int64_t last, const char *noun, ga_error *error)
{
    if (ga_min(ends[0], ends[1]) >= 1 && ga_max(ends[0], ends[1]) <= last)
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT, "The %s go from 1 to %" PRId64 ".", noun, last);
}

/* `page` is from 1, and stands unless the text has one. */
static ga_status parse_area(ga_shape shape, int64_t pages, int64_t page, const char *text,
                            ga_area *block, ga_error *error)
{
    const int64_t page_rows = shape.rows / pages;
    int64_t rows[2] = {1, 1};
    int64_t cols[2] = {1, 1};
    const char *at = text;
    take(&at, "(");
    const bool is_lone = !strpbrk(at + strspn(at, " "), ", ");
    bool is_read = is_lone && page_rows == 1 ? take_range(&at, shape.cols, cols)
                                             : take_range(&at, page_rows, rows);
    if (is_read && (take(&at, ",") || (*at && *at != ')')))
        is_read = take_range(&at, shape.cols, cols);
    if (is_read && pages > 1 && (take(&at, ",") || (*at && *at != ')')))
        is_read = take_index(&at, pages, &page);
    take(&at, ")");
    if (!is_read || at[strspn(at, " ")])
        return ga_fail(error, GA_BAD_INPUT,
                       "Give a row and a column, as in 17, 3, or ranges, as in 1:10, 2:end.%s",
                       pages > 1 ? " One page may follow." : "");
    GA_TRY(check_range(rows, page_rows, "rows", error));
    GA_TRY(check_range(cols, shape.cols, "columns", error));
    GA_TRY(check_range((int64_t[]){page, page}, pages, "pages", error));
    *block = (ga_area){(page - 1) * page_rows + ga_min(rows[0], rows[1]) - 1,
                       ga_min(cols[0], cols[1]) - 1, llabs(rows[1] - rows[0]) + 1,
                       llabs(cols[1] - cols[0]) + 1};
    return GA_OK;
}

ga_status ga_area_parse(const ga_matrix *matrix, const char *text, ga_area *block, ga_error *error)
{
    return parse_area(ga_matrix_shape(matrix), 1, 1, text, block, error);
}

ga_status ga_area_parse_on_page(const ga_matrix *matrix, int64_t page, const char *text,
                                ga_area *block, ga_error *error)
{
    return parse_area(ga_matrix_shape(matrix), ga_matrix_pages(matrix), page + 1, text, block,
                      error);
}
