/* Parses a table straight into a matrix, in two passes over chunks of whole lines. The first only
 * counts, which tells each chunk of the second where in the matrix its rows go. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text/table.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 19, CACHE_LINE = 64, LOOK_AHEAD = 4096 };
#define COUNTING_SHARE 0.1 /* of the time */

typedef struct text_chunk {
    ga_span text;
    int64_t lines, rows;
    int64_t first_line, first_row;
    ga_occurrences counts[GA_COUNTED_KINDS];
    ga_row_fault fault;
} text_chunk;

typedef struct table_load {
    const ga_text_layout *layout;
    ga_encoding encoding;
    text_chunk *chunks;
    int64_t chunk_count;
    ga_matrix *matrix;
    int stride;                       /* doubles in a cell */
    atomic_int_fast64_t faulty_chunk; /* any one of them; later chunks need not be read */
    atomic_bool lacks_memory;
} table_load;

static void cut_into_chunks(table_load *load)
{
    for (ga_span rest = load->layout->rows.text; rest.begin < rest.end;) {
        const char *begin = rest.begin;
        rest.begin = ga_span_head(rest, CHUNK_BYTES).end;
        if (rest.begin < rest.end)
            ga_take_line(&rest, load->layout->line_end);
        load->chunks[load->chunk_count++].text = (ga_span){begin, rest.begin};
    }
}

/* Searches for the ends of short lines wait for memory one after another, unless it is fetched. */
static ga_span take_line(const table_load *load, ga_span *rest)
{
    const ga_span line = ga_take_line(rest, load->layout->line_end);
    const int64_t size = ga_span_size(line);
    if (size < LOOK_AHEAD && ga_span_size(*rest) > LOOK_AHEAD) {
        for (int64_t i = 0; i < size; i += CACHE_LINE)
            __builtin_prefetch(line.begin + LOOK_AHEAD + i);
    }
    return line;
}

static void count_chunk(void *context, int64_t index)
{
    const table_load *load = context;
    ga_span rest = load->chunks[index].text;
    ga_memory_prefault(rest.begin, (size_t)ga_span_size(rest), false);
    int64_t lines = 0;
    int64_t rows = 0;
    for (; rest.begin < rest.end; lines++)
        rows += ga_layout_is_row(load->layout, take_line(load, &rest));
    load->chunks[index].lines = lines;
    load->chunks[index].rows = rows;
}

static bool reject(text_chunk *chunk, ga_text_line line, int64_t column, ga_span cell)
{
    chunk->fault = (ga_row_fault){line, column, cell};
    return false;
}

/* The slow path, for a cell that is not a plain number. */
static bool store_cell(const table_load *load, ga_span text, double *to, ga_occurrences *counts,
                       int64_t line)
{
    const ga_text_layout *layout = load->layout;
    const ga_cell cell = ga_cell_parse(text, layout->dialect.decimal);
    if (cell.kind == GA_CELL_TEXT || (cell.kind == GA_CELL_COMPLEX && !layout->is_complex) ||
        (cell.is_grouped && !layout->dialect.has_thousands_marks) ||
        (cell.is_percent && !layout->dialect.has_percentages))
        return false;
    ga_count_cell(counts, cell, line);
    if (load->matrix->dtype == GA_INT64)
        ga_cell_store(to, GA_INT64, 0, ga_int64_of_text(text.begin, text.end, cell.value.re));
    else
        to[0] = cell.value.re;
    if (layout->is_complex)
        to[1] = cell.value.im;
    return true;
}

/* As ga_fields_read_plain, and stops before a column that is left out. */
static int64_t read_plain(ga_kept_fields *fields, char decimal, double *values, int stride,
                          int64_t limit)
{
    if (fields->gap->first > 0 && limit >= fields->gap->first - fields->all.column)
        limit = fields->gap->first - fields->all.column - 1;
    return ga_fields_read_plain(&fields->all, decimal, values, stride, limit);
}

