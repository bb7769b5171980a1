
#include "core/format.h"
#include "report/report.h"
#include "speed/speed.h"

#include <inttypes.h>

static ga_fact *add(ga_fact_list *facts, const char *name, const char *value)
{
    ga_fact *fact = &facts->items[facts->count++];
    *fact = (ga_fact){.name = name};
    GA_APPEND(fact->value, "%s", value ? value : "");
    return fact;
}

#define ADD_IF(applies, facts, name, ...) add(facts, name, (applies) ? ga_text(__VA_ARGS__) : NULL)

const char *ga_input_place(const ga_report_input *input)
{
    if (input->path || input->expression)
        return input->path ? input->path : input->expression;
    return input->origin ? input->origin : "in no file";
}

void ga_setting_facts(const ga_report *r, ga_fact_list *facts)
{
    const ga_run_options *options = r->options;
    facts->count = 0;
    add(facts, "Outputs", r->job->outputs);
    add(facts, "Result", ga_array_text(r->shape, r->comparison->pages));
    add(facts, "Type", r->job->dtype == GA_DTYPE_AUTO ? "as loaded" : ga_dtype_name(r->job->dtype));
    add(facts, "Seed", ga_text("%" PRIu64, r->job->seed));
    add(facts, "Block",
        !r->given && options->block_x > 0 ? ga_dims_text(options->block_x, options->block_y)
                                          : NULL);
    add(facts, "Memory budget",
        !r->given && options->memory > 0 ? ga_bytes_text(options->memory) : NULL);
}

static void add_list(ga_fact_list *facts, const char *name, const char *const *items, size_t count)
{
    ga_fact *fact = add(facts, name, NULL);
    for (size_t i = 0; i < count; i++)
        GA_APPEND(fact->value, "%s%s", i > 0 ? ", " : "", items[i]);
}

void ga_kernel_facts(const ga_report *r, ga_fact_list *facts)
{
    static const ga_kernel_spec none;
    const ga_kernel_spec *kernel = r->kernel ? r->kernel : &none;
    facts->count = 0;
    add(facts, "Kernel file", r->kernel_path ? r->kernel_path : kernel->file_name);
    add(facts, "Launcher", kernel->entry);
    add_list(facts, "Arguments", kernel->arguments, kernel->argument_count);
    add_list(facts, "Defines", kernel->defines, kernel->define_count);
    add(facts, "Block formula", kernel->block);
    add(facts, "Grid formula", kernel->grid);
    add(facts, "Dynamic shared memory", kernel->shared);
    add(facts, "Result at the start",
        !r->kernel            ? NULL
        : kernel->zero_result ? "zeroed"
                              : "not zeroed");
    add(facts, "Fast math", !r->kernel ? NULL : kernel->fast_math ? "on" : "off");
}

static const char *verdict_text(const ga_comparison *c, ga_verdict verdict)
{
    return c->is_unjudged ? "not checked" : ga_verdict_name(verdict);
}

static void add_digits(const ga_report *r, ga_fact_list *facts)
{
    const ga_comparison *c = r->comparison;
    ADD_IF(c->digits > 0, facts, "Digits checked", "%d%s", c->digits,
           c->cancels ? ", of the terms that cancel" : "");
    ADD_IF(c->undecided_cells > 0, facts, "Undecided cells", "%" PRId64, c->undecided_cells);
    size_t bytes = 0;
    const char *step = ga_comparison_step(c, r->job->expression, &bytes);
    ga_fact *fact = add(facts, "Undecided step", NULL);
    if (step) {
        GA_APPEND(fact->value, "%.*s", (int)bytes, step);
        GA_APPEND(fact->remark, "from character %" PRId64, c->step_column);
    }
}

/* The names stay, so that the lists of any two runs line up. */
static void blank_if_unjudged(const ga_comparison *c, ga_fact_list *facts, size_t first)
{
    for (size_t i = first; c->is_unjudged && i < facts->count; i++)
        facts->items[i].value[0] = '\0';
}

