/* The size from which one series stays ahead of another. */
#include "speed/speed.h"
#include "sweep/sweep.h"

#include <math.h>

/* A size at which both were measured, on log axes. */
typedef struct timed_pair {
    double n, ms;
    double lead; /* of the series over its baseline */
    int winner;  /* the sign of the lead; 0 when noise could explain it */
} timed_pair;

ga_time ga_point_time(const ga_point *point, bool is_kernel)
{
    return is_kernel ? point->record->kernel : point->record->total;
}

bool ga_is_clearly_faster(ga_time a, ga_time b)
{
    return a.median * GA_NOTICEABLE_RATIO < b.median && a.q3 < b.q1;
}

static int collect(const ga_series *series, const ga_series *baseline, size_t size_count,
                   bool is_kernel, timed_pair *pairs)
{
    int count = 0;
    for (size_t i = 0; i < size_count; i++) {
        if (!series->points[i]->record || !baseline->points[i]->record)
            continue;
        const ga_time own = ga_point_time(series->points[i], is_kernel);
        const ga_time base = ga_point_time(baseline->points[i], is_kernel);
        if (own.median > 0 && base.median > 0)
            pairs[count++] = (timed_pair){
                log((double)series->points[i]->n), log(own.median), log(base.median / own.median),
                ga_is_clearly_faster(own, base) - ga_is_clearly_faster(base, own)};
    }
    return count;
}

/* The nearest decided pair below `index`, or -1. */
static int decided_below(const timed_pair *pairs, int index)
{
    do
        index--;
    while (index >= 0 && pairs[index].winner == 0);
    return index;
}

/* One loss after two wins, or after a win at the very start, is a hiccup. */
static bool is_lone_loss(const timed_pair *pairs, int index)
{
    const int before = decided_below(pairs, index);
    if (before < 0 || pairs[before].winner == pairs[index].winner)
        return false;
    const int earlier = decided_below(pairs, before);
    return earlier < 0 || pairs[earlier].winner == pairs[before].winner;
}

ga_break_even ga_find_break_even(const ga_series *series, const ga_series *baseline,
                                 size_t size_count, bool is_kernel)
{
    timed_pair pairs[GA_MAX_SIZES];
    int won = decided_below(pairs, collect(series, baseline, size_count, is_kernel, pairs));
    if (won < 0)
        return (ga_break_even){0};
    const int leader = pairs[won].winner;
    int lost = decided_below(pairs, won);
    for (; lost >= 0; lost = decided_below(pairs, lost)) {
        if (pairs[lost].winner == leader)
            won = lost;
        else if (!is_lone_loss(pairs, lost))
            break;
    }
    if (lost < 0)
        return (ga_break_even){.leader = leader};
    /* Between the two lie only draws, whose medians may cross several times: take the last. */
    const timed_pair *after = &pairs[won];
    while (after[-1].lead * leader > 0)
        after--;
    const timed_pair *before = after - 1;
    const double share = before->lead / (before->lead - after->lead);
    const double n = exp(before->n + share * (after->n - before->n));
    const double unit = pow(10, fmax(floor(log10(n)) - 1, 0));
    return (ga_break_even){n, exp(before->ms + share * (after->ms - before->ms)),
                           (int64_t)(round(n / unit) * unit), leader};
}
