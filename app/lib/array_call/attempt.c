/* From arrays to a run or a verdict. */
#include "array_call/call.h"
#include "core/matrix.h"

#include <string.h>

static bool is_same_array(const ga_array_view *a, const ga_array_view *b)
{
    const size_t bytes = (size_t)a->dimensions * sizeof *a->extents;
    return a->data == b->data && strcmp(a->type, b->type) == 0 && a->dimensions == b->dimensions &&
           memcmp(a->extents, b->extents, bytes) == 0 && memcmp(a->strides, b->strides, bytes) == 0;
}

static ga_status load(ga_attempt *a, const ga_observer *observer, ga_error *error)
{
    for (ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++) {
        for (const ga_array_entry *other = a->entries; other < entry && !entry->matrix; other++)
            if (is_same_array(&entry->view, &other->view))
                entry->matrix = ga_matrix_retain(other->matrix);
        if (!entry->matrix)
            GA_TRY(ga_view_load(entry, observer, &entry->matrix, error));
    }
    return GA_OK;
}

static void describe_job(ga_attempt *a, const ga_job *job, const ga_observer *observer)
{
    GA_PRINT(a->result_name, "%s", ga_job_result_name(job));
    a->has_lines = ga_job_has_lines(job);
    size_t index = 0;
    for (ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++) {
        if (ga_is_result(entry))
            continue;
        entry->is_used = ga_job_input(job, index++, &(ga_report_input){0});
        if (!entry->is_used)
            ga_note(observer, "%s is not used by the %s.", entry->name,
                    a->has_lines ? "script" : "expression");
    }
}

static bool has_same_cells(const ga_matrix *a, const ga_matrix *b)
{
    return ga_matrix_has_shape(a, ga_matrix_shape(b)) &&
           memcmp(a->cells, b->cells, ga_matrix_bytes(a)) == 0;
}

/* An input takes the place of the assignment to its name, so such a result would always pass. */
static ga_status refuse_own_answer(const ga_attempt *a, const char *outputs, ga_error *error)
{
    const ga_array_entry *end = a->entries + a->count;
    const char *names = outputs ? outputs : a->result_name;
    char name[GA_NAME_SIZE];
    for (const ga_array_entry *result = a->entries; result < end; result++) {
        if (!ga_is_result(result) || !ga_next_name(&names, name))
            continue;
        for (const ga_array_entry *input = a->entries; input < end; input++)
            if (input->is_used && strcmp(input->name, name) == 0 &&
                has_same_cells(input->matrix, result->matrix))
                return ga_fail(error, GA_BAD_INPUT,
                               "The result to be judged is also the input %s, so it could be held "
                               "against itself. Leave that input out or, after work in place, give "
                               "a copy from before.",
                               name);
    }
    return GA_OK;
}

/* Both lists have room for all entries. */
static ga_status compute(ga_attempt *a, ga_request asked, ga_input *inputs,
                         const ga_matrix **results, ga_session *session,
                         const ga_observer *observer, ga_error *error)
{
    ga_job_spec spec = *asked.job;
    spec.inputs = inputs;
    asked.givens = results;
    for (const ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++) {
        if (ga_is_result(entry))
            results[asked.given_count++] = entry->matrix;
        else
            inputs[spec.input_count++] = (ga_input){entry->name, entry->matrix};
    }
    ga_job *job = NULL;
    GA_TRY(ga_job_create(&spec, observer, &job, error));
    describe_job(a, job, observer);
    ga_status status = refuse_own_answer(a, spec.outputs, error);
    if (status == GA_OK && session)
        status = asked.command == GA_COMMAND_RUN
                     ? ga_run(session, job, asked.run, observer, &a->record, error)
                     : ga_request_perform(session, &asked, job, observer, &a->comparison, error);
    ga_job_free(job);
    return status;
}

ga_status ga_attempt_make(ga_attempt *a, const ga_request *request, ga_session *session,
                          const ga_observer *observer, ga_error *error)
{
    GA_TRY(load(a, observer, error));
    ga_input *inputs = calloc(a->count + 1, sizeof *inputs);
    const ga_matrix **results = calloc(a->count + 1, sizeof(ga_matrix *));
    const ga_status status = inputs && results
                                 ? compute(a, *request, inputs, results, session, observer, error)
                                 : ga_fail_memory(error, a->count * sizeof *inputs);
    free(inputs);
    free(results);
    return status;
}

void ga_attempt_free(ga_attempt *a)
{
    for (size_t i = 0; i < a->count; i++)
        ga_matrix_release(a->entries[i].matrix);
    free(a->entries);
    ga_run_record_free(a->record);
    ga_comparison_free(a->comparison);
    *a = (ga_attempt){0};
}
