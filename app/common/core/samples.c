#include "core/samples.h"

#include "platform/threads.h"

#include <string.h>

enum { FEWEST = 3, FEWEST_TO_SETTLE = 15 };
#define SETTLED_SPREAD 0.02 /* between the quartiles, as a share of the median */
#define OVERDRAFT 3.0       /* budgets that may be spent on reaching the fewest samples */

void ga_samples_start(ga_samples *samples, double budget_ms)
{
    samples->started_ms = ga_now_ms();
    samples->budget_ms = budget_ms;
    samples->count = 0;
}

void ga_samples_add(ga_samples *samples, double ms)
{
    if (samples->count == GA_MAX_SAMPLES)
        return;
    int at = samples->count++;
    for (; at > 0 && samples->sorted[at - 1] > ms; at--)
        samples->sorted[at] = samples->sorted[at - 1];
    samples->sorted[at] = ms;
}

static double quantile(const ga_samples *samples, double share)
{
    const double place = share * (samples->count - 1);
    const int below = (int)place;
    const int above = below + 1 < samples->count ? below + 1 : below;
    return samples->sorted[below] +
           (place - below) * (samples->sorted[above] - samples->sorted[below]);
}

ga_time ga_samples_summary(const ga_samples *samples)
{
    if (samples->count == 0)
        return (ga_time){0};
    return (ga_time){quantile(samples, 0.5), quantile(samples, 0.25), quantile(samples, 0.75),
                     samples->count};
}

ga_time ga_samples_keep(const ga_samples *samples, double sorted[GA_MAX_SAMPLES])
{
    memcpy(sorted, samples->sorted, (size_t)samples->count * sizeof *sorted);
    return ga_samples_summary(samples);
}

bool ga_samples_suffice(const ga_samples *samples)
{
    const ga_time time = ga_samples_summary(samples);
    const double spent = ga_now_ms() - samples->started_ms;
    if (samples->count < FEWEST)
        return samples->count > 0 && spent > OVERDRAFT * samples->budget_ms;
    return spent > samples->budget_ms || samples->count == GA_MAX_SAMPLES ||
           (samples->count >= FEWEST_TO_SETTLE &&
            time.q3 - time.q1 <= SETTLED_SPREAD * time.median);
}

ga_time ga_time_of_one(double ms)
{
    return (ga_time){ms, ms, ms, 1};
}
