#include "io/text/fields.h"

#include "core/number.h"
#include "io/text/encoding.h"

#include <ctype.h>
#include <math.h>

enum { LINE_END_PROBE_BYTES = 1 << 16, MAX_PAIR_BYTES = 128 };

static const char *find(const char *from, const char *end, char wanted)
{
    const char *found = memchr(from, wanted, (size_t)(end - from));
    return found ? found : end;
}

/* By majority, because a label may hold a line break of the other kind. */
char ga_find_line_end(ga_span text)
{
    text.begin = find(text.begin, find(text.begin, text.end, '\n'), '\r');
    text = ga_span_head(text, LINE_END_PROBE_BYTES);
    int lead = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        const bool ends_run = at + 1 == text.end || (at[1] != '\n' && at[1] != '\r');
        lead += (*at == '\r' && ends_run) - (*at == '\n');
    }
    return lead > 0 ? '\r' : '\n';
}

ga_span ga_take_line(ga_span *text, char line_end)
{
    ga_span line = {text->begin, find(text->begin, text->end, line_end)};
    text->begin = line.end < text->end ? line.end + 1 : text->end;
    while (line.end > line.begin && (line.end[-1] == '\r' || line.end[-1] == '\n' || !line.end[-1]))
        line.end--;
    return line;
}

static inline bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static inline const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && is_padding(*at, separator))
        at++;
    return at;
}

static ga_span trim(ga_span text, char separator)
{
    text.begin = skip_padding(text.begin, text.end, separator);
    while (text.end > text.begin && is_padding(text.end[-1], separator))
        text.end--;
    return text;
}

bool ga_is_hashes(ga_span text)
{
    return ga_span_skip(&text, "#") > 0 && text.begin == text.end;
}

/* In every language it is # and capitals, which end in ! or ? unless they mean "not available". */
bool ga_is_spreadsheet_error(ga_span text)
{
    static const char *const unavailable[] = {"#N/A", "#N/B", "#N/D", "#NV",
                                              "#I/T", "#Н/Д", "#YOK"};
    for (size_t i = 0; i < GA_COUNT(unavailable); i++) {
        if (ga_span_is(text, unavailable[i]))
            return true;
    }
    if (ga_span_starts(text, "Err:5")) /* LibreOffice's, which have numbers */
        return true;
    if (!ga_span_take(&text, "#") || ga_span_size(text) < 3 || (unsigned char)*text.begin < 'A')
        return false;
    for (const char *at = text.begin; at < text.end; at++) {
        if (*at >= 'a' && *at <= 'z')
            return false;
    }
    return text.end[-1] == '!' || text.end[-1] == '?';
}

/* Whether a line that begins with # begins with a spreadsheet's cell, whatever the separator. */
static bool begins_with_failed_cell(ga_span line)
{
    static const char separators[] = ",;|\t ";
    ga_span first = {line.begin, line.begin};
    while (first.end < line.end && !strchr(separators, *first.end))
        first.end++;
    const char *next = first.end;
    while (next < line.end && strchr(separators, *next))
        next++;
    if (next == line.end)
        return ga_is_spreadsheet_error(first);
    const bool is_sentence = is_padding(*first.end, GA_BLANKS) && isalpha((unsigned char)*next);
    if (ga_is_hashes(first))
        return ga_span_size(first) > 2 && *first.end != ' ' && !is_sentence;
    return ga_is_spreadsheet_error(first) && !(is_sentence && *first.end == ' ');
}

ga_line_kind ga_classify_line(ga_span line)
{
    line.begin = skip_padding(line.begin, line.end, GA_BLANKS);
    if (line.begin == line.end)
        return GA_LINE_BLANK;
    const bool is_comment =
        *line.begin == '%' || ga_span_starts(line, "//") ||
        (*line.begin == '#' && !ga_span_starts(line, "#N/A") && !begins_with_failed_cell(line));
    return is_comment ? GA_LINE_COMMENT : GA_LINE_CONTENT;
}

ga_fields ga_fields_of(ga_span line, char separator)
{
    line = trim(line, separator);
    if (separator != ';' && line.end > line.begin && line.end[-1] == ';') /* as MATLAB ends a row */
        line = trim((ga_span){line.begin, line.end - 1}, separator);
    return (ga_fields){line, separator, false, 0};
}

/* If a field can end at `at`, moves on to the next one. */
static inline bool end_field_at(ga_fields *fields, const char *at)
{
    const char *next = skip_padding(at, fields->rest.end, fields->separator);
    if (next == fields->rest.end)
        fields->is_done = true;
    else if (*next == fields->separator)
        next = skip_padding(next + 1, fields->rest.end, fields->separator);
    else if (fields->separator != GA_BLANKS || next == at)
        return false;
    fields->rest.begin = next;
    return true;
}

/* A quote that is never closed, as in Z"/ohm, is an ordinary character. */
static bool take_quoted(ga_fields *fields, ga_field *field)
{
    const ga_span rest = fields->rest;
    if (!ga_span_starts(rest, "\""))
        return false;
    const char *close = find(rest.begin + 1, rest.end, '"');
    while (rest.end - close > 1 && close[1] == '"')
        close = find(close + 2, rest.end, '"');
    *field = (ga_field){trim((ga_span){rest.begin + 1, close}, GA_BLANKS), true};
    return close < rest.end && end_field_at(fields, close + 1);
}

