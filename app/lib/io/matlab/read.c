/* Reads MATLAB's .mat files through gpuarith-worker-mat. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/matlab/frames.h"
#include "io/variables.h"
#include "platform/channel.h"
#include "platform/process.h"
#include "wire/mat_protocol.h"

#include <stdlib.h>

#define WORKER "gpuarith-worker-mat"

enum { POLL_MS = 50, EXIT_WAIT_MS = 2000 };

typedef struct reader {
    const ga_source *source;
    ga_process process;
    ga_channel channel;
    ga_variable_list *list;
    ga_mat_entry *entries; /* beside the list */
    size_t capacity;
} reader;

static bool keep_waiting(void *context)
{
    return ga_progress(((const reader *)context)->source->observer, "Reading", -1);
}

static ga_status check(reader *r, ga_transfer state, ga_error *error)
{
    if (state == GA_TRANSFERRED)
        return GA_OK;
    if (state == GA_ABANDONED)
        return ga_fail_cancelled(error);
    char exit_status[128] = "no answer";
    ga_process_reap(&r->process, EXIT_WAIT_MS, exit_status, sizeof exit_status);
    return ga_refuse(r->source, error,
                     "The reader of .mat files ended (%s). The file may be damaged.", exit_status);
}

static ga_status receive(void *context, char *data, size_t bytes, ga_error *error)
{
    reader *r = context;
    return check(r, ga_channel_receive(&r->channel, data, bytes, NULL), error);
}

static ga_status start(reader *r, ga_error *error)
{
    char text[4096];
    const double missing = ga_mat_missing_bytes(r->source->content);
    if (missing > 0)
        return ga_refuse(r->source, error, "The file is cut off: at least %s are missing.",
                         ga_format_bytes(missing, text));
    if (r->source->handle < 0)
        return ga_refuse(r->source, error,
                         "A .mat file cannot come through a pipe. Save it first.");
    if (!ga_process_find(WORKER, text, sizeof text))
        return ga_fail(error, GA_FILE_ERROR,
                       "Cannot read %s: " WORKER " is missing. It belongs beside the program.",
                       r->source->name);
    const int cause = ga_process_start(text, NULL, &r->process);
    if (cause != 0)
        return ga_fail(error, GA_FILE_ERROR, "%s could not be started: %s.", text, strerror(cause));
    r->channel = (ga_channel){r->process.descriptor, keep_waiting, r, POLL_MS, 0};
    return check(r, ga_channel_send(&r->channel, "", 1, &(ga_handles){1, {r->source->handle}}),
                 error);
}

static bool is_empty(const ga_mat_entry *entry)
{
    return entry->extents[0] < 1 || entry->extents[1] < 1;
}

static ga_array array_of(const ga_mat_entry *entry)
{
    return (ga_array){entry->extents[0], entry->extents[1], ga_npy_type_find(entry->type),
                      entry->is_complex, .is_column_major = true};
}

static ga_status receive_next_entry(reader *r, ga_mat_entry **entry, ga_error *error)
{
    if (r->list->count == r->capacity) {
        r->capacity = 2 * r->capacity + 16;
        ga_mat_entry *longer = realloc(r->entries, r->capacity * sizeof *longer);
        if (!longer)
            return ga_fail_memory(error, r->capacity * sizeof *longer);
        r->entries = longer;
    }
    *entry = &r->entries[r->list->count];
    return receive(r, (char *)*entry, sizeof **entry, error);
}

static ga_status list_entries(reader *r, ga_error *error)
{
    GA_TRY(start(r, error));
    ga_mat_entry *entry = NULL;
    for (;;) {
        GA_TRY(receive_next_entry(r, &entry, error));
        if (!entry->name[0])
            break;
        ga_variable variable = {.is_matrix =
                                    entry->type[0] && entry->dimensions == 2 && !is_empty(entry)};
        ga_print(variable.name, sizeof variable.name, "%s", entry->name);
        ga_variable_describe(&variable, entry->class_name, entry->dimensions, entry->extents);
        const ga_array array = array_of(entry);
        if (variable.is_matrix)
            variable.shape = ga_array_shape(&array);
        GA_TRY(ga_variable_add(r->list, &variable, error));
    }
    if (entry->fault[0] && r->list->count == 0)
        return ga_refuse(r->source, error, "The .mat file is cut off or damaged (%s).",
                         entry->fault);
    if (entry->fault[0])
        ga_source_note(r->source, "Some of its variables cannot be read (%s).", entry->fault);
    return GA_OK;
}

static void finish(reader *r)
{
    ga_process_kill(&r->process);
    ga_process_reap(&r->process, EXIT_WAIT_MS, NULL, 0);
    free(r->entries);
}

ga_status ga_mat_list(const ga_source *source, ga_variable_list *list, ga_error *error)
{
    reader r = {source, {0, -1}, .list = list};
    const ga_status status = list_entries(&r, error);
    finish(&r);
    return status;
}

static ga_status refuse_variable(const ga_source *source, const ga_variable *variable,
                                 const ga_mat_entry *entry, ga_error *error)
{
    const char *name = variable->name;
    if (!entry->type[0])
        return ga_refuse(source, error,
                         "%s is a %s, not numbers. Save the matrix as a variable of its own.", name,
                         variable->description);
    if (entry->dimensions == 2)
        return ga_refuse(source, error, "%s is empty (%s).", name, variable->description);
    return ga_refuse(source, error,
                     "%s has %d dimensions (%s), and a matrix has two. Save one slice, such as "
                     "%s(:,:,1), or reshape(%s, size(%s,1), []).",
                     name, entry->dimensions, variable->description, name, name, name);
}

static ga_status read_chosen(reader *r, ga_matrix **matrix, ga_error *error)
{
    size_t chosen = 0;
    GA_TRY(list_entries(r, error));
    GA_TRY(ga_variable_choose(r->source, r->list, &chosen, error));
    ga_mat_entry *entry = &r->entries[chosen];
    if (!r->list->variables[chosen]->is_matrix)
        return refuse_variable(r->source, r->list->variables[chosen], entry, error);
    const ga_array array = array_of(entry);
    /* matio holds a dense variable whole while it is passed on. */
    const bool is_sparse = strstr(entry->class_name, "sparse");
    char purpose[512];
    ga_print(purpose, sizeof purpose, "%s: Reading %s (%s)", r->source->name, entry->name,
             r->list->variables[chosen]->description);
    GA_TRY(ga_require_memory(ga_shape_bytes(ga_array_shape(&array)) +
                                 (is_sparse ? 0 : ga_array_bytes(&array)),
                             purpose, error));
    const int64_t index = (int64_t)chosen;
    GA_TRY(check(r, ga_channel_send(&r->channel, &index, sizeof index, NULL), error));
    GA_TRY(ga_mat_test_checksum(r->source, chosen, error)); /* while the worker reads */
    GA_TRY(receive(r, (char *)entry, sizeof *entry, error));
    if (entry->fault[0])
        return ga_refuse(r->source, error, "%s is damaged (%s).", entry->name, entry->fault);
    GA_TRY(ga_array_stream(r->source, &array, receive, r, matrix, error));
    if (is_sparse)
        ga_source_note(r->source, "%s is sparse, and is read as a full matrix.", entry->name);
    return GA_OK;
}

ga_status ga_mat_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    reader r = {source, {0, -1}, .list = calloc(1, sizeof *r.list)};
    const ga_status status =
        r.list ? read_chosen(&r, matrix, error) : ga_fail_memory(error, sizeof *r.list);
    finish(&r);
    ga_variable_list_free(r.list);
    return status;
}
