/* An unusual spelling is rewritten as the usual one, so that all rounding is ga_number_parse's. */
#include "io/text/cell.h"

#include "core/number.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

enum { MAX_CELL_BYTES = 400 }; /* enough for 1e308 in full */

static bool is_digit_at(ga_span text, int64_t index)
{
    return index < ga_span_size(text) && isdigit((unsigned char)text.begin[index]);
}

static bool is_missing_word(ga_span text)
{
    static const char *const words[] = {"NA", "N/A", "#N/A", "<NA>", "NULL", "None", "missing"};
    const size_t size = (size_t)ga_span_size(text);
    for (size_t i = 0; i < GA_COUNT(words); i++) {
        if (strlen(words[i]) == size && strncasecmp(text.begin, words[i], size) == 0)
            return true;
    }
    return false;
}

/* Copies `text`, with ASCII for typographic characters in UTF-8 or Windows-1252. No replacement is
 * longer than what it replaces. */
static ga_span to_ascii(ga_span text, char *ascii)
{
    static const char *const in_ascii[][2] = {
        {"\u2212", "-"}, {"\u2013", "-"}, {"\x96", "-"},   {"\u00A0", " "}, {"\u202F", " "},
        {"\u2009", " "}, {"\xA0", " "},   {"\u2019", "'"}, {"\x92", "'"},   {"\u221E", "inf"},
        {"\uFEFF", ""},  {"\u200B", ""},  {"\u200E", ""}};
    char *end = ascii;
    while (text.begin < text.end) {
        /* The full-width forms of East Asian keyboards are in the order of ASCII. */
        if (ga_span_size(text) >= 3 && ga_span_take(&text, "\xEF\xBC")) {
            *end++ = (char)(' ' + (*text.begin++ & 0x3F));
            continue;
        }
        size_t index = (unsigned char)*text.begin < 0x80 ? GA_COUNT(in_ascii) : 0;
        while (index < GA_COUNT(in_ascii) && !ga_span_take(&text, in_ascii[index][0]))
            index++;
        if (index < GA_COUNT(in_ascii))
            end = mempcpy(end, in_ascii[index][1], strlen(in_ascii[index][1]));
        else
            *end++ = *text.begin++;
    }
    return (ga_span){ascii, end};
}

static char *copy_digits(ga_span *text, char *to)
{
    while (is_digit_at(*text, 0))
        *to++ = *text->begin++;
    return to;
}

/* Drops thousands marks, but only from a number that has all of them in their places. */
static char *copy_whole_part(ga_span *text, char decimal, char *to, bool *is_grouped)
{
    char *end = copy_digits(text, to);
    if (end == to || end - to > 3 || *to == '0' || text->begin == text->end)
        return end;
    const char mark = *text->begin;
    if (mark == decimal || !mark || !strchr(".,' ", mark))
        return end;
    while (is_digit_at(*text, 3) && *text->begin == mark && is_digit_at(*text, 1) &&
           is_digit_at(*text, 2) && !is_digit_at(*text, 4)) {
        text->begin++;
        end = copy_digits(text, end);
        *is_grouped = true;
    }
    return end;
}

/* Fortran writes D for E, and no letter at all before three digits: 0.1234-100. */
static char *copy_exponent(ga_span *text, bool has_fraction, char *to, ga_cell *cell)
{
    ga_span rest = *text;
    const bool has_letter = ga_span_take_any(&rest, "eEdD");
    const bool is_negative = ga_span_starts(rest, "-");
    const bool has_sign = ga_span_take_any(&rest, "+-");
    const bool is_bare = has_fraction && has_sign && ga_span_size(rest) == 3 &&
                         is_digit_at(rest, 1) && is_digit_at(rest, 2) && *rest.begin >= '1' &&
                         *rest.begin <= '3';
    if (!is_digit_at(rest, 0) || !(has_letter || is_bare))
        return to;
    *text = rest;
    cell->has_bare_exponent |= !has_letter;
    *to++ = 'e';
    *to++ = is_negative ? '-' : '+';
    return copy_digits(text, to);
}

/* What Microsoft's C library once printed, padded with zeros. */
static bool take_windows_special(ga_span *text, double *value)
{
    if (ga_span_take(text, "1.#INF"))
        *value = INFINITY;
    else if (ga_span_take(text, "1.#IND") || ga_span_take(text, "1.#QNAN") ||
             ga_span_take(text, "1.#SNAN"))
        *value = NAN;
    else
        return false;
    ga_span_skip(text, "0e+");
    return true;
}