void ga_verdict_facts(const ga_report *r, ga_fact_list *facts)
{
    const ga_comparison *c = r->comparison;
    facts->count = 0;
    add(facts, "Verdict", verdict_text(c, c->verdict));
    const size_t findings = facts->count;
    add(facts, "Cause", ga_cause_name(c->cause));
    ga_fact *parting =
        ADD_IF(c->parting_line > 0, facts, "The sides part", "line %" PRId64, c->parting_line);
    if (c->parting_pass > 0)
        GA_APPEND(parting->remark, "in pass %" PRId64 " of its loop", c->parting_pass);
    add(facts, "Checked", c->is_sampled ? "a sample" : "every cell");
    add_digits(r, facts);
    ga_fact *cells = add(facts, "Differing cells", NULL);
    GA_APPEND(cells->value, "%" PRId64 " of %" PRId64, c->differing_cells,
              r->shape.rows * r->shape.cols);
    add(facts, "Largest difference", ga_figure_text(c->max_difference));
    ADD_IF(c->verdict != GA_IDENTICAL || c->max_error[0] > 0, facts, "Worst cell", "%s",
           ga_place_text(c->worst_row, c->worst_col, c->page_rows));
    add(facts, "Closer to exact", c->closer >= 0 ? c->runs[c->closer]->label : NULL);
    blank_if_unjudged(c, facts, findings);
}

static void add_time(ga_fact_list *facts, const char *name, ga_time time, bool applies)
{
    ga_fact *fact = add(facts, name, applies ? ga_ms_text(time.median) : NULL);
    fact->is_measured = true;
    if (applies)
        fact->time = time;
    if (applies && time.samples > 1)
        GA_APPEND(fact->remark, "quartiles %s to %s, %" PRId64 " samples", ga_ms_text(time.q1),
                  ga_ms_text(time.q3), time.samples);
}

static void add_measure(ga_fact_list *facts, const char *name, const char *value,
                        const char *remark)
{
    ga_fact *fact = add(facts, name, value);
    fact->is_measured = true;
    GA_APPEND(fact->remark, "%s", value ? remark : "");
}

static void add_timings(ga_fact_list *facts, const ga_run_record *run, bool is_timed)
{
    add_time(facts, "Total", run->total, is_timed);
    add_time(facts, "Upload", run->upload, is_timed && run->is_gpu);
    add_time(facts, "Kernel", run->kernel, is_timed);
    add_time(facts, "Download", run->download, is_timed && run->is_gpu);
    add_time(facts, "Network", run->network, run->network.samples > 0);
    add_measure(facts, "Sending the inputs", run->sent_bytes > 0 ? ga_ms_text(run->send_ms) : NULL,
                "once; in the first pass");
    add_measure(facts, "Rate", is_timed ? ga_format_rate(run, GA_TEMPORARY_TEXT) : NULL,
                "of the kernel alone");
    add_measure(facts, "Share of peak", is_timed && run->share > 0 ? run->share_sentence : NULL,
                run->share_remark);
    add_measure(facts, "First pass", is_timed ? ga_ms_text(run->first_ms) : NULL,
                "before any buffer was reused");
    add_measure(facts, "Set-up", is_timed ? ga_ms_text(run->setup_ms) : NULL,
                "once; not in the total");
}

void ga_side_facts(const ga_report *r, int side, ga_fact_list *facts)
{
    const ga_comparison *c = r->comparison;
    const ga_run_record *run = c->runs[side];
    facts->count = 0;
    ga_fact *device = add(facts, "Device", run->device[0] ? run->device_name : "another program");
    GA_APPEND(device->remark, "%s", run->device);
    add(facts, "Variant", run->variant);
    add(facts, "Verdict", verdict_text(c, c->verdicts[side]));
    const size_t findings = facts->count;
    add(facts, "Largest error", ga_figure_text(c->max_error[side]));
    ADD_IF(c->wrong_cells[0] + c->wrong_cells[1] > 0, facts, "Wrong cells", "%" PRId64,
           c->wrong_cells[side]);
    ADD_IF(c->digits > 0 || c->right_digits[side] > 0, facts, "Right digits", "%d",
           c->right_digits[side]);
    blank_if_unjudged(c, facts, findings);
    add_timings(facts, run, !r->given);
    ADD_IF(run->threads > 0, facts, "Threads", "%d", run->threads);
    ADD_IF(run->grid[0] > 0, facts, "Grid", "%d×%d blocks of %d×%d", run->grid[0], run->grid[1],
           run->block[0], run->block[1]);
    ADD_IF(run->tiles > 1, facts, "Tiles", "%" PRId64, run->tiles);
}
