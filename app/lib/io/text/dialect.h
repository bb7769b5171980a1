/* How a text file writes its cells: what separates them, and how numbers look. */
#ifndef GA_IO_TEXT_DIALECT_H
#define GA_IO_TEXT_DIALECT_H

#include "io/text/columns.h"
#include "io/text/sample.h"

typedef struct ga_dialect {
    char separator, decimal;
    bool has_thousands_marks;
    /* A cell such as 1.250, when nothing in the sample proves that its point is a decimal mark. */
    ga_span doubtful_cell;
    /* The separator was chosen for lines like "1 234", which could be one number or several. */
    bool has_doubtful_spaces;
    bool is_ambiguous; /* so the decimal mark is only a stand-in */
    const ga_column_set *left_out;
} ga_dialect;

/* Refuses a file whose numbers could be read in two ways, but fills `dialect` even then. */
ga_status ga_dialect_detect(const ga_source *source, const ga_text_sample *sample,
                            const ga_column_set *left_out, ga_dialect *dialect, ga_error *error);
void ga_dialect_note(const ga_source *source, const ga_dialect *dialect);

#endif
