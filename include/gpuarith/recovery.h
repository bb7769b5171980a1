/* Unsaved work that outlives a crash: where it is kept, whose it is, and for how long. */
#ifndef GPUARITH_RECOVERY_H
#define GPUARITH_RECOVERY_H

#include "base.h"

GA_BEGIN_C

/* One program's folder under $XDG_STATE_HOME/gpuarith/recovery. It holds a snapshot, which is a
 * workspace file, and the parts that the snapshot refers to. It is locked while it is open, so a
 * folder that can be opened was left behind. */
typedef struct ga_recovery ga_recovery;

#define GA_RECOVERY_SNAPSHOT "unsaved.gpuarith" /* the snapshot's name in the folder */
#define GA_RECOVERY_DAYS 14                     /* for which declined work is kept */
/* A matrix up to this size is in the snapshot itself, where no other file can take it away. */
#define GA_SNAPSHOT_MATRIX_BYTES ((int64_t)256 << 10)
#define GA_SNAPSHOT_HISTORY_BYTES ((int64_t)4 << 20) /* of the cells that only runs hold */

/* Takes over the leftover with this id or, given NULL, makes an empty folder. */
GA_API ga_status ga_recovery_open(const char *id, ga_recovery **recovery, ga_error *error);
/* Deletes the folder if it was discarded or has no snapshot, and otherwise leaves it behind. */
GA_API void ga_recovery_close(ga_recovery *recovery);
GA_API void ga_recovery_discard(ga_recovery *recovery);
GA_API const char *ga_recovery_path(const ga_recovery *recovery);
/* Sets the line by which people tell this work from other leftovers. */
GA_API void ga_recovery_describe(const ga_recovery *recovery, const char *summary);
/* To follow a new snapshot: deletes all parts but these, and withdraws a ga_leftover_decline. */
GA_API void ga_recovery_prune(const ga_recovery *recovery, const char *const *parts, size_t count);
GA_API void ga_recovery_clear(const ga_recovery *recovery); /* deletes the snapshot and its parts */

/* How long the user must have been idle before a matrix is copied to a part. 0: at once. Negative:
 * never, and then a note says so unless the matrix is disposable. */
GA_API int ga_recovery_delay_ms(const char *name, int64_t bytes, bool is_disposable,
                                const ga_observer *observer);

typedef struct ga_leftover {
    const char *id, *summary;
    int64_t time;    /* of its snapshot, in milliseconds since 1970 */
    bool is_offered; /* the newest that was not declined */
} ga_leftover;

/* Visits the work that was left behind, newest first. Deletes the folders that hold none, or were
 * declined more than GA_RECOVERY_DAYS ago. */
GA_API void ga_leftovers_visit(void (*visit)(void *user, const ga_leftover *leftover), void *user);
GA_API void ga_leftover_decline(const char *id);

GA_END_C
#endif
