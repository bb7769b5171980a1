#include "io/preview.h"

#include "core/matrix.h"
#include "io/variables.h"

#include <stdlib.h>

static ga_status look(const ga_source *source, ga_whole_preview *whole, ga_error *error)
{
    const ga_preview *preview = &whole->shown;
    GA_TRY(ga_source_look(source, whole, error));
    ga_error cause;
    if (ga_shape_check(preview->shape, &cause) != GA_OK)
        return ga_refuse(source, error, "%s", cause.message);
    if (preview->is_estimate)
        return GA_OK;
    char purpose[512];
    ga_print(purpose, sizeof purpose, "%s: As a full matrix, it", source->name);
    return ga_require_memory(ga_shape_bytes(preview->shape), purpose, error);
}

ga_status ga_source_preview(const ga_source *source, ga_preview **preview, ga_error *error)
{
    ga_whole_preview *whole = calloc(1, sizeof *whole);
    ga_variable_list *variables = calloc(1, sizeof *variables);
    if (!whole || !variables) {
        free(whole);
        free(variables);
        return ga_fail_memory(error, sizeof *whole);
    }
    whole->shown.variables = variables;
    whole->shown.file_bytes = ga_span_size(source->content);
    ga_error fault;
    const ga_status status = look(source, whole, &fault);
    if (status == GA_CANCELLED) {
        ga_preview_free(&whole->shown);
        return ga_fail_cancelled(error);
    }
    if (status != GA_OK)
        whole->shown.fault = fault;
    *preview = &whole->shown;
    return GA_OK;
}

const ga_preview_cell *ga_preview_cell_at(const ga_preview *preview, int64_t row, int64_t col)
{
    return &((const ga_whole_preview *)preview)->cells[row * preview->cols + col];
}

void ga_preview_free(ga_preview *preview)
{
    if (!preview)
        return;
    ga_variable_list_free(preview->variables);
    free(preview->left_out.numbers);
    free(preview->text_columns.numbers);
    free(((ga_whole_preview *)preview)->cells);
    free(preview);
}
