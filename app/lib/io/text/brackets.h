/* An array as Python prints it: [[1. 2.] [3. 4.]], with or without commas and array(...). */
#ifndef GA_IO_TEXT_BRACKETS_H
#define GA_IO_TEXT_BRACKETS_H

#include "io/source.h"

bool ga_is_bracketed(ga_span text);
ga_status ga_brackets_measure(const ga_source *source, ga_shape *shape, ga_error *error);
ga_status ga_brackets_read(const ga_source *source, ga_matrix **matrix, ga_error *error);

#endif
