/* Layouts that would read without a fault, but are probably not what the file means. */
#ifndef GA_IO_TEXT_DOUBTS_H
#define GA_IO_TEXT_DOUBTS_H

#include "io/text/layout.h"
#include "io/text/survey.h"

/* Refuses the layout, or marks in it what deserves a note. */
ga_status ga_layout_doubt(const ga_source *source, const ga_survey *s, ga_text_layout *layout,
                          ga_error *error);

#endif
