/* Writes CSV and TSV. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"
#include "io/text/label.h"
#include "io/text/pieces.h"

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

/* Cells [first, end), each followed by the separator. */
static char *put_cells(const text_writer *writer, int64_t first, int64_t end, char *text)
{
    const void *cells = writer->matrix->cells;
    const ga_dtype dtype = writer->matrix->dtype;
    const char separator = writer->separator;
    for (int64_t cell = first; cell < end; cell++) {
        if (dtype == GA_FLOAT64)
            text = ga_number_format(((const double *)cells)[cell], false, 0, text);
        else if (dtype == GA_FLOAT32)
            text = ga_number_format(((const float *)cells)[cell], true, 0, text);
        else
            text += ga_format_scalar(ga_cell_load(cells, dtype, cell), dtype, 0, text);
        *text++ = separator;
    }
    return text;
}

static void format_cells(const void *context, int64_t first, int64_t end, ga_text_buffer *buffer)
{
    const text_writer *writer = context;
    const ga_matrix *matrix = writer->matrix;
    if (first == 0 && matrix->col_labels)
        put_header(writer, buffer);
    for (int64_t row = first / matrix->cols; first < end; row++) {
        if (first == row * matrix->cols && matrix->row_labels)
            put_label(buffer, matrix->row_labels[row], writer->separator);
        const int64_t stop = ga_min(end, (row + 1) * matrix->cols);
        if (!ga_text_reserve(buffer, (size_t)(stop - first) * GA_TEXT_SIZE))
            return;
        char *text = put_cells(writer, first, stop, buffer->bytes + buffer->size);
        text[-1] = ending_of(writer, stop - 1 - row * matrix->cols);
        buffer->size = (size_t)(text - buffer->bytes);
        first = stop;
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
