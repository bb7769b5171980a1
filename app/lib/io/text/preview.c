/* A preview is the reader itself, run on the start of the text. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/mtx/header.h"
#include "io/text/brackets.h"
#include "io/text/encoding.h"
#include "io/text/octave.h"
#include "io/text/preview_cells.h"
#include "io/text/report.h"

#include <math.h>
#include <stdlib.h>

/* The start grows until it holds the whole sample, or its lines prove to be enormous. */
enum { FIRST_BYTES = 1 << 20, GROWTH = 4, MOST_BYTES_OF_LONG_LINES = 16 << 20 };

typedef struct text_start {
    ga_source source; /* whose content is the start */
    char *copy;
    double share; /* of the file */
    bool ends_within_line;
    ga_text_table table;
} text_start;

/* Drops the line that was cut or, if that is most of the text, only its last cell. */
static void cut_cleanly(text_start *start)
{
    ga_span *text = &start->source.content;
    const int64_t size = ga_span_size(*text);
    const char *end = memrchr(text->begin, ga_find_line_end(*text), (size_t)size);
    start->ends_within_line = !end || end - text->begin < size / 2;
    if (start->ends_within_line) {
        end = text->end;
        while (end > text->begin && !strchr(",;\t |\r\n", *--end)) {
        }
    }
    if (end > text->begin) {
        text->end = end;
        start->share *= (double)ga_span_size(*text) / (double)size;
    }
}

static ga_status take_start(const ga_source *source, text_start *start, ga_error *error)
{
    const int64_t size = ga_span_size(source->content);
    const ga_text_sample *sample = &start->table.sample;
    for (int64_t bytes = FIRST_BYTES;; bytes *= GROWTH) {
        free(start->copy);
        *start = (text_start){*source, .share = bytes < size ? (double)bytes / (double)size : 1};
        GA_TRY(ga_text_decode(source, bytes, &start->source.content, &start->copy, error));
        if (bytes < size)
            cut_cleanly(start);
        ga_sample_take(start->source.content, source->options.skip_lines, &start->table.sample);
        if (bytes >= size || (sample->is_full && !start->ends_within_line) ||
            (bytes >= MOST_BYTES_OF_LONG_LINES && sample->count > 0))
            return GA_OK;
        if (!ga_progress(source->observer, "Reading", -1))
            return ga_fail_cancelled(error);
    }
}

static ga_status preview_mtx(const ga_source *text, ga_preview *preview, ga_error *error)
{
    ga_mtx_cursor cursor = {text->content, 0};
    ga_mtx_header header;
    preview->format = GA_FILE_MTX;
    GA_TRY(ga_mtx_header_parse(text, &cursor, &header, error));
    preview->shape = ga_mtx_shape(&header);
    return GA_OK;
}

/* Its start alone says nothing of its shape. */
static ga_status preview_brackets(const text_start *start, ga_preview *preview, ga_error *error)
{
    preview->format = GA_FILE_OTHER;
    return start->share < 1 ? GA_OK : ga_brackets_measure(&start->source, &preview->shape, error);
}

/* Those up to `most`, as the options may name any number. */
static ga_status list_columns(const ga_column_set *set, int64_t most, ga_column_list *list,
                              ga_error *error)
{
    const int64_t last = ga_min(ga_columns_last(set), most);
    list->numbers = calloc((size_t)last + 1, sizeof *list->numbers);
    if (!list->numbers)
        return ga_fail_memory(error, (size_t)last * sizeof *list->numbers);
    for (int64_t column = 1; column <= last; column++) {
        if (ga_columns_have(set, column))
            list->numbers[list->count++] = column;
    }
    return GA_OK;
}

static ga_shape estimate_shape(const text_start *start)
{
    const ga_text_layout *layout = &start->table.layout;
    ga_shape shape = {0, layout->cols, layout->is_complex ? GA_COMPLEX128 : GA_FLOAT64};
    for (ga_span rest = layout->rows.text; rest.begin < rest.end;)
        shape.rows += ga_layout_is_row(layout, ga_take_line(&rest, layout->line_end));
    if (start->share == 1)
        return shape;
    const double unseen = (double)ga_span_size(start->source.content) * (1 / start->share - 1);
    const double growth = 1 + unseen / (double)ga_span_size(layout->rows.text);
    int64_t *extent = start->ends_within_line && shape.rows == 1 ? &shape.cols : &shape.rows;
    const double estimate = (double)*extent * growth;
    const double unit = pow(10, fmax(floor(log10(estimate)) - 2, 0)); /* keeps three digits */
    *extent = (int64_t)(round(estimate / unit) * unit);
    return shape;
}

static ga_status describe(const text_start *start, ga_preview *preview, ga_error *error)
{
    const ga_text_layout *layout = &start->table.layout;
    if (!layout->is_separator_ambiguous)
        preview->separator = layout->dialect.separator;
    if (!layout->is_separator_ambiguous && !layout->dialect.is_ambiguous)
        preview->decimal = layout->dialect.decimal;
    if (!preview->encoding)
        preview->encoding = ga_text_is_utf8(start->source.content) ? GA_UTF8 : GA_WINDOWS_1252;
    ga_column_set texts;
    ga_table_text_columns(&start->table, &texts);
    const int64_t most = layout->cols > 0 ? ga_layout_width(layout) : preview->cols;
    GA_TRY(list_columns(&start->table.left_out, most, &preview->left_out, error));
    GA_TRY(list_columns(&texts, most, &preview->text_columns, error));
    if (layout->cols < 1)
        return GA_OK;
    preview->has_header = layout->header.number > 0;
    preview->has_row_labels = layout->has_row_labels;
    preview->lines_skipped = (preview->has_header ? layout->header : layout->rows).number - 1;
    preview->shape = estimate_shape(start);
    preview->is_estimate = start->share < 1;
    return GA_OK;
}

static ga_status preview_table(text_start *start, ga_whole_preview *preview, ga_error *error)
{
    ga_text_layout *layout = &start->table.layout;
    ga_matrix *matrix = NULL;
    ga_row_tallies tallies;
    *error = (ga_error){0};
    const ga_status status = ga_table_read(&start->source, &start->table, &matrix, &tallies, error);
    if (start->share < 1) { /* so these would be untrue of the file */
        tallies = (ga_row_tallies){0};
        layout->first_footer = (ga_span){0};
    }
    if (status == GA_OK)
        ga_text_note(&start->source, layout, &tallies, matrix);
    ga_matrix_release(matrix);
    GA_TRY(ga_preview_fill_cells(&start->source, layout, status == GA_OK ? 0 : error->line, preview,
                                 error));
    GA_TRY(describe(start, &preview->shown, error));
    return status;
}

ga_status ga_text_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    text_start start = {0};
    ga_status status = take_start(source, &start, error);
    preview->shown.encoding = ga_text_encoding(source);
    if (status == GA_OK)
        status = ga_octave_text_check(&start.source, error);
    if (status != GA_OK && !source->options.encoding) /* no choice would help */
        preview->shown.format = GA_FILE_OTHER;
    if (status == GA_OK && ga_is_bracketed(start.source.content))
        status = preview_brackets(&start, &preview->shown, error);
    else if (status == GA_OK)
        status = ga_is_mtx(start.source.content)
                     ? preview_mtx(&start.source, &preview->shown, error)
                     : preview_table(&start, preview, error);
    free(start.copy);
    return status;
}
