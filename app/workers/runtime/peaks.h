/* The device's peak bandwidth and arithmetic rates, each measured when a run first needs it. */
#ifndef GA_RUNTIME_PEAKS_H
#define GA_RUNTIME_PEAKS_H

#include "runtime/backend.h"

typedef struct ga_peaks {
    bool is_measured[GA_PROBE_COUNT];
    double rate[GA_PROBE_COUNT]; /* bytes or operations per nanosecond */
} ga_peaks;

struct ga_runner;
/* Gives a timed run its peaks, unless there is no memory to measure them in. */
void ga_peaks_describe(const struct ga_runner *runner, ga_run_record *record);

#endif
