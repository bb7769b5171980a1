/* What must hold between the parts of a workspace for every other function to be safe with them. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "expr/query.h"
#include "gpuarith.h"
#include "sweep/sweep.h"
#include "workspace/manifest.h"

#include <string.h>

#define refuse(error, ...) ga_fail(error, GA_BAD_INPUT, __VA_ARGS__)

static bool has_shape(const ga_matrix *matrix, ga_shape shape)
{
    return !matrix || ga_matrix_has_shape(matrix, shape);
}

static ga_status check_shape(ga_shape shape, const char *owner, ga_error *error)
{
    return ga_shape_check_any(shape, NULL) == GA_OK
               ? GA_OK
               : refuse(error, "%s has a size or a type that no matrix can have.", owner);
}

/* `seen` is a set of names. */
static ga_status check_name(const char *name, json_t *seen, ga_error *error)
{
    GA_TRY(ga_name_check(name ? name : "", error));
    if (json_object_get(seen, name))
        return refuse(error, "two matrices are called %s.", name);
    json_object_set_new(seen, name, json_null());
    return GA_OK;
}

static ga_status check_matrix(const ga_workspace_matrix *entry, ga_error *error)
{
    const char *name = entry->name[0] ? entry->name : "the given result";
    GA_TRY(check_shape(entry->shape, name, error));
    return has_shape(entry->matrix, entry->shape)
               ? GA_OK
               : refuse(error, "the cells of %s do not have its size and type.", name);
}

static ga_status check_matrices(const ga_workspace_matrix *const *matrices, size_t count,
                                ga_error *error)
{
    json_t *seen = json_object();
    ga_status status = GA_OK;
    for (size_t i = 0; status == GA_OK && i < count; i++) {
        status = check_name(matrices[i]->name, seen, error);
        if (status == GA_OK)
            status = check_matrix(matrices[i], error);
    }
    json_decref(seen);
    return status;
}

static bool has_pages(const ga_comparison *c, ga_shape shape)
{
    const ga_matrix *const matrices[] = {c->runs[0]->result, c->runs[1]->result, c->reference,
                                         c->allowed};
    for (size_t i = 0; i < GA_COUNT(matrices); i++)
        if (matrices[i] && ga_matrix_pages(matrices[i]) != ga_max(c->pages, 1))
            return false;
    return c->pages > 1 ? shape.rows % c->pages == 0 && shape.rows / c->pages == c->page_rows
                        : c->page_rows == 0;
}

static ga_status check_results(const ga_workspace_run *run, bool is_given, ga_error *error)
{
    const ga_comparison *c = run->comparison;
    const ga_shape shape = run->shape;
    GA_TRY(check_shape(shape, "the result", error));
    ga_shape second = shape;
    /* Another program's result is not rounded to integers, which could hide a fault. */
    if (is_given && c->runs[1]->result)
        second.dtype = c->runs[1]->result->dtype;
    if (!has_shape(c->runs[0]->result, shape) || !has_shape(c->runs[1]->result, second) ||
        ga_dtype_is_complex(second.dtype) != ga_dtype_is_complex(shape.dtype) ||
        !has_shape(c->reference,
                   (ga_shape){shape.rows, shape.cols, ga_reference_dtype(shape.dtype)}) ||
        !has_shape(c->allowed, (ga_shape){shape.rows, shape.cols, GA_FLOAT64}))
        return refuse(error, "the results and their reference differ in size or type.");
    if (!has_pages(c, shape))
        return refuse(error, "the results and their reference differ in their pages.");
    if (c->is_unjudged && (c->verdict != GA_UNDECIDED || c->verdicts[0] != GA_UNDECIDED ||
                           c->verdicts[1] != GA_UNDECIDED || c->reference || c->allowed))
        return refuse(error, "it is unjudged, yet has a verdict or a reference.");
    if (c->worst_row >= ga_max(shape.rows, 1) || c->worst_col >= ga_max(shape.cols, 1))
        return refuse(error, "the worst cell is outside the result.");
    return GA_OK;
}

/* What is saved must open again. */
static ga_status check_kernel(const ga_kernel_spec *kernel, ga_error *error)
{
    if (!kernel || !kernel->source)
        return refuse(error, "the kernel or its source is missing.");
    return strlen(kernel->source) <= GA_MOST_TEXT
               ? GA_OK
               : refuse(error, "the kernel's source is longer than %d bytes.", GA_MOST_TEXT);
}

static ga_status check_kernel_request(const ga_workspace_request *given, ga_error *error)
{
    ga_workspace_request request = {.size = sizeof request};
    ga_options_copy(&request, given);
    return request.expression ? check_kernel(request.kernel, error)
                              : refuse(error, "the kernel's expected result is missing.");
}

static ga_status check_script_request(const ga_workspace_request *request, ga_error *error)
{
    if (!request->expression)
        return refuse(error, "the script's text is missing.");
    return strlen(request->expression) <= GA_MOST_TEXT
               ? GA_OK
               : refuse(error, "the script is longer than %d bytes.", GA_MOST_TEXT);
}

