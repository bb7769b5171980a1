/* Octave's own text format reads as a table with comments, but only for one plain matrix. */
#ifndef GA_IO_TEXT_OCTAVE_H
#define GA_IO_TEXT_OCTAVE_H

#include "io/source.h"

ga_status ga_octave_text_check(const ga_source *text, ga_error *error); /* refuses any other */

#endif
