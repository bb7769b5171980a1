/* The columns of a text file that are left out, and walking along a line without them. */
#ifndef GA_IO_TEXT_COLUMNS_H
#define GA_IO_TEXT_COLUMNS_H

#include "io/text/split.h"

enum { GA_MOST_COLUMN_RANGES = 256 };

typedef struct ga_column_range {
    int64_t first, last; /* from 1 */
} ga_column_range;

/* All zeros is the empty set. The ranges rise and do not touch, and one of zeros follows them. */
typedef struct ga_column_set {
    int count;
    ga_column_range ranges[GA_MOST_COLUMN_RANGES + 1];
} ga_column_set;

bool ga_columns_add(ga_column_set *set, ga_column_range range); /* false if it is full */
bool ga_columns_have(const ga_column_set *set, int64_t column);
int64_t ga_columns_last(const ga_column_set *set); /* 0 for an empty set */
/* The file's number for the `nth` column, from 1, of those that are not in the set. */
int64_t ga_columns_nth_other(const ga_column_set *set, int64_t nth);
const char *ga_columns_format(const ga_column_set *set, char *text, size_t size); /* "1,4-6" */
bool ga_columns_are_several(const ga_column_set *set);

/* Takes the next item off a list such as "1,4-6,date". False at its end. `range->first` is 0 for a
 * label, and negative for numbers that are no range. */
bool ga_columns_next_item(ga_span *list, ga_span *item, ga_column_range *range);

typedef struct ga_kept_fields {
    ga_fields all;
    int64_t column;             /* the file's number for the field that was last taken */
    const ga_column_range *gap; /* the next to pass over */
} ga_kept_fields;

static inline ga_kept_fields ga_kept_fields_of(ga_span line, char separator,
                                               const ga_column_set *left_out)
{
    return (ga_kept_fields){ga_fields_of(line, separator), 0, left_out->ranges};
}

static inline bool ga_kept_next(ga_kept_fields *fields, ga_field *field)
{
    while (ga_fields_next(&fields->all, field)) {
        if (++fields->column < fields->gap->first || fields->gap->first == 0)
            return true;
        if (fields->column == fields->gap->last)
            fields->gap++;
    }
    return false;
}

/* As ga_fields_read_plain, and stops before a column that is left out. */
static inline int64_t ga_kept_read_plain(ga_kept_fields *fields, char decimal, double *values,
                                         int stride, int64_t limit)
{
    if (fields->gap->first > 0 && limit >= fields->gap->first - fields->column)
        limit = fields->gap->first - fields->column - 1;
    const int64_t count = ga_fields_read_plain(&fields->all, decimal, values, stride, limit);
    fields->column += count;
    return count;
}

#endif
