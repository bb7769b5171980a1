#include "io/array_load.h"

#include "core/dtype.h"
#include "core/matrix.h"
#include "io/cell_order.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The comparison is in long double, which holds every 64-bit integer. */
#define CONVERTER(name, from_type, to_type)                                                        \
    static bool name(const void *part, void *cell_part)                                            \
    {                                                                                              \
        from_type value;                                                                           \
        memcpy(&value, part, sizeof value);                                                        \
        const to_type converted = (to_type)value;                                                  \
        memcpy(cell_part, &converted, sizeof converted);                                           \
        return (long double)converted == (long double)value || isnan((double)converted);           \
    }

CONVERTER(from_int8, int8_t, double)
CONVERTER(from_int16, int16_t, double)
CONVERTER(from_int32, int32_t, int32_t)
CONVERTER(from_int64, int64_t, double)
CONVERTER(from_uint8, uint8_t, double)
CONVERTER(from_uint16, uint16_t, double)
CONVERTER(from_uint32, uint32_t, double)
CONVERTER(from_uint64, uint64_t, double)
CONVERTER(keep_uint8, uint8_t, uint8_t)
CONVERTER(keep_half, uint16_t, uint16_t)
CONVERTER(keep_int64, int64_t, int64_t)
CONVERTER(from_float32, float, float)
CONVERTER(from_float64, double, double)
CONVERTER(from_long_double, long double, double)

static bool from_bool(const void *part, void *cell_part)
{
    *(double *)cell_part = *(const uint8_t *)part != 0;
    return true;
}

static bool to_logical(const void *part, void *cell_part)
{
    *(uint8_t *)cell_part = *(const uint8_t *)part != 0;
    return true;
}

static bool from_float16(const void *part, void *cell_part)
{
    uint16_t bits;
    memcpy(&bits, part, sizeof bits);
    *(float *)cell_part = ga_float16_value(bits);
    return true;
}

static bool from_bfloat16(const void *part, void *cell_part)
{
    uint16_t bits;
    memcpy(&bits, part, sizeof bits);
    *(float *)cell_part = ga_bfloat16_value(bits);
    return true;
}

/* NumPy has no bfloat16. It saves that of ml_dtypes, which JAX and TensorFlow use, as "V2": two
 * bytes of no type. */
static const ga_npy_type types[] = {
    {"f4", "float32", 4, GA_FLOAT32, from_float32},
    {"f8", "float64", 8, GA_FLOAT64, from_float64},
    {"i4", "int32", 4, GA_INT32, from_int32},
    {"c8", "complex64", 4, GA_COMPLEX64, from_float32},
    {"c16", "complex128", 8, GA_COMPLEX128, from_float64},
    {"f2", "float16", 2, GA_FLOAT32, from_float16},
    {"V2", "bfloat16", 2, GA_FLOAT32, from_bfloat16},
    {"b1", "bool", 1, GA_FLOAT64, from_bool},
    {"i1", "int8", 1, GA_FLOAT64, from_int8},
    {"i2", "int16", 2, GA_FLOAT64, from_int16},
    {"i8", "int64", 8, GA_FLOAT64, from_int64},
    {"u1", "uint8", 1, GA_FLOAT64, from_uint8},
    {"u2", "uint16", 2, GA_FLOAT64, from_uint16},
    {"u4", "uint32", 4, GA_FLOAT64, from_uint32},
    {"u8", "uint64", 8, GA_FLOAT64, from_uint64},
#if __SIZEOF_LONG_DOUBLE__ == 16
    /* The file does not say which processor's long double it holds. NumPy, too, assumes its own. */
    {"f16", "longdouble", 16, GA_FLOAT64, from_long_double},
    {"c32", "clongdouble", 16, GA_COMPLEX128, from_long_double},
#endif
};

