#include "io/numpy/npy_header.h"

#include <ctype.h>
#include <inttypes.h>

enum { VERSION_AT = 6, LENGTH_AT = 8 };

static bool take(ga_span *text, const char *token)
{
    while (ga_span_take(text, " ")) {
    }
    return ga_span_take(text, token);
}

/* Leaves `value` at what follows "'key':". Writers differ in the order of keys and in quotes. */
static bool find_value(ga_span dict, const char *key, ga_span *value)
{
    const char *found = memmem(dict.begin, (size_t)ga_span_size(dict), key, strlen(key));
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

void ga_npy_header_format(ga_shape shape, char header[GA_NPY_HEADER_SIZE])
{
    enum { DICT_AT = LENGTH_AT + 2, DICT_SIZE = GA_NPY_HEADER_SIZE - DICT_AT };
    static const char prefix[DICT_AT] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, DICT_SIZE, 0};
    const char real_kind = shape.dtype == GA_INT32 ? 'i' : 'f';

    memcpy(header, prefix, sizeof prefix);
    ga_print(header + DICT_AT, DICT_SIZE,
             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64 "), }",
             GA_NPY_NATIVE_ORDER, ga_dtype_is_complex(shape.dtype) ? 'c' : real_kind,
             ga_dtype_size(shape.dtype), shape.rows, shape.cols);
    const size_t used = DICT_AT + strlen(header + DICT_AT);
    memset(header + used, ' ', GA_NPY_HEADER_SIZE - used);
    header[GA_NPY_HEADER_SIZE - 1] = '\n';
}
