/* Going through many items on all cores, with progress and a way to stop. */
#ifndef GA_CORE_PIECES_H
#define GA_CORE_PIECES_H

#include "gpuarith.h"

/* Calls `task` for each piece of `size` items; the last may be shorter. The pieces do not depend on
 * the number of cores. Without an observer it cannot fail. */
typedef void ga_piece_task(void *context, int64_t piece, int64_t first, int64_t end);
ga_status ga_for_pieces(int64_t items, int64_t size, ga_piece_task *task, void *context,
                        const char *stage, const ga_observer *observer, ga_error *error);

#endif