const ga_npy_type *ga_npy_type_find(const ga_source *source, const char *code)
{
    static const ga_npy_type kept[] = {{"b1", "bool", 1, GA_LOGICAL, to_logical},
                                       {"u1", "uint8", 1, GA_UINT8, keep_uint8},
                                       {"i8", "int64", 8, GA_INT64, keep_int64},
                                       {"f2", "float16", 2, GA_FLOAT16, keep_half},
                                       {"V2", "bfloat16", 2, GA_BFLOAT16, keep_half}};
    for (size_t i = 0; i < GA_COUNT(kept); i++) {
        if ((source->options.keeps_types || source->options.dtype == kept[i].dtype) &&
            strcmp(kept[i].code, code) == 0)
            return &kept[i];
    }
    for (size_t i = 0; i < GA_COUNT(types); i++) {
        if (strcmp(types[i].code, code) == 0)
            return &types[i];
    }
    return NULL;
}

bool ga_npy_type_is_kept(const ga_npy_type *type)
{
    return strcmp(type->name, ga_dtype_name(type->dtype)) == 0;
}

/* ---- Loading --------------------------------------------------------------------------------- */

enum { COPY_BYTES = 2 << 20 };

/* A part of the array whose numbers are together in `data`. */
typedef struct array_block {
    const ga_array *array;
    ga_matrix *matrix;
    ga_cell_order order;
    ga_cell_box box;
    const char *data;
    atomic_int_fast64_t changed_cells;
} array_block;

bool ga_array_set_extents(ga_array *array, int dimensions, const int64_t *extents)
{
    const bool is_first = dimensions == GA_AXES && array->page_axis == GA_PAGES_FIRST;
    array->rows = dimensions > 0 ? extents[is_first] : 1;
    array->cols = dimensions > 1 ? extents[is_first + 1] : 1;
    array->pages = dimensions == GA_AXES ? extents[is_first ? 0 : 2] : 0;
    return dimensions < GA_AXES ||
           (dimensions == GA_AXES && array->pages <= INT32_MAX &&
            !__builtin_mul_overflow(array->rows, array->pages, &array->rows));
}

static int64_t item_size(const ga_array *array)
{
    return (int64_t)array->type->part_size * (array->is_complex ? 2 : 1);
}

ga_shape ga_array_shape(const ga_array *array)
{
    const ga_dtype dtype = array->type->dtype;
    return (ga_shape){array->rows, array->cols,
                      array->is_complex ? ga_dtype_complex(dtype) : dtype};
}

double ga_array_bytes(const ga_array *array)
{
    return (double)array->rows * (double)array->cols * (double)item_size(array);
}

static void copy_piece(void *context, int64_t piece)
{
    const array_block *b = context;
    const int64_t size = item_size(b->array);
    const int64_t start = piece * COPY_BYTES;
    const size_t bytes = (size_t)ga_min(COPY_BYTES, b->box.cells * size - start);
    char *to = (char *)b->matrix->cells + b->box.first_cell * size + start;
    ga_memory_prefault(to, bytes, true);
    memcpy(to, b->data + start, bytes);
}

bool ga_array_convert_cell(const ga_array *array, const char *from, char *to, size_t cell_size)
{
    const int size = array->type->part_size;
    bool is_exact = true;
    for (int part = 0; part <= array->is_complex; part++, from += size, to += cell_size / 2) {
        char reversed[sizeof(long double)];
        for (int i = 0; array->is_swapped && i < size; i++)
            reversed[i] = from[size - 1 - i];
        is_exact &= array->type->convert(array->is_swapped ? reversed : from, to);
    }
    return is_exact;
}

static void convert_run(void *context, ga_cell_run run)
{
    array_block *b = context;
    const int64_t size = item_size(b->array);
    const int64_t cell_size = (int64_t)ga_dtype_size(b->matrix->dtype);
    int64_t changed = 0;
    for (int64_t i = 0; i < run.count; i++)
        changed += !ga_array_convert_cell(b->array, b->data + (run.item + i * run.item_step) * size,
                                          (char *)b->matrix->cells +
                                              (run.cell + i * run.cell_step) * cell_size,
                                          (size_t)cell_size);
    if (changed > 0)
        b->changed_cells += changed;
}