static bool read_row(table_load *load, text_chunk *chunk, ga_text_line line, int64_t row)
{
    const ga_text_layout *layout = load->layout;
    const ga_span wrong_length = {0};
    ga_kept_fields fields =
        ga_kept_fields_of(line.text, layout->dialect.separator, layout->dialect.left_out);
    ga_field field;
    for (int64_t i = 0; i < layout->margin; i++) {
        if (!ga_kept_next(&fields, &field))
            return reject(chunk, line, fields.all.column + 1, wrong_length);
        if (ga_span_size(field.text) > 0)
            return reject(chunk, line, fields.all.column, wrong_length);
    }
    if (layout->has_row_labels && ga_kept_next(&fields, &field)) {
        load->matrix->row_labels[row] = ga_label_read(field, load->encoding);
        if (!load->matrix->row_labels[row])
            load->lacks_memory = true;
    }

    double *cells = (double *)load->matrix->cells + row * layout->cols * load->stride;
    for (int64_t col = 0; col < layout->cols; col++) {
        if (load->matrix->dtype != GA_INT64)
            col += read_plain(&fields, layout->dialect.decimal, cells + col * load->stride,
                              load->stride, layout->cols - col);
        if (col == layout->cols)
            break;
        if (!ga_kept_next(&fields, &field))
            return reject(chunk, line, fields.all.column + 1, wrong_length);
        if (!store_cell(load, field.text, cells + col * load->stride, chunk->counts, line.number))
            return reject(chunk, line, fields.all.column, field.text);
    }

    while (ga_kept_next(&fields, &field)) {
        if (ga_span_size(field.text) > 0)
            return reject(chunk, line, fields.all.column, wrong_length);
    }
    /* In a row that ends early, a cell to be left out may have taken the place of a missing one. */
    return fields.gap->first == 0 || reject(chunk, line, fields.all.column + 1, wrong_length);
}

static void read_lines(table_load *load, text_chunk *chunk)
{
    int64_t row = chunk->first_row;
    ga_text_line line = {.number = chunk->first_line};
    for (ga_span rest = chunk->text; rest.begin < rest.end; line.number++) {
        line.text = take_line(load, &rest);
        const ga_line_kind kind = ga_layout_classify(load->layout, line.text);
        if (kind == GA_LINE_BLANK && !load->layout->has_blank_rows)
            ga_occurs(&chunk->counts[GA_BLANK_LINES], 1, line.number);
        else if (kind == GA_LINE_COMMENT)
            ga_occurs(&chunk->counts[GA_COMMENT_LINES], 1, line.number);
        /* A mapped file that someone is rewriting can have more rows than were counted. */
        else if (row == chunk->first_row + chunk->rows || !read_row(load, chunk, line, row++))
            return;
    }
}

static void read_chunk(void *context, int64_t index)
{
    table_load *load = context;
    if (index > load->faulty_chunk)
        return;
    text_chunk *chunk = &load->chunks[index];
    const size_t row_bytes = (size_t)(load->layout->cols * load->stride) * sizeof(double);
    /* A cell takes a byte of text at least. Rows that claim more must not commit the memory. */
    if (chunk->rows * load->layout->cols <= ga_span_size(chunk->text))
        ga_memory_prefault((char *)load->matrix->cells + (size_t)chunk->first_row * row_bytes,
                           (size_t)chunk->rows * row_bytes, true);
    read_lines(load, chunk);
    if (chunk->fault.line.number > 0)
        load->faulty_chunk = index;
}

static ga_status allocate_matrix(const ga_source *source, table_load *load, ga_error *error)
{
    ga_shape shape = {0, load->layout->cols, load->layout->is_complex ? GA_COMPLEX128 : GA_FLOAT64};
    int64_t line = load->layout->rows.number;
    for (text_chunk *chunk = load->chunks; chunk < load->chunks + load->chunk_count; chunk++) {
        chunk->first_line = line;
        chunk->first_row = shape.rows;
        line += chunk->lines;
        shape.rows += chunk->rows;
    }
    GA_TRY(ga_source_matrix(source, shape, &load->matrix, error));
    if (!load->layout->has_row_labels)
        return GA_OK;
    load->matrix->row_labels = calloc((size_t)load->matrix->rows, sizeof(char *));
    return load->matrix->row_labels ? GA_OK
                                    : ga_fail_memory(error, (size_t)shape.rows * sizeof(char *));
}

static ga_status run_passes(const ga_source *source, table_load *load, ga_error *error)
{
    ga_meter meter = {source->observer, "Reading", 0};
    cut_into_chunks(load);
    GA_TRY(ga_meter_run(&meter, 0, COUNTING_SHARE, load->chunk_count, count_chunk, load, error));
    GA_TRY(allocate_matrix(source, load, error));
    GA_TRY(ga_meter_run(&meter, COUNTING_SHARE, 1, load->chunk_count, read_chunk, load, error));
    if (load->lacks_memory)
        return ga_fail(error, GA_NO_MEMORY, "%s: Out of memory for the row labels.", source->name);
    return GA_OK;
}

