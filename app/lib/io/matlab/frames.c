/* The outer structure of .mat files before version 7.3: enough to know one, and to see that it is
 * cut off or fails its checksum, both of which matio passes over. */
#include "io/matlab/frames.h"

#include "io/numpy/npy_header.h"
#include "io/progress.h"

#include <math.h>
#define ZLIB_CONST
#include <zlib.h>

enum { TEXT_HEAD_BYTES = 128, TAG_BYTES = 8, VERSION_4_HEAD_BYTES = 20, MI_COMPRESSED = 15 };

static uint32_t word_at(const char *place, bool is_swapped)
{
    uint32_t word = 0;
    memcpy(&word, place, sizeof word);
    return is_swapped ? __builtin_bswap32(word) : word;
}

/* Version 4 has no signature. Each variable opens with five 32-bit numbers, in either byte order: a
 * type code below 5000, rows, columns, whether it is complex, and the length of its name. Returns
 * the variable's size, or 0 if none begins here. */
static double version_4_bytes(ga_span rest)
{
    static const int sizes[10] = {8, 4, 4, 2, 2, 1};
    if (ga_span_size(rest) < VERSION_4_HEAD_BYTES)
        return 0;
    uint32_t head[5];
    const bool is_swapped = word_at(rest.begin + 16, false) > UINT16_MAX;
    for (size_t i = 0; i < GA_COUNT(head); i++)
        head[i] = word_at(rest.begin + 4 * i, is_swapped);
    if (head[0] >= 5000 || head[3] > 1 || head[4] < 2 || head[4] > GA_NAME_SIZE)
        return 0;
    const int size = sizes[head[0] / 10 % 10];
    return VERSION_4_HEAD_BYTES + head[4] + (double)head[1] * head[2] * (1 + head[3]) * size;
}

bool ga_is_mat(ga_span content)
{
    return ga_span_starts(content, "MATLAB 5.0 MAT") || ga_span_starts(content, "MATLAB 7.3 MAT") ||
           version_4_bytes(content) > 0;
}

static bool has_other_byte_order(ga_span content)
{
    return (content.begin[TEXT_HEAD_BYTES - 2] == 'I') != (GA_NPY_NATIVE_ORDER == '<');
}

double ga_mat_missing_bytes(ga_span content)
{
    const bool is_version_4 = version_4_bytes(content) > 0;
    const double size = (double)ga_span_size(content);
    if (!is_version_4 && size < TEXT_HEAD_BYTES)
        return TEXT_HEAD_BYTES - size;
    if (ga_span_starts(content, "MATLAB 7.3"))
        return 0; /* HDF5 knows its own length */
    const bool is_swapped = !is_version_4 && has_other_byte_order(content);
    double end = is_version_4 ? 0 : TEXT_HEAD_BYTES;
    while (end < size) {
        const ga_span rest = {content.begin + (int64_t)end, content.end};
        if (is_version_4)
            end += fmax(version_4_bytes(rest), VERSION_4_HEAD_BYTES);
        else if (ga_span_size(rest) < TAG_BYTES)
            return rest.begin[0] == 0 && !is_swapped ? 0 : TAG_BYTES; /* padding, or half a tag */
        else
            end += TAG_BYTES + (double)word_at(rest.begin + 4, is_swapped);
    }
    return end - size;
}

/* The insides of MATLAB's objects are one more element, which has no name and so is not counted. */
bool ga_mat_split(ga_span content, size_t count, size_t index, ga_span *before, ga_span *after)
{
    if (!ga_span_starts(content, "MATLAB 5.0") || has_other_byte_order(content))
        return false;
    ga_span rest = {content.begin + TEXT_HEAD_BYTES, content.end};
    *before = *after = (ga_span){rest.begin, rest.begin};
    size_t found = 0;
    for (; ga_span_size(rest) >= TAG_BYTES; found++) {
        rest.begin += TAG_BYTES + (int64_t)word_at(rest.begin + 4, false);
        if (found < index)
            before->end = rest.begin;
        if (found <= index)
            after->begin = rest.begin;
        after->end = rest.begin;
    }
    return found == count;
}

ga_status ga_mat_test_checksum(const ga_source *source, size_t index, ga_error *error)
{
    if (!ga_span_starts(source->content, "MATLAB 5.0"))
        return GA_OK;
    const bool is_swapped = has_other_byte_order(source->content);
    ga_span rest = {source->content.begin + TEXT_HEAD_BYTES, source->content.end};
    for (size_t i = 0; i < index && ga_span_size(rest) >= TAG_BYTES; i++)
        rest.begin += TAG_BYTES + (int64_t)word_at(rest.begin + 4, is_swapped);
    if (ga_span_size(rest) < TAG_BYTES || word_at(rest.begin, is_swapped) != MI_COMPRESSED)
        return GA_OK;
    const uint32_t size = word_at(rest.begin + 4, is_swapped);
    z_stream stream = {.next_in = (const Bytef *)rest.begin + TAG_BYTES, .avail_in = size};
    ga_meter meter = {source->observer, "Unpacking", 0};
    int state = inflateInit(&stream);
    while (state == Z_OK && ga_meter_tick(&meter, (double)stream.total_in / size)) {
        Bytef unused[1 << 16];
        stream.next_out = unused;
        stream.avail_out = sizeof unused;
        state = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    if (state == Z_OK)
        return ga_fail_cancelled(error);
    return state == Z_DATA_ERROR
               ? ga_refuse(source, error, "The variable is damaged: it fails its checksum.")
               : GA_OK;
}
