#include "io/text_lookalike.h"

#include "core/number.h"
#include "io/text_cell.h"
#include "io/text_split.h"

enum { MOST_ADORNED_BYTES = 64 };

static bool is_real(ga_span text)
{
    return ga_cell_parse(text, '.').kind == GA_CELL_REAL ||
           ga_cell_parse(text, ',').kind == GA_CELL_REAL;
}

bool ga_is_adorned_number(ga_span text)
{
    static const char *const adornments[] = {"%", "‰", "$", "€", "£", "¥", "\x80", "\xA3",
                                             "(", ")", "<", ">", "~", "≤", "≥",    "°"};
    if (ga_span_size(text) > MOST_ADORNED_BYTES)
        return false;
    char bare[MOST_ADORNED_BYTES];
    char *end = bare;
    for (ga_span rest = text; rest.begin < rest.end;) {
        size_t i = 0;
        while (i < GA_COUNT(adornments) && !ga_span_take(&rest, adornments[i]))
            i++;
        if (i == GA_COUNT(adornments))
            *end++ = *rest.begin++;
    }
    return end - bare < ga_span_size(text) && is_real((ga_span){bare, end});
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
    static const char *const marks[] = {
        "-",  "--",   "–",    "—",   "?",     "??",   ".",        "n.d.",     "n.a.",
        "OL", "OVLD", "OVER", "ERR", "ERROR", "FAIL", "OVERLOAD", "OVERFLOW", "OVERRANGE"};
    for (size_t i = 0; i < GA_COUNT(marks); i++) {
        if ((size_t)ga_span_size(text) == strlen(marks[i]) && ga_span_starts(text, marks[i]))
            return true;
    }
    while (ga_span_take(&text, "*")) {
    }
    return text.begin == text.end;
}

ga_spacing ga_spacing_of(ga_span line)
{
    /* Indented numbers stand in aligned columns. */
    if (line.begin == line.end || *line.begin == ' ' || !is_real(line))
        return GA_SPACING_OTHER;
    while (line.end[-1] == ' ')
        line.end--;
    if (!ga_span_has(line, ' '))
        return GA_SPACING_NONE;
    return ga_span_find(line, " 0") ? GA_SPACING_SURE : GA_SPACING_POSSIBLE;
}
