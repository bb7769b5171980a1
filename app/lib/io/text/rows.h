/* Parses a table's rows straight into a matrix, on all cores. */
#ifndef GA_IO_TEXT_ROWS_H
#define GA_IO_TEXT_ROWS_H

#include "io/text/cell.h"
#include "io/text/layout.h"

/* How often something occurs, and where first. */
typedef struct ga_occurrences {
    int64_t count, first_line;
} ga_occurrences;

typedef struct ga_row_tallies {
    ga_occurrences blank_lines, comments, empty_cells, missing_cells, out_of_range, bare_exponents;
} ga_row_tallies;

/* The first row that does not fit the layout. */
typedef struct ga_row_fault {
    ga_text_line line; /* its number is 0 when every row fits */
    int64_t column;    /* of the file, from 1 */
    ga_span cell;      /* `begin` is NULL when the row has the wrong length */
} ga_row_fault;

/* A row that does not fit is no failure here: it ends the work and fills `fault`. `*matrix` is the
 * caller's to release in any case. */
ga_status ga_rows_read(const ga_source *source, const ga_text_layout *layout, ga_matrix **matrix,
                       ga_row_tallies *tallies, ga_row_fault *fault, ga_error *error);

#endif
