/* Gives each parameter its matrix or its number, and checks the types. */
#include "lab/plan.h"

#include "core/dtype.h"
#include "core/format.h"

#include <math.h>
#include <string.h>

const ga_node *ga_planner_input_at(const ga_planner *planner, size_t index, const char **name)
{
    const ga_job *job = planner->job;
    for (int32_t symbol = 0; job && symbol < job->source.symbol_count; symbol++) {
        const ga_node *node = job->graph.nodes;
        const ga_node *end = node + job->graph.count;
        while (node < end && (node->kind != GA_NODE_LEAF || node->leaf.kind != GA_LEAF_INPUT ||
                              node->leaf.source != symbol))
            node++;
        *name = job->source.symbols[symbol].name;
        if (node < end && index-- == 0)
            return node;
    }
    return NULL;
}

const ga_node *ga_planner_input(const ga_planner *planner, const char *name)
{
    const char *own = NULL;
    const ga_node *leaf = NULL;
    for (size_t i = 0; (leaf = ga_planner_input_at(planner, i, &own)); i++)
        if (strcmp(own, name) == 0)
            break;
    return leaf;
}

static bool holds(ga_parameter_type type, ga_dtype dtype)
{
    const ga_dtype part = ga_dtype_real(dtype);
    switch (type.kind) {
    case GA_TYPE_VOID:
        return true;
    case GA_TYPE_FLOATING:
        return part == (type.size == 4 ? GA_FLOAT32 : GA_FLOAT64);
    case GA_TYPE_SIGNED:
    case GA_TYPE_UNSIGNED:
        return dtype == GA_INT32 && type.size == 4;
    case GA_TYPE_FLOATS:
        return part == GA_FLOAT32;
    case GA_TYPE_DOUBLES:
        return part == GA_FLOAT64;
    case GA_TYPE_INTS:
        return dtype == GA_INT32;
    case GA_TYPE_OTHER: /* such as cuComplex */
    case GA_TYPE_BOOL:
        break;
    }
    return ga_dtype_is_complex(dtype) && (size_t)type.size == ga_dtype_size(dtype);
}

static void check_type(const ga_planner *planner, size_t index, const char *what, ga_shape shape)
{
#define C_TYPE(id, name, matlab_class, Part, parts, round, Cell, ...)                              \
    [id] = (parts) == 2 ? #Part "2" : #Cell,
    static const char *const c_types[GA_DTYPE_COUNT] = {GA_DTYPE_ROWS(C_TYPE)};
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter_type type = planner->kernel->types[index];
    GA_APPEND(binding->meaning, "%s", ga_shape_text(shape));
    if (ga_dtype_is_half(shape.dtype) || shape.dtype == GA_UINT8 || shape.dtype == GA_INT64) {
        GA_APPEND(binding->problem,
                  "The kernel lab does not take %s, which %s is. Set the type to float32, float64 "
                  "or int32.",
                  ga_dtype_name(shape.dtype), what);
        return;
    }
    if (holds(type, shape.dtype))
        return;
    GA_APPEND(binding->problem, "'%s' cannot hold %s, which is %s. Declare it as %s *",
              planner->kernel->parameters[index].declaration, what, ga_dtype_name(shape.dtype),
              c_types[shape.dtype]);
    const ga_dtype_info *other = NULL;
    for (size_t i = 0; (other = ga_dtype_info_at(i)); i++)
        if (!other->is_complex && other->dtype != GA_LOGICAL && holds(type, other->dtype) &&
            !(other->is_integer && ga_dtype_is_complex(shape.dtype)))
            GA_APPEND(binding->problem, ", or set the type to %s", other->name);
    GA_APPEND(binding->problem, ".");
}

static void bind_result(const ga_planner *planner, size_t index, const char *start)
{
    ga_binding *binding = &planner->made->bindings[index];
    ga_user_launch *launch = &planner->made->launch;
    const ga_shape shape = ga_graph_result(&planner->job->graph)->shape;
    const ga_node *copied = start ? ga_planner_input(planner, start) : NULL;
    launch->arguments[index].buffer = planner->job->graph.leaf_count;
    check_type(planner, index, "the result", shape);
    if (binding->problem[0])
        return;
    if (planner->kernel->types[index].is_const)
        GA_APPEND(binding->problem, "'%s' is const, so it cannot take the result.",
                  planner->kernel->parameters[index].declaration);
    else if (copied && copied->shape.dtype == shape.dtype &&
             copied->shape.rows * copied->shape.cols == shape.rows * shape.cols)
        launch->start = copied->leaf.index;
    else if (start)
        GA_APPEND(binding->problem,
                  "The result cannot start as '%s': that takes an input of its own size and type.",
                  start);
}

