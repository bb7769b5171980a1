/* Running a kernel under the sanitizer, and running a whole program. */
#include "core/format.h"
#include "core/printable.h"
#include "lab/check/reshaper.h"
#include "run/run.h"

#include <string.h>

#define ODD_CELLS 0x1p16 /* racecheck is a hundred times as slow as a plain launch */

static const char *fault_of(ga_cause cause)
{
    return cause == GA_CAUSE_RACE            ? "it has a race"
           : cause == GA_CAUSE_OUT_OF_BOUNDS ? "it goes out of bounds"
           : cause == GA_CAUSE_MISALIGNED    ? "it uses a misaligned address"
           : cause == GA_CAUSE_UNINITIALISED ? "it reads memory before it is written"
           : cause == GA_CAUSE_BARRIER       ? "it misuses a barrier"
                                             : "it fails";
}

static ga_status run_apart(ga_experiment *e, const ga_case *inputs, ga_launch_purpose purpose,
                           ga_launch_outcome *outcome, ga_error *error)
{
    ga_user_launch *launch = NULL;
    *outcome = (ga_launch_outcome){0};
    GA_TRY(ga_allocate(launch, 1, error));
    if (inputs) {
        *launch = inputs->plan->launch;
    } else {
        launch->source = ((const ga_build *)e->program)->source;
        launch->limit_ms = e->spec.limit_ms > 0 ? e->spec.limit_ms : GA_KERNEL_LIMIT_MS;
        GA_PRINT(launch->symbol, "main");
        GA_PRINT(launch->main_arguments, "%s",
                 e->spec.main_arguments ? e->spec.main_arguments : "");
    }
    launch->purpose = purpose;
    launch->source.has_lines = true;
    const ga_status status = ga_send_launch(e, inputs, launch, outcome, error);
    free(launch);
    return status == GA_OK && !outcome->inspection.log
               ? ga_fail(error, GA_DEVICE_FAILED, "The worker sent no report.")
               : status;
}

static ga_status sanitize(ga_experiment *e, const ga_case *inputs, ga_examination *found,
                          ga_error *error)
{
    ga_launch_outcome outcome;
    ga_status status = run_apart(e, inputs, GA_TO_SANITIZE, &outcome, error);
    if (status == GA_OK)
        status = ga_read_sanitizer_log(outcome.inspection.log, (const ga_build *)e->program,
                                       inputs ? inputs->plan : NULL, found, error);
    ga_outcome_free(&outcome);
    return status;
}

/* Whether the kernel is wrong only at these sizes, which nobody has asked for. */
static ga_status is_spoilt_by_sizes(ga_experiment *e, const ga_case *small, bool *is_so,
                                    ga_error *error)
{
    const ga_case *cases[] = {small, &e->given};
    *is_so = small->job != NULL;
    for (size_t i = 0; i < GA_COUNT(cases) && *is_so; i++) {
        ga_evidence evidence = {0};
        ga_trial trial = {0};
        const ga_status status = ga_try_case(e, cases[i], 1, &evidence, &trial, error);
        ga_evidence_free(&evidence);
        GA_TRY(status);
        *is_so = (trial.verdict == GA_WRONG) == (i == 0);
    }
    return GA_OK;
}

static ga_status sanitize_at(ga_experiment *e, const ga_reshaper *r, ga_sizes sizes, bool is_asked,
                             ga_examination *found, char shapes[512], ga_error *error)
{
    const ga_sizes given = ga_given_sizes(r);
    ga_input_set inputs = {0};
    ga_case small = {0};
    char title[256] = "";
    bool takes_given = memcmp(&sizes, &given, sizeof sizes) == 0 ||
                       ga_inputs_at(r, sizes, true, &inputs, NULL) != GA_OK ||
                       ga_case_open(e, &inputs, &small, &(ga_error){0}) != GA_OK;
    ga_status status =
        takes_given || is_asked ? GA_OK : is_spoilt_by_sizes(e, &small, &takes_given, error);
    const ga_case *chosen = takes_given ? &e->given : &small;
    if (status == GA_OK &&
        !(takes_given && is_asked && memcmp(&sizes, &given, sizeof sizes) != 0)) {
        ga_describe_sizes(r, &chosen->inputs, title, sizeof title);
        status = sanitize(e, chosen, found, error);
        ga_append(shapes, 512, "%s%s", shapes[0] ? ", and with " : "", title);
    }
    if (found->defect_count > 0)
        ga_print(shapes, 512, "%s", title);
    ga_case_close(&small);
    ga_input_set_free(&inputs);
    return status;
}

