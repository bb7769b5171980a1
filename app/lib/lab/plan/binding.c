/* Gives each parameter its buffer or its number, and checks the types. */
#include "lab/plan/plan.h"

#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"

#include <string.h>

#define MOST_SCRATCH_CELLS 0x1p40

static const char *c_type_of(ga_dtype dtype)
{
    static const char *const names[GA_DTYPE_COUNT] = {
        [GA_FLOAT32] = "float",      [GA_FLOAT64] = "double", [GA_COMPLEX64] = "float2",
        [GA_COMPLEX128] = "double2", [GA_FLOAT16] = "half",   [GA_BFLOAT16] = "__nv_bfloat16",
        [GA_UINT8] = "uint8_t",      [GA_INT32] = "int",      [GA_INT64] = "int64_t",
        [GA_LOGICAL] = "bool"};
    return names[dtype];
}

static void refuse_type(const ga_planner *planner, size_t index, const char *what, ga_dtype dtype,
                        bool is_result)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    const ga_dtype_info *own = ga_type(parameter->dtype);
    GA_APPEND(binding->problem, "'%s' cannot hold %s, which is %s. Declare it as %s *",
              parameter->declaration, what, ga_dtype_name(dtype), c_type_of(dtype));
    if (own->dtype != GA_DTYPE_AUTO && own->dtype != GA_LOGICAL &&
        !(own->is_integer && ga_dtype_is_complex(dtype))) {
        GA_APPEND(binding->problem, ", or set the type to %s", own->name);
        if (is_result)
            GA_APPEND(binding->problem, ", or expect %s(…)", own->matlab_class);
    }
    GA_APPEND(binding->problem, ".");
}

/* The type of its cells, or GA_DTYPE_AUTO after a refusal. Whole numbers are counted in float64 as
 * often as not, and logical values go into any type. */
static ga_dtype stored_type(const ga_planner *planner, size_t index, const char *what,
                            ga_dtype dtype, bool is_result)
{
    const ga_dtype own = planner->kernel->parameters[index].dtype;
    if (dtype == GA_DTYPE_AUTO || ga_type_holds(planner->kernel->types[index], dtype))
        return dtype == GA_DTYPE_AUTO ? GA_UINT8 : dtype;
    const bool is_count = is_result && ga_dtype_is_integer(own) &&
                          (dtype == GA_FLOAT64 || (dtype == GA_FLOAT32 && own != GA_INT64));
    if (own != GA_DTYPE_AUTO && (dtype == GA_LOGICAL || is_count))
        return own;
    refuse_type(planner, index, what, dtype, is_result);
    return GA_DTYPE_AUTO;
}

static void use_buffer(const ga_planner *planner, size_t index, ga_user_buffer buffer,
                       ga_buffer_use use)
{
    ga_launch_plan *made = planner->made;
    int32_t same = 0;
    while (same < made->launch.buffer_count &&
           (made->uses[same].input != use.input || made->uses[same].result != use.result ||
            made->launch.buffers[same].dtype != buffer.dtype ||
            (use.input == GA_NONE && use.result == GA_NONE)))
        same++;
    made->launch.buffer_count += same == made->launch.buffer_count;
    buffer.is_input = use.input != GA_NONE;
    buffer.is_result = use.result != GA_NONE;
    buffer.varies_as = use.input;
    made->launch.buffers[same] = buffer;
    made->uses[same] = use;
    made->launch.arguments[index].buffer = same;
}

static ga_plan_matrix input_at(const ga_planner *planner, int32_t input)
{
    const ga_matrix *matrix = planner->inputs.inputs[input].matrix;
    const ga_node *leaf = ga_input_leaf(planner->job, input);
    ga_plan_matrix found = {.shape = ga_matrix_shape(matrix), .pages = ga_matrix_pages(matrix)};
    if (matrix->dtype != GA_LOGICAL)
        found.shape.dtype =
            leaf ? leaf->shape.dtype : ga_dtype_converted(matrix->dtype, planner->inputs.dtype);
    return found;
}

static void tell_adoption(const ga_planner *planner, int32_t input, ga_binding *binding)
{
    for (int32_t i = 0; i < planner->made->adopted_count; i++)
        if (planner->made->adopted[i].input == input)
            GA_APPEND(binding->meaning, ", converted");
}

