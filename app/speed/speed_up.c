/* Timings in words. */
#include "core/error.h"
#include "core/format.h"
#include "speed/speed.h"

#include <string.h>

#define SAY(field, ...) ga_append(field, sizeof(field), __VA_ARGS__)

/* Smaller ratios are within the noise of timing. */
#define NOTICEABLE_RATIO 1.05

static void say_ratio(ga_comparison *c, double base_ms, double ms)
{
    char figure[GA_TEXT_SIZE];
    const double ratio = base_ms > ms ? base_ms / ms : ms / base_ms;
    if (ratio >= NOTICEABLE_RATIO)
        SAY(c->speed, "%s× %s", ga_format_figure(ratio, figure),
            base_ms > ms ? "faster" : "slower");
    else
        SAY(c->speed, "about as fast");
}

static bool ran_alike(const ga_run_record *a, const ga_run_record *b)
{
    return a->is_gpu == b->is_gpu && strcmp(a->device, b->device) == 0 &&
           strcmp(a->variant, b->variant) == 0 && a->tiles == b->tiles &&
           memcmp(a->block, b->block, sizeof a->block) == 0;
}

void ga_describe_speed(ga_comparison *c)
{
    c->speed[0] = '\0';
    /* The sentence is about the GPU, whichever side it is on. */
    const int side = c->runs[0]->is_gpu && !c->runs[1]->is_gpu ? 0 : 1;
    const ga_run_record *run = c->runs[side];
    const ga_run_record *base = c->runs[!side];
    if (c->verdict == GA_WRONG || run->kernel.median <= 0 || base->kernel.median <= 0)
        return;
    if (ran_alike(run, base)) {
        SAY(c->speed, "Both sides ran the same code (%s), so there is no speed-up.", run->variant);
        return;
    }
    SAY(c->speed, "The %s is ", run->label);
    say_ratio(c, base->total.median, run->total.median);
    SAY(c->speed, " %s, and ", run->is_gpu ? "with transfers" : "in total");
    say_ratio(c, base->kernel.median, run->kernel.median);
    SAY(c->speed, " for the kernel alone, against the %s (%s", base->label, base->variant);
    if (base->threads > 0)
        SAY(c->speed, ", %d thread%s", base->threads, base->threads == 1 ? "" : "s");
    SAY(c->speed, ").");
    if (run->kernel.samples == 1 || base->kernel.samples == 1)
        SAY(c->speed, " This is rough: %s timed only once.",
            run->kernel.samples == base->kernel.samples ? "each was" : "one side was");
}
