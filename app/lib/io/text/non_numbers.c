/* What a cell that is no number was meant as. That tells a faulty row from a title or a header. */
#include "core/number.h"
#include "io/text/cell.h"
#include "io/text/encoding.h"
#include "io/text/fields.h"

#include <ctype.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static int64_t take_digits(ga_span *text)
{
    return ga_span_skip(text, "0123456789");
}

/* 3/2 and 1 1/2, but not the dates 03/12 and 2023/24. */
static bool is_fraction(ga_span text)
{
    ga_span after_whole = text;
    if (take_digits(&after_whole) > 0 && ga_span_take(&after_whole, " "))
        text = after_whole;
    for (int part = 0; part < 2; part++) {
        const bool is_padded =
            ga_span_starts(text, "0") && ga_span_size(text) > 1 && is_digit(text.begin[1]);
        const bool is_year = ga_span_starts(text, "19") || ga_span_starts(text, "20");
        const int64_t digits = take_digits(&text);
        if (is_padded || (is_year && digits == 4))
            return false;
        if (ga_span_take(&text, "."))
            take_digits(&text);
        if (part == 0 && !ga_span_take(&text, "/"))
            return false;
    }
    return text.begin == text.end;
}

/* 1.500100.250, from fixed widths that are full. No date has so many digits between two points. */
static bool runs_together(ga_span text)
{
    take_digits(&text);
    return ga_span_take(&text, ".") && take_digits(&text) > 3 && ga_span_take(&text, ".");
}

/* Groups of digits and what joins them in a date, a time, a range or a serial number. */
static bool is_date_or_code(ga_span text)
{
    for (const char *at = text.begin; at < text.end; at++) {
        if (!strchr("0123456789-+/.,:_ ", *at))
            return false;
    }
    return is_digit(*text.begin) && text.end[-1] != '+' && text.end[-1] != '-' &&
           !is_fraction(text) && !runs_together(text) && !ga_is_glued_numbers(text) &&
           !ga_span_find(text, "+-") && !ga_span_find(text, "+/-");
}

/* Takes one character off the text, and tells whether it could be part of a name. */
static bool take_letter(ga_span *text, const char *start, bool is_utf8)
{
    const char *at = text->begin;
    if (ga_span_take(text, "x10^") || ga_span_take(text, "×"))
        return false;
    const unsigned char c = (unsigned char)*text->begin++;
    if (c >= 0x80 && is_utf8) /* by their first byte, the blocks of punctuation and symbols */
        return c > 0xC2 && c != 0xE2 && c != 0xEF;
    if (c >= 0x80) { /* of an unknown encoding: one that comes first, or alone, may be a sign */
        const bool is_double = text->begin < text->end && (unsigned char)*text->begin >= 0x80;
        text->begin += is_double;
        return is_double && at > start;
    }
    const bool is_exponent = strchr("eEdD", c) && at > start && is_digit(at[-1]) &&
                             text->begin < text->end && strchr("+-", at[1]);
    return (isalpha(c) && !is_exponent) || (c && strchr("#[]_;", c));
}

/* 1.000********, where Fortran's stars for a number that is too wide touch its neighbour. */
static bool touches_stars(ga_span text)
{
    if (!ga_span_find(text, "***"))
        return false;
    ga_span_skip(&text, "*");
    return ga_begins_with_decimal(text);
}

