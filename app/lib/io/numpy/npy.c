/* Reads .npy of any numeric type, byte order and layout, and writes it. */
#include "core/format.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/numpy/npy_header.h"
#include "platform/file.h"

#include <ctype.h>
#include <inttypes.h>

enum { VERSION_AT = 6, LENGTH_AT = 8 };

static bool take(ga_span *text, const char *token)
{
    ga_span_skip(text, " ");
    return ga_span_take(text, token);
}

/* Leaves `value` at what follows "'key':". Writers differ in the order of keys and in quotes. */
static bool find_value(ga_span dict, const char *key, ga_span *value)
{
    const char *found = ga_span_find(dict, key);
    if (!found)
        return false;
    *value = (ga_span){found + strlen(key), dict.end};
    return (take(value, "'") || take(value, "\"")) && take(value, ":");
}

static bool parse_type(ga_span dict, ga_npy_header *header)
{
    ga_span value;
    if (!find_value(dict, "descr", &value))
        return false;
    if (!take(&value, "'") && !take(&value, "\""))
        return take(&value, "[");
    header->is_swapped = take(&value, GA_NPY_NATIVE_ORDER == '<' ? ">" : "<");
    if (value.begin < value.end && !isalpha((unsigned char)*value.begin))
        value.begin++;
    size_t length = 0;
    while (value.begin < value.end && isalnum((unsigned char)*value.begin) &&
           length + 1 < sizeof header->type)
        header->type[length++] = *value.begin++;
    return length > 0;
}

static bool parse_order(ga_span dict, ga_npy_header *header)
{
    ga_span value;
    if (!find_value(dict, "fortran_order", &value))
        return false;
    header->is_column_major = take(&value, "True");
    return header->is_column_major || take(&value, "False");
}

static bool parse_extent(ga_span *text, int64_t *extent)
{
    const char *start = text->begin;
    for (*extent = 0; text->begin < text->end && isdigit((unsigned char)*text->begin);) {
        if (__builtin_mul_overflow(*extent, 10, extent) ||
            __builtin_add_overflow(*extent, *text->begin++ - '0', extent))
            return false;
    }
    const bool has_digits = text->begin > start;
    take(text, "L"); /* Python 2's long integers */
    return has_digits;
}

static bool parse_shape(ga_span dict, ga_npy_header *header)
{
    ga_span value;
    if (!find_value(dict, "shape", &value) || !take(&value, "("))
        return false;
    while (!take(&value, ")")) {
        if (header->dimensions == GA_NPY_MAX_DIMENSIONS ||
            !parse_extent(&value, &header->extent[header->dimensions++]))
            return false;
        take(&value, ",");
    }
    return true;
}

ga_status ga_npy_header_parse(const ga_source *source, ga_npy_header *header, ga_error *error)
{
    const unsigned char *bytes = (const unsigned char *)source->content.begin;
    const int64_t size = ga_span_size(source->content);
    const int version = size > VERSION_AT ? bytes[VERSION_AT] : 1;
    if (version < 1 || version > 3)
        return ga_refuse(source, error, "This is version %d of .npy; gpuarith reads 1 to 3.",
                         version);

    const int64_t dict_at = LENGTH_AT + (version == 1 ? 2 : 4);
    int64_t length = 0;
    for (int64_t at = dict_at - 1; size >= dict_at && at >= LENGTH_AT; at--)
        length = length * 256 + bytes[at];
    if (size < dict_at + length)
        return ga_refuse(source, error, "The file is cut off inside its .npy header.");

    const ga_span dict = {source->content.begin + dict_at,
                          source->content.begin + dict_at + length};
    *header = (ga_npy_header){.data = {dict.end, source->content.end}};
    if (!parse_type(dict, header))
        return ga_refuse(source, error, "The .npy header is damaged: it has no valid type.");
    /* The fields of a structured type may be named like the other keys. */
    if (header->type[0] && (!parse_order(dict, header) || !parse_shape(dict, header)))
        return ga_refuse(source, error, "The .npy header is damaged: it has no valid shape.");
    return GA_OK;
}

/* ---- Reading --------------------------------------------------------------------------------- */

bool ga_is_npy(ga_span content)
{
    return ga_span_starts(content, GA_NPY_MAGIC);
}

