/* Cells and measured figures as text. */
#include "core/format.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t ga_format_scalar(ga_scalar value, ga_dtype dtype, int digits, char text[GA_TEXT_SIZE])
{
    if (dtype == GA_INT64 && value.re == floor(value.re) &&
        ga_is_in_range(dtype, ga_real_part(dtype, value))) {
        ga_print(text, GA_TEXT_SIZE, "%" PRId64, ga_round_int64(ga_real_part(dtype, value)));
        return strlen(text);
    }
    const bool single = ga_computes_in_single(ga_dtype_info_of(dtype)->dtype);
    char *end =
        ga_number_format(value.re, single, ga_dtype_info_of(dtype)->is_integer ? 0 : digits, text);
    if (ga_dtype_is_complex(dtype)) {
        if (!signbit(value.im) || isnan(value.im))
            *end++ = '+';
        end = ga_number_format(value.im, single, digits, end);
        *end++ = 'i';
    }
    *end = '\0';
    return (size_t)(end - text);
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* Reads "[sign] number [i]" into the matching part of `value`. */
static const char *parse_term(const char *at, const char *end, ga_scalar *value, bool *imaginary,
                              bool *is_out_of_range)
{
    const double sign = *at == '-' ? -1 : 1;
    if (*at == '-' || *at == '+')
        at = skip_blanks(at + 1);
    double number = 0;
    const char *first = at;
    at = *at == '-' ? NULL : ga_number_parse(at, end, '.', &number);
    if (!at)
        return NULL;
    *is_out_of_range |= ga_number_is_out_of_range(first, at, number);
    *imaginary = *at == 'i' || *at == 'j';
    *(*imaginary ? &value->im : &value->re) = sign * number;
    return skip_blanks(*imaginary ? at + 1 : at);
}

ga_status ga_parse_scalar(const char *text, ga_scalar *value, ga_error *error)
{
    const char *end = text + strlen(text);
    ga_scalar parsed = {0, 0};
    bool imaginary = false;
    bool is_out_of_range = false;
    const char *at = parse_term(skip_blanks(text), end, &parsed, &imaginary, &is_out_of_range);
    if (at && !imaginary && (*at == '+' || *at == '-')) {
        at = parse_term(at, end, &parsed, &imaginary, &is_out_of_range);
        at = imaginary ? at : NULL;
    }
    if (at != end)
        return ga_fail(error, GA_BAD_INPUT, "'%s' is not a number%s.", text,
                       strchr(text, ',') ? "; write the decimal mark as a point" : "");
    if (is_out_of_range)
        return ga_fail(error, GA_BAD_INPUT, "'%s' is beyond float64's range.", text);
    *value = parsed;
    return GA_OK;
}

ga_status ga_parse_cell(const char *text, ga_dtype dtype, ga_scalar *value, ga_error *error)
{
    GA_TRY(ga_parse_scalar(text, value, error));
    if (dtype != GA_INT64)
        return GA_OK;
    if (value->im != 0)
        return ga_fail(error, GA_BAD_INPUT, "An int64 cell cannot be complex, as '%s' is.", text);
    char *end = NULL;
    errno = 0;
    const long long whole = strtoll(text, &end, 10);
    if (errno == 0 && !*skip_blanks(end))
        *value = ga_int64_scalar(whole);
    return GA_OK;
}

const char *ga_format_figure(double value, char text[GA_TEXT_SIZE])
{
    const bool whole = fabs(value) >= 999.5 && fabs(value) < 1e12;
    *ga_number_format(whole ? round(value) : value, false, whole ? 0 : 3, text) = '\0';
    return text;
}

const char *ga_format_count(int64_t count, const char *noun, char text[GA_TEXT_SIZE])
{
    int64_t unit = 1;
    while (count > 9999 && count / unit >= 1000)
        unit *= 1000;
    ga_print(text, GA_TEXT_SIZE, "%lld", (long long)(count / unit));
    while ((unit /= 1000) > 0)
        ga_append(text, GA_TEXT_SIZE, ",%03d", (int)(count / unit % 1000));
    if (noun)
        ga_append(text, GA_TEXT_SIZE, " %s%s", noun, count == 1 ? "" : "s");
    return text;
}

const char *ga_format_size(ga_shape shape, int64_t pages, char text[GA_TEXT_SIZE])
{
    ga_format_text(text, "%s", ga_dims_text(shape.rows / ga_max(pages, 1), shape.cols));
    if (pages > 1)
        ga_append(text, GA_TEXT_SIZE, "×%lld", (long long)pages);
    return text;
}

const char *ga_format_array(ga_shape shape, int64_t pages, char text[GA_TEXT_SIZE])
{
    return ga_format_text(text, "%s %s", ga_format_size(shape, pages, GA_TEMPORARY_TEXT),
                          ga_dtype_name(shape.dtype));
}

const char *ga_format_shape(ga_shape shape, char text[GA_TEXT_SIZE])
{
    return ga_format_array(shape, 1, text);
}

int64_t ga_rows_of_pages(const ga_matrix *matrix)
{
    return ga_matrix_pages(matrix) > 1 ? ga_matrix_page_rows(matrix) : 0;
}

const char *ga_format_indices(int64_t row, int64_t col, int64_t page_rows, char text[GA_TEXT_SIZE])
{
    ga_format_text(text, "%lld, %lld", (long long)(page_rows > 0 ? row % page_rows : row) + 1,
                   (long long)col + 1);
    if (page_rows > 0)
        ga_append(text, GA_TEXT_SIZE, ", %lld", (long long)(row / page_rows) + 1);
    return text;
}

const char *ga_format_place(int64_t row, int64_t col, int64_t page_rows,
                            char text[2 * GA_TEXT_SIZE])
{
    ga_print(text, 2 * GA_TEXT_SIZE, "row %lld, column %lld",
             (long long)(page_rows > 0 ? row % page_rows : row) + 1, (long long)col + 1);
    if (page_rows > 0)
        ga_append(text, 2 * GA_TEXT_SIZE, " of page %lld", (long long)(row / page_rows) + 1);
    return text;
}

static const char *with_unit(double value, const char *unit, char text[GA_TEXT_SIZE])
{
    return ga_format_text(text, "%s %s", ga_figure_text(value), unit);
}

const char *ga_format_bytes(double bytes, char text[GA_TEXT_SIZE])
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < GA_COUNT(units); unit++)
        bytes /= 1024;
    return with_unit(bytes, unit == 0 && bytes == 1 ? "byte" : units[unit], text);
}

