/* Repeated timings: when to stop, and what to report. */
#ifndef GA_CORE_SAMPLES_H
#define GA_CORE_SAMPLES_H

#include "gpuarith.h"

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
ga_time ga_time_of_one(double ms);

#endif
