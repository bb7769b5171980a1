/* Whether the GPU pays, and from how many steps on data that stays on it. */
#include "speed/speed.h"

#include <inttypes.h>
#include <math.h>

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
    char total[GA_TEXT_SIZE];
    char kernel[GA_TEXT_SIZE];
    ga_format_ratio(cpu->total.median, gpu->total.median, total);
    ga_format_ratio(cpu->kernel.median, gpu->kernel.median, kernel);
    if (is_faster(gpu->total.median, cpu->total.median)) {
        c->break_even_steps = 1;
        GA_SAY(c->worth, "The %s is worth it: %s, transfers included.", gpu->label, total);
        GA_SAY(c->worth_detail, "The kernel alone is %s", kernel);
        return;
    }
    if (!is_faster(gpu->kernel.median, cpu->kernel.median)) {
        GA_SAY(c->worth, "The %s is not worth it here: even the kernel alone is %s.", gpu->label,
               is_faster(cpu->kernel.median, gpu->kernel.median) ? kernel : "no faster");
        if (gpu->kernel.median < GA_LAUNCH_BOUND_MS)
            GA_SAY(c->worth_detail, "So little work does not repay the launch of a kernel. ");
    } else if (gpu->tiles > 1) {
        GA_SAY(c->worth,
               "The kernel is %s, but transfers eat the gain, and data that goes through in "
               "%" PRId64 " tiles does not stay on the %s.",
               kernel, gpu->tiles, gpu->label);
    } else {
        c->break_even_steps = break_even(gpu, cpu);
        GA_SAY(c->worth,
               "The kernel is %s, but transfers eat the gain; the %s wins from %" PRId64
               " such steps per upload.",
               kernel, gpu->label, c->break_even_steps);
    }
    GA_SAY(c->worth_detail, "With transfers the %s is %s", gpu->label, total);
}

/* Between two CPUs or two GPUs it is the code that differs, so the kernels decide. */
static void weigh_peers(const ga_run_record *run, const ga_run_record *base, ga_comparison *c)
{
    char ratio[GA_TEXT_SIZE];
    const bool is_tie = !is_faster(run->kernel.median, base->kernel.median) &&
                        !is_faster(base->kernel.median, run->kernel.median);
    GA_SAY(c->worth, "The %s's kernel is %s %s the %s's.", run->label,

           ga_format_ratio(base->kernel.median, run->kernel.median, ratio), is_tie ? "as" : "than",
           base->label);
    GA_SAY(c->worth_detail, "%s it is %s", run->is_gpu ? "With transfers" : "In total",
           ga_format_ratio(base->total.median, run->total.median, ratio));
}

void ga_describe_worth(const ga_run_record *run, const ga_run_record *base, ga_comparison *c)
{
    (run->is_gpu == base->is_gpu ? weigh_peers : weigh_gpu)(run, base, c);
}