const char *ga_format_ms(double ms, char text[GA_TEXT_SIZE])
{
    if (ms >= 999.5)
        return with_unit(ms / 1000, "s", text);
    return ms >= 0.9995 ? with_unit(ms, "ms", text) : with_unit(ms * 1000, "µs", text);
}

const char *ga_format_bandwidth(double gb_per_s, char text[GA_TEXT_SIZE])
{
    return with_unit(gb_per_s, "GB/s", text);
}

const char *ga_format_flops(double gflop_per_s, char text[GA_TEXT_SIZE])
{
    return gflop_per_s >= 999.5 ? with_unit(gflop_per_s / 1e3, "TFLOP/s", text)
                                : with_unit(gflop_per_s, "GFLOP/s", text);
}

static const char *format_rate(const ga_run_record *record, bool in_flops, char text[GA_TEXT_SIZE])
{
    const double ns = fmax(record->kernel.median * 1e6, 1);
    return in_flops ? ga_format_flops(record->flops / ns, text)
                    : ga_format_bandwidth(record->bytes / ns, text);
}

const char *ga_format_rate(const ga_run_record *record, char text[GA_TEXT_SIZE])
{
    return format_rate(record, record->is_compute_bound, text);
}

const char *ga_format_limited_rate(const ga_run_record *record, char text[GA_TEXT_SIZE])
{
    return format_rate(record, record->limit == GA_LIMIT_ARITHMETIC, text);
}
