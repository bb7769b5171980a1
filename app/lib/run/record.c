/* What a run's record owns. */
#include "core/error.h"
#include "run/run.h"

#include <string.h>

ga_status ga_copy_items(void *copy, const void *items, size_t bytes, ga_error *error)
{
    void **to = copy;
    *to = items && bytes > 0 ? malloc(bytes) : NULL;
    if (*to)
        memcpy(*to, items, bytes);
    return *to || !items || bytes == 0 ? GA_OK : ga_fail_memory(error, bytes);
}

static ga_status copy_parts(const ga_run_record *from, bool with_matrices, ga_run_record *to,
                            ga_error *error)
{
    GA_TRY(ga_copy_items(&to->variables, from->variables,
                         from->variable_count * sizeof(ga_run_variable), error));
    to->variable_count = to->variables ? from->variable_count : 0;
    for (ga_run_variable *v = to->variables; v && v < to->variables + to->variable_count; v++)
        v->matrix = with_matrices ? ga_matrix_retain(v->matrix) : NULL;
    GA_TRY(ga_copy_items(&to->lines, from->lines, from->line_count * sizeof(ga_line_time), error));
    GA_TRY(ga_copy_items(&to->launches, from->launches, from->launch_count * sizeof(ga_launch_time),
                         error));
    GA_TRY(ga_copy_items(&to->printed, from->printed, from->printed ? strlen(from->printed) + 1 : 0,
                         error));
    GA_TRY(ga_copy_items(&to->path, from->path, with_matrices ? sizeof(ga_path) : 0, error));
    return to->path ? ga_copy_items(&to->path->turns, from->path->turns,
                                    (size_t)from->path->count * sizeof(ga_turn), error)
                    : GA_OK;
}

ga_status ga_record_copy(const ga_run_record *record, bool with_matrices, ga_run_record **copy,
                         ga_error *error)
{
    GA_TRY(ga_allocate(*copy, 1, error));
    ga_run_record *to = *copy;
    *to = *record;
    to->result = with_matrices ? ga_matrix_retain(to->result) : NULL;
    to->variables = NULL;
    to->variable_count = 0;
    to->lines = NULL;
    to->launches = NULL;
    to->printed = NULL;
    to->path = NULL;
    const ga_status status = copy_parts(record, with_matrices, to, error);
    if (status != GA_OK) {
        ga_run_record_free(to);
        *copy = NULL;
    }
    return status;
}

void ga_run_record_free(ga_run_record *record)
{
    if (!record)
        return;
    ga_matrix_release(record->result);
    for (size_t i = 0; i < record->variable_count; i++)
        ga_matrix_release(record->variables[i].matrix);
    free(record->path ? record->path->turns : NULL);
    free(record->path);
    free(record->printed);
    free(record->lines);
    free(record->launches);
    free(record->variables);
    free(record);
}
