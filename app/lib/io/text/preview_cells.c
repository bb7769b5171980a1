#include "io/text/preview_cells.h"

#include "core/dtype.h"
#include "core/printable.h"
#include "io/text/encoding.h"
#include "io/text/label.h"
#include "io/text/table.h"

#include <stdlib.h>

enum {
    LINES_ABOVE = 20,
    TABLE_LINES = 100,
    MOST_LINES = LINES_ABOVE + TABLE_LINES + 1,
    MOST_COLS = 256
};

typedef struct filler {
    const ga_source *text;
    const ga_text_layout *layout;
    int64_t faulty_line;
    int64_t cols, count;
    ga_text_line lines[MOST_LINES];
} filler;

static bool has_table(const filler *f)
{
    return f->layout->cols > 0;
}

/* A header with line breaks in it counts as one line. */
static void pick_lines(filler *f)
{
    const ga_text_layout *layout = f->layout;
    const ga_text_line header = has_table(f) ? layout->header : (ga_text_line){0};
    const int64_t top = !has_table(f)       ? f->text->options.skip_lines
                        : header.number > 0 ? header.number
                                            : layout->rows.number;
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

static bool is_header(const filler *f, ga_text_line line)
{
    return has_table(f) && line.number == f->layout->header.number;
}

static bool is_row(const filler *f, ga_text_line line)
{
    const ga_span rows = f->layout->rows.text;
    const bool is_within = has_table(f)
                               ? line.text.begin >= rows.begin && line.text.begin < rows.end
                               : line.number > f->text->options.skip_lines;
    return is_within && ga_layout_is_row(f->layout, line.text);
}

static void count_columns(filler *f)
{
    f->cols = has_table(f) ? ga_min(ga_layout_width(f->layout), MOST_COLS) : 1;
    for (const ga_text_line *line = f->lines; line < f->lines + f->count; line++) {
        ga_fields fields = ga_fields_of(line->text, f->layout->dialect.separator);
        ga_field field;
        for (int64_t column = 1; column <= MOST_COLS && ga_fields_next(&fields, &field); column++) {
            if (ga_span_size(field.text) > 0 && is_row(f, *line))
                f->cols = ga_max(f->cols, column);
        }
    }
}

static void set_cell(const filler *f, ga_preview_cell *cell, ga_cell_role role, ga_field field)
{
    field.text = ga_text_head(field.text, sizeof cell->text);
    char *text = ga_label_read(field, f->text->options.encoding);
    ga_copy_printable(cell->text, sizeof cell->text, text ? text : "");
    free(text);
    cell->role = role;
}

static bool is_outside(const filler *f, int64_t column)
{
    const ga_text_layout *layout = f->layout;
    return has_table(f) && (column < ga_layout_column(layout, -layout->has_row_labels) ||
                            column > ga_layout_width(layout));
}

/* NULL for a good cell. */
static const char *find_cause(const filler *f, int64_t line, int64_t column, ga_span text)
{
    const ga_text_layout *layout = f->layout;
    if (is_outside(f, column))
        return ga_span_size(text) > 0 ? "outside the table" : NULL;
    if (layout->is_separator_ambiguous && line == f->faulty_line)
        return "ambiguous";
    const ga_cell cell = ga_cell_parse(text, layout->dialect.decimal);
    const ga_cell otherwise = ga_cell_parse(text, layout->dialect.decimal == '.' ? ',' : '.');
    if (layout->dialect.is_ambiguous && cell.is_grouped && ga_cell_is_number(otherwise) &&
        !otherwise.is_grouped)
        return "ambiguous";
    if (cell.kind != GA_CELL_TEXT)
        return NULL;
    return ga_cell_is_number(otherwise) ? "other decimal mark" : "not a number";
}

static void fill_cell(const filler *f, ga_preview_cell *cell, int64_t column, ga_field field)
{
    const ga_text_layout *layout = f->layout;
    ga_cell_role role = GA_ROLE_BAD;
    if (ga_columns_have(layout->dialect.left_out, column))
        role = GA_ROLE_SKIPPED;
    else if (has_table(f) && layout->has_row_labels && column == ga_layout_column(layout, -1))
        role = GA_ROLE_LABEL;
    else
        cell->cause = find_cause(f, cell->line, column, field.text);
    if (role == GA_ROLE_BAD && !cell->cause) {
        const bool is_number =
            ga_cell_is_number(ga_cell_parse(field.text, layout->dialect.decimal));
        role = is_outside(f, column) ? GA_ROLE_SKIPPED : is_number ? GA_ROLE_NUMBER : GA_ROLE_EMPTY;
    }
    set_cell(f, cell, role, field);
}

static void fill_row(const filler *f, ga_span line, ga_preview_cell *cells)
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

static void fill_header(const filler *f, ga_preview_cell *cells)
{
    ga_header_fields header = ga_header_fields_of(f->layout);
    for (ga_field field; header.column < f->cols && ga_header_next(&header, &field);) {
        const bool is_skipped = ga_columns_have(f->layout->dialect.left_out, header.column) ||
                                is_outside(f, header.column);
        set_cell(f, &cells[header.column - 1], is_skipped ? GA_ROLE_SKIPPED : GA_ROLE_LABEL, field);
    }
}

ga_status ga_preview_fill_cells(const ga_source *text, const ga_text_layout *layout,
                                int64_t faulty_line, ga_whole_preview *preview, ga_error *error)
{
    filler f = {text, layout, .faulty_line = faulty_line};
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
            set_cell(&f, cells, GA_ROLE_REMARK, (ga_field){line.text, false});
    }
    return GA_OK;
}
