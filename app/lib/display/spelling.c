/* Which digits and bits of a number differ from another's. */
#include "core/dtype.h"
#include "gpuarith.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A finite number's digits without sign, point or exponent. */
typedef struct decimal {
    char digits[GA_TEXT_SIZE];
    int column[GA_TEXT_SIZE]; /* of each in the text */
    int count;
    int top; /* the power of ten that the first one counts */
} decimal;

static decimal decimal_of(const char *text)
{
    decimal number = {.count = 0};
    const int end = (int)strcspn(text, "e");
    for (int i = 0; i < end; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            number.column[number.count] = i;
            number.digits[number.count++] = text[i];
        }
    }
    const int whole = (int)strcspn(text, ".e") - (text[0] == '-');
    number.top = whole - 1 + (text[end] ? (int)strtol(text + end + 1, NULL, 10) : 0);
    return number;
}

static int digit_at(const decimal *number, int place)
{
    const int index = number->top - place;
    return index >= 0 && index < number->count ? number->digits[index] : '0';
}

static uint64_t mask_of(int first, int end)
{
    return (UINT64_C(1) << end) - (UINT64_C(1) << first);
}

static uint64_t differing_digits(const char *text, const char *other, bool are_finite)
{
    const uint64_t all = mask_of(0, (int)strlen(text));
    if (strcmp(text, other) == 0)
        return 0;
    if (!are_finite || (text[0] == '-') != (other[0] == '-'))
        return all;
    const decimal a = decimal_of(text);
    const decimal b = decimal_of(other);
    for (int place = (int)ga_max(a.top, b.top); place > a.top - a.count; place--) {
        if (digit_at(&a, place) != digit_at(&b, place))
            return place >= a.top ? all
                                  : mask_of(a.column[a.top - place], a.column[a.count - 1] + 1);
    }
    return 0; /* the other goes on where this one ends */
}

static uint64_t bits_of(ga_scalar value, ga_dtype dtype)
{
    ga_scalar cell = {0, 0};
    uint64_t bits = 0; /* little-endian, so a narrow cell is its low end */
    ga_cell_store(&cell, dtype, 0, value);
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

ga_spelling ga_spell_cell(ga_scalar value, ga_scalar other, ga_dtype dtype)
{
    dtype = ga_dtype_info_of(dtype)->real;
    value = ga_round_to_type(dtype, value);
    other = ga_round_to_type(dtype, other);
    ga_spelling spelling = {.exponent_bits = ga_type(dtype)->exponent_bits};
    char other_digits[GA_TEXT_SIZE];
    ga_format_scalar(value, dtype, 0, spelling.digits);
    ga_format_scalar(other, dtype, 0, other_digits);
    spelling.differing_digits =
        differing_digits(spelling.digits, other_digits, isfinite(value.re) && isfinite(other.re));

    const int width = 8 * (int)ga_dtype_size(dtype);
    const uint64_t bits = bits_of(value, dtype);
    const uint64_t flipped = isnan(value.re) && isnan(other.re) ? 0 : bits ^ bits_of(other, dtype);
    for (int i = 0; i < width; i++) {
        spelling.bits[i] = (char)('0' + ((bits >> (width - 1 - i)) & 1));
        spelling.differing_bits |= ((flipped >> (width - 1 - i)) & 1) << i;
    }
    return spelling;
}

ga_spelling ga_spell(double value, double other, ga_dtype dtype)
{
    return ga_spell_cell((ga_scalar){value, 0}, (ga_scalar){other, 0}, dtype);
}