static void bind_input(const ga_planner *planner, size_t index, int32_t input, bool is_scratch)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_plan_matrix matrix = input_at(planner, input);
    const char *name = planner->inputs.inputs[input].name;
    const ga_dtype dtype = stored_type(planner, index, name, matrix.shape.dtype, false);
    ga_buffer_use use = {.cols = matrix.shape.cols, .input = input, .result = GA_NONE};
    GA_PRINT(use.name, "%s", name);
    GA_APPEND(binding->meaning, "%s", ga_array_text(matrix.shape, matrix.pages));
    tell_adoption(planner, input, binding);
    GA_APPEND(binding->meaning, "%s", is_scratch ? ", free to change" : "");
    if (ga_shape_cells(matrix.shape) == 0)
        GA_APPEND(binding->problem, "%s is empty. Bind the pointer to null.", name);
    else if (dtype != GA_DTYPE_AUTO)
        use_buffer(planner, index,
                   (ga_user_buffer){.cells = ga_shape_cells(matrix.shape),
                                    .dtype = dtype,
                                    .is_unset = is_scratch},
                   use);
}

static void bind_result(const ga_planner *planner, size_t index, const char *name,
                        const char *start)
{
    ga_launch_plan *made = planner->made;
    ga_binding *binding = &made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    ga_buffer_use use = {.input = ga_input_index(&planner->inputs, start, strlen(start))};
    while (use.result + 1 < made->result_count && strcmp(made->results[use.result].name, name) != 0)
        use.result++;
    const ga_plan_matrix *result = &made->results[use.result];
    const int64_t cells = ga_shape_cells(result->shape);
    use.cols = result->shape.cols;
    GA_PRINT(use.name, "the result%s%s", made->result_count > 1 ? " " : "",
             made->result_count > 1 ? name : "");
    GA_APPEND(binding->meaning, "%s",
              made->lacks_sizes ? "known once the script has run"
                                : ga_array_text(result->shape, result->pages));
    const ga_dtype dtype = stored_type(planner, index, use.name, result->shape.dtype, true);
    const ga_shape copied =
        use.input == GA_NONE ? (ga_shape){0} : input_at(planner, use.input).shape;
    if (dtype == GA_DTYPE_AUTO)
        return;
    const ga_type_kind kind = planner->kernel->types[index].kind;
    use.has_other_sign = !ga_dtype_is_integer(result->shape.dtype) &&
                         (dtype == GA_UINT8 ? kind == GA_TYPE_SIGNED
                                            : dtype == GA_INT32 && kind == GA_TYPE_UNSIGNED);
    if (dtype != result->shape.dtype && !made->lacks_sizes)
        GA_APPEND(binding->meaning, ", held as %s",
                  !use.has_other_sign ? ga_dtype_name(dtype)
                  : dtype == GA_UINT8 ? "int8"
                                      : "uint32");
    if (parameter->is_const || parameter->is_variable)
        GA_APPEND(binding->problem, "'%s' is %s, so it cannot take the result.",
                  parameter->declaration, parameter->is_const ? "const" : "no parameter");
    else if (start[0] && !made->lacks_sizes &&
             (copied.dtype != dtype || ga_shape_cells(copied) != cells))
        GA_APPEND(binding->problem,
                  "The result cannot start as '%s': that takes an input of its own size and type.",
                  start);
    else
        use_buffer(planner, index,
                   (ga_user_buffer){
                       .cells = cells, .dtype = dtype, .is_unset = !planner->spec->zero_result},
                   use);
}

static void bind_scratch(const ga_planner *planner, size_t index, const char *formula,
                         bool is_unset)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    const ga_dtype dtype = parameter->dtype ? parameter->dtype : GA_UINT8;
    const int64_t size = ga_max(planner->kernel->types[index].size, 1);
    ga_buffer_use use = {.cols = 1, .input = GA_NONE, .result = GA_NONE};
    ga_error error;
    double count = 0;
    GA_PRINT(use.name, "%s", parameter->name);
    if (ga_formula_value(planner, formula, &count, &error) != GA_OK) {
        GA_APPEND(binding->problem, "%s = %s: %s", parameter->name, binding->value, error.message);
    } else if (!(count >= 1 && count < MOST_SCRATCH_CELLS)) {
        GA_APPEND(binding->problem, "%s cannot have %.0f cells.", parameter->name, count);
    } else {
        const int64_t cells = ga_ceil_div((int64_t)count * size, (int64_t)ga_dtype_size(dtype));
        GA_APPEND(binding->meaning, "%s, %s", ga_count_text((int64_t)count, "cell"),
                  is_unset ? "unset" : "zeroed");
        use_buffer(planner, index,
                   (ga_user_buffer){.cells = cells, .dtype = dtype, .is_unset = is_unset}, use);
    }
}

