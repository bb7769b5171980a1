/* Reads .npy of any numeric type, byte order and layout. */
#include "io/formats.h"
#include "io/numpy/npy_header.h"
#include "io/preview.h"

#include <inttypes.h>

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

static ga_status check_size(const ga_source *source, const ga_array *array, int64_t held,
                            ga_error *error)
{
    const double needed = ga_array_bytes(array);
    char needed_text[GA_TEXT_SIZE];
    char gap_text[GA_TEXT_SIZE];
    if (needed > (double)held)
        return ga_refuse(source, error,
                         "The file is cut off: its %" PRId64 "×%" PRId64
                         " array takes %s, and the last %s are missing.",
                         array->rows, array->cols, ga_format_bytes(needed, needed_text),
                         ga_format_bytes(needed - (double)held, gap_text));
    if (needed > 0 && needed < (double)held)
        ga_source_note(source, "Skipped %s after the end of the first array.",
                       ga_format_bytes((double)held - needed, gap_text));
    return GA_OK;
}

ga_status ga_npy_open(const ga_source *source, int64_t size, ga_array *array, const char **data,
                      ga_error *error)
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

    *array = (ga_array){header.dimensions > 0 ? header.extent[0] : 1,
                        header.dimensions > 1 ? header.extent[1] : 1,
                        type,
                        ga_dtype_is_complex(type->dtype),
                        header.is_swapped,
                        header.is_column_major};
    GA_TRY(check_size(source, array, size - (header.data.begin - source->content.begin), error));
    if (header.dimensions == 1 && array->rows > 1)
        ga_source_note(source, "The array has one dimension and is read as a column.");
    *data = header.data.begin;
    return GA_OK;
}

ga_status ga_npy_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_array array;
    const char *data = NULL;
    GA_TRY(ga_npy_open(source, ga_span_size(source->content), &array, &data, error));
    return ga_array_load(source, &array, data, matrix, error);
}

ga_status ga_npy_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    ga_array array;
    const char *data = NULL;
    GA_TRY(ga_npy_open(source, ga_span_size(source->content), &array, &data, error));
    preview->shown.shape = ga_array_shape(&array);
    return GA_OK;
}