/* The trial that failed, or else the largest small one with an odd size. */
static const ga_trial *trial_to_sanitize(const ga_reshaper *r, const ga_trials *stress,
                                         ga_sizes *sizes)
{
    const ga_trial *chosen = NULL;
    for (size_t i = 0; stress && i < stress->count; i++) {
        const ga_trial *trial = stress->trials[i];
        bool is_odd = false;
        ga_sizes own;
        memcpy(own.of, trial->sizes, sizeof own.of);
        for (int size = 0; size < r->size_count; size++)
            is_odd |= own.of[size] % 2 != 0;
        if (trial->is_skipped ||
            ga_cells_at(r, own) > (trial->verdict == GA_WRONG ? 32 : 1) * ODD_CELLS ||
            (!is_odd && trial->verdict != GA_WRONG))
            continue;
        chosen = trial;
        *sizes = own;
    }
    return chosen;
}

static void sum_up(const char *subject, const char *shapes, ga_examination *found)
{
    const ga_defect *first = NULL;
    for (size_t i = 0; i < found->defect_count; i++) /* a tool tells why a call failed */
        if (!found->defects[i]->is_noticed &&
            (!first || (!first->tool[0] && found->defects[i]->tool[0])))
            first = found->defects[i];
    const bool is_unfinished = found->detail[0] != '\0';
    found->verdict = first ? GA_WRONG : is_unfinished ? GA_UNDECIDED : GA_ROUNDING;
    found->cause = first ? first->cause : GA_CAUSE_NONE;
    if (first && first->tool[0])
        GA_PRINT(found->headline, "The %s is wrong: %s.", subject, fault_of(first->cause));
    else if (is_unfinished && !first)
        GA_PRINT(found->headline, "Undecided: the sanitizer did not finish within the time limit.");
    else if (!found->headline[0])
        GA_PRINT(found->headline, "The sanitizer finds nothing.");
    GA_APPEND(found->detail, "memcheck, racecheck, initcheck and synccheck ran%s%s.",
              shapes[0] ? " with " : "", shapes);
}

static ga_status sanitize_kernel(ga_experiment *e, const ga_trials *stress, ga_examination *found,
                                 ga_error *error)
{
    ga_reshaper r;
    ga_sizes tried = {0};
    char shapes[512] = "";
    GA_TRY(ga_reshaper_create(e, false, &r, error));
    const ga_sizes small = ga_small_sizes(&r);
    if (trial_to_sanitize(&r, stress, &tried) && memcmp(&tried, &small, sizeof small) != 0)
        GA_TRY(sanitize_at(e, &r, tried, true, found, shapes, error));
    if (found->defect_count == 0)
        GA_TRY(sanitize_at(e, &r, small, false, found, shapes, error));
    sum_up("kernel", shapes, found);
    return GA_OK;
}

static ga_status finish(ga_status status, ga_experiment *e, ga_examination **examination)
{
    ga_experiment_close(e);
    if (status != GA_OK) {
        ga_examination_free(*examination);
        *examination = NULL;
    }
    return status;
}

ga_status ga_kernel_sanitize(ga_session *session, const ga_kernel_spec *spec,
                             const ga_job_spec *job, const ga_trials *stress,
                             const ga_observer *observer, ga_examination **examination,
                             ga_error *error)
{
    ga_experiment e;
    ga_relay quiet;
    *examination = NULL;
    ga_status status = ga_experiment_open(session, spec, job,
                                          ga_relay_start(&quiet, observer, GA_NO_NOTES), &e, error);
    e.spec.print = NULL;
    if (status == GA_OK)
        status = ga_allocate(*examination, 1, error);
    if (status == GA_OK)
        status = sanitize_kernel(&e, stress, *examination, error);
    return finish(status, &e, examination);
}

