/* Putting a call together, and carrying it out. */
#include "array_call/call.h"

#include "core/array.h"
#include "core/format.h"
#include "devices/session.h"

#include <string.h>
#include <time.h>

enum { MOST_NOTES = 64, NOTE_SIZE = 1280 };

static bool goes_on(void *user, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    return !((ga_array_call *)user)->is_stopped;
}

static void keep_note(void *user, const char *sentence)
{
    ga_array_call *call = user;
    char spelled[NOTE_SIZE];
    GA_PRINT(spelled, "%s", sentence);
    ga_spell_as_keywords(spelled, sizeof spelled);
    for (size_t i = 0; i < call->note_count; i++)
        if (strcmp(call->notes[i], spelled) == 0)
            return;
    char *note = call->note_count < MOST_NOTES
                     ? ga_list_add(&call->notes, &call->note_count, sizeof spelled)
                     : NULL;
    if (note)
        memcpy(note, spelled, sizeof spelled);
}

static ga_status spelled(ga_status status, ga_error *error)
{
    if (status != GA_OK && error)
        ga_spell_as_keywords(error->message, sizeof error->message);
    return status;
}

static ga_status take_code(ga_array_call *call, const char *code, ga_error *error)
{
    ga_job_spec *job = call->request->job;
    job->sets_parameters = true;
    job->is_script = ga_is_script_path(code);
    char *copy = strdup(code);
    if (!copy)
        return ga_fail_memory(error, strlen(code));
    *(job->is_script ? &call->script_path : &call->code) = copy;
    if (job->is_script)
        GA_TRY(ga_read_script(code, &call->code, error));
    job->expression = call->code;
    return GA_OK;
}

ga_status ga_array_call_create(ga_command command, const char *code, ga_array_call **call,
                               ga_error *error)
{
    *call = NULL;
    if (command != GA_COMMAND_DEVICES && command != GA_COMMAND_RUN &&
        command != GA_COMMAND_COMPARE && command != GA_COMMAND_JUDGE)
        return ga_fail(error, GA_BAD_INPUT, "A call is devices, run, compare or judge.");
    ga_array_call *made = NULL;
    GA_TRY(ga_allocate(made, 1, error));
    made->observer = (ga_observer){goes_on, keep_note, made};
    ga_status status = ga_request_create(command, &made->request, error);
    if (status == GA_OK)
        status = take_code(made, code ? code : "", error);
    if (status == GA_OK)
        *call = made;
    else
        ga_array_call_free(made);
    return status;
}

void ga_array_call_free(ga_array_call *call)
{
    if (!call)
        return;
    for (size_t i = 0; i < GA_COUNT(call->widened); i++)
        ga_matrix_release(call->widened[i]);
    ga_attempt_free(&call->attempt);
    ga_request_free(call->request);
    ga_device_list_free(call->devices);
    ga_list_free(call->notes, call->note_count);
    free(call->code);
    free(call->script_path);
    free(call->json);
    free(call->card);
    free(call);
}

static ga_status needs_beginning(const ga_array_call *call, ga_error *error)
{
    return call->is_begun ? ga_fail(error, GA_BAD_INPUT, "The call has been performed already.")
                          : GA_OK;
}

static ga_status check_names(const char *list, ga_error *error)
{
    char name[GA_NAME_SIZE];
    char later[GA_NAME_SIZE];
    while (ga_next_name(&list, name)) {
        GA_TRY(ga_name_check(name, error));
        for (const char *rest = list; ga_next_name(&rest, later);)
            if (strcmp(name, later) == 0)
                return ga_fail(error, GA_BAD_INPUT, "The output %s is named twice.", name);
    }
    return GA_OK;
}

ga_status ga_array_call_set(ga_array_call *call, const char *option, const char *value,
                            ga_error *error)
{
    GA_TRY(needs_beginning(call, error));
    /* Unlike the command line, a comparison takes a device, for its second side. */
    const ga_command command = call->request->command;
    const bool is_second_side = command == GA_COMMAND_COMPARE && strcmp(option, "device") == 0;
    const ga_option *row =
        ga_option_find(ga_text("--%s", option), is_second_side ? GA_COMMAND_RUN : command);
    if (!row)
        return ga_fail(error, GA_BAD_INPUT, "This command has no option '%s'.", option);
    if (row->kind == GA_OPTION_NAMES)
        GA_TRY(check_names(value, error));
    return spelled(ga_request_set(call->request, row, value, error), error);
}

