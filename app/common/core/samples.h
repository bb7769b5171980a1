/* Repeated timings: when to stop, and what to report. */
#ifndef GA_CORE_SAMPLES_H
#define GA_CORE_SAMPLES_H

#include "gpuarith.h"

/* Work that moves less is all overhead, and not worth the time that measuring the peaks takes. */
enum { GA_LEAST_BYTES_FOR_PEAKS = 64 << 10 };

typedef struct ga_samples {
    double started_ms, budget_ms;
    int count;
    double sorted[GA_MAX_SAMPLES];
} ga_samples;

void ga_samples_start(ga_samples *samples, double budget_ms);
void ga_samples_add(ga_samples *samples, double ms);
/* True once the spread has settled or the budget is spent. */
bool ga_samples_suffice(const ga_samples *samples);
ga_time ga_samples_summary(const ga_samples *samples);
/* The summary, with a copy of the samples. */
ga_time ga_samples_keep(const ga_samples *samples, double sorted[GA_MAX_SAMPLES]);
ga_time ga_time_of_one(double ms);

#endif