static void describe_program(bool is_traced, ga_examination *found)
{
    int64_t ignored = 0;
    int64_t launches = 0;
    for (size_t i = 0; i < found->defect_count; i++)
        ignored += !found->defects[i]->is_noticed;
    for (size_t i = 0; i < found->launch_count; i++)
        launches += found->launches[i].grid[0] > 0 ? found->launches[i].count : 0;
    found->verdict =
        ignored > 0 || found->has_crashed || found->exit_status != 0 ? GA_WRONG : GA_ROUNDING;
    found->cause =
        found->verdict == GA_WRONG && found->defect_count > 0 ? GA_CAUSE_CUDA_ERROR : GA_CAUSE_NONE;
    if (!found->has_crashed)
        GA_PRINT(found->headline, "The program ended with status %d after %s", found->exit_status,
                 ga_ms_text(found->ms));
    if (!found->has_crashed && is_traced)
        GA_APPEND(found->headline, " and %lld launch%s, and ignored %s", (long long)launches,
                  launches == 1 ? "" : "es",
                  ignored > 0 ? ga_count_text(ignored, "CUDA error") : "no CUDA error");
    GA_APPEND(found->headline, "%s", found->has_crashed ? "" : ".");
}

static ga_status keep_output(const char *printed, ga_examination *found, ga_error *error)
{
    const size_t size = 4 * strlen(printed) + 1;
    char *text = NULL;
    GA_TRY(ga_allocate(text, size, error));
    ga_copy_printable(text, size, printed);
    found->output = text;
    return GA_OK;
}

static ga_status read_program(ga_experiment *e, const ga_inspection *seen, ga_examination **found,
                              ga_error *error)
{
    const bool is_traced = ga_tagged_line(seen->log, "#traced");
    GA_TRY(ga_check_refusal(seen->log, error));
    GA_TRY(ga_read_trace(seen->log, (const ga_build *)e->program, found, error));
    if (!*found)
        return ga_fail(error, GA_DEVICE_FAILED, "The worker sent no report.");
    if (!is_traced)
        ga_note(e->observer, "The program's launches and errors could not be traced. That takes "
                             "CUPTI, a part of the CUDA toolkit.");
    describe_program(is_traced, *found);
    ga_deliver_print(e, seen->printed ? seen->printed : "");
    return keep_output(seen->printed ? seen->printed : "", *found, error);
}

static ga_status run_program(ga_experiment *e, bool sanitizes, ga_examination **found,
                             ga_error *error)
{
    ga_launch_outcome outcome;
    ga_status status = run_apart(e, NULL, GA_TO_RUN_MAIN, &outcome, error);
    if (status == GA_OK)
        status = read_program(e, &outcome.inspection, found, error);
    ga_outcome_free(&outcome);
    if (status != GA_OK || !sanitizes)
        return status;
    const ga_examination plain = **found;
    GA_TRY(sanitize(e, NULL, *found, error));
    sum_up("program", "", *found);
    if ((*found)->defect_count > plain.defect_count || plain.verdict != GA_WRONG) {
        if (strcmp(plain.headline, (*found)->headline) != 0)
            GA_APPEND((*found)->detail, " %s", plain.headline);
        return GA_OK;
    }
    (*found)->verdict = plain.verdict;
    (*found)->cause = plain.cause;
    GA_PRINT((*found)->headline, "%s", plain.headline);
    return GA_OK;
}

ga_status ga_program_run(ga_session *session, const ga_kernel_spec *spec, bool sanitizes,
                         const ga_observer *observer, ga_examination **examination, ga_error *error)
{
    ga_kernel_spec known = GA_KERNEL_SPEC_INIT;
    ga_experiment e;
    ga_options_copy(&known, spec);
    known.is_program = true;
    *examination = NULL;
    ga_status status = ga_experiment_open(session, &known, NULL, observer, &e, error);
    if (status == GA_OK)
        status = run_program(&e, sanitizes, examination, error);
    return finish(status, &e, examination);
}
