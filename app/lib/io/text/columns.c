/* Sets of columns: those that the user leaves out, and those that hold text. */
#include "core/dtype.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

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

/* Of an item such as "4-6". `first` is 0 for a label, and negative for numbers that are no range.
 */
static ga_column_range parse_range(ga_field item)
{
    ga_column_range range = {take_number(&item.text), 0};
    range.last = ga_span_take(&item.text, "-") ? take_number(&item.text) : range.first;
    if (item.is_quoted || ga_span_size(item.text) > 0)
        range.first = 0;
    else if (range.first < 1 || range.last < range.first)
        range.first = -1;
    return range;
}

/* 0 if there is none. */
static int64_t find_label(const ga_source *source, const ga_text_layout *layout, ga_span wanted)
{
    ga_fields header = ga_header_fields(layout);
    for (ga_field field; ga_fields_next(&header, &field);) {
        char *label = ga_label_read(field, source->options.encoding);
        const bool is_wanted = label && ga_span_is(wanted, label);
        free(label);
        if (is_wanted)
            return header.column;
    }
    return 0;
}

ga_status ga_table_find_left_out(const ga_source *source, ga_text_table *table, ga_error *error)
{
    const char *given = source->options.skip_columns ? source->options.skip_columns : "";
    ga_fields list = {ga_span_of(given), ',', false, 0};
    ga_column_set found = {0};
    for (ga_field field;;) {
        ga_span_skip(&list.rest, " ,");
        if (ga_span_size(list.rest) == 0 || !ga_fields_next(&list, &field))
            break;
        const ga_span item = field.text;
        ga_column_range range = parse_range(field);
        if (range.first < 0)
            return ga_refuse(source, error,
                             "Cannot leave out '%s'. Columns count from 1, as in 1,4-6.",
                             ga_excerpt(item));
        if (range.first == 0)
            range.first = range.last = find_label(source, &table->layout, item);
        if (range.first == 0)
            return ga_refuse(source, error,
                             "No column has the label '%s'. To leave one out, give its number.",
                             ga_excerpt(item));
        if (!ga_columns_add(&found, range))
            return ga_refuse(source, error, "At most %d runs of columns can be left out.",
                             GA_MOST_COLUMN_RANGES);
    }
    table->left_out = found;
    return GA_OK;
}

/* Adds to each column's excess of texts over numbers. */
static void count_texts(const ga_text_layout *layout, ga_span line, int *excess)
{
    ga_kept_fields fields =
        ga_kept_fields_of(line, layout->dialect.separator, layout->dialect.left_out);
    ga_field field;
    for (int64_t col = -layout->margin - layout->has_row_labels;
         col < layout->cols && ga_kept_next(&fields, &field); col++) {
        const ga_cell cell = ga_cell_parse(field.text, layout->dialect.decimal);
        const ga_cell otherwise =
            ga_cell_parse(field.text, ga_other_decimal(layout->dialect.decimal));
        if (col >= 0 && (ga_cell_is_number(cell) || ga_cell_is_number(otherwise)))
            excess[col]--;
        else if (col >= 0 && cell.kind == GA_CELL_TEXT)
            excess[col]++;
    }
}

void ga_table_text_columns(const ga_text_table *table, ga_column_set *columns)
{
    const ga_text_layout *layout = &table->layout;
    *columns = (ga_column_set){0};
    int *excess = layout->cols > 1 ? calloc((size_t)layout->cols, sizeof *excess) : NULL;
    if (!excess)
        return;
    for (int i = 0; i < table->sample.count; i++) {
        const ga_span line = table->sample.lines[i].text;
        if (ga_layout_holds(layout, line))
            count_texts(layout, line, excess);
    }
    int64_t found = 0;
    for (int64_t col = 0; col < layout->cols; col++) {
        const int64_t column = ga_layout_column(layout, col);
        found += excess[col] > 0 && ga_columns_add(columns, (ga_column_range){column, column});
    }
    if (found == layout->cols)
        *columns = (ga_column_set){0};
    free(excess);
}