static ga_status refuse_dimensions(const ga_source *source, const ga_npy_header *header,
                                   ga_error *error)
{
    char extents[128] = "";
    for (int i = 0; i < header->dimensions; i++)
        ga_append(extents, sizeof extents, "%s%" PRId64, i > 0 ? "×" : "", header->extent[i]);
    if (header->dimensions == GA_AXES)
        return ga_refuse(source, error, "The array (%s) has too many pages.", extents);
    return ga_refuse(source, error,
                     "The array has %d dimensions (%s), and gpuarith takes at most three. Save one "
                     "slice, such as a[0], or a.reshape(-1, *a.shape[-2:]) for --pages first.",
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
                         "The file is cut off: its %s array takes %s, and the last %s are missing.",
                         ga_format_size(ga_array_shape(array), array->pages, GA_TEMPORARY_TEXT),
                         ga_format_bytes(needed, needed_text),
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
    const ga_npy_type *type = ga_npy_type_find(source, header.type);
    if (!type)
        return ga_refuse(source, error,
                         "The array's type (%s) is not a plain number. Save it again after "
                         "converting it to float.",
                         header.type[0] ? header.type : "structured");
    *array = (ga_array){.type = type,
                        .is_complex = ga_dtype_is_complex(type->dtype),
                        .is_swapped = header.is_swapped,
                        .is_column_major = header.is_column_major,
                        .page_axis = source->options.pages};
    if (!ga_array_set_extents(array, header.dimensions, header.extent))
        return refuse_dimensions(source, &header, error);
    GA_TRY(check_size(source, array, size - (header.data.begin - source->content.begin), error));
    if (header.type[0] == 'V' && source->options.dtype != GA_BFLOAT16)
        ga_source_note(source, "Its cells are two bytes of no type, and are read as bfloat16.");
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
    preview->shown.pages = array.pages;
    return GA_OK;
}

/* ---- Writing --------------------------------------------------------------------------------- */

char ga_npy_kind_of(ga_dtype dtype)
{
    switch (dtype) {
    case GA_FLOAT16:
    case GA_FLOAT32:
    case GA_FLOAT64:
        return 'f';
    case GA_UINT8:
        return 'u';
    case GA_INT32:
    case GA_INT64:
        return 'i';
    case GA_COMPLEX64:
    case GA_COMPLEX128:
        return 'c';
    case GA_LOGICAL:
        return 'b';
    case GA_BFLOAT16: /* NumPy saves ml_dtypes' bfloat16 as two bytes of no type */
    case GA_DTYPE_AUTO:
        break;
    }
    return 'V';
}

void ga_npy_header_format(const ga_matrix *matrix, ga_page_axis axis,
                          char header[GA_NPY_HEADER_SIZE])
{
    enum { DICT_AT = LENGTH_AT + 2, DICT_SIZE = GA_NPY_HEADER_SIZE - DICT_AT };
    static const char prefix[DICT_AT] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, DICT_SIZE, 0};

    const char *page = ga_text("%" PRId64 ", %" PRId64, ga_matrix_page_rows(matrix), matrix->cols);
    const char *extents = matrix->pages <= 1       ? page
                          : axis == GA_PAGES_FIRST ? ga_text("%" PRId64 ", %s", matrix->pages, page)
                                                   : ga_text("%s, %" PRId64, page, matrix->pages);
    memcpy(header, prefix, sizeof prefix);
    ga_print(header + DICT_AT, DICT_SIZE,
             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%s), }", GA_NPY_NATIVE_ORDER,
             ga_npy_kind_of(matrix->dtype), ga_dtype_size(matrix->dtype), extents);
    const size_t used = DICT_AT + strlen(header + DICT_AT);
    memset(header + used, ' ', GA_NPY_HEADER_SIZE - used);
    header[GA_NPY_HEADER_SIZE - 1] = '\n';
}

int ga_npy_write(const ga_sink *sink, const ga_matrix *matrix)
{
    char header[GA_NPY_HEADER_SIZE];
    ga_npy_header_format(matrix, sink->page_axis, header);
    const int cause = ga_file_write(sink->handle, header, sizeof header);
    return cause != 0 ? cause
                      : ga_sink_feed(sink, ga_feed_of(matrix, sink->page_axis, false), 0, 1);
}
