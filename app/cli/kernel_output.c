/* What the compiler and the trials say of a kernel, as text and as JSON. */
#include "cli/cli.h"

void print_diagnostics(const ga_program *program, const char *file_name)
{
    for (size_t i = 0; i < program->diagnostic_count; i++) {
        const ga_diagnostic *d = program->diagnostics[i];
        if (d->line > 0)
            (void)fprintf(stderr, "%s:%d:%d: %s: %s\n", file_name, d->line,
                          d->column > 0 ? d->column : 1, d->is_error ? "error" : "warning",
                          d->message);
    }
}

static bool has_occupancy(const ga_kernel_plan *plan)
{
    return plan && plan->occupancy.max_warps > 0;
}

void print_function(const ga_function *function, const ga_kernel_plan *plan)
{
    printf("%s\n  %d registers, %d bytes of shared memory, %d bytes spilled\n", function->signature,
           function->registers, function->shared_bytes + (plan ? plan->shared_bytes : 0),
           function->spill_bytes);
    if (has_occupancy(plan))
        printf("  %s\n", plan->occupancy.sentence);
}

static const ga_trial *trial_with(const ga_trials *trials, int32_t x, int32_t y)
{
    for (size_t i = 0; i < trials->count; i++)
        if (trials->trials[i]->shape.block[0] == x && trials->trials[i]->shape.block[1] == y)
            return trials->trials[i];
    return NULL;
}

static void print_block_table(const ga_trials *trials)
{
    enum { MOST = 1024 };
    printf("Time over the best, with x across and y down:\n    ");
    for (int32_t x = 1; x <= MOST; x *= 2)
        printf("%7d", x);
    const ga_trial *last = trials->trials[trials->count - 1];
    for (int32_t y = 1; y <= last->shape.block[1]; y *= 2) {
        printf("\n%4d", y);
        for (int32_t x = 1; x * y <= MOST; x *= 2) {
            const ga_trial *trial = trial_with(trials, x, y);
            if (trial && trial != trials->notable && trial->verdict != GA_WRONG)
                printf("%7.2f", trial->slowdown);
            else
                printf("%7s", !trial ? "" : trial == trials->notable ? "best" : "wrong");
        }
    }
    putchar('\n');
}

void print_trials(const ga_trials *trials, bool are_blocks)
{
    printf("\n%s: %s %s\n", are_blocks ? "Block shapes" : "Stress", trials->headline,
           trials->detail);
    if (are_blocks && trials->count > 1)
        print_block_table(trials);
}

static json_t *function_to_json(const ga_function *f)
{
    return json_pack("{s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i}", "name", f->name, "signature",
                     f->signature, "line", f->line, "registers", f->registers, "shared_bytes",
                     f->shared_bytes, "local_bytes", f->local_bytes, "spill_bytes", f->spill_bytes,
                     "max_threads", f->max_threads);
}

static json_t *plan_to_json(const ga_function *function, const ga_kernel_plan *plan)
{
    const ga_launch_shape *shape = &plan->shape;
    const ga_occupancy *o = &plan->occupancy;
    json_t *arguments = json_object();
    for (size_t i = 0; i < plan->binding_count; i++)
        json_object_set_new(arguments, function->parameters[i]->name,
                            json_string(plan->bindings[i]->value));
    return json_pack("{s:s, s:o, s:[i, i], s:[i, i], s:i, s:f, s:i, s:s}", "function",
                     function->name, "arguments", arguments, "grid", shape->grid[0], shape->grid[1],
                     "block", shape->block[0], shape->block[1], "dynamic_shared_bytes",
                     plan->shared_bytes, "occupancy", (double)o->warps / o->max_warps,
                     "blocks_per_multiprocessor", o->blocks, "occupancy_limit",
                     ga_resource_name(o->limit));
}

json_t *program_to_json(const ga_program *program, const ga_kernel_plan *plan)
{
    json_t *diagnostics = json_array();
    json_t *functions = json_array();
    for (size_t i = 0; i < program->diagnostic_count; i++) {
        const ga_diagnostic *d = program->diagnostics[i];
        json_array_append_new(diagnostics,
                              json_pack("{s:s, s:i, s:i, s:s}", "severity",
                                        d->is_error ? "error" : "warning", "line", d->line,
                                        "column", d->column, "message", d->message));
    }
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i]->is_compiled)
            json_array_append_new(functions, function_to_json(program->functions[i]));
    return json_pack("{s:b, s:i, s:o, s:o, s:o?}", "compiled", program->is_compiled, "architecture",
                     program->architecture, "diagnostics", diagnostics, "functions", functions,
                     "launch", has_occupancy(plan) ? plan_to_json(program->chosen, plan) : NULL);
}

static json_t *trial_to_json(const ga_trial *trial, bool is_block)
{
    const ga_launch_shape *shape = &trial->shape;
    json_t *object = json_pack("{s:s, s:s, s:s}", "title", trial->title, "verdict",
                               ga_verdict_name(trial->verdict), "sentence", trial->sentence);
    json_object_update_new(
        object, is_block
                    ? json_pack("{s:[i, i], s:o?, s:f}", "block", shape->block[0], shape->block[1],
                                "ms", trial->slowdown > 0 ? json_real(trial->kernel.median) : NULL,
                                "occupancy", trial->occupancy)
                    : json_pack("{s:I, s:I, s:b}", "rows", (json_int_t)shape->rows, "cols",
                                (json_int_t)shape->cols, "varies", trial->varies));
    return object;
}

json_t *trials_to_json(const ga_trials *trials, bool are_blocks)
{
    json_t *all = json_array();
    for (size_t i = 0; i < trials->count; i++)
        json_array_append_new(all, trial_to_json(trials->trials[i], are_blocks));
    const bool has_notable = trials->notable && (are_blocks || trials->verdict == GA_WRONG);
    return json_pack(
        "{s:s, s:s, s:s, s:o?, s:o}", "verdict", ga_verdict_name(trials->verdict), "headline",
        trials->headline, "detail", trials->detail, are_blocks ? "best" : "smallest_failing",
        has_notable ? trial_to_json(trials->notable, are_blocks) : NULL, "trials", all);
}
