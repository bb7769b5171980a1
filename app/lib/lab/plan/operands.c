/* The inputs and the results that a kernel's pointers take. */
#include "lab/plan/plan.h"

#include "core/dtype.h"
#include "core/matrix.h"

#include <string.h>

int32_t ga_input_index(const ga_job_spec *inputs, const char *name, size_t length)
{
    for (size_t i = 0; i < inputs->input_count; i++) {
        const ga_input *input = &inputs->inputs[i];
        if (input->name && input->matrix && strlen(input->name) == length &&
            strncmp(input->name, name, length) == 0)
            return (int32_t)i;
    }
    return GA_NONE;
}

const ga_node *ga_input_leaf(const ga_job *job, int32_t input)
{
    for (int32_t id = 0; job && id < job->graph.count; id++) {
        const ga_node *node = &job->graph.nodes[id];
        if (node->kind == GA_NODE_LEAF && node->leaf.kind == GA_LEAF_INPUT &&
            node->leaf.source == input)
            return node;
    }
    return NULL;
}

bool ga_is_one_number(const ga_matrix *matrix)
{
    return matrix->rows * matrix->cols == 1;
}

const char *ga_planner_matrix_at(const ga_planner *planner, size_t index)
{
    for (size_t i = 0; i < planner->inputs.input_count; i++)
        if (ga_input_leaf(planner->job, (int32_t)i) &&
            !ga_is_one_number(planner->inputs.inputs[i].matrix) && index-- == 0)
            return planner->inputs.inputs[i].name;
    return NULL;
}

const char *ga_generator_of(const ga_kernel_spec *spec, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = 0; i < spec->generator_count; i++)
        if (strncmp(spec->generators[i], name, length) == 0 && spec->generators[i][length] == '=')
            return spec->generators[i] + length + 1;
    return NULL;
}

ga_matrix *ga_stand_in(ga_shape shape, int64_t pages)
{
    ga_matrix *matrix = NULL;
    if (ga_matrix_create(1, 1, shape.dtype, NULL, &matrix, NULL) != GA_OK)
        return NULL;
    matrix->rows = shape.rows;
    matrix->cols = shape.cols;
    matrix->pages = pages;
    return matrix;
}

void ga_split_value(const ga_planner *planner, const char *value, char result[GA_NAME_SIZE],
                    char input[GA_NAME_SIZE])
{
    const ga_job *job = planner->job;
    const size_t length = strcspn(value, ":");
    const int32_t index = ga_input_index(&planner->inputs, value, length);
    ga_print(result, GA_NAME_SIZE, "%.*s", (int)length, value);
    ga_print(input, GA_NAME_SIZE, "%s", value[length] ? value + length + 1 : "");
    const bool is_assigned = job && (job->script ? ga_script_assigns(job->script, result)
                                                 : strcmp(result, job->graph.result_name) == 0);
    /* A bare name means the input, if the expected result reads one of that name. */
    if (is_assigned && (value[length] || !ga_input_leaf(job, index)))
        return;
    if (strcmp(result, "out") == 0 && (value[length] || !ga_input_leaf(job, index))) {
        ga_print(result, GA_NAME_SIZE, "%s", job ? job->graph.result_name : "out");
        return;
    }
    const int32_t copied = ga_input_index(&planner->inputs, input, strlen(input));
    const bool is_copy = strcmp(result, "scratch") == 0 && copied != GA_NONE &&
                         !ga_is_one_number(planner->inputs.inputs[copied].matrix);
    result[0] = '\0';
    if (!is_copy)
        ga_print(input, GA_NAME_SIZE, "%s", index != GA_NONE && !value[length] ? value : "");
}

