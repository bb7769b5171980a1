/* Work in many small pieces, of which an observer hears at a steady pace. */
#ifndef GA_IO_PROGRESS_H
#define GA_IO_PROGRESS_H

#include "gpuarith.h"

typedef struct ga_meter {
    const ga_observer *observer;
    const char *stage;
    double due_ms; /* start from 0 */
} ga_meter;

/* Reports if it is time to. False when the observer wants the work to stop. */
bool ga_meter_tick(ga_meter *meter, double fraction);

/* Runs `count` pieces on all cores, while the reported fraction goes from `from` to `to`. */
ga_status ga_meter_run(ga_meter *meter, double from, double to, int64_t count,
                       void (*piece)(void *context, int64_t index), void *context, ga_error *error);

#endif
