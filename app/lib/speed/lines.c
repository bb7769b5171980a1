/* The lines of a script on which a GPU loses to a CPU. */
#include "core/error.h"
#include "core/format.h"
#include "speed/speed.h"

enum { MOST_NAMED = 3, MANY = 10 };
#define LEAST_SHARE 0.1    /* of the GPU's time, for a line to be worth naming */
#define SHORT_STEP_MS 0.02 /* is mostly its launch */

static double time_of(const ga_run_record *run, int32_t line)
{
    for (size_t i = 0; i < run->line_count; i++)
        if (run->lines[i].line == line)
            return run->lines[i].ms;
    return 0;
}

/* A wait also holds up the steps after it, whose time goes to other lines. */
static double loss_of(const ga_run_record *gpu, const ga_run_record *cpu, const ga_line_time *line)
{
    const double loss = line->ms - time_of(cpu, line->line);
    const bool matters = line->ms >= LEAST_SHARE * gpu->kernel.median || line->waits >= MANY;
    return matters && line->steps + line->waits > 0 ? loss : 0;
}

void ga_describe_losses(const ga_run_record *gpu, const ga_run_record *cpu, ga_comparison *c)
{
    const ga_line_time *named = NULL;
    for (int count = 0; count < MOST_NAMED; count++) {
        const ga_line_time *worst = NULL;
        for (const ga_line_time *line = gpu->lines; line && line < gpu->lines + gpu->line_count;
             line++) {
            const double loss = loss_of(gpu, cpu, line);
            if (loss > (worst ? loss_of(gpu, cpu, worst) : 0) &&
                (!named || loss < loss_of(gpu, cpu, named)))
                worst = line;
        }
        if (!(named = worst))
            return;
        GA_APPEND(c->losses, "%sLine %d ", count ? " " : "", worst->line);
        if (worst->waits >= MANY)
            GA_APPEND(c->losses, "waits for the host %s, and ",
                      ga_count_text(worst->waits, "time"));
        else if (worst->steps >= MANY && worst->ms < SHORT_STEP_MS * (double)worst->steps)
            GA_APPEND(c->losses, "launches %s, and ", ga_count_text(worst->steps, "small step"));
        GA_APPEND(c->losses, "takes %s against the %s's %s.", ga_ms_text(worst->ms), cpu->label,
                  ga_ms_text(time_of(cpu, worst->line)));
    }
}
