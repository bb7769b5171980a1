/* Writes .mat version 5, uncompressed, which MATLAB, Octave and SciPy all read. Not through matio,
 * which does not report a full disk. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "platform/file.h"

enum { ALIGNMENT = 8, TEXT_BYTES = 116 };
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

/* Only a matrix with pages has the last two extents, of which the second is padding. */
typedef struct matrix_head {
    uint32_t matrix_tag[2], flags_tag[2], flags[2], extents_tag[2], extents[4];
} matrix_head;

typedef struct name_element {
    uint32_t tag[2];
    char name[GA_NAME_SIZE];
} name_element;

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

static size_t part_bytes(const ga_matrix *matrix)
{
    return (size_t)ga_shape_cells(ga_matrix_shape(matrix)) * part_size(matrix->dtype);
}

static int write_part(const ga_sink *sink, const ga_matrix *matrix, size_t part, size_t parts)
{
    ga_cell_feed feed = ga_feed_of(matrix, GA_PAGES_LAST, true);
    feed.size = part_size(matrix->dtype);
    feed.widens = ga_dtype_is_half(matrix->dtype);
    feed.offset = part * feed.size;
    const uint32_t tag[2] = {codes_of(matrix->dtype).part, (uint32_t)(part_bytes(matrix))};
    int cause = ga_file_write(sink->handle, tag, sizeof tag);
    if (cause == 0)
        cause = ga_sink_feed(sink, feed, (double)part / (double)parts,
                             (double)(part + 1) / (double)parts);
    static const char padding[ALIGNMENT];
    return cause != 0 ? cause : ga_file_write(sink->handle, padding, aligned(tag[1]) - tag[1]);
}

static int write_matrix(const ga_sink *sink, const ga_piece *piece)
{
    const ga_matrix *matrix = piece->matrix;
    const size_t parts = ga_dtype_is_complex(matrix->dtype) ? 2 : 1;
    const size_t extent_bytes = (matrix->pages > 1 ? 3 : 2) * sizeof(uint32_t);
    const size_t head_bytes = offsetof(matrix_head, extents) + aligned(extent_bytes);
    name_element name = {{MI_INT8, (uint32_t)strlen(piece->name)}, ""};
    memcpy(name.name, piece->name, name.tag[1]);
    const size_t name_bytes = sizeof name.tag + aligned(name.tag[1]);
    const size_t bytes = head_bytes - offsetof(matrix_head, flags_tag) + name_bytes +
                         parts * (ALIGNMENT + aligned(part_bytes(matrix)));
    const matrix_head head = {
        .matrix_tag = {MI_MATRIX, (uint32_t)bytes},
        .flags_tag = {MI_UINT32, sizeof head.flags},
        .flags = {codes_of(matrix->dtype).array_class | (parts == 2 ? COMPLEX_FLAG : 0)},
        .extents_tag = {MI_INT32, (uint32_t)extent_bytes},
        .extents = {(uint32_t)ga_matrix_page_rows(matrix), (uint32_t)matrix->cols,
                    (uint32_t)matrix->pages}};
    int cause = ga_file_write(sink->handle, &head, head_bytes);
    if (cause == 0)
        cause = ga_file_write(sink->handle, &name, name_bytes);
    for (size_t part = 0; cause == 0 && part < parts; part++)
        cause = write_part(sink, matrix, part, parts);
    return cause;
}

int ga_mat_write(const ga_sink *sink, const ga_matrix *matrix)
{
    (void)matrix;
    file_head head = {.version = 0x100, .byte_order = 'M' << 8 | 'I'};
    ga_print(head.text, sizeof head.text, "%-*s", TEXT_BYTES - 1,
             "MATLAB 5.0 MAT-file, written by gpuarith");
    int cause = ga_file_write(sink->handle, &head, sizeof head);
    for (size_t i = 0; cause == 0 && i < sink->piece_count; i++)
        cause = sink->pieces[i].matrix ? write_matrix(sink, &sink->pieces[i])
                                       : ga_sink_write(sink, sink->pieces[i].stored);
    return cause;
}