static void copy_run(void *context, ga_cell_run run)
{
    const array_block *b = context;
    const int64_t size = item_size(b->array);
    ga_copy_spaced((char *)b->matrix->cells + run.cell * size, run.cell_step * size,
                   b->data + run.item * size, run.item_step * size, run.count, (size_t)size);
}

static ga_status load_block(array_block *b, ga_meter *meter, double from, double to,
                            ga_error *error)
{
    const bool is_kept = ga_npy_type_is_kept(b->array->type) && !b->array->is_swapped;
    if (is_kept && ga_is_matrix_order(&b->order)) {
        const int64_t pieces = ga_ceil_div(b->box.cells * item_size(b->array), COPY_BYTES);
        return ga_meter_run(meter, from, to, pieces, copy_piece, b, error);
    }
    return ga_cell_box_visit(&b->order, &b->box, is_kept ? copy_run : convert_run, b, meter, from,
                             to, error);
}

static void note_changes(const ga_source *source, const array_block *b)
{
    const int64_t changed = b->changed_cells;
    const bool can_be_kept = strcmp(b->array->type->name, ga_dtype_name(GA_INT64)) == 0;
    if (changed > 0)
        ga_source_note(
            source, "Converting from %s to %s rounded %" PRId64 " value%s.%s", b->array->type->name,
            ga_dtype_name(b->matrix->dtype), changed, ga_plural_s(changed),
            can_be_kept ? " To keep every digit, read it as int64, with --keep-types." : "");
}

static ga_status begin(const ga_source *source, array_block *b, ga_matrix **matrix, ga_error *error)
{
    const ga_array *array = b->array;
    const ga_shape shape = ga_array_shape(array);
    GA_TRY(ga_source_matrix(source, shape, matrix, error));
    b->matrix = *matrix;
    b->matrix->pages = array->pages;
    b->order = ga_cell_order_of(shape, array->pages, array->page_axis, array->is_column_major);
    if (strcmp(array->type->name, ga_dtype_name(GA_FLOAT16)) == 0)
        (*matrix)->widened_from = GA_FLOAT16;
    return GA_OK;
}

ga_status ga_array_load(const ga_source *source, const ga_array *array, const char *data,
                        ga_matrix **matrix, ga_error *error)
{
    array_block b = {array, .data = data};
    GA_TRY(begin(source, &b, matrix, error));
    b.box = ga_cell_box_at(&b.order, 0, INT64_MAX);
    GA_TRY(load_block(&b, &(ga_meter){source->observer, "Reading", 0}, 0, 1, error));
    note_changes(source, &b);
    return GA_OK;
}

static ga_status stream_blocks(array_block *b, char *buffer, ga_meter *meter,
                               ga_array_supplier *next, void *context, ga_error *error)
{
    const int64_t cells = b->array->rows * b->array->cols;
    for (int64_t done = 0; done < cells; done += b->box.cells) {
        b->box = ga_cell_box_at(&b->order, done, GA_BOX_CELLS);
        GA_TRY(next(context, buffer, (size_t)(b->box.cells * item_size(b->array)), error));
        const double fraction = (double)done / (double)cells;
        GA_TRY(load_block(b, meter, fraction, fraction, error));
    }
    return GA_OK;
}

ga_status ga_array_stream(const ga_source *source, const ga_array *array, ga_array_supplier *next,
                          void *context, ga_matrix **matrix, ga_error *error)
{
    array_block b = {array, .data = NULL};
    GA_TRY(begin(source, &b, matrix, error));
    const size_t bytes =
        (size_t)(ga_min(GA_BOX_CELLS, array->rows * array->cols) * item_size(array));
    char *buffer = malloc(bytes);
    if (!buffer)
        return ga_fail_memory(error, bytes);
    b.data = buffer;
    const ga_status status = stream_blocks(&b, buffer, &(ga_meter){source->observer, "Reading", 0},
                                           next, context, error);
    free(buffer);
    if (status == GA_OK)
        note_changes(source, &b);
    return status;
}
