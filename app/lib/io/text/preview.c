/* A preview is the reader itself, run on the start of the text. */
#include "core/dtype.h"
#include "core/printable.h"
#include "io/formats.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <math.h>
#include <stdlib.h>

/* The start grows until it holds the whole sample, or its lines prove to be enormous. */
enum { FIRST_BYTES = 1 << 20, GROWTH = 4, MOST_BYTES_OF_LONG_LINES = 16 << 20 };

/* Drops the line that was cut or, if that is most of the text, only its last cell. */
static void cut_cleanly(ga_span *text, ga_whole_preview *preview)
{
    const int64_t size = ga_span_size(*text);
    const char *end = memrchr(text->begin, ga_find_line_end(*text), (size_t)size);
    preview->ends_within_line = !end || end - text->begin < size / 2;
    if (preview->ends_within_line) {
        end = text->end;
        while (end > text->begin && !strchr(",;\t |\r\n", *--end)) {
        }
    }
    if (end > text->begin) {
        text->end = end;
        preview->share *= (double)ga_span_size(*text) / (double)size;
    }
}

ga_status ga_text_decode_start(const ga_source *source, ga_whole_preview *preview, ga_span *text,
                               char **copy, ga_error *error)
{
    const int64_t size = ga_span_size(source->content);
    for (int64_t bytes = FIRST_BYTES;; bytes *= GROWTH) {
        free(*copy);
        *copy = NULL;
        preview->share = bytes < size ? (double)bytes / (double)size : 1;
        preview->ends_within_line = false;
        GA_TRY(ga_text_decode(source, bytes, text, copy, error));
        if (bytes >= size)
            return GA_OK;
        cut_cleanly(text, preview);
        ga_text_sample sample;
        ga_sample_take(*text, source->options.skip_lines, &sample);
        if ((sample.is_full && !preview->ends_within_line) ||
            (bytes >= MOST_BYTES_OF_LONG_LINES && sample.count > 0))
            return GA_OK;
        if (!ga_progress(source->observer, "Reading", -1))
            return ga_fail_cancelled(error);
    }
}

/* ---- The cells that are shown ---------------------------------------------------------------- */

enum {
    LINES_ABOVE = 20,
    TABLE_LINES = 100,
    MOST_LINES = LINES_ABOVE + TABLE_LINES + 1,
    MOST_COLS = 256
};

typedef struct cell_grid {
    const ga_source *text;
    const ga_text_layout *layout;
    int64_t faulty_line;
    int64_t cols, count;
    ga_text_line lines[MOST_LINES];
} cell_grid;

static bool has_table(const cell_grid *f)
{
    return f->layout->cols > 0;
}

/* A header with line breaks in it counts as one line. */
static void pick_lines(cell_grid *f)
{
    const ga_text_layout *layout = f->layout;
    const ga_text_line header = has_table(f) ? layout->header : (ga_text_line){0};
    const int64_t top = has_table(f) ? ga_layout_top(layout).number : f->text->options.skip_lines;
    ga_span rest = f->text->content;
    for (int64_t number = 1; rest.begin < rest.end; number++) {
        const ga_text_line line = {ga_take_line(&rest, layout->line_end), number};
        const bool is_near = number - top >= -LINES_ABOVE && number - top < TABLE_LINES;
        if (number == header.number)
            f->lines[f->count++] = header;
        else if (header.number > 0 && number > header.number && line.text.begin < header.text.end)
            continue;
        else if (is_near || number == f->faulty_line)
            f->lines[f->count++] = line;
        else if (number > top && number > f->faulty_line)
            return;
    }
}

static bool is_header(const cell_grid *f, ga_text_line line)
{
    return has_table(f) && line.number == f->layout->header.number;
}

static bool is_row(const cell_grid *f, ga_text_line line)
{
    const bool is_within = has_table(f) ? ga_layout_holds(f->layout, line.text)
                                        : line.number > f->text->options.skip_lines;
    return is_within && ga_layout_is_row(f->layout, line.text);
}