bool ga_is_malformed_number(ga_span text)
{
    if (touches_stars(text))
        return true;
    if (ga_is_spreadsheet_error(text) || (ga_is_hashes(text) && ga_span_size(text) > 1))
        return true;
    /* Shift-JIS's minus sign, whose second byte is a bar and was taken for the separator. */
    if (ga_span_size(text) == 1 && *text.begin == '\x81')
        return true;
    const bool is_utf8 = ga_text_is_utf8(text);
    int64_t digits = 0;
    int64_t symbols = 0;
    for (ga_span rest = text; rest.begin < rest.end;) {
        digits += is_digit(*rest.begin) || ga_span_starts(rest, "¼") || ga_span_starts(rest, "½") ||
                  ga_span_starts(rest, "¾");
        symbols += !is_digit(*rest.begin) && (*rest.begin & 0xC0) != 0x80;
        if (take_letter(&rest, text.begin, is_utf8))
            return false;
    }
    /* More symbols than that are a decoration, as in "=== 1 ===". */
    return digits > 0 && symbols <= digits + 3 && !is_date_or_code(text);
}

bool ga_is_quantity(ga_span text)
{
    enum { LONGEST_UNIT = 4 }; /* mbar */
    ga_span unit = text;
    while (unit.begin < unit.end && (is_digit(*unit.begin) || strchr("+-.,eE ", *unit.begin)))
        unit.begin++;
    return ga_begins_with_decimal(text) && ga_span_size(unit) > 0 &&
           ga_span_size(unit) <= LONGEST_UNIT;
}

bool ga_is_unlike_label(ga_span text)
{
    if (ga_span_starts(text, "***") && ga_is_failed_reading(text))
        return true;
    if (take_digits(&text) == 0 || text.begin == text.end || !strchr("kunp", *text.begin++))
        return false;
    take_digits(&text);
    return text.begin == text.end;
}

bool ga_begins_with_decimal(ga_span text)
{
    ga_span_take_any(&text, "+-");
    take_digits(&text);
    return ga_span_take_any(&text, ".,") && take_digits(&text) > 0 && !ga_span_starts(text, ".");
}

bool ga_is_scale_factor(ga_span line)
{
    ga_span_skip(&line, " \t");
    if (ga_span_starts(line, "Common scale factor is"))
        return true;
    double factor = 0;
    const char *end = ga_number_parse(line.begin, line.end, '.', &factor);
    if (!end || !ga_span_has((ga_span){line.begin, end}, 'e'))
        return false;
    return ga_span_is(ga_fields_of((ga_span){end, line.end}, GA_BLANKS).rest, "*");
}

bool ga_is_glued_numbers(ga_span text)
{
    int count = 0;
    for (double value; text.begin < text.end; count++) {
        if (count > 0 && *text.begin != '-' && !ga_span_take(&text, "+"))
            return false;
        const char *end = ga_number_parse(text.begin, text.end, '.', &value);
        if (!end || !ga_span_has((ga_span){text.begin, end}, '.')) /* 2024-01 is a month */
            return false;
        text.begin = end;
    }
    return count > 1;
}

bool ga_is_failed_reading(ga_span text)
{
    static const char *const marks[] = {"-",   "--",    "–",    "—",        "?",        "??",
                                        ".",   "n.d.",  "n.a.", "OL",       "OVLD",     "OVER",
                                        "ERR", "ERROR", "FAIL", "OVERLOAD", "OVERFLOW", "OVERRANGE",
                                        "ND",  "N.D.",  "BDL",  "<LOD",     "<LOQ",     "<DL"};
    if (ga_span_size(text) > 2 && isupper((unsigned char)text.begin[1]))
        ga_span_take_any(&text, "+-");
    for (size_t i = 0; i < GA_COUNT(marks); i++) {
        if (ga_span_is(text, marks[i]))
            return true;
    }
    ga_span_skip(&text, "*");
    return text.begin == text.end;
}

ga_spacing ga_spacing_of(ga_span line)
{
    /* Indented numbers stand in aligned columns. */
    if (line.begin == line.end || *line.begin == ' ' || !ga_could_be_real(line))
        return GA_SPACING_OTHER;
    while (line.end[-1] == ' ')
        line.end--;
    if (!ga_span_has(line, ' '))
        return GA_SPACING_NONE;
    return ga_span_find(line, " 0") ? GA_SPACING_SURE : GA_SPACING_POSSIBLE;
}
