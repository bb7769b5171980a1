/* What the lines of a sample are: titles, the header or rows. Lines are indices into the sample. */
#ifndef GA_IO_TEXT_SURVEY_H
#define GA_IO_TEXT_SURVEY_H

#include "io/text/profile.h"

enum { GA_NO_LINE = -1 };

typedef struct ga_survey {
    const ga_text_sample *sample;
    const ga_read_options *options;
    ga_profile profiles[GA_SAMPLE_LINES];
    int64_t margin;
    int64_t width;      /* fields in a typical row; 0 if no line has a number */
    int64_t all_fields; /* the most in such a row, with the columns that are left out */
    bool has_row_labels;
    int header, first_row;
} ga_survey;

/* Given the sample and the options, finds all but the header. */
void ga_survey_rows(ga_survey *s, const ga_dialect *dialect);
bool ga_spans_table(const ga_survey *s, const ga_profile *line);
int64_t ga_table_extent(const ga_survey *s);

/* text_rowlike.c. The line must have a row below it. */
bool ga_looks_like_row(const ga_survey *s, int index);

/* text_header.c. Finding the header may move the first row, and show that there are row labels. */
void ga_survey_header(ga_survey *s, char separator);
ga_text_line ga_whole_header(const ga_survey *s, const ga_dialect *dialect);
bool ga_lacks_corner(const ga_survey *s, const ga_profile *line);
bool ga_has_unnamed_index(const ga_survey *s); /* needs only the profiles */

#endif
