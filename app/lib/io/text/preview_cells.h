/* The cells that a preview shows of a text, each with the part that it plays. */
#ifndef GA_IO_TEXT_PREVIEW_CELLS_H
#define GA_IO_TEXT_PREVIEW_CELLS_H

#include "io/preview.h"
#include "io/text/layout.h"

/* The layout may be one that found no table. `faulty_line` is 0 if there is none. */
ga_status ga_preview_fill_cells(const ga_source *text, const ga_text_layout *layout,
                                int64_t faulty_line, ga_whole_preview *preview, ga_error *error);

#endif