/* Fortran and Octave write a complex number as (1.5, 2), with a separator inside. */
static bool take_pair(ga_fields *fields, ga_field *field)
{
    const ga_span head = ga_span_head(fields->rest, MAX_PAIR_BYTES);
    if (!ga_span_starts(head, "("))
        return false;
    const char *close = find(head.begin, head.end, ')');
    if (close == head.end)
        return false;
    *field = (ga_field){{head.begin, close + 1}, false};
    return end_field_at(fields, close + 1);
}

/* Where the cell ends that begins with the word `real`. MATLAB prints a complex number as
 * "1.0000 + 2.0000i", and as "1.0000 +12.0000i" when the digits leave no room for the blank. */
static const char *end_of_complex(ga_span real, const char *end)
{
    ga_span rest = {real.end, end};
    if (!ga_span_take(&rest, " + ") && !ga_span_take(&rest, " - ")) {
        const bool is_tight = (ga_span_take(&rest, " +") || ga_span_take(&rest, " -")) &&
                              ga_span_size(rest) > 2 && rest.begin[2] == '.' &&
                              ga_span_size(real) > 5 && real.end[-5] == '.';
        if (!is_tight)
            return real.end;
    }
    double part = 0;
    const char *unit = ga_number_parse(skip_padding(rest.begin, end, GA_BLANKS), end, '.', &part);
    if (!unit || ga_number_parse(real.begin, real.end, '.', &part) != real.end)
        return real.end;
    rest.begin = unit;
    const bool has_unit = ga_span_take(&rest, "im") || ga_span_take_any(&rest, "ij");
    return has_unit && (rest.begin == end || is_padding(*rest.begin, GA_BLANKS)) ? rest.begin
                                                                                 : real.end;
}

bool ga_fields_next(ga_fields *fields, ga_field *field)
{
    if (fields->is_done)
        return false;
    fields->column++;
    if (take_quoted(fields, field) || take_pair(fields, field))
        return true;
    const ga_span rest = fields->rest;
    const char *end = rest.begin;
    while (end < rest.end && *end != fields->separator &&
           !(*end == '\t' && fields->separator == GA_BLANKS))
        end++;
    if (fields->separator == GA_BLANKS)
        end = end_of_complex((ga_span){rest.begin, end}, rest.end);
    *field = (ga_field){trim((ga_span){rest.begin, end}, fields->separator), false};
    return end_field_at(fields, end);
}

/* 1e400 and 1e-400 are left to the slow path, which counts them. An ordinary 0 or Inf is not: it
 * takes an exponent of three digits, or hundreds of zeros, to leave the range. */
static inline bool may_be_out_of_range(double value, const char *begin, const char *end)
{
    if (value != 0)
        return fabs(value) == INFINITY && end[-1] <= '9';
    return end - begin > 5 &&
           (end[-4] == '-' || end[-5] == '-' || end[-6] == '-' || end - begin > 200);
}

int64_t ga_fields_read_plain(ga_fields *fields, char decimal, double *values, int stride,
                             int64_t limit)
{
    /* Between blanks, a plain number may be only the real part of a complex one. */
    if (decimal == fields->separator || (stride > 1 && fields->separator == GA_BLANKS))
        return 0;
    ga_fields cursor = *fields; /* a local can live in registers */
    int64_t count = 0;
    for (; count < limit && !cursor.is_done; count++, values += stride) {
        const char *end = ga_number_parse(cursor.rest.begin, cursor.rest.end, decimal, values);
        if (!end || may_be_out_of_range(*values, cursor.rest.begin, end) ||
            !end_field_at(&cursor, end))
            break;
    }
    cursor.column += count;
    *fields = cursor;
    return count;
}

/* ---- Labels ---------------------------------------------------------------------------------- */

/* A spreadsheet would run such a label as a formula, unless an apostrophe comes before it. */
static bool begins_like_formula(const char *label)
{
    label += strspn(label, "'");
    return *label && strchr("=+-@\t\r", *label);
}

char *ga_label_read(ga_field field, ga_encoding encoding)
{
    char *label = ga_text_to_utf8(field.text, encoding);
    if (!label)
        return NULL;
    const char *from = label + (*label == '\'' && begins_like_formula(label));
    char *to = label;
    while (*from) {
        from += field.is_quoted && from[0] == '"' && from[1] == '"';
        *to++ = *from++;
    }
    *to = '\0';
    return label;
}

size_t ga_label_quote(const char *label, char *text)
{
    char *end = text;
    *end++ = '"';
    if (begins_like_formula(label))
        *end++ = '\'';
    for (; *label; label++) {
        if (*label == '"')
            *end++ = '"';
        *end++ = *label;
    }
    *end++ = '"';
    return (size_t)(end - text);
}

size_t ga_label_quoted_size(const char *label)
{
    return 2 * strlen(label) + 3;
}
