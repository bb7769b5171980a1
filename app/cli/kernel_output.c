/* What the compiler, the plan and the sanitizer say of a kernel, as text and as JSON. */
#include "cli/cli.h"

#include <string.h>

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
    if (function->is_launcher) {
        printf("%s, a launcher\n", function->signature);
        return;
    }
    printf("%s\n  %d registers, %d bytes of shared memory, %d bytes spilled\n", function->signature,
           function->registers, function->shared_bytes + (plan ? plan->shared_bytes : 0),
           function->spill_bytes);
    if (has_occupancy(plan))
        printf("  %s\n", plan->occupancy.sentence);
}

void print_bindings(const ga_function *function, const ga_kernel_plan *plan)
{
    int widths[2] = {0, 0};
    for (size_t i = 0; i < plan->binding_count; i++) {
        const int lengths[] = {(int)strlen(function->parameters[i]->name),
                               (int)strlen(plan->bindings[i]->value)};
        for (int k = 0; k < 2; k++)
            widths[k] = lengths[k] > widths[k] ? lengths[k] : widths[k];
    }
    for (size_t i = 0; i < plan->binding_count; i++) {
        const ga_binding *b = plan->bindings[i];
        printf("  %-*s %s %-*s  %s", widths[0], function->parameters[i]->name,
               b->value[0] ? "=" : " ", widths[1], b->value, b->meaning);
        printf(b->origin == GA_UNBOUND ? "%s\n" : " (%s)\n", ga_origin_name(b->origin));
    }
}

static const char *sides_text(const int32_t sides[3], char text[GA_TEXT_SIZE])
{
    (void)snprintf(text, GA_TEXT_SIZE,
                   sides[2] > 1   ? "%dx%dx%d"
                   : sides[1] > 1 ? "%dx%d"
                                  : "%d",
                   sides[0], sides[1], sides[2]);
    return text;
}

void print_launches(const ga_launch_time *launches, size_t count)
{
    if (count > 0)
        printf("\nOn the GPU:\n  %6s  %-13s %-10s %-10s %s\n", "Count", "Grid", "Block", "Each",
               "What");
    for (const ga_launch_time *l = launches; l < launches + count; l++) {
        char grid[GA_TEXT_SIZE] = "";
        char block[GA_TEXT_SIZE] = "";
        const char *time = MS_TEXT(l->ms / (double)l->count);
        const bool is_kernel = l->grid[0] > 0;
        printf("  %6lld  %-13s %-10s %-*s %s", (long long)l->count,
               is_kernel ? sides_text(l->grid, grid) : "",
               is_kernel ? sides_text(l->block, block) : "", strstr(time, "µ") ? 11 : 10, time,
               l->name);
        if (is_kernel)
            printf(", %d registers%s%s%s", l->registers, l->shared_bytes ? ", " : "",
                   l->shared_bytes ? BYTES_TEXT(l->shared_bytes) : "",
                   l->shared_bytes ? " shared" : "");
        else if (l->bytes > 0)
            printf(", %s", BYTES_TEXT(l->bytes));
        putchar('\n');
    }
}

void print_examination(const char *title, const ga_examination *examination)
{
    printf("\n%s%s%s%s\n", title, examination->headline, examination->detail[0] ? " " : "",
           examination->detail);
    for (size_t i = 0; i < examination->defect_count; i++)
        printf("  %s\n", examination->defects[i]->sentence);
}

json_t *launches_to_json(const ga_launch_time *launches, size_t count)
{
    json_t *all = json_array();
    for (const ga_launch_time *l = launches; l < launches + count; l++) {
        json_t *one = json_pack("{s:s, s:I, s:f}", "name", l->name, "count", (json_int_t)l->count,
                                "ms", l->ms);
        json_object_update_new(
            one, l->grid[0] > 0 ? json_pack("{s:[i, i, i], s:[i, i, i], s:i, s:i}", "grid",
                                            l->grid[0], l->grid[1], l->grid[2], "block",
                                            l->block[0], l->block[1], l->block[2], "registers",
                                            l->registers, "shared_bytes", l->shared_bytes)
                                : json_pack("{s:I}", "bytes", (json_int_t)l->bytes));
        json_array_append_new(all, one);
    }
    return all;
}

