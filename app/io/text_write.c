/* Writes CSV and TSV. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/text_label.h"
#include "io/text_pieces.h"

typedef struct text_writer {
    const ga_matrix *matrix;
    char separator;
} text_writer;

static void put_label(ga_text_buffer *buffer, const char *label, char ending)
{
    label = label ? label : "";
    if (!ga_text_reserve(buffer, ga_label_quoted_size(label) + 1))
        return;
    buffer->size += ga_label_quote(label, buffer->bytes + buffer->size);
    buffer->bytes[buffer->size++] = ending;
}

static char ending_of(const text_writer *writer, int64_t col)
{
    return col + 1 < writer->matrix->cols ? writer->separator : '\n';
}

static void put_header(const text_writer *writer, ga_text_buffer *buffer)
{
    const ga_matrix *matrix = writer->matrix;
    if (matrix->row_labels)
        put_label(buffer, "", writer->separator);
    for (int64_t col = 0; col < matrix->cols; col++)
        put_label(buffer, matrix->col_labels[col], ending_of(writer, col));
}

static void format_cells(const void *context, int64_t first, int64_t end, ga_text_buffer *buffer)
{
    const text_writer *writer = context;
    const ga_matrix *matrix = writer->matrix;
    if (first == 0 && matrix->col_labels)
        put_header(writer, buffer);
    int64_t col = first % matrix->cols;
    for (int64_t cell = first; cell < end; cell++) {
        if (col == 0 && matrix->row_labels)
            put_label(buffer, matrix->row_labels[cell / matrix->cols], writer->separator);
        if (!ga_text_reserve(buffer, GA_TEXT_SIZE))
            return;
        buffer->size += ga_format_scalar(ga_cell_load(matrix->cells, matrix->dtype, cell),
                                         matrix->dtype, 0, buffer->bytes + buffer->size);
        buffer->bytes[buffer->size++] = ending_of(writer, col);
        col = col + 1 < matrix->cols ? col + 1 : 0;
    }
}

int ga_csv_write(const ga_sink *sink, const ga_matrix *matrix)
{
    return ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells,
                                &(text_writer){matrix, ','});
}

int ga_tsv_write(const ga_sink *sink, const ga_matrix *matrix)
{
    return ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells,
                                &(text_writer){matrix, '\t'});
}
