/* The inside of a preview, and the formats' ways to fill it. */
#ifndef GA_IO_PREVIEW_H
#define GA_IO_PREVIEW_H

#include "io/source.h"

typedef struct ga_whole_preview {
    ga_preview shown; /* first, so that a pointer to it is one to the whole */
    ga_preview_cell *cells;
} ga_whole_preview;

/* These give what ga_read would fail with. */
ga_status ga_npy_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error);
ga_status ga_text_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error);
/* read.c: picks one of them by the content. */
ga_status ga_source_look(const ga_source *source, ga_whole_preview *preview, ga_error *error);

/* ga_read_preview, for a file that is open. */
ga_status ga_source_preview(const ga_source *source, ga_preview **preview, ga_error *error);

#endif
