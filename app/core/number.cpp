// C++ only because fast_float, Dragonbox and std::to_chars are.
#include "core/number.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>

namespace
{

constexpr int mostDigits = 17;

// Halves the number three times, each time in all of a word's lanes at once.
void putEightDigits(uint64_t number, char *text)
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    const uint64_t characters = tens | (twos - 10 * tens) << 8 | 0x3030303030303030;
    std::memcpy(text, &characters, sizeof characters);
}

int countDigits(uint64_t number)
{
    static constexpr auto powers = [] {
        std::array<uint64_t, mostDigits + 1> table{1};
        for (size_t i = 1; i < table.size(); i++)
            table[i] = 10 * table[i - 1];
        return table;
    }();
    const int atLeast = (64 - __builtin_clzll(number)) * 1233 >> 12; // times log10(2)
    return atLeast + (number >= powers[atLeast] ? 1 : 0);
}

char *putExponent(int exponent, char *text)
{
    *text++ = 'e';
    *text++ = '-';
    if (exponent > -10)
        *text++ = '0';
    return std::to_chars(text, text + 3, -exponent).ptr;
}

// The same text as std::to_chars gives, in half its time, for a number that is not whole. Copies
// have a fixed size, which is what makes them quick.
template <typename Float>
char *formatFraction(Float value, char *text)
{
    const auto decimal = jkj::dragonbox::to_decimal(value);
    const uint64_t significand = decimal.significand;
    char padded[2 * mostDigits] = {static_cast<char>('0' + significand / 10000000000000000)};
    putEightDigits(significand / 100000000 % 100000000, padded + 1);
    putEightDigits(significand % 100000000, padded + 9);
    const int count = countDigits(significand);
    const char *digits = padded + mostDigits - count;
    const int point = count + decimal.exponent; // digits before the decimal point

    *text = '-';
    text += decimal.is_negative;
    if (point > 0) {
        std::memcpy(text, digits, mostDigits - 1);
        text[point] = '.';
        std::memcpy(text + point + 1, digits + point, mostDigits - 1);
        return text + count + 1;
    }
    const int dot = count > 1 ? 1 : 0;
    if (point >= -2 - dot) {
        std::copy_n("0.000", 5, text);
        std::memcpy(text + 2 - point, digits, mostDigits);
        return text + 2 - point + count;
    }
    text[0] = digits[0];
    text[1] = '.';
    std::memcpy(text + 2, digits + 1, mostDigits - 1);
    return putExponent(point - 1, text + count + dot);
}

} // namespace

const char *ga_number_parse(const char *first, const char *last, char decimal_mark, double *value)
{
    const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
    const auto result = fast_float::from_chars_advanced(first, last, *value, options);
    // Out of range is no failure: the value is then zero or infinite, as rounding requires.
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

char *ga_number_format(double value, bool single, int digits, char text[GA_NUMBER_SIZE])
{
    char *const limit = text + GA_NUMBER_SIZE;
    if (!std::isfinite(value)) {
        const std::string_view word = std::isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf";
        return std::copy(word.begin(), word.end(), text);
    }
    if (digits > 0)
        return std::to_chars(text, limit, value, std::chars_format::general,
                             std::min(digits, mostDigits))
            .ptr;
    if (single) // a value that float32 cannot hold is written as the nearest that it can
        value = static_cast<float>(value);
    if (std::fabs(value) < 0x1p52 && value != 0) {
        const auto whole = static_cast<long long>(value);
        if (static_cast<double>(whole) != value)
            return single ? formatFraction(static_cast<float>(value), text)
                          : formatFraction(value, text);
        // The shortest form of 100000 is 1e+05, which nobody wants to read.
        if (std::fabs(value) < (single ? 0x1p24 : 1e15))
            return std::to_chars(text, limit, whole).ptr;
    }
    return single ? std::to_chars(text, limit, static_cast<float>(value)).ptr
                  : std::to_chars(text, limit, value).ptr;
}
