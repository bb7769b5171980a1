/* All that is worked out about a text file before its rows are read. */
#ifndef GA_IO_TEXT_TABLE_H
#define GA_IO_TEXT_TABLE_H

#include "io/text/rows.h"

/* Not to be copied: the layout points to `left_out`. */
typedef struct ga_text_table {
    ga_text_sample sample;
    ga_column_set left_out;
    ga_text_layout layout;
} ga_text_table;

/* Given the sample, finds the rest. On failure the layout is as ga_layout_detect leaves it. */
ga_status ga_table_detect(const ga_source *source, ga_text_table *table, ga_error *error);
/* text_read.c: detects, and reads all of the source, without a note. */
ga_status ga_table_read(const ga_source *source, ga_text_table *table, ga_matrix **matrix,
                        ga_row_tallies *tallies, ga_error *error);
/* The matrix's columns that hold more text than numbers in the sample, unless all of them do. */
void ga_table_text_columns(const ga_text_table *table, ga_column_set *columns);
/* If the faulty line belongs to a preamble that outweighs the table below it: how many lines to
 * skip to read that table. Otherwise 0. */
int64_t ga_table_preamble(const ga_source *source, const ga_text_table *table, int64_t faulty_line);

/* Walks along the header. `column` is the file's number for the field that was last taken. */
typedef struct ga_header_fields {
    ga_fields fields;
    int64_t column;
} ga_header_fields;

ga_header_fields ga_header_fields_of(const ga_text_layout *layout);
bool ga_header_next(ga_header_fields *header, ga_field *field);

#endif