static ga_status add(ga_array_call *call, const char *name, const ga_array_view *view,
                     ga_error *error)
{
    GA_TRY(needs_beginning(call, error));
    ga_attempt *a = &call->attempt;
    ga_array_entry entry = {.view = *view};
    GA_PRINT(entry.name, "%s", name);
    GA_TRY(spelled(ga_view_check(&entry, error), error));
    ga_array_entry *entries = ga_array_grow(a->entries, a->count, sizeof entry);
    if (!entries)
        return ga_fail_memory(error, a->count * sizeof entry);
    (a->entries = entries)[a->count++] = entry;
    return GA_OK;
}

ga_status ga_array_call_add_input(ga_array_call *call, const char *name, const ga_array_view *view,
                                  ga_error *error)
{
    GA_TRY(ga_name_check(name, error));
    return add(call, name, view, error);
}

ga_status ga_array_call_add_result(ga_array_call *call, const ga_array_view *view, ga_error *error)
{
    if (call->request->command != GA_COMMAND_JUDGE)
        return ga_fail(error, GA_BAD_INPUT, "Only judge takes a result.");
    return add(call, "", view, error);
}

void ga_array_call_stop(ga_array_call *call)
{
    call->is_stopped = true;
}

/* A run asks only once in a session, since looking for a GPU costs more than a small job. */
static ga_status choose_devices(ga_array_call *call, ga_session *session, ga_error *error)
{
    ga_request *r = call->request;
    if (r->command == GA_COMMAND_JUDGE || r->run->device ||
        (r->command == GA_COMMAND_RUN && session->preferred[0]))
        return GA_OK;
    GA_TRY(ga_devices(session, &call->observer, &call->devices, error));
    ga_request_choose_devices(r, call->devices);
    if (call->devices->no_gpu_reason)
        ga_note(&call->observer, "There is no usable GPU, so %s. %s",
                r->command == GA_COMMAND_RUN ? "this runs on the CPU" : "both sides are on the CPU",
                call->devices->no_gpu_reason);
    return GA_OK;
}

/* The notes from `first_note` on are about the job, and often say how it came to the error. */
static void explain(const ga_array_call *call, size_t first_note, ga_error *error)
{
    char place[GA_PLACE_SIZE];
    const char *advice = call->advice[0] ? call->advice : ga_notation_advice(call, error);
    ga_spell_as_keywords(error->message, sizeof error->message);
    if (call->script_path && error->line > 0) {
        const ga_error own = *error;
        GA_PRINT(error->message, "%s: %s", call->script_path, own.message);
    }
    if (ga_format_error_place(error, call->code, place))
        GA_APPEND(error->message, "\n%s", place);
    if (advice)
        GA_APPEND(error->message, "\n%s", advice);
    for (size_t i = first_note; i < call->note_count && error->status == GA_BAD_INPUT; i++)
        GA_APPEND(error->message, "\nNote: %s", call->notes[i]);
}

static ga_status compute(ga_array_call *call, ga_session *session, ga_error *error)
{
    ga_attempt *a = &call->attempt;
    const bool judges = call->request->command == GA_COMMAND_JUDGE;
    for (size_t i = 0; i < a->count && call->request->read->pages == GA_PAGES_FIRST; i++)
        ga_view_move_pages_last(&a->entries[i].view);
    GA_TRY(choose_devices(call, session, error));
    const size_t first_note = call->note_count;
    const ga_status status = ga_attempt_make(a, call->request, session, &call->observer, error);
    /* Without a verdict to test it by, a reading can only mend a job that was never made. */
    if (status == GA_BAD_INPUT ? judges || !a->result_name[0]
                               : status == GA_OK && judges && a->comparison->verdict == GA_WRONG)
        ga_advise(call, session);
    if (status != GA_OK && error)
        explain(call, first_note, error);
    if (status == GA_OK)
        ga_note_types(call);
    if (status == GA_OK && call->advice[0])
        ga_note(&call->observer, "%s", call->advice);
    return status;
}

ga_status ga_array_call_perform(ga_array_call *call, ga_session *session, ga_error *error)
{
    GA_TRY(needs_beginning(call, error));
    call->is_begun = true;
    call->time = time(NULL);
    if (call->is_stopped)
        return ga_fail_cancelled(error);
    GA_TRY(call->request->command == GA_COMMAND_DEVICES
               ? ga_devices(session, &call->observer, &call->devices, error)
               : compute(call, session, error));
    call->is_done = true;
    return GA_OK;
}
