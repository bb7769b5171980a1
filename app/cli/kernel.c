#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* Everything that the command makes. */
typedef struct lab {
    char *source;
    bool has_chosen_device;
    json_t *printed; /* kept for the JSON; else NULL */
    ga_program *program;
    ga_kernel_plan *plan;
    ga_comparison *comparison;
    ga_trials *stress, *blocks;
} lab;

static void take_print(void *user, const char *text)
{
    const lab *l = user;
    if (l->printed)
        json_string_set(l->printed, text);
    (void)fputs(text, l->printed ? stderr : stdout);
}

/* The lesson fills in what the options leave open. */
static void follow_lesson(const console *c, ga_request *r)
{
    const ga_kernel_spec *own = c->lesson->kernel;
    ga_kernel_spec *kernel = r->kernel;
    r->job->expression = r->job->expression ? r->job->expression : c->lesson->expression;
    kernel->source = own->source;
    kernel->file_name = own->file_name;
    kernel->variant = kernel->variant ? kernel->variant : own->variant;
    kernel->grid = kernel->grid ? kernel->grid : own->grid;
    kernel->shared = kernel->shared ? kernel->shared : own->shared;
    kernel->zero_result |= own->zero_result;
    if (kernel->block_x == 0) {
        kernel->block_x = own->block_x;
        kernel->block_y = own->block_y;
    }
}

static ga_status complete_spec(console *c, ga_request *r, lab *l)
{
    ga_kernel_spec *kernel = r->kernel;
    kernel->print = take_print;
    kernel->print_user = l;
    r->compile_only |= r->prints_ptx;
    l->has_chosen_device = kernel->device != NULL;
    if (!kernel->device && !r->compile_only)
        kernel->device = "cuda:0";
    if (c->lesson)
        follow_lesson(c, r);
    if (!c->kernel_file)
        return GA_OK;
    const ga_status status = ga_source_text_read(c->kernel_file, &l->source, &c->error);
    kernel->source = l->source;
    kernel->file_name = c->kernel_file;
    return status;
}

static ga_status refuse_plan(console *c, const lab *l)
{
    ga_error *error = &c->error;
    refuse(error, "%s", l->plan->problem);
    const char *joint = " Perhaps:";
    for (size_t i = 0; l->program->chosen && i < l->plan->binding_count; i++) {
        if (!l->plan->bindings[i]->suggestion[0])
            continue;
        refuse(error, "%s%s --arg %s=%s", error->message, joint,
               l->program->chosen->parameters[i]->name, l->plan->bindings[i]->suggestion);
        joint = "";
    }
    if (l->program->is_compiled && !l->program->chosen && l->program->function_count > 0)
        refuse(error, "%s\nName it, or give its number, with --function.", error->message);
    return GA_BAD_INPUT;
}

/* Compiling with no expected result lists the kernels, and needs only a block that is possible. */
static bool needs_plan(const ga_request *r, const ga_program *program)
{
    const ga_kernel_spec *spec = r->kernel;
    if (!r->compile_only || r->job->expression)
        return true;
    if (program->chosen)
        return (int64_t)spec->block_x * (spec->block_y ? spec->block_y : 1) >
               program->chosen->max_threads;
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i]->is_compiled)
            return spec->function != NULL;
    return true;
}

/* Without a GPU, mistakes in the source and in the arguments are still told first. */
static ga_status compile_and_plan(console *c, ga_request *r, lab *l)
{
    ga_kernel_spec spec = *r->kernel;
    ga_status status = ga_program_compile(c->session, &spec, &c->observer, &l->program, &c->error);
    spec.device = NULL;
    if (status == GA_NO_DEVICE && r->kernel->device)
        status = ga_program_compile(c->session, &spec, &c->observer, &l->program, &c->error);
    TRY(status);
    console_clear_progress(c);
    print_diagnostics(l->program, spec.file_name);
    if (l->program->remark[0])
        c->observer.note(c, l->program->remark);
    TRY(ga_kernel_plan_create(l->program, &spec, r->job, &l->plan, &c->error));
    if (l->plan->problem[0] && needs_plan(r, l->program))
        return refuse_plan(c, l);
    if (r->compile_only && l->plan->remark[0])
        c->observer.note(c, l->plan->remark);
    if (r->compile_only && !r->job->expression && (spec.grid || spec.argument_count > 0))
        c->observer.note(c, "The grid and the arguments are checked only with --expect.");
    return GA_OK;
}

static void print_compilation(const ga_request *r, const lab *l)
{
    const ga_program *program = l->program;
    if (r->prints_ptx) {
        (void)fputs(program->ptx, stdout);
        return;
    }
    printf("Compiled for sm_%d.\n", program->architecture);
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i]->is_compiled)
            print_function(program->functions[i],
                           program->functions[i] == program->chosen ? l->plan : NULL);
        else
            printf("%s\n  not compiled: a template needs its arguments in --function, and #if may "
                   "hide it\n",
                   program->functions[i]->signature);
}

