/* Writes .mat version 5, uncompressed, which MATLAB, Octave and SciPy all read. Not through matio,
 * which does not report a full disk. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "platform/file.h"

#include <errno.h>
#include <stdlib.h>

enum { PIECE_CELLS = 1 << 20, ROWS_TOGETHER = 64, ALIGNMENT = 8, TEXT_BYTES = 116 };
enum {
    MI_INT8 = 1,
    MI_UINT8 = 2,
    MI_INT32 = 5,
    MI_UINT32 = 6,
    MI_SINGLE = 7,
    MI_DOUBLE = 9,
    MI_INT64 = 12,
    MI_MATRIX = 14
};
enum {
    MX_DOUBLE = 6,
    MX_SINGLE = 7,
    MX_UINT8 = 9,
    MX_INT32 = 12,
    MX_INT64 = 14,
    LOGICAL_FLAG = 0x200,
    COMPLEX_FLAG = 0x800
};

typedef struct file_head {
    char text[TEXT_BYTES];
    char subsystem[8];
    uint16_t version, byte_order;
} file_head;

typedef struct matrix_head {
    uint32_t matrix_tag[2], flags_tag[2], flags[2], extents_tag[2], extents[2], name_tag[2];
    char name[GA_NAME_SIZE];
} matrix_head;

/* The format's numbers for an array's class, and for the type of its real and imaginary parts. */
typedef struct type_codes {
    uint32_t array_class, part;
} type_codes;

static type_codes codes_of(ga_dtype dtype)
{
    switch (dtype) {
    case GA_FLOAT32:
    case GA_COMPLEX64:
    case GA_FLOAT16:
    case GA_BFLOAT16:
        return (type_codes){MX_SINGLE, MI_SINGLE};
    case GA_FLOAT64:
    case GA_COMPLEX128:
        return (type_codes){MX_DOUBLE, MI_DOUBLE};
    case GA_INT32:
        return (type_codes){MX_INT32, MI_INT32};
    case GA_UINT8:
        return (type_codes){MX_UINT8, MI_UINT8};
    case GA_INT64:
        return (type_codes){MX_INT64, MI_INT64};
    case GA_LOGICAL:
        return (type_codes){MX_UINT8 | LOGICAL_FLAG, MI_UINT8};
    case GA_DTYPE_AUTO:
        break;
    }
    return (type_codes){0, 0};
}

/* Of a real part in the file. The format has no half types, and single holds them exactly. */
static size_t part_size(ga_dtype dtype)
{
    return ga_dtype_is_half(dtype) ? sizeof(float) : ga_dtype_size(ga_dtype_real(dtype));
}

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* `count` numbers from the `first` in column order. Going across a few rows at a time keeps their
 * cache lines in use. */
static void gather(const ga_matrix *matrix, int part, int64_t first, int64_t count, char *to)
{
    const size_t size = ga_dtype_size(ga_dtype_real(matrix->dtype));
    const size_t stride = ga_dtype_size(matrix->dtype);
    const char *from = (const char *)matrix->cells + (size_t)part * size;
    const int64_t left = first / matrix->rows;
    const int64_t right = (first + count - 1) / matrix->rows;
    const int64_t end = left < right ? matrix->rows : first % matrix->rows + count;
    for (int64_t top = left < right ? 0 : first % matrix->rows; top < end; top += ROWS_TOGETHER) {
        for (int64_t col = left; col <= right; col++) {
            const int64_t start = col * matrix->rows - first;
            const int64_t stop = ga_min(ga_min(top + ROWS_TOGETHER, end), count - start);
            for (int64_t row = ga_max(top, -start); row < stop; row++)
                memcpy(to + (size_t)(start + row) * size,
                       from + (size_t)(row * matrix->cols + col) * stride, size);
        }
    }
}

static int write_part(const ga_sink *sink, const ga_matrix *matrix, int part, char *buffer)
{
    const size_t size = part_size(matrix->dtype);
    const int64_t cells = matrix->rows * matrix->cols;
    const int parts = ga_dtype_is_complex(matrix->dtype) ? 2 : 1;
    const uint32_t tag[2] = {codes_of(matrix->dtype).part, (uint32_t)((size_t)cells * size)};
    int cause = ga_file_write(sink->handle, tag, sizeof tag);
    for (int64_t done = 0; cause == 0 && done < cells; done += PIECE_CELLS) {
        if (!ga_meter_tick(sink->meter, (part + (double)done / (double)cells) / parts))
            return ECANCELED;
        const int64_t count = ga_min(PIECE_CELLS, cells - done);
        gather(matrix, part, done, count, buffer);
        for (int64_t i = count; ga_dtype_is_half(matrix->dtype) && i-- > 0;) {
            uint16_t bits = 0;
            memcpy(&bits, buffer + i * (int64_t)sizeof bits, sizeof bits);
            const float value = (float)ga_cell_load(&bits, matrix->dtype, 0).re;
            memcpy(buffer + i * (int64_t)sizeof value, &value, sizeof value);
        }
        cause = ga_file_write(sink->handle, buffer, (size_t)count * size);
    }
    static const char padding[ALIGNMENT];
    return cause != 0 ? cause : ga_file_write(sink->handle, padding, aligned(tag[1]) - tag[1]);
}

static int write_matrix(const ga_sink *sink, const ga_piece *piece, char *buffer)
{
    const ga_matrix *matrix = piece->matrix;
    const size_t parts = ga_dtype_is_complex(matrix->dtype) ? 2 : 1;
    const size_t name_bytes = strlen(piece->name);
    const size_t head_bytes = offsetof(matrix_head, name) + aligned(name_bytes);
    const size_t bytes =
        head_bytes - offsetof(matrix_head, flags_tag) +
        parts * (ALIGNMENT + aligned((size_t)ga_shape_cells(ga_matrix_shape(matrix)) *
                                     part_size(matrix->dtype)));
    matrix_head head = {
        .matrix_tag = {MI_MATRIX, (uint32_t)bytes},
        .flags_tag = {MI_UINT32, sizeof head.flags},
        .flags = {codes_of(matrix->dtype).array_class | (parts == 2 ? COMPLEX_FLAG : 0)},
        .extents_tag = {MI_INT32, sizeof head.extents},
        .extents = {(uint32_t)matrix->rows, (uint32_t)matrix->cols},
        .name_tag = {MI_INT8, (uint32_t)name_bytes}};
    memcpy(head.name, piece->name, name_bytes);
    int cause = ga_file_write(sink->handle, &head, head_bytes);
    for (size_t part = 0; cause == 0 && part < parts; part++)
        cause = write_part(sink, matrix, (int)part, buffer);
    return cause;
}

int ga_mat_write(const ga_sink *sink, const ga_matrix *matrix)
{
    (void)matrix;
    file_head head = {.version = 0x100, .byte_order = 'M' << 8 | 'I'};
    ga_print(head.text, sizeof head.text, "%-*s", TEXT_BYTES - 1,
             "MATLAB 5.0 MAT-file, written by gpuarith");
    void *buffer = malloc(PIECE_CELLS * sizeof(double));
    int cause = buffer ? ga_file_write(sink->handle, &head, sizeof head) : ENOMEM;
    for (size_t i = 0; cause == 0 && i < sink->piece_count; i++)
        cause = sink->pieces[i].matrix ? write_matrix(sink, &sink->pieces[i], buffer)
                                       : ga_sink_write(sink, sink->pieces[i].stored, false);
    free(buffer);
    return cause;
}
