/* Writes Matrix Market's array format: every cell, column by column. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"
#include "io/text/pieces.h"
#include "platform/file.h"

#include <inttypes.h>

/* The format has no single precision, so float32 gets the digits of the float64 that equals it. */
static void format_cells(const void *context, int64_t first, int64_t end, ga_text_buffer *buffer)
{
    const ga_matrix *matrix = context;
    const int digits = matrix->dtype == GA_INT32 ? 10 : 0;
    if (!ga_text_reserve(buffer, (size_t)(end - first) * 2 * (GA_NUMBER_SIZE + 1)))
        return;
    char *text = buffer->bytes + buffer->size;
    for (int64_t i = first; i < end; i++) {
        const ga_scalar value = ga_cell_load(matrix->cells, matrix->dtype,
                                             i % matrix->rows * matrix->cols + i / matrix->rows);
        text = ga_number_format(value.re, false, digits, text);
        if (ga_dtype_is_complex(matrix->dtype)) {
            *text++ = ' ';
            text = ga_number_format(value.im, false, digits, text);
        }
        *text++ = '\n';
    }
    buffer->size = (size_t)(text - buffer->bytes);
}

int ga_mtx_write(const ga_sink *sink, const ga_matrix *matrix)
{
    char head[128];
    ga_print(head, sizeof head,
             "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
             matrix->dtype == GA_INT32            ? "integer"
             : ga_dtype_is_complex(matrix->dtype) ? "complex"
                                                  : "real",
             matrix->rows, matrix->cols);
    const int cause = ga_file_write(sink->handle, head, strlen(head));
    return cause != 0
               ? cause
               : ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells, matrix);
}
