/* What one line holds, in the terms that tell a title or a header from a row of data. */
#ifndef GA_IO_TEXT_PROFILE_H
#define GA_IO_TEXT_PROFILE_H

#include "io/text/dialect.h"

typedef struct ga_profile {
    int64_t fields;
    int64_t leading_empty; /* empty fields before the first that is not */
    int64_t extent;        /* fields up to the last that is not empty */
    int64_t numbers, texts;
    int64_t words;     /* texts that neither begin like a number nor stand for one, as #REF! does */
    int64_t quoted;    /* fields in quotes that they would not need as numbers */
    int64_t failures;  /* texts such as OVLD, which stand where a reading failed */
    int64_t disguised; /* texts such as <0.5, which are meant as numbers */
    int64_t decimals;  /* fields with a decimal fraction, such as 1.5, 1.5V or <0.5 */
    int64_t leading_values; /* numbers, disguised or not, in a row from the second field on */
    bool has_complex;
    /* Of the first field after the margin: */
    bool starts_empty, starts_with_text, starts_quoted;
    bool starts_like_number; /* though it is a text, such as 5% */
    bool starts_unlike_label;
    bool starts_with_decimal, starts_with_failure;
    double first_value;
    /* The numbers after that field, if they count up in ones from a whole number; else NaN. */
    double counts_from;
    /* Of the whole line, with the columns that are left out: */
    int64_t all_fields, all_extent;
    bool all_starts_like_label, leaves_out_words;
    bool starts_in_second_column; /* as it was asked to */
} ga_profile;

/* Leaves the dialect's columns and then the first `margin` fields out of the counts. */
ga_profile ga_profile_line(ga_span line, const ga_dialect *dialect, int64_t margin);
/* For a header that has no field above the first column. */
ga_profile ga_profile_from_second_column(ga_span line, const ga_dialect *dialect);

#endif
