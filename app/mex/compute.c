/* The library's part of a call. Nothing here may call MATLAB. */
#include "mex/call.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

double now_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void add_note(messages *said, const char *id, const char *start, const char *rest)
{
    if (said->note_count == MOST_NOTES)
        return;
    note *added = &said->notes[said->note_count++];
    added->id = id;
    (void)snprintf(added->sentence, sizeof added->sentence, "%s%s", start, rest);
}

static void keep_note(void *said, const char *sentence)
{
    add_note(said, "gpuarith:note", sentence, "");
}

static bool keep_going(void *said, const char *stage, double fraction)
{
    (void)said, (void)stage, (void)fraction;
    return !is_interrupted();
}

/* The library's objects for one job. */
typedef struct work {
    ga_observer observer;
    ga_matrix *matrices[MOST_MATRICES];
    ga_matrix *given;
    ga_job *job;
} work;

/* Users expect the names of their own variables to work. */
static void explain_names(const request *r, ga_error *error)
{
    const size_t used = strlen(error->message);
    if (strstr(error->message, "no matrix named"))
        (void)snprintf(error->message + used, sizeof error->message - used,
                       " The matrices after the expression are named A, B, C and so on, in order; "
                       "this call has %zu.",
                       r->matrix_count);
}

static ga_status make_job(const request *r, work *w, answer *a, messages *said)
{
    char names[MOST_MATRICES][2] = {{0}};
    ga_input inputs[MOST_MATRICES];
    ga_status status = GA_OK;
    const double start = now_ms();
    for (size_t i = 0; i < r->matrix_count && status == GA_OK; i++) {
        status = matrix_from_columns(&r->matrices[i], &w->matrices[i], &said->error);
        names[i][0] = (char)('A' + i);
        inputs[i] = (ga_input){names[i], w->matrices[i]};
    }
    if (status == GA_OK && r->asked->command == GA_COMMAND_JUDGE)
        status = matrix_from_columns(&r->given, &w->given, &said->error);
    if (status != GA_OK)
        return status;
    a->convert_ms = now_ms() - start;

    ga_job_spec spec = *r->asked->job;
    spec.inputs = inputs;
    spec.input_count = r->matrix_count;
    status = ga_job_create(&spec, &w->observer, &w->job, &said->error);
    if (status != GA_OK) {
        explain_names(r, &said->error);
        return status;
    }
    (void)snprintf(a->name, sizeof a->name, "%s", ga_job_result_name(w->job));
    for (size_t i = 0; i < r->matrix_count; i++) {
        ga_report_input used;
        if (!ga_job_input(w->job, i, &used))
            add_note(said, "gpuarith:unused", names[i], " is not used by the expression.");
    }
    return GA_OK;
}

static ga_status run_job(connection *link, ga_request *asked, const work *w, answer *a,
                         messages *said)
{
    ga_error *error = &said->error;
    if (!asked->run->device && !w->given && !link->defaults) {
        if (ga_devices(link->session, &w->observer, &link->defaults, error) != GA_OK)
            return error->status;
        if (link->defaults->no_gpu_reason)
            add_note(said, "gpuarith:noGpu", "Running on the CPU, as there is no usable GPU. ",
                     link->defaults->no_gpu_reason);
    }
    if (link->defaults)
        ga_request_choose_devices(asked, link->defaults);
    asked->given = w->given;
    return asked->command == GA_COMMAND_RUN
               ? ga_run(link->session, w->job, asked->run, &w->observer, &a->record, error)
               : ga_request_perform(link->session, asked, w->job, &w->observer, &a->comparison,
                                    error);
}

ga_status compute(connection *link, const request *r, answer *a, messages *said)
{
    work w = {.observer = {keep_going, keep_note, said}};
    ga_status status = link->session ? GA_OK : ga_session_create(&link->session, &said->error);
    if (status != GA_OK)
        return status;
    if (r->asked->command == GA_COMMAND_DEVICES)
        return ga_devices(link->session, &w.observer, &a->devices, &said->error);

    status = make_job(r, &w, a, said);
    if (status == GA_OK)
        status = run_job(link, r->asked, &w, a, said);
    ga_job_free(w.job);
    ga_matrix_release(w.given);
    for (size_t i = 0; i < r->matrix_count; i++)
        ga_matrix_release(w.matrices[i]);
    /* A terminal sends Ctrl+C to the worker too, whose death is then no failure of the device. */
    if (is_interrupted()) {
        said->error = (ga_error){.status = GA_CANCELLED, .message = "Interrupted."};
        return GA_CANCELLED;
    }
    return status;
}
