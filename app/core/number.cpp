// C++ only because fast_float and std::to_chars are.
#include "core/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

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
        return std::to_chars(text, limit, value, std::chars_format::general, std::min(digits, 17))
            .ptr;
    // The shortest form of 100000 is 1e+05, which nobody wants to read.
    if (std::fabs(value) < (single ? 0x1p24 : 1e15) && value != 0) {
        const auto whole = static_cast<long long>(value);
        if (static_cast<double>(whole) == value)
            return std::to_chars(text, limit, whole).ptr;
    }
    return single ? std::to_chars(text, limit, static_cast<float>(value)).ptr
                  : std::to_chars(text, limit, value).ptr;
}
