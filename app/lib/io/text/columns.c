#include "io/text/columns.h"

#include "core/dtype.h"

#include <ctype.h>
#include <inttypes.h>

#define BEYOND_ANY_COLUMN ((int64_t)1 << 50)

bool ga_columns_add(ga_column_set *set, ga_column_range range)
{
    int from = 0;
    while (from < set->count && set->ranges[from].last + 1 < range.first)
        from++;
    int to = from;
    for (; to < set->count && set->ranges[to].first <= range.last + 1; to++)
        range = (ga_column_range){ga_min(range.first, set->ranges[to].first),
                                  ga_max(range.last, set->ranges[to].last)};
    if (to == from && set->count == GA_MOST_COLUMN_RANGES)
        return false;
    memmove(set->ranges + from + 1, set->ranges + to, (size_t)(set->count + 1 - to) * sizeof range);
    set->ranges[from] = range;
    set->count += 1 - (to - from);
    return true;
}

bool ga_columns_have(const ga_column_set *set, int64_t column)
{
    const ga_column_range *range = set->ranges;
    while (range->first > 0 && range->last < column)
        range++;
    return range->first > 0 && range->first <= column;
}

int64_t ga_columns_last(const ga_column_set *set)
{
    return set->count > 0 ? set->ranges[set->count - 1].last : 0;
}

int64_t ga_columns_nth_other(const ga_column_set *set, int64_t nth)
{
    for (const ga_column_range *r = set->ranges; r->first > 0 && r->first <= nth; r++)
        nth += r->last - r->first + 1;
    return nth;
}

const char *ga_columns_format(const ga_column_set *set, char *text, size_t size)
{
    text[0] = '\0';
    for (const ga_column_range *range = set->ranges; range->first > 0; range++) {
        ga_append(text, size, "%s%" PRId64, range > set->ranges ? "," : "", range->first);
        if (range->last > range->first)
            ga_append(text, size, "-%" PRId64, range->last);
    }
    return text;
}

bool ga_columns_are_several(const ga_column_set *set)
{
    return ga_columns_last(set) > set->ranges[0].first;
}

static int64_t take_number(ga_span *text)
{
    int64_t number = 0;
    for (; text->begin < text->end && isdigit((unsigned char)*text->begin); text->begin++)
        number = ga_min(10 * number + (*text->begin - '0'), BEYOND_ANY_COLUMN);
    return number;
}

bool ga_columns_next_item(ga_span *list, ga_span *item, ga_column_range *range)
{
    ga_fields fields = {*list, ',', false};
    while (ga_span_take(&fields.rest, " ") || ga_span_take(&fields.rest, ",")) {
    }
    ga_field field;
    if (ga_span_size(fields.rest) == 0 || !ga_fields_next(&fields, &field))
        return false;
    *list = fields.rest;
    *item = field.text;
    range->first = take_number(&field.text);
    range->last = ga_span_take(&field.text, "-") ? take_number(&field.text) : range->first;
    if (field.is_quoted || ga_span_size(field.text) > 0)
        range->first = 0;
    else if (range->first < 1 || range->last < range->first)
        range->first = -1;
    return true;
}
