#include "lab/experiment.h"

#include "core/matrix.h"
#include "core/printable.h"
#include "run/run.h"

#include <stdlib.h>
#include <string.h>

bool ga_experiment_has_result(const ga_experiment *e)
{
    const char *text = e->inputs.expression;
    return text && text[strspn(text, " \t")];
}

static void add_suggestions(const ga_experiment *e, ga_error *error)
{
    const char *joint = " Perhaps:";
    for (size_t i = 0; error && i < e->plan->binding_count; i++) {
        if (!e->plan->bindings[i]->suggestion[0])
            continue;
        GA_APPEND(error->message, "%s %s=%s", joint, e->program->chosen->parameters[i]->name,
                  e->plan->bindings[i]->suggestion);
        joint = ",";
    }
}

ga_status ga_experiment_plan(ga_experiment *e, ga_error *error)
{
    ga_kernel_plan_free(e->plan);
    GA_TRY(ga_kernel_plan_create(e->program, &e->spec, &e->inputs, &e->plan, error));
    if (!e->plan->problem[0])
        return GA_OK;
    ga_error_set(error, GA_BAD_INPUT, "%s", e->plan->problem);
    add_suggestions(e, error);
    return GA_BAD_INPUT;
}

ga_status ga_experiment_open(ga_session *session, const ga_kernel_spec *spec,
                             const ga_job_spec *job, const ga_observer *observer, ga_experiment *e,
                             ga_error *error)
{
    *e = (ga_experiment){.session = session,
                         .observer = observer,
                         .spec = GA_KERNEL_SPEC_INIT,
                         .inputs = GA_JOB_SPEC_INIT};
    ga_options_copy(&e->spec, spec);
    ga_options_copy(&e->inputs, job);
    if (!(e->spec.measure_ms >= 0))
        return ga_fail(error, GA_BAD_INPUT, "A budget of time cannot be negative.");
    ga_job_spec made = e->inputs;
    made.expression = ga_experiment_has_result(e) ? made.expression : "0";
    GA_TRY(ga_job_check(&made, NULL, error));
    const char *device = e->spec.device && e->spec.device[0] ? e->spec.device : "cuda:0";
    GA_TRY(ga_session_link(session, device, &e->link, error));
    GA_TRY(ga_program_build(e->link, &e->spec, observer, &e->program, error));
    GA_TRY(ga_experiment_plan(e, error));
    if (e->plan->remark[0])
        ga_note(observer, "%s", e->plan->remark);
    GA_TRY(ga_job_create(&made, observer, &e->job, error));
    return e->job->script ? ga_fail(error, GA_BAD_INPUT,
                                    "A kernel's expected result must be one expression of numbers.")
                          : GA_OK;
}

void ga_experiment_close(ga_experiment *e)
{
    ga_kernel_plan_free(e->plan);
    ga_job_free(e->job);
    ga_program_free(e->program);
}

/* The driver prints a line for each thread that fails:
 *   add.cu:4: void add(float *): block: [0,0,0], thread: [9,0,0] Assertion `i < n` failed. */
static void add_assertion(const char *printed, const char *file_name, ga_error *error)
{
    const char *failed = strstr(printed, " Assertion `");
    const char *line = failed ? memrchr(printed, '\n', (size_t)(failed - printed)) : NULL;
    const char *file = failed ? strstr(line ? line : printed, file_name) : NULL;
    const char *block = file ? strstr(file, "block: ") : NULL;
    if (!error || !block || block > failed)
        return;
    const char *condition = strchr(failed, '`') + 1;
    ga_error_set(error, GA_DEVICE_FAILED, "%s, line %ld: assert(%.*s) failed in %.*s.", file_name,
                 strtol(file + strlen(file_name) + 1, NULL, 10), (int)strcspn(condition, "`\n"),
                 condition, (int)(failed - block), block);
}

static void deliver_print(ga_experiment *e, const char *printed)
{
    static const char cut[] = "\n[The rest is left out.]\n";
    const size_t size = 4 * strlen(printed) + sizeof cut;
    char *text = e->spec.print && printed[0] ? malloc(size) : NULL;
    if (text) {
        ga_copy_printable(text, size, printed);
        ga_append(text, size, "%s", strlen(printed) == GA_MAX_PRINTED_BYTES ? cut : "");
        e->spec.print(e->spec.print_user, text);
    }
    free(text);
    e->spec.print = NULL;
}

static ga_status compute(ga_experiment *e, ga_settings settings, ga_run_record **record,
                         ga_error *error)
{
    settings.user_launch = &((ga_launch_plan *)e->plan)->launch;
    GA_TRY(ga_link_compute(e->link, e->job, &settings, e->observer, record, error));
    GA_PRINT((*record)->label, "kernel");
    GA_PRINT((*record)->variant, "%s", e->program->chosen->name);
    return GA_OK;
}

ga_status ga_experiment_launch(ga_experiment *e, ga_launch_outcome *outcome, ga_error *error)
{
    ga_inspection inspection = {0};
    e->link->inspection = &inspection;
    const ga_status status = compute(e, (ga_settings){.poison = true}, &outcome->record, error);
    e->link->inspection = NULL;
    outcome->stray = inspection.stray;
    outcome->changed = inspection.changed;
    if (inspection.printed)
        deliver_print(e, inspection.printed);
    if (inspection.printed && status == GA_DEVICE_FAILED)
        add_assertion(inspection.printed, ((const ga_build *)e->program)->file_name, error);
    free(inspection.printed);
    return status;
}

ga_status ga_experiment_time(ga_experiment *e, ga_run_record *record, ga_error *error)
{
    if (e->spec.measure_ms == 0)
        return GA_OK;
    ga_run_record *timed = NULL;
    GA_TRY(compute(e, (ga_settings){.measure_ms = e->spec.measure_ms}, &timed, error));
    ga_matrix *other_result = timed->result;
    timed->result = record->result;
    timed->setup_ms += record->setup_ms;
    timed->first_ms = record->first_ms;
    *record = *timed;
    timed->result = other_result;
    ga_run_record_free(timed);
    return GA_OK;
}
