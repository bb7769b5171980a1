// C++ only because fast_float, Dragonbox and <charconv> are. Where either of the first two is not
// installed, <charconv> gives the same results more slowly.
#include "core/number.h"

#if __has_include(<dragonbox/dragonbox.h>) && !defined(GA_ONLY_CHARCONV)
#define GA_HAS_DRAGONBOX
#include <dragonbox/dragonbox.h>
#endif
#if __has_include(<fast_float/fast_float.h>) && !defined(GA_ONLY_CHARCONV)
#define GA_HAS_FAST_FLOAT
#include <fast_float/fast_float.h>
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

namespace
{

constexpr int mostDigits = 17;

#ifdef GA_HAS_DRAGONBOX

constexpr auto digitPairs = [] {
    std::array<char, 200> table{};
    for (size_t i = 0; i < 100; i++) {
        table[2 * i] = static_cast<char>('0' + i / 10);
        table[2 * i + 1] = static_cast<char>('0' + i % 10);
    }
    return table;
}();

inline void putFourDigits(uint32_t number, char *text)
{
    std::memcpy(text, &digitPairs[size_t{2} * (number / 100)], 2);
    std::memcpy(text + 2, &digitPairs[size_t{2} * (number % 100)], 2);
}

constexpr auto powersOfTen = [] {
    std::array<uint64_t, mostDigits + 1> table{1};
    for (size_t i = 1; i < table.size(); i++)
        table[i] = 10 * table[i - 1];
    return table;
}();

int countDigits(uint64_t number)
{
    const int atLeast = (64 - __builtin_clzll(number)) * 1233 >> 12; // times log10(2)
    return atLeast + (number >= powersOfTen[atLeast] ? 1 : 0);
}

// Adds zeros up to 17 digits, since a fixed size needs no branch.
inline void putDigits(uint64_t number, int count, char *text)
{
    number *= powersOfTen[mostDigits - count];
    const auto high = static_cast<uint32_t>(number / 100000000);
    const auto low = static_cast<uint32_t>(number % 100000000);
    text[0] = static_cast<char>('0' + high / 100000000);
    putFourDigits(high / 10000 % 10000, text + 1);
    putFourDigits(high % 10000, text + 5);
    putFourDigits(low / 10000, text + 9);
    putFourDigits(low % 10000, text + 13);
}

char *putExponent(int exponent, char *text)
{
    *text++ = 'e';
    *text++ = '-';
    if (exponent > -10)
        *text++ = '0';
    return std::to_chars(text, text + 3, -exponent).ptr;
}

// The same text as std::to_chars gives, in two thirds of its time, for a number that is not whole.
template <typename Float>
char *formatFraction(Float value, char *text)
{
    const auto decimal = jkj::dragonbox::to_decimal(value);
    const int count = countDigits(decimal.significand);
    const int point = count + decimal.exponent; // digits before the decimal point
    const int dot = count > 1 ? 1 : 0;
    *text = '-';
    text += decimal.is_negative;
    if (point < -2 - dot) {
        putDigits(decimal.significand, count, text + 1);
        text[0] = std::exchange(text[1], '.');
        return putExponent(point - 1, text + count + dot);
    }
    // The fraction's digits land in their places; the whole part is then written over the others.
    std::copy_n("0.000000", 8, text);
    char *digits = text + 2 - std::min(point, 1);
    putDigits(decimal.significand, count, digits);
    *std::to_chars(text, text + mostDigits, static_cast<int64_t>(std::fabs(value))).ptr = '.';
    return digits + count;
}

#else

template <typename Float>
char *formatFraction(Float value, char *text)
{
    return std::to_chars(text, text + GA_NUMBER_SIZE, value).ptr;
}

#endif

// In parseMagnitude, out of range is no failure: the value is then zero or infinite, as rounding
// requires.
#ifdef GA_HAS_FAST_FLOAT

const char *parseMagnitude(const char *first, const char *last, char decimalMark, double &value)
{
    const fast_float::parse_options options{fast_float::chars_format::general, decimalMark};
    const auto result = fast_float::from_chars_advanced(first, last, value, options);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

#else

auto copyOf(const char *first, const char *last)
{
    return std::unique_ptr<char, void (*)(void *)>(strndup(first, last - first), std::free);
}

const char *parseWithPoint(const char *first, const char *last, double &value)
{
    const auto result = std::from_chars(first, last, value);
    if (result.ec != std::errc::result_out_of_range)
        return result.ec == std::errc() ? result.ptr : nullptr;
    // std::from_chars gives no value then, and GCC 11's takes a subnormal number for such a one.
    static auto *const plainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
    const auto text = copyOf(first, result.ptr);
    if (!text || !plainLocale)
        return nullptr;
    value = strtod_l(text.get(), nullptr, plainLocale);
    return result.ptr;
}

// std::from_chars knows only the point, so a number with another mark is read from a copy.
const char *parseMagnitude(const char *first, const char *last, char decimalMark, double &value)
{
    if (decimalMark == '.')
        return parseWithPoint(first, last, value);
    const std::string_view all(first, last - first);
    const size_t mark = std::min(all.find_first_not_of("0123456789"), all.size());
    if (mark == all.size() || all[mark] != decimalMark)
        return parseWithPoint(first, all.substr(mark, 1) == "." ? first + mark : last, value);
    const size_t length = std::min(all.find_first_not_of("0123456789eE+-", mark + 1), all.size());
    const auto text = copyOf(first, first + length);
    if (!text)
        return nullptr;
    text.get()[mark] = '.';
    const char *end = parseWithPoint(text.get(), text.get() + length, value);
    return end ? first + (end - text.get()) : nullptr;
}

#endif

} // namespace

[[gnu::flatten]] const char *ga_number_parse(const char *first, const char *last, char decimal_mark,
                                             double *value)
{
    // The sign is taken off without a branch, which mixed signs would mispredict half the time.
    static constexpr std::array<double, 2> signs{1, -1};
    const int isNegative = first < last && *first == '-' ? 1 : 0;
    first += isNegative;
    if (first == last || *first == '-')
        return nullptr;
    double magnitude = 0;
    const char *end = parseMagnitude(first, last, decimal_mark, magnitude);
    if (end)
        *value = std::copysign(magnitude, signs[isNegative]);
    return end;
}

bool ga_number_is_out_of_range(const char *first, const char *last, double value)
{
    if (value != 0 && !std::isinf(value))
        return false;
    const char *exponent = std::find_if(first, last, [](char c) { return c == 'e' || c == 'E'; });
    return std::any_of(first, exponent, [](char c) { return c >= '1' && c <= '9'; });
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