static void bind_pointer(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *value = binding->value;
    const ga_node *leaf = ga_planner_input(planner, value);
    if (!planner->job) {
        GA_APPEND(binding->problem, "A kernel that takes a pointer needs an expected result.");
    } else if (strcmp(value, "out") == 0 || strncmp(value, "out:", 4) == 0) {
        bind_result(planner, index, value[3] ? value + 4 : NULL);
    } else if (leaf) {
        planner->made->launch.arguments[index].buffer = leaf->leaf.index;
        check_type(planner, index, value, leaf->shape);
    } else if (value[0]) {
        GA_APPEND(binding->problem,
                  "%s is a pointer, so it takes out, or a matrix that the expected result uses; "
                  "not '%s'.",
                  planner->kernel->parameters[index].name, value);
    }
}

static bool encode(double value, ga_parameter_type type, int64_t *bits, char text[GA_TEXT_SIZE])
{
    if (type.kind == GA_TYPE_FLOATING) {
        const ga_dtype dtype = type.size == 4 ? GA_FLOAT32 : GA_FLOAT64;
        ga_cell_store(bits, dtype, 0, (ga_scalar){value, 0});
        ga_format_scalar((ga_scalar){value, 0}, dtype, 0, text);
        return isfinite(ga_cell_load(bits, dtype, 0).re);
    }
    const int magnitude_bits =
        type.kind == GA_TYPE_BOOL ? 1 : 8 * type.size - (type.kind == GA_TYPE_SIGNED);
    const double bound = ldexp(1, (int)ga_min(magnitude_bits, 63));
    value = trunc(value) + 0.0; /* not -0 */
    ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT64, 0, text);
    const bool fits = value < bound && value >= (type.kind == GA_TYPE_SIGNED ? -bound : 0);
    *bits = fits ? (int64_t)value : 0;
    return fits;
}

static void bind_number(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    const ga_parameter_type type = planner->kernel->types[index];
    ga_error error;
    double value = 0;
    if (type.kind < GA_TYPE_FLOATING || type.kind > GA_TYPE_UNSIGNED)
        GA_APPEND(binding->problem,
                  "'%s' is neither a number nor a pointer, so it cannot be bound.",
                  parameter->declaration);
    else if (!binding->value[0])
        return;
    else if (ga_formula_value(planner, binding->value, &value, &error) != GA_OK)
        GA_APPEND(binding->problem, "%s = %s: %s", parameter->name, binding->value, error.message);
    else if (!encode(value, type, &planner->made->launch.arguments[index].bits, binding->meaning))
        GA_APPEND(binding->problem, "'%s' cannot hold %s.", parameter->declaration,
                  binding->meaning);
}

static const char *implied_value(const ga_planner *planner, const ga_parameter *parameter)
{
    const char *name = parameter->name;
    double unused = 0;
    if (!parameter->is_pointer)
        return ga_formula_value(planner, name, &unused, NULL) == GA_OK ? name : "";
    if (ga_planner_input(planner, name))
        return name;
    const bool is_result = planner->job && strcmp(name, planner->job->graph.result_name) == 0;
    return is_result || strcmp(name, "out") == 0 ? "out" : "";
}

static void take_argument(const ga_planner *planner, const char *argument)
{
    const ga_function *function = &planner->kernel->function;
    ga_kernel_plan *plan = &planner->made->plan;
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; argument[length] && i < function->parameter_count; i++) {
        ga_binding *binding = plan->bindings[i];
        const char *name = function->parameters[i]->name;
        const char *value = argument + length + 1 + strspn(argument + length + 1, " ");
        if (strlen(name) != length || strncmp(name, argument, length) != 0)
            continue;
        if (strlen(value) >= sizeof binding->value)
            GA_APPEND(binding->problem, "The value of %s is too long.", name);
        else if (value[0])
            GA_PRINT(binding->value, "%s", value);
        return;
    }
    if (!plan->problem[0])
        GA_APPEND(plan->problem, "'%s' is not NAME=VALUE for a parameter of %s.", argument,
                  function->signature);
}

void ga_bind_parameters(const ga_planner *planner)
{
    const ga_function *function = &planner->kernel->function;
    ga_launch_plan *made = planner->made;
    made->plan.binding_count = function->parameter_count;
    made->plan.bindings = made->binding_list;
    made->launch.argument_count = (int32_t)function->parameter_count;
    for (size_t i = 0; i < function->parameter_count; i++) {
        made->binding_list[i] = &made->bindings[i];
        made->launch.arguments[i].buffer = GA_NO_BUFFER;
        GA_APPEND(made->bindings[i].value, "%s", implied_value(planner, function->parameters[i]));
    }
    for (size_t i = 0; i < planner->spec->argument_count; i++)
        take_argument(planner, planner->spec->arguments[i]);
    for (size_t i = 0; i < function->parameter_count; i++) {
        ga_binding *binding = &made->bindings[i];
        if (!binding->problem[0])
            (function->parameters[i]->is_pointer ? bind_pointer : bind_number)(planner, i);
        if (!binding->value[0] && !binding->problem[0])
            GA_APPEND(binding->problem, "%s is not bound.", function->parameters[i]->name);
    }
}
