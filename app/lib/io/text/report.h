/* The sentences that tell a user how a text file was read, or why it was not. */
#ifndef GA_IO_TEXT_REPORT_H
#define GA_IO_TEXT_REPORT_H

#include "io/text/table.h"

void ga_text_note(const ga_source *source, const ga_text_layout *layout,
                  const ga_row_tallies *tallies, const ga_matrix *matrix);
ga_status ga_text_refuse(const ga_source *source, const ga_text_table *table,
                         const ga_row_fault *fault, ga_error *error);

#endif