static void count_columns(cell_grid *f)
{
    f->cols = has_table(f) ? ga_min(ga_layout_width(f->layout), MOST_COLS) : 1;
    for (const ga_text_line *line = f->lines; line < f->lines + f->count; line++) {
        ga_fields fields = ga_fields_of(line->text, f->layout->dialect.separator);
        for (ga_field field; fields.column < MOST_COLS && ga_fields_next(&fields, &field);) {
            if (ga_span_size(field.text) > 0 && is_row(f, *line))
                f->cols = ga_max(f->cols, fields.column);
        }
    }
}

static void set_cell(const cell_grid *f, ga_preview_cell *cell, ga_cell_role role, ga_field field)
{
    field.text = ga_text_head(field.text, sizeof cell->text);
    char *text = ga_label_read(field, f->text->options.encoding);
    ga_copy_printable(cell->text, sizeof cell->text, text ? text : "");
    free(text);
    cell->role = role;
}

static bool is_outside(const cell_grid *f, int64_t column)
{
    const ga_text_layout *layout = f->layout;
    return has_table(f) && (column < ga_layout_column(layout, -layout->has_row_labels) ||
                            column > ga_layout_width(layout));
}

/* NULL for a good cell. */
static const char *find_cause(const cell_grid *f, int64_t line, int64_t column, ga_span text)
{
    const ga_text_layout *layout = f->layout;
    if (is_outside(f, column))
        return ga_span_size(text) > 0 ? "outside the table" : NULL;
    if (layout->is_separator_ambiguous && line == f->faulty_line)
        return "ambiguous";
    const ga_cell cell = ga_cell_parse(text, layout->dialect.decimal);
    const ga_cell otherwise = ga_cell_parse(text, ga_other_decimal(layout->dialect.decimal));
    if (layout->dialect.is_ambiguous && cell.is_grouped && ga_cell_is_number(otherwise) &&
        !otherwise.is_grouped)
        return "ambiguous";
    if (cell.kind != GA_CELL_TEXT)
        return NULL;
    return ga_cell_is_number(otherwise) ? "other decimal mark" : "not a number";
}

static void fill_cell(const cell_grid *f, ga_preview_cell *cell, int64_t column, ga_field field)
{
    const ga_text_layout *layout = f->layout;
    ga_cell_role role = GA_ROLE_SKIPPED;
    if (has_table(f) && layout->has_row_labels && column == ga_layout_column(layout, -1)) {
        role = GA_ROLE_LABEL;
    } else if (!ga_columns_have(layout->dialect.left_out, column)) {
        cell->cause = find_cause(f, cell->line, column, field.text);
        if (cell->cause)
            role = GA_ROLE_BAD;
        else if (!is_outside(f, column))
            role = ga_cell_is_number(ga_cell_parse(field.text, layout->dialect.decimal))
                       ? GA_ROLE_NUMBER
                       : GA_ROLE_EMPTY;
    }
    set_cell(f, cell, role, field);
}

static void fill_row(const cell_grid *f, ga_span line, ga_preview_cell *cells)
{
    ga_fields fields = ga_fields_of(line, f->layout->dialect.separator);
    int64_t col = 0;
    for (ga_field field; col < f->cols && ga_fields_next(&fields, &field); col++)
        fill_cell(f, &cells[col], col + 1, field);
    if (col < f->cols && has_table(f) && col < ga_layout_width(f->layout)) {
        cells[col].role = GA_ROLE_BAD;
        cells[col].cause = "row ends early";
    }
}

static void fill_header(const cell_grid *f, ga_preview_cell *cells)
{
    ga_fields header = ga_header_fields(f->layout);
    for (ga_field field; header.column < f->cols && ga_fields_next(&header, &field);) {
        const bool is_skipped = ga_columns_have(f->layout->dialect.left_out, header.column) ||
                                is_outside(f, header.column);
        set_cell(f, &cells[header.column - 1], is_skipped ? GA_ROLE_SKIPPED : GA_ROLE_LABEL, field);
    }
}