static bool take_magnitude(ga_span *text, char decimal, double *value, ga_cell *cell)
{
    if (text->begin < text->end && isalpha((unsigned char)*text->begin)) { /* nan or inf */
        const char *end = ga_number_parse(text->begin, text->end, '.', value);
        text->begin = end ? end : text->begin;
        return end != NULL;
    }
    if (take_windows_special(text, value))
        return true;
    /* A percentage has its point moved, as dividing by 100 would round a second time. */
    char plain[MAX_CELL_BYTES + 5] = "00";
    char *end = copy_whole_part(text, decimal, plain + 2, &cell->is_grouped);
    const int shift = cell->is_percent ? 2 : 0;
    memmove(end - shift + 1, end - shift, (size_t)shift);
    end++ [-shift] = '.';
    const bool has_fraction = ga_span_take_any(text, decimal == ',' ? "," : ".");
    if (has_fraction)
        end = copy_digits(text, end);
    const bool has_digits = end > plain + 3;
    const char *mantissa_end = end;
    end = copy_exponent(text, has_fraction, end, cell);
    const bool is_odd =
        cell->is_grouped && end > mantissa_end; /* 5.002e+05 has no thousands mark */
    if (!has_digits || is_odd || ga_number_parse(plain, end, '.', value) != end)
        return false;
    cell->is_out_of_range |= ga_number_is_out_of_range(plain, end, *value);
    return true;
}

static bool take_real(ga_span *text, char decimal, double *value, ga_cell *cell)
{
    ga_span_skip(text, " ");
    const bool is_negative = ga_span_starts(*text, "-");
    ga_span_take_any(text, "+-");
    if (!take_magnitude(text, decimal, value, cell))
        return false;
    *value = is_negative ? -*value : *value;
    return true;
}

static bool take_imaginary_unit(ga_span *text)
{
    return ga_span_take(text, "im") || ga_span_take_any(text, "ijIJ");
}

/* "2", "2i", "1+2i", "1 - 2j", and NumPy's "1+-2j". */
static ga_cell_kind take_number(ga_span *text, char decimal, ga_cell *cell)
{
    if (!take_real(text, decimal, &cell->value.re, cell))
        return GA_CELL_TEXT;
    if (take_imaginary_unit(text)) {
        cell->value = (ga_scalar){0, cell->value.re};
        return GA_CELL_COMPLEX;
    }
    ga_span_skip(text, " ");
    const bool subtracts = ga_span_starts(*text, "-");
    if (!ga_span_take_any(text, "+-"))
        return GA_CELL_REAL;
    if (!take_real(text, decimal, &cell->value.im, cell) || !take_imaginary_unit(text))
        return GA_CELL_TEXT;
    cell->value.im = subtracts ? -cell->value.im : cell->value.im;
    return GA_CELL_COMPLEX;
}

/* "(1+2j)" or "(1,2)", after the bracket. Not "(5)", by which an accountant means -5. */
static ga_cell_kind take_bracketed(ga_span *text, ga_cell *cell)
{
    const char *comma = memchr(text->begin, ',', (size_t)ga_span_size(*text));
    bool is_complex = false;
    if (comma) {
        ga_span first = {text->begin, comma};
        text->begin = comma + 1;
        is_complex = take_number(&first, '.', cell) == GA_CELL_REAL && first.begin == comma &&
                     take_real(text, '.', &cell->value.im, cell);
    } else {
        is_complex = take_number(text, '.', cell) == GA_CELL_COMPLEX;
    }
    ga_span_skip(text, " ");
    return is_complex && ga_span_take(text, ")") ? GA_CELL_COMPLEX : GA_CELL_TEXT;
}

ga_cell ga_cell_parse(ga_span text, char decimal)
{
    ga_cell cell = {.kind = GA_CELL_REAL};
    if (text.begin == text.end)
        return (ga_cell){.kind = GA_CELL_EMPTY, .value.re = NAN};
    if (ga_number_parse(text.begin, text.end, decimal, &cell.value.re) == text.end) {
        cell.is_out_of_range = ga_number_is_out_of_range(text.begin, text.end, cell.value.re);
        return cell;
    }
    if (is_missing_word(text))
        return (ga_cell){.kind = GA_CELL_MISSING, .value.re = NAN};
    if (ga_span_size(text) > MAX_CELL_BYTES)
        return (ga_cell){.kind = GA_CELL_TEXT};

    char ascii[MAX_CELL_BYTES];
    text = to_ascii(text, ascii);
    cell.is_percent = text.end > text.begin && text.end[-1] == '%';
    text.end -= cell.is_percent;
    cell.kind = ga_span_take(&text, "(") ? take_bracketed(&text, &cell)
                                         : take_number(&text, decimal, &cell);
    ga_span_skip(&text, " ");
    const bool is_number =
        cell.kind == GA_CELL_REAL || (cell.kind == GA_CELL_COMPLEX && !cell.is_percent);
    return is_number && text.begin == text.end ? cell : (ga_cell){.kind = GA_CELL_TEXT};
}

bool ga_could_be_real(ga_span text)
{
    return ga_cell_parse(text, '.').kind == GA_CELL_REAL ||
           ga_cell_parse(text, ',').kind == GA_CELL_REAL;
}