static ga_status launch(console *c, ga_request *r, lab *l)
{
    const ga_kernel_spec *spec = r->kernel;
    if (c->lesson && !c->kernel_file)
        c->observer.note(c, c->lesson->description);
    ga_status status =
        ga_request_perform(c->session, r, NULL, &c->observer, &l->comparison, &c->error);
    if (status == GA_OK && r->stress)
        status = ga_kernel_stress(c->session, spec, r->job, &c->observer, &l->stress, &c->error);
    if (status == GA_OK && r->try_blocks)
        status =
            ga_kernel_try_blocks(c->session, spec, r->job, &c->observer, &l->blocks, &c->error);
    console_clear_progress(c);
    if (status == GA_NO_DEVICE && !l->has_chosen_device)
        c->observer.note(
            c,
            "--compile-only needs no GPU, and --device ssh://HOST/cuda:0 takes another machine's.");
    return status;
}

static json_t *lab_to_json(const ga_request *r, const lab *l)
{
    json_t *object = program_to_json(l->program, l->plan);
    json_object_set(object, "output", l->printed);
    if (r->prints_ptx)
        json_object_set_new(object, "ptx", json_string(l->program->ptx));
    if (l->blocks)
        json_object_set_new(object, "blocks", trials_to_json(l->blocks, true));
    if (l->stress)
        json_object_set_new(object, "stress", trials_to_json(l->stress, false));
    if (l->stress && l->stress->verdict == GA_WRONG && l->comparison->verdict != GA_WRONG)
        json_object_update_new(object, json_pack("{s:s, s:s, s:i, s:i, s:i, s:n}", "verdict",
                                                 ga_verdict_name(GA_WRONG), "sentence",
                                                 l->stress->headline, "digits", 0, "right_digits",
                                                 0, "undecided_cells", 0, "step"));
    return object;
}

static void deliver_trials(console *c, const ga_request *r, const ga_trials *trials,
                           bool are_blocks)
{
    char reason[GA_REASON_SIZE];
    if (trials && !r->as_json)
        print_trials(trials, are_blocks);
    if (trials && !ga_trials_meet(trials, r->requirement, reason))
        fall_short(c, reason);
}

static ga_status deliver_verdict(console *c, const ga_request *r, const lab *l)
{
    json_t *more = r->as_json ? lab_to_json(r, l) : NULL;
    ga_job *job = NULL;
    ga_status status = ga_job_create(r->job, NULL, &job, &c->error);
    if (status == GA_OK)
        status = deliver_comparison(c, job, l->comparison, more);
    ga_job_free(job);
    json_decref(more);
    if (l->stress && l->stress->verdict == GA_WRONG)
        c->exit_status = EXIT_WRONG;
    if (!r->as_json) {
        putchar('\n');
        print_function(l->program->chosen, l->plan);
    }
    deliver_trials(c, r, l->stress, false);
    deliver_trials(c, r, l->blocks, true);
    return status;
}

/* With nothing judged, an exit status of 0 would claim that the requirement was met. */
static ga_status check_requirement(const ga_request *r, ga_error *error)
{
    const char *expected = r->job->expression ? r->job->expression : "";
    if (r->requirement == GA_REQUIRE_NOTHING)
        return GA_OK;
    if (r->compile_only)
        return refuse(error,
                      "--require needs a verdict, but --compile-only and --ptx run nothing.");
    return expected[strspn(expected, " \t\r\n")]
               ? GA_OK
               : refuse(error, "--require needs --expect EXPR: the right result.");
}

static ga_status run(console *c, ga_request *r, lab *l)
{
    TRY(check_report_path(c, r));
    TRY(complete_spec(c, r, l));
    TRY(check_requirement(r, &c->error));
    if (r->kernel->device)
        ga_session_warm_up(c->session, r->kernel->device);
    TRY(load_inputs(c, r));
    if (r->job->expression)
        TRY(ga_job_check(r->job, NULL, &c->error));
    ga_status status = compile_and_plan(c, r, l);
    if (status == GA_OK && !r->compile_only)
        status = launch(c, r, l);
    if (status == GA_OK && l->comparison)
        return deliver_verdict(c, r, l);
    if (!l->program || l->comparison)
        return status;
    if (r->as_json)
        console_print_json(c, lab_to_json(r, l));
    else if (status == GA_OK && r->compile_only)
        print_compilation(r, l);
    else if (status == GA_OK)
        c->observer.note(c, "The kernel ran. Nothing was checked, since there is no --expect.");
    return status;
}

ga_status command_kernel(console *c, ga_request *r)
{
    lab l = {.printed = r->as_json ? json_string("") : NULL};
    const ga_status status = run(c, r, &l);
    r->kernel->print_user = NULL;
    release_inputs(r);
    free(l.source);
    json_decref(l.printed);
    ga_kernel_plan_free(l.plan);
    ga_program_free(l.program);
    ga_comparison_free(l.comparison);
    ga_trials_free(l.stress);
    ga_trials_free(l.blocks);
    return status;
}