static void bind_pointer(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    const char *value = binding->value;
    char result[GA_NAME_SIZE];
    char input[GA_NAME_SIZE];
    ga_split_value(planner, value, result, input);
    const bool is_unset = strncmp(value, "scratch:", strlen("scratch:")) == 0;
    if (result[0] && planner->job)
        bind_result(planner, index, result, input);
    else if (input[0] && !result[0])
        bind_input(planner, index, ga_input_index(&planner->inputs, input, strlen(input)),
                   is_unset);
    else if (is_unset || strncmp(value, "zeros:", strlen("zeros:")) == 0)
        bind_scratch(planner, index, strchr(value, ':') + 1, is_unset);
    else if (strcmp(value, "null") == 0 && !parameter->is_variable)
        GA_APPEND(binding->meaning, "no memory");
    else if (!planner->job && (value[0] || !parameter->is_variable))
        GA_APPEND(binding->problem, "A kernel that takes a pointer needs an expected result.");
    else if (value[0])
        GA_APPEND(binding->problem,
                  "%s is a pointer, so it takes an input, out, a variable of the expected result, "
                  "scratch:CELLS, zeros:CELLS or null; not '%s'.",
                  parameter->name, value);
}

static void bind_number(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    const ga_parameter_type type = planner->kernel->types[index];
    ga_error error;
    double value = 0;
    if (!ga_type_is_number(type))
        GA_APPEND(binding->problem,
                  "'%s' is neither a number nor a pointer, so it cannot be bound. A launcher in a "
                  "file of your own can make it.",
                  parameter->declaration);
    else if (!binding->value[0])
        return;
    else if (ga_formula_value(planner, binding->value, &value, &error) != GA_OK)
        GA_APPEND(binding->problem, "%s = %s: %s", parameter->name, binding->value, error.message);
    else if (!ga_type_encode(type, value, &planner->made->launch.arguments[index].bits,
                             binding->meaning))
        GA_APPEND(binding->problem, "'%s' cannot hold %s.", parameter->declaration,
                  binding->meaning);
}

/* Beside a pointer to half2 or float4, a count may be of the vectors. */
static void doubt_count(const ga_planner *planner, size_t index)
{
    const ga_kernel *kernel = planner->kernel;
    ga_binding *binding = &planner->made->bindings[index];
    const ga_user_launch *launch = &planner->made->launch;
    if (binding->doubt[0] || binding->origin == GA_BOUND_AS_GIVEN || binding->problem[0] ||
        !binding->value[0] || !ga_type_is_whole(kernel->types[index]) ||
        ga_input_index(&planner->inputs, binding->value, strlen(binding->value)) != GA_NONE)
        return;
    for (size_t i = 0; i < kernel->function.parameter_count; i++) {
        const int32_t buffer = launch->arguments[i].buffer;
        const int width =
            buffer == GA_NO_BUFFER
                ? 1
                : kernel->types[i].size / (int)ga_dtype_size(launch->buffers[buffer].dtype);
        if (width > 1 && launch->buffers[buffer].cells == launch->arguments[index].bits)
            GA_PRINT(binding->doubt,
                     "%s counts single numbers. If it counts the vectors of %s, bind it to %s/%d.",
                     kernel->parameters[index].name, kernel->parameters[i].name, binding->value,
                     width);
    }
}

static void bind_variable(const ga_planner *planner, size_t index,
                          const ga_device_variable *variable)
{
    ga_user_launch *launch = &planner->made->launch;
    ga_user_argument *argument = &launch->arguments[index];
    ga_binding *binding = &planner->made->bindings[index];
    GA_PRINT(argument->symbol, "%s", variable->symbol);
    argument->bytes = argument->buffer != GA_NO_BUFFER
                          ? ga_user_buffer_bytes(&launch->buffers[argument->buffer])
                      : binding->value[0] ? variable->type.size
                                          : 0;
    if (argument->bytes > variable->bytes && !binding->problem[0])
        GA_APPEND(binding->problem, "'%s' has room for %s, but %s has %s.",
                  variable->parameter.declaration, ga_bytes_text(variable->bytes), binding->value,
                  ga_bytes_text(argument->bytes));
    if (!binding->value[0] && !variable->is_needed)
        GA_APPEND(binding->meaning, "as the source leaves it");
}

void ga_bind_parameters(const ga_planner *planner)
{
    const ga_function *function = &planner->kernel->function;
    ga_launch_plan *made = planner->made;
    made->launch.argument_count = (int32_t)function->parameter_count;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const ga_device_variable *variable = planner->kernel->variables[i];
        ga_binding *binding = &made->bindings[i];
        made->launch.arguments[i].buffer = GA_NO_BUFFER;
        if (!binding->problem[0])
            (function->parameters[i]->is_pointer ? bind_pointer : bind_number)(planner, i);
        if (variable)
            bind_variable(planner, i, variable);
        if (!binding->value[0] && !binding->problem[0] && (!variable || variable->is_needed))
            GA_APPEND(binding->problem, "%s is not bound.", function->parameters[i]->name);
    }
    for (size_t i = 0; i < function->parameter_count; i++)
        if (!function->parameters[i]->is_pointer)
            doubt_count(planner, i);
}