static ga_status check_variables(const ga_run_record *record, ga_error *error)
{
    json_t *seen = json_object();
    ga_status status = record->result_name[0] ? ga_name_check(record->result_name, error) : GA_OK;
    for (size_t i = 0; status == GA_OK && i < record->variable_count; i++)
        status = check_name(record->variables[i].name, seen, error);
    json_decref(seen);
    return status;
}

static ga_status check_run(const ga_workspace_run *run, ga_error *error)
{
    if (!run->request || !run->request->expression || !run->comparison || !run->result_name)
        return refuse(error, "its request, its comparison or its result's name is missing.");
    ga_workspace_request request = {.size = sizeof request};
    ga_options_copy(&request, run->request);
    const bool is_given = request.given_file && request.given_file[0];
    const ga_workspace_matrix *last = run->input_count ? run->inputs[run->input_count - 1] : NULL;
    if (is_given && (!last || !last->name || last->name[0]))
        return refuse(error, "the given result is not its last input.");
    if (is_given)
        GA_TRY(check_matrix(last, error));
    if (is_given && request.kernel)
        return refuse(error, "it has both a kernel and a given result.");
    if (request.kernel)
        GA_TRY(check_kernel(request.kernel, error));
    GA_TRY(check_matrices(run->inputs, run->input_count - is_given, error));
    GA_TRY(ga_name_check(run->result_name, error));
    for (int side = 0; side < (is_given ? 1 : 2); side++) {
        const ga_run_record *record = run->comparison->runs[side];
        if (!record->device[0] || record->kernel.samples < 1 || record->total.samples < 1)
            return refuse(error, "a side has no device or no timings.");
        GA_TRY(check_variables(record, error));
    }
    return check_results(run, is_given, error);
}

static ga_status check_series(const ga_sweep *sweep, const ga_series *series, ga_error *error)
{
    if (series->point_count != sweep->size_count)
        return refuse(error, "a series does not have a point for each size.");
    if (series->baseline >= (int32_t)sweep->series_count)
        return refuse(error, "a series is held against one that is missing.");
    for (size_t i = 0; i < sweep->size_count; i++) {
        const ga_point *point = series->points[i];
        const ga_run_record *record = point->record;
        if (point->n != sweep->sizes[i])
            return refuse(error, "a point is not at its size.");
        if ((point->state == GA_POINT_MEASURED) != (record != NULL) ||
            (record && (record->kernel.samples < 1 || record->total.samples < 1)))
            return refuse(error, "a point must have timings if it was measured, and else none.");
        if (record)
            GA_TRY(check_shape(point->shape, "a point's result", error));
    }
    return GA_OK;
}

static ga_status check_sweep(const ga_sweep *sweep, ga_error *error)
{
    if (sweep->size_count < 1 || sweep->size_count > GA_MAX_SIZES ||
        sweep->series_count > GA_MAX_SERIES || sweep->curve_count < 1 ||
        sweep->curve_count > GA_MAX_CURVES)
        return refuse(error, "there must be 1 to %d sizes, and 1 to %d series and curves.",
                      GA_MAX_SIZES, GA_MAX_SERIES);
    if (sweep->finished_sizes > sweep->size_count)
        return refuse(error, "more sizes are finished than there are.");
    for (size_t i = 1; i < sweep->size_count; i++)
        if (sweep->sizes[i] <= sweep->sizes[i - 1])
            return refuse(error, "the sizes do not rise.");
    for (size_t i = 0; i < sweep->curve_count; i++)
        if ((size_t)sweep->curves[i]->series >= sweep->series_count ||
            (i > 0 && sweep->curves[i]->series < sweep->curves[i - 1]->series))
            return refuse(error, "the curves do not follow the series.");
    for (size_t i = 0; i < sweep->series_count; i++)
        GA_TRY(check_series(sweep, sweep->series[i], error));
    return GA_OK;
}

ga_status ga_workspace_check(const ga_workspace *workspace, ga_error *error)
{
    if (!workspace->request || !workspace->request->expression)
        return refuse(error, "the request or its expression is missing.");
    if (workspace->matrix_count > GA_MOST_ITEMS || workspace->run_count > GA_MOST_ITEMS ||
        workspace->setting_count > GA_MOST_ITEMS || workspace->sweep_count > GA_MOST_ITEMS)
        return refuse(error, "it has more than %d matrices, runs, sweeps or settings.",
                      GA_MOST_ITEMS);
    if (workspace->kernel_request)
        GA_TRY(check_kernel_request(workspace->kernel_request, error));
    if (workspace->script_request)
        GA_TRY(check_script_request(workspace->script_request, error));
    GA_TRY(check_matrices(workspace->matrices, workspace->matrix_count, error));
    for (size_t i = 0; i < workspace->run_count; i++) {
        ga_error cause;
        if (check_run(workspace->runs[i], &cause) != GA_OK)
            return refuse(error, "in history[%zu], %s", i, cause.message);
    }
    for (size_t i = 0; i < workspace->sweep_count; i++) {
        ga_error cause;
        if (check_sweep(workspace->sweeps[i], &cause) != GA_OK)
            return refuse(error, "in sweeps[%zu], %s", i, cause.message);
    }
    return GA_OK;
}
