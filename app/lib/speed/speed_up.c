/* Timings in words. */
#include "core/format.h"
#include "speed/speed.h"

#include <string.h>

const char *ga_format_ratio(double base_ms, double ms, char text[GA_TEXT_SIZE])
{
    char figure[GA_TEXT_SIZE];
    const double ratio = base_ms > ms ? base_ms / ms : ms / base_ms;
    if (ratio >= GA_NOTICEABLE_RATIO)
        ga_print(text, GA_TEXT_SIZE, "%s× %s", ga_format_figure(ratio, figure),
                 base_ms > ms ? "faster" : "slower");
    else
        ga_print(text, GA_TEXT_SIZE, "about as fast");
    return text;
}

static void say_speed(const ga_run_record *run, const ga_run_record *base, ga_comparison *c)
{
    char total[GA_TEXT_SIZE];
    char kernel[GA_TEXT_SIZE];
    GA_SAY(c->speed, "The %s is %s %s, and %s for the kernel alone", run->label,
           ga_format_ratio(base->total.median, run->total.median, total),
           run->is_gpu ? "with transfers" : "in total",
           ga_format_ratio(base->kernel.median, run->kernel.median, kernel));
}

/* What a speed-up is against, and how far it can be trusted. */
static void say_basis(const ga_run_record *run, const ga_run_record *base, char *text, size_t size)
{
    ga_print(text, size, ", against the %s (%s", base->label, base->variant);
    if (base->threads > 0)
        ga_append(text, size, ", %d thread%s", base->threads, base->threads == 1 ? "" : "s");
    ga_append(text, size, ").");
    if (run->kernel.samples == 1 || base->kernel.samples == 1)
        ga_append(text, size, " This is rough: %s timed only once.",
                  run->kernel.samples == base->kernel.samples ? "each was" : "one side was");
}

/* The repeats behind a total find their inputs in place. */
static void say_network(const ga_run_record *run, char *text, size_t size)
{
    char ms[GA_TEXT_SIZE];
    if (run->network.samples == 0)
        return;
    ga_append(text, size, " The network takes %s of the total",
              ga_format_ms(run->network.median, ms));
    if (run->sent_bytes == 0)
        ga_append(text, size, "; the inputs were there already.");
    else if (run->first_ms == run->total.median /* it was not repeated */)
        ga_append(text, size, ".");
    else
        ga_append(text, size, "; sending the inputs took another %s, once.",
                  ga_format_ms(run->send_ms, ms));
}

static bool ran_alike(const ga_run_record *a, const ga_run_record *b)
{
    return a->is_gpu == b->is_gpu && strcmp(a->device, b->device) == 0 &&
           strcmp(a->variant, b->variant) == 0 && a->tiles == b->tiles &&
           memcmp(a->block, b->block, sizeof a->block) == 0;
}

void ga_describe_speed(ga_comparison *c)
{
    c->speed[0] = c->worth[0] = c->worth_detail[0] = '\0';
    c->break_even_steps = 0;
    for (int i = 0; i < 2; i++)
        if (c->verdicts[i] == GA_WRONG)
            ga_withdraw_share(c->runs[i]);
    c->roofline = ga_roofline_of(c->runs[0], c->runs[1]);

    /* The sentences are about the GPU, whichever side it is on. */
    const int side = c->runs[0]->is_gpu && !c->runs[1]->is_gpu ? 0 : 1;
    const ga_run_record *run = c->runs[side];
    const ga_run_record *base = c->runs[!side];
    if (c->verdict == GA_WRONG || run->kernel.median <= 0 || base->kernel.median <= 0)
        return;
    if (ran_alike(run, base)) {
        GA_SAY(c->speed, "Both sides ran the same code (%s), so there is no speed-up.",
               run->variant);
        GA_SAY(c->worth, "%s", c->speed);
        return;
    }
    char basis[sizeof c->worth_detail];
    say_basis(run, base, basis, sizeof basis);
    say_network(run, basis, sizeof basis);
    say_speed(run, base, c);
    ga_describe_worth(run, base, c);
    GA_SAY(c->speed, "%s", basis);
    GA_SAY(c->worth_detail, "%s", basis);
    for (int i = 0; i < 2; i++)
        if (c->verdicts[i] == GA_IMPRECISE)
            GA_SAY(c->worth_detail, " The %s's result is imprecise.", c->runs[i]->label);
}
