/* What divides the cells. The table's own lines decide, and no title or footer has a say. */
#ifndef GA_IO_TEXT_SEPARATOR_H
#define GA_IO_TEXT_SEPARATOR_H

#include "io/text/sample.h"

char ga_separator_detect(const ga_text_sample *sample, char decimal);
/* Into how many fields a usual separator cuts a line of nothing but numbers; 0 for any other. */
int ga_fields_in_some_dialect(ga_span line);

#endif
