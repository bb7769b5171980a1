/* Timings in words: the speed-up, whether the GPU pays, and from how many steps on data that stays
 * on it. */
#include "core/format.h"
#include "ops/ops.h"
#include "speed/speed.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *ga_format_ratio(double base_ms, double ms, char text[GA_TEXT_SIZE])
{
    const double ratio = base_ms > ms ? base_ms / ms : ms / base_ms;
    if (ratio >= GA_NOTICEABLE_RATIO)
        ga_print(text, GA_TEXT_SIZE, "%s× %s", ga_figure_text(ratio),
                 base_ms > ms ? "faster" : "slower");
    else
        ga_print(text, GA_TEXT_SIZE, "about as fast");
    return text;
}

static void say_speed(const ga_run_record *run, const ga_run_record *base, ga_comparison *c)
{
    GA_APPEND(c->speed, "The %s is %s %s, and %s for the kernel alone", run->label,
              ga_ratio_text(base->total.median, run->total.median),
              run->is_gpu ? "with transfers" : "in total",
              ga_ratio_text(base->kernel.median, run->kernel.median));
}

void ga_append_baseline(char *text, size_t size, const char *label, const ga_run_record *base)
{
    ga_append(text, size, " The baseline is the %s (%s", label, base->variant);
    if (base->threads > 0)
        ga_append(text, size, ", %s", ga_count_text(base->threads, "thread"));
    ga_append(text, size, ").");
}

/* Ends the open sentence, then names the baseline and says how far the speed-up can be trusted. */
static void say_basis(const ga_run_record *run, const ga_run_record *base, char *text, size_t size)
{
    ga_print(text, size, ".");
    ga_append_baseline(text, size, base->label, base);
    if (run->kernel.samples == 1 || base->kernel.samples == 1)
        ga_append(text, size, " This is rough: %s timed only once.",
                  run->kernel.samples == base->kernel.samples ? "each was" : "one side was");
}

/* The repeats behind a total find their inputs in place. */
static void say_network(const ga_run_record *run, char *text, size_t size)
{
    if (run->network.samples == 0)
        return;
    ga_append(text, size, " The network takes %s of the total", ga_ms_text(run->network.median));
    if (run->sent_bytes == 0)
        ga_append(text, size, "; the inputs were there already.");
    else if (run->first_ms == run->total.median /* it was not repeated */)
        ga_append(text, size, ".");
    else
        ga_append(text, size, "; sending the inputs took another %s, once.",
                  ga_ms_text(run->send_ms));
}

static bool is_faster(double ms, double base_ms)
{
    return base_ms / ms >= GA_NOTICEABLE_RATIO;
}

/* The first step costs each side its total, and every further one its kernel. The GPU does not
 * win the first. */
static int64_t break_even(const ga_run_record *gpu, const ga_run_record *cpu)
{
    const double behind = fmax(gpu->total.median - cpu->total.median, 0);
    return 2 + (int64_t)(behind / (cpu->kernel.median - gpu->kernel.median));
}

static void weigh_gpu(const ga_run_record *gpu, const ga_run_record *cpu, ga_comparison *c)
{
    const char *total = ga_ratio_text(cpu->total.median, gpu->total.median);
    const char *kernel = ga_ratio_text(cpu->kernel.median, gpu->kernel.median);
    if (is_faster(gpu->total.median, cpu->total.median)) {
        c->break_even_steps = 1;
        GA_APPEND(c->worth, "The %s is worth it: %s, transfers included.", gpu->label, total);
        GA_APPEND(c->worth_detail, "The kernel alone is %s", kernel);
        return;
    }
    if (!is_faster(gpu->kernel.median, cpu->kernel.median)) {
        GA_APPEND(c->worth, "The %s is not worth it here: even the kernel alone is %s.", gpu->label,
                  is_faster(cpu->kernel.median, gpu->kernel.median) ? kernel : "no faster");
        if (gpu->kernel.median < GA_LAUNCH_BOUND_MS)
            GA_APPEND(c->worth_detail, "So little work does not repay the launch of a kernel. ");
    } else if (gpu->tiles > 1) {
        GA_APPEND(c->worth,
                  "The kernel is %s, but transfers eat the gain, and data that goes through in "
                  "%" PRId64 " tiles does not stay on the %s.",
                  kernel, gpu->tiles, gpu->label);
    } else {
        c->break_even_steps = break_even(gpu, cpu);
        GA_APPEND(c->worth,
                  "The kernel is %s, but transfers eat the gain; the %s wins from %" PRId64
                  " such steps per upload.",
                  kernel, gpu->label, c->break_even_steps);
    }
    GA_APPEND(c->worth_detail, "With transfers the %s is %s", gpu->label, total);
}

/* Between two CPUs or two GPUs it is the code that differs, so the kernels decide. */
static void weigh_peers(const ga_run_record *run, const ga_run_record *base, ga_comparison *c)
{
    const bool is_tie = !is_faster(run->kernel.median, base->kernel.median) &&
                        !is_faster(base->kernel.median, run->kernel.median);
    GA_APPEND(c->worth, "The %s's kernel is %s %s the %s's.", run->label,

              ga_ratio_text(base->kernel.median, run->kernel.median), is_tie ? "as" : "than",
              base->label);
    GA_APPEND(c->worth_detail, "%s, the %s is %s", run->is_gpu ? "With transfers" : "In total",
              run->label, ga_ratio_text(base->total.median, run->total.median));
}

static bool ran_alike(const ga_run_record *a, const ga_run_record *b)
{
    return a->is_gpu == b->is_gpu && strcmp(a->device, b->device) == 0 &&
           strcmp(a->variant, b->variant) == 0 && a->tiles == b->tiles &&
           memcmp(a->block, b->block, sizeof a->block) == 0;
}

void ga_describe_speed(ga_comparison *c)
{
    c->speed[0] = c->worth[0] = c->worth_detail[0] = c->losses[0] = '\0';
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
    if (strcmp(run->variant, GA_HOST_VARIANT) == 0) {
        GA_APPEND(c->speed, "The host works out scalars for both sides, so there is no speed-up.");
        GA_APPEND(c->worth, "%s", c->speed);
        return;
    }
    if (run->is_gpu && !base->is_gpu)
        ga_describe_losses(run, base, c);
    if (ran_alike(run, base)) {
        GA_APPEND(c->speed, "Both sides ran the same code (%s), so there is no speed-up.",
                  run->variant);
        GA_APPEND(c->worth, "%s", c->speed);
        return;
    }
    char basis[sizeof c->worth_detail];
    say_basis(run, base, basis, sizeof basis);
    say_network(run, basis, sizeof basis);
    say_speed(run, base, c);
    (run->is_gpu == base->is_gpu ? weigh_peers : weigh_gpu)(run, base, c);
    GA_APPEND(c->speed, "%s", basis);
    GA_APPEND(c->worth_detail, "%s", basis);
    for (int i = 0; i < 2; i++)
        if (c->verdicts[i] == GA_IMPRECISE)
            GA_APPEND(c->worth_detail, " The %s's result is imprecise.", c->runs[i]->label);
}
