/* Reads .npy of any numeric type, byte order and layout. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/npy_header.h"
#include "io/npy_types.h"

#include <inttypes.h>

/* Tiles keep both sides of a column-major file's transposition in the cache. */
enum { TILE_CELLS = 1 << 16, TILE_SIDE = 1 << 8, COPY_BYTES = 2 << 20 };

typedef struct array_load {
    const ga_npy_header *header;
    const ga_npy_type *type;
    ga_matrix *matrix;
    int parts; /* real numbers in a cell */
    int64_t tile_rows, tile_cols, tiles_across;
    atomic_int_fast64_t changed_cells;
} array_load;

static void copy_piece(void *context, int64_t piece)
{
    const array_load *load = context;
    const int64_t start = piece * COPY_BYTES;
    const size_t bytes = (size_t)ga_min(COPY_BYTES, (int64_t)ga_matrix_bytes(load->matrix) - start);
    char *to = (char *)load->matrix->cells + start;
    ga_memory_prefault(to, bytes, true);
    memcpy(to, load->header->data.begin + start, bytes);
}

/* False if the value changed. */
static bool convert_cell(const array_load *load, const char *from, char *to, size_t cell_size)
{
    const int size = load->type->part_size;
    bool is_exact = true;
    for (int part = 0; part < load->parts; part++, from += size, to += cell_size / 2) {
        char reversed[GA_NPY_MAX_PART_SIZE];
        for (int i = 0; load->header->is_swapped && i < size; i++)
            reversed[i] = from[size - 1 - i];
        is_exact &= load->type->convert(load->header->is_swapped ? reversed : from, to);
    }
    return is_exact;
}

static void convert_tile(void *context, int64_t tile)
{
    array_load *load = context;
    const ga_matrix *matrix = load->matrix;
    const int64_t top = tile / load->tiles_across * load->tile_rows;
    const int64_t left = tile % load->tiles_across * load->tile_cols;
    const int64_t item_size = (int64_t)load->parts * load->type->part_size;
    const size_t cell_size = ga_dtype_size(matrix->dtype);
    int64_t changed = 0;
    for (int64_t row = top; row < ga_min(top + load->tile_rows, matrix->rows); row++) {
        for (int64_t col = left; col < ga_min(left + load->tile_cols, matrix->cols); col++) {
            const int64_t cell = row * matrix->cols + col;
            const int64_t item = load->header->is_column_major ? col * matrix->rows + row : cell;
            changed += !convert_cell(load, load->header->data.begin + item * item_size,
                                     (char *)matrix->cells + (size_t)cell * cell_size, cell_size);
        }
    }
    load->changed_cells += changed;
}

static ga_status load_cells(array_load *load, const ga_observer *observer, ga_error *error)
{
    ga_meter meter = {observer, "Reading", 0};
    const ga_matrix *matrix = load->matrix;
    if (load->type->is_kept && !load->header->is_swapped && !load->header->is_column_major) {
        const int64_t pieces = ga_ceil_div((int64_t)ga_matrix_bytes(matrix), COPY_BYTES);
        return ga_meter_run(&meter, 0, 1, pieces, copy_piece, load, error);
    }
    load->tile_cols = ga_min(matrix->cols, TILE_CELLS / ga_min(matrix->rows, TILE_SIDE));
    load->tile_rows = TILE_CELLS / load->tile_cols;
    load->tiles_across = ga_ceil_div(matrix->cols, load->tile_cols);
    const int64_t tiles = load->tiles_across * ga_ceil_div(matrix->rows, load->tile_rows);
    return ga_meter_run(&meter, 0, 1, tiles, convert_tile, load, error);
}

static ga_status refuse_dimensions(const ga_source *source, const ga_npy_header *header,
                                   ga_error *error)
{
    char extents[128] = "";
    for (int i = 0; i < header->dimensions; i++)
        ga_append(extents, sizeof extents, "%s%" PRId64, i > 0 ? "×" : "", header->extent[i]);
    return ga_refuse(source, error,
                     "The array has %d dimensions (%s), and a matrix has two. Save one slice, "
                     "such as a[0], or a.reshape(len(a), -1).",
                     header->dimensions, extents);
}

static ga_status check_size(const ga_source *source, ga_shape shape, int item_size, int64_t held,
                            ga_error *error)
{
    const double needed = (double)shape.rows * (double)shape.cols * item_size;
    char needed_text[GA_TEXT_SIZE];
    char gap_text[GA_TEXT_SIZE];
    if (needed > (double)held)
        return ga_refuse(source, error,
                         "The file is cut off: its %" PRId64 "×%" PRId64
                         " array takes %s, and the last %s are missing.",
                         shape.rows, shape.cols, ga_format_bytes(needed, needed_text),
                         ga_format_bytes(needed - (double)held, gap_text));
    if (needed > 0 && needed < (double)held)
        ga_source_note(source, "Skipped %s after the end of the first array.",
                       ga_format_bytes((double)held - needed, gap_text));
    return GA_OK;
}

ga_status ga_npy_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_npy_header header;
    GA_TRY(ga_npy_header_parse(source, &header, error));
    const ga_npy_type *type = ga_npy_type_find(header.type);
    if (!type)
        return ga_refuse(source, error,
                         "The array's type (%s) is not a plain number. Save it again after "
                         "converting it to float.",
                         header.type[0] ? header.type : "structured");
    if (header.dimensions > 2)
        return refuse_dimensions(source, &header, error);

    const ga_shape shape = {header.dimensions > 0 ? header.extent[0] : 1,
                            header.dimensions > 1 ? header.extent[1] : 1, type->dtype};
    const int parts = ga_dtype_is_complex(type->dtype) ? 2 : 1;
    GA_TRY(check_size(source, shape, parts * type->part_size, ga_span_size(header.data), error));
    GA_TRY(ga_source_matrix(source, shape, matrix, error));

    array_load load = {.header = &header, .type = type, .matrix = *matrix, .parts = parts};
    GA_TRY(load_cells(&load, source->observer, error));
    if (header.dimensions == 1 && shape.rows > 1)
        ga_source_note(source, "The array has one dimension and is read as a column.");
    const int64_t changed = load.changed_cells;
    if (changed > 0)
        ga_source_note(source, "Converting from %s to %s rounded %" PRId64 " value%s.", type->name,
                       ga_dtype_name(type->dtype), changed, ga_plural_s(changed));
    return GA_OK;
}