/* The layout may be one that found no table. `faulty_line` is 0 if there is none. */
static ga_status fill_cells(const ga_source *text, const ga_text_layout *layout,
                            int64_t faulty_line, ga_whole_preview *preview, ga_error *error)
{
    cell_grid f = {text, layout, .faulty_line = faulty_line};
    pick_lines(&f);
    count_columns(&f);
    const size_t count = (size_t)(f.count * f.cols) + 1;
    preview->cells = calloc(count, sizeof *preview->cells);
    if (!preview->cells)
        return ga_fail_memory(error, count * sizeof *preview->cells);
    preview->shown.rows = f.count;
    preview->shown.cols = f.cols;
    for (int64_t row = 0; row < f.count; row++) {
        const ga_text_line line = f.lines[row];
        ga_preview_cell *cells = preview->cells + row * f.cols;
        for (int64_t col = 0; col < f.cols; col++)
            cells[col].line = line.number;
        if (is_header(&f, line))
            fill_header(&f, cells);
        else if (is_row(&f, line))
            fill_row(&f, line.text, cells);
        else
            set_cell(
                &f, cells, GA_ROLE_REMARK,
                (ga_field){ga_shown_line(text, line.text, (char[GA_SHOWN_LINE_SIZE]){0}), false});
    }
    return GA_OK;
}

/* ---- What is said of the whole file ---------------------------------------------------------- */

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

static ga_shape estimate_shape(ga_span text, const ga_text_layout *layout,
                               const ga_whole_preview *start)
{
    ga_shape shape = {0, layout->cols, layout->is_complex ? GA_COMPLEX128 : GA_FLOAT64};
    for (ga_span rest = layout->rows.text; rest.begin < rest.end;)
        shape.rows += ga_layout_is_row(layout, ga_take_line(&rest, layout->line_end));
    if (start->share == 1)
        return shape;
    const double unseen = (double)ga_span_size(text) * (1 / start->share - 1);
    const double growth = 1 + unseen / (double)ga_span_size(layout->rows.text);
    int64_t *extent = start->ends_within_line && shape.rows == 1 ? &shape.cols : &shape.rows;
    const double estimate = (double)*extent * growth;
    const double unit = pow(10, fmax(floor(log10(estimate)) - 2, 0)); /* keeps three digits */
    *extent = (int64_t)(round(estimate / unit) * unit);
    return shape;
}

static ga_status describe(ga_span text, const ga_text_table *table, ga_whole_preview *start,
                          ga_error *error)
{
    ga_preview *preview = &start->shown;
    const ga_text_layout *layout = &table->layout;
    if (!layout->is_separator_ambiguous)
        preview->separator = layout->dialect.separator;
    if (!layout->is_separator_ambiguous && !layout->dialect.is_ambiguous)
        preview->decimal = layout->dialect.decimal;
    if (!preview->encoding)
        preview->encoding = ga_text_is_utf8(text) ? GA_UTF8 : GA_WINDOWS_1252;
    ga_column_set texts;
    ga_table_text_columns(table, &texts);
    const int64_t most = layout->cols > 0 ? ga_layout_width(layout) : preview->cols;
    GA_TRY(list_columns(&table->left_out, most, &preview->left_out, error));
    GA_TRY(list_columns(&texts, most, &preview->text_columns, error));
    if (layout->cols < 1)
        return GA_OK;
    preview->has_header = layout->header.number > 0;
    preview->has_row_labels = layout->has_row_labels;
    preview->lines_skipped = ga_layout_top(layout).number - 1;
    preview->shape = estimate_shape(text, layout, start);
    preview->is_estimate = start->share < 1;
    return GA_OK;
}

ga_status ga_text_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    ga_text_table table;
    ga_matrix *matrix = NULL;
    *error = (ga_error){0};
    const ga_status status = ga_table_read(source, preview->share == 1, &table, &matrix, error);
    ga_matrix_release(matrix);
    GA_TRY(fill_cells(source, &table.layout, status == GA_OK ? 0 : error->line, preview, error));
    GA_TRY(describe(source->content, &table, preview, error));
    return status;
}