/* A row that does not fit is no failure here: it ends the work and fills `fault`. */
static ga_status read_rows(const ga_source *source, const ga_text_layout *layout,
                           ga_matrix **matrix, ga_occurrences *counts, ga_row_fault *fault,
                           ga_error *error)
{
    const size_t most_chunks = (size_t)(ga_span_size(layout->rows.text) / CHUNK_BYTES) + 1;
    table_load load = {.layout = layout,
                       .encoding = source->options.encoding,
                       .chunks = calloc(most_chunks, sizeof(text_chunk)),
                       .stride = layout->is_complex ? 2 : 1,
                       .faulty_chunk = INT64_MAX};
    if (!load.chunks)
        return ga_fail_memory(error, most_chunks * sizeof(text_chunk));

    const ga_status status = run_passes(source, &load, error);
    for (int64_t i = 0; i < load.chunk_count && fault->line.number == 0; i++) {
        const text_chunk *chunk = &load.chunks[i];
        for (int kind = 0; kind < GA_COUNTED_KINDS; kind++)
            ga_occurs(&counts[kind], chunk->counts[kind].count, chunk->counts[kind].first_line);
        *fault = chunk->fault;
    }
    free(load.chunks);
    *matrix = load.matrix;
    return status;
}

static ga_status read_header(const ga_source *source, const ga_text_layout *layout,
                             ga_matrix *matrix, ga_error *error)
{
    if (layout->header.number == 0)
        return GA_OK;
    matrix->col_labels = calloc((size_t)matrix->cols, sizeof(char *));
    if (!matrix->col_labels)
        return ga_fail_memory(error, (size_t)matrix->cols * sizeof(char *));
    ga_fields header = ga_header_fields(layout);
    ga_field field;
    for (int64_t col = 0; col < matrix->cols && ga_fields_next(&header, &field);) {
        if (header.column < ga_layout_column(layout, col))
            continue;
        matrix->col_labels[col] = ga_label_read(field, source->options.encoding);
        if (!matrix->col_labels[col++])
            return ga_fail_memory(error, ga_span_size(field.text));
    }
    return GA_OK;
}

/* Whether every row would be read the same way with both. */
static bool read_alike(const ga_text_layout *a, const ga_text_layout *b)
{
    return a->dialect.decimal == b->dialect.decimal &&
           a->dialect.has_thousands_marks == b->dialect.has_thousands_marks &&
           a->dialect.has_percentages == b->dialect.has_percentages &&
           a->is_complex == b->is_complex && a->margin == b->margin && a->cols == b->cols;
}

/* The first complex number or decimal comma may come long after the sample. So a row that does not
 * fit joins the sample, and is refused only if the layout stays the same. */
static ga_status read_revising(const ga_source *source, ga_text_table *table, ga_matrix **matrix,
                               ga_occurrences *counts, ga_error *error)
{
    for (;;) {
        ga_row_fault fault = {0};
        memset(counts, 0, GA_COUNTED_KINDS * sizeof *counts);
        GA_TRY(read_rows(source, &table->layout, matrix, counts, &fault, error));
        if (fault.line.number == 0)
            return read_header(source, &table->layout, *matrix, error);
        ga_text_layout revised = table->layout;
        ga_status status = GA_OK;
        if (ga_sample_add(&table->sample, fault.line))
            status = ga_layout_detect(source, &table->sample, &table->left_out, &revised, error);
        if (status == GA_OK && read_alike(&table->layout, &revised))
            return ga_text_refuse(source, table, &fault, error);
        table->layout = revised;
        GA_TRY(status);
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
}

ga_status ga_table_read(const ga_source *source, bool is_whole, ga_text_table *table,
                        ga_matrix **matrix, ga_error *error)
{
    ga_text_layout *layout = &table->layout;
    ga_sample_take(source->content, source->options.skip_lines, &table->sample);
    table->left_out = (ga_column_set){0};
    ga_status status = ga_layout_detect(source, &table->sample, &table->left_out, layout, error);
    GA_TRY(ga_table_find_left_out(source, table, error));
    if (table->left_out.count > 0)
        status = ga_layout_detect(source, &table->sample, &table->left_out, layout, error);
    GA_TRY(status);
    ga_occurrences counts[GA_COUNTED_KINDS];
    GA_TRY(read_revising(source, table, matrix, counts, error));
    if (!is_whole) {
        memset(counts, 0, sizeof counts);
        layout->first_footer = (ga_span){0};
    }
    ga_text_note(source, layout, counts, *matrix);
    return GA_OK;
}

ga_status ga_text_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_text_table table;
    return ga_table_read(source, true, &table, matrix, error);
}
