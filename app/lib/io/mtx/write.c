/* Writes Matrix Market's array format: every cell, column by column. */
#include "io/text/write.h"
#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"
#include "platform/file.h"

#include <inttypes.h>

/* The format has no single precision, so float32 gets the digits of the float64 that equals it. */
static void format_cells(const void *context, int64_t first, int64_t end, ga_text_buffer *buffer)
{
    const ga_matrix *matrix = context;
    const ga_dtype_info *type = ga_type(matrix->dtype);
    if (!ga_text_reserve(buffer, (size_t)(end - first) * 2 * (GA_NUMBER_SIZE + 1) + GA_TEXT_SIZE))
        return;
    char *text = buffer->bytes + buffer->size;
    for (int64_t i = first; i < end; i++) {
        const ga_scalar value = ga_cell_load(matrix->cells, matrix->dtype,
                                             i % matrix->rows * matrix->cols + i / matrix->rows);
        if (type->is_integer)
            text += ga_format_scalar(value, matrix->dtype, 0, text);
        else
            text = ga_number_format(value.re, false, 0, text);
        if (type->is_complex) {
            *text++ = ' ';
            text = ga_number_format(value.im, false, 0, text);
        }
        *text++ = '\n';
    }
    buffer->size = (size_t)(text - buffer->bytes);
}

int ga_mtx_write(const ga_sink *sink, const ga_matrix *matrix)
{
    const ga_dtype_info *type = ga_type(matrix->dtype);
    char head[128];
    ga_print(head, sizeof head,
             "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
             type->is_integer   ? "integer"
             : type->is_complex ? "complex"
                                : "real",
             matrix->rows, matrix->cols);
    const int cause = ga_file_write(sink->handle, head, strlen(head));
    return cause != 0
               ? cause
               : ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells, matrix);
}