json_t *examination_to_json(const ga_examination *examination)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < examination->defect_count; i++) {
        const ga_defect *d = examination->defects[i];
        json_array_append_new(
            findings,
            json_pack("{s:s, s:s?, s:s?, s:o?, s:o?, s:I, s:b, s:s}", "cause",
                      ga_cause_name(d->cause), "tool", d->tool[0] ? d->tool : NULL, "file",
                      d->file[0] ? d->file : NULL, "line", d->line ? json_integer(d->line) : NULL,
                      "other_line", d->other_line ? json_integer(d->other_line) : NULL, "count",
                      (json_int_t)d->count, "noticed", d->is_noticed, "sentence", d->sentence));
    }
    return json_pack("{s:s?, s:s?, s:s, s:s, s:o}", "verdict",
                     examination->verdict == GA_ROUNDING ? NULL
                                                         : ga_verdict_name(examination->verdict),
                     "cause", ga_cause_name(examination->cause), "headline", examination->headline,
                     "detail", examination->detail, "findings", findings);
}

static json_t *function_to_json(const ga_function *f)
{
    return json_pack("{s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i}", "name", f->name, "signature",
                     f->signature, "line", f->line, "registers", f->registers, "shared_bytes",
                     f->shared_bytes, "local_bytes", f->local_bytes, "spill_bytes", f->spill_bytes,
                     "max_threads", f->max_threads);
}

static json_t *bindings_to_json(const ga_function *function, const ga_kernel_plan *plan)
{
    json_t *all = json_array();
    for (size_t i = 0; i < plan->binding_count; i++) {
        const ga_binding *b = plan->bindings[i];
        const char *const texts[] = {b->value, b->meaning,    ga_origin_name(b->origin),
                                     b->doubt, b->suggestion, b->problem};
        static const char *const keys[] = {"value", "meaning",    "origin",
                                           "doubt", "suggestion", "problem"};
        json_t *one = json_pack("{s:s}", "name", function->parameters[i]->name);
        for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
            json_object_set_new(one, keys[k], texts[k][0] ? json_string(texts[k]) : json_null());
        json_array_append_new(all, one);
    }
    return all;
}

static json_t *plan_to_json(const ga_function *function, const ga_kernel_plan *plan)
{
    const ga_launch_shape *shape = &plan->shape;
    const ga_occupancy *o = &plan->occupancy;
    json_t *arguments = json_object();
    for (size_t i = 0; i < plan->binding_count; i++)
        json_object_set_new(arguments, function->parameters[i]->name,
                            json_string(plan->bindings[i]->value));
    json_t *object = json_pack("{s:s, s:b, s:o}", "function", function->name, "launcher",
                               function->is_launcher, "arguments", arguments);
    if (function->is_launcher)
        return object;
    json_object_update_new(
        object,
        json_pack("{s:[i, i], s:[i, i], s:i, s:i, s:i, s:f, s:i, s:s}", "grid", shape->grid[0],
                  shape->grid[1], "block", shape->block[0], shape->block[1], "grid_z", plan->grid_z,
                  "block_z", plan->block_z, "dynamic_shared_bytes", plan->shared_bytes, "occupancy",
                  (double)o->warps / o->max_warps, "blocks_per_multiprocessor", o->blocks,
                  "occupancy_limit", ga_resource_name(o->limit)));
    return object;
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
    const ga_function *chosen = plan ? program->chosen : NULL;
    return json_pack(
        "{s:b, s:i, s:o, s:o, s:o?, s:o?}", "compiled", program->is_compiled, "architecture",
        program->architecture, "diagnostics", diagnostics, "functions", functions, "launch",
        chosen && (has_occupancy(plan) || chosen->is_launcher) ? plan_to_json(chosen, plan) : NULL,
        "bindings", chosen ? bindings_to_json(chosen, plan) : NULL);
}