/* Generators and text give float64 whatever is meant, and so do files of narrower types. */
static void adopt_type(const ga_planner *planner, size_t index, int32_t input)
{
    ga_launch_plan *made = planner->made;
    const ga_input *given = &planner->inputs.inputs[input];
    const ga_matrix *matrix = given->matrix;
    const ga_dtype own = planner->kernel->parameters[index].dtype;
    const bool is_untyped = matrix->is_from_text || ga_generator_of(planner->spec, given->name) ||
                            matrix->widened_from == own || ga_dtype_is_integer(own);
    if (own == GA_DTYPE_AUTO || ga_dtype_real(matrix->dtype) != GA_FLOAT64 || !is_untyped ||
        planner->inputs.dtype != GA_DTYPE_AUTO ||
        ga_dtype_converted(matrix->dtype, own) == matrix->dtype ||
        (ga_dtype_is_complex(matrix->dtype) && own != GA_FLOAT32))
        return;
    for (int32_t i = 0; i < made->adopted_count; i++)
        if (made->adopted[i].input == input)
            return;
    made->adopted[made->adopted_count].input = input;
    made->adopted[made->adopted_count++].dtype = ga_dtype_converted(matrix->dtype, own);
}

static void add_result(ga_launch_plan *made, const char *name, ga_binding *binding)
{
    for (int32_t i = 0; i < made->result_count; i++)
        if (strcmp(made->results[i].name, name) == 0)
            return;
    if (made->result_count == GA_MAX_KERNEL_RESULTS)
        GA_APPEND(binding->problem, "A kernel can have at most %d results.", GA_MAX_KERNEL_RESULTS);
    else
        ga_print(made->results[made->result_count++].name, sizeof made->results[0].name, "%s",
                 name);
}

void ga_list_operands(const ga_planner *planner)
{
    ga_launch_plan *made = planner->made;
    for (int is_other = 0; is_other < 2; is_other++) {
        for (size_t i = 0; i < made->plan.binding_count; i++) {
            char result[GA_NAME_SIZE];
            char input[GA_NAME_SIZE];
            if (!planner->kernel->parameters[i].is_pointer)
                continue;
            ga_split_value(planner, made->bindings[i].value, result, input);
            if (result[0] && planner->job &&
                (strcmp(result, planner->job->graph.result_name) != 0) == is_other)
                add_result(made, result, &made->bindings[i]);
            const int32_t index = ga_input_index(&planner->inputs, input, strlen(input));
            if (index != GA_NONE)
                adopt_type(planner, i, index);
        }
    }
    if (planner->job && made->result_count == 0) /* so that the launch can still be drawn */
        add_result(made, planner->job->graph.result_name, NULL);
    for (int32_t i = 0; planner->job && planner->job->script && i < made->result_count; i++)
        GA_APPEND(made->outputs, "%s%s", i > 0 ? "," : "", made->results[i].name);
}

ga_status ga_size_results(const ga_planner *planner, ga_error *error)
{
    ga_launch_plan *made = planner->made;
    for (int32_t i = 0; i < made->result_count; i++) {
        ga_plan_matrix *result = &made->results[i];
        ga_job_spec spec = planner->inputs;
        spec.outputs = planner->job->script ? result->name : NULL;
        result->pages = 1;
        if (planner->run && (size_t)i < planner->run->variable_count) {
            result->shape = ga_matrix_shape(planner->run->variables[i].matrix);
            result->pages = ga_matrix_pages(planner->run->variables[i].matrix);
        } else if (planner->job->script) {
            GA_TRY(ga_job_check_pages(&spec, &result->shape, &result->pages, error));
        } else {
            result->shape = ga_graph_result(&planner->job->graph)->shape;
        }
        if (result->shape.dtype == GA_DTYPE_AUTO) {
            made->lacks_sizes = true;
            result->shape = (ga_shape){1, 1, GA_DTYPE_AUTO};
        }
        if (ga_shape_cells(result->shape) == 0)
            return ga_fail(error, GA_BAD_INPUT, "%s is empty, so there is nothing to check.",
                           result->name);
    }
    return GA_OK;
}
