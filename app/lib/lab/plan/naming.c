/* Which matrix each pointer means: as it is given, by its name, or because no other is left. What
 * is less sure than that is only suggested. */
#include "lab/plan/plan.h"
#include "lab/source/cuda_tokens.h"

#include <ctype.h>
#include <string.h>

#define RESULT_NAMES "out output odata result res dst dest"

const char *ga_origin_name(ga_origin origin)
{
    static const char *const names[] = {[GA_UNBOUND] = "",
                                        [GA_BOUND_AS_GIVEN] = "as given",
                                        [GA_BOUND_BY_NAME] = "by its name",
                                        [GA_BOUND_BY_ELIMINATION] = "by elimination",
                                        [GA_BOUND_BY_GUESS] = "a guess"};
    return (size_t)origin < GA_COUNT(names) ? names[origin] : "";
}

static void simplify(const char *name, char simple[GA_NAME_SIZE])
{
    const char *joint = strchr(name, '_');
    if (joint && joint[1] && ga_cuda_token_is_among((ga_cuda_token){name, joint}, "c d g dev"))
        name = joint + 1;
    const char *end = name + strnlen(name, GA_NAME_SIZE - 1);
    joint = strrchr(name, '_');
    if (joint && ga_cuda_token_is_among((ga_cuda_token){joint + 1, end}, "d dev gpu ptr"))
        end = joint;
    for (; name < end; name++)
        if (*name != '_')
            *simple++ = (char)tolower((unsigned char)*name);
    *simple = '\0';
}

bool ga_parameter_is_called(const ga_planner *planner, size_t index, const char *names)
{
    char simple[GA_NAME_SIZE];
    simplify(planner->kernel->parameters[index].name, simple);
    return ga_cuda_token_is_among((ga_cuda_token){simple, simple + strlen(simple)}, names);
}

static void bind(const ga_planner *planner, size_t index, ga_origin origin, const char *value)
{
    ga_binding *binding = &planner->made->bindings[index];
    if (origin == GA_UNBOUND)
        GA_PRINT(binding->suggestion, "%s", value);
    else
        GA_PRINT(binding->value, "%s", value);
    binding->origin = origin;
}

static void take_argument(const ga_planner *planner, const char *argument)
{
    const ga_function *function = &planner->kernel->function;
    ga_kernel_plan *plan = &planner->made->plan;
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; argument[length] && i < function->parameter_count; i++) {
        const char *name = function->parameters[i]->name;
        const char *value = argument + length + 1 + strspn(argument + length + 1, " ");
        if (strlen(name) != length || strncmp(name, argument, length) != 0)
            continue;
        if (strlen(value) >= sizeof plan->bindings[i]->value)
            GA_APPEND(plan->bindings[i]->problem, "The value of %s is too long.", name);
        else if (value[0])
            bind(planner, i, GA_BOUND_AS_GIVEN, value);
        return;
    }
    if (!plan->problem[0])
        GA_APPEND(plan->problem, "'%s' is not NAME=VALUE for a parameter of %s.", argument,
                  function->signature);
}

void ga_take_arguments(const ga_planner *planner)
{
    const ga_function *function = &planner->kernel->function;
    ga_launch_plan *made = planner->made;
    made->plan.binding_count = function->parameter_count;
    made->plan.bindings = made->binding_list;
    for (size_t i = 0; i < function->parameter_count; i++) {
        made->binding_list[i] = &made->bindings[i];
        if (planner->model)
            bind(planner, i, planner->model->bindings[i].origin, planner->model->bindings[i].value);
    }
    for (size_t i = 0; i < planner->spec->argument_count; i++)
        take_argument(planner, planner->spec->arguments[i]);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const char *name = function->parameters[i]->name;
        const ga_constant *define = ga_constant_named(planner->build, name, strlen(name));
        if (define && define->is_given)
            bind(planner, i, GA_BOUND_AS_GIVEN, define->value);
    }
}

static bool is_open(const ga_planner *planner, size_t index)
{
    const ga_binding *binding = &planner->made->bindings[index];
    const ga_device_variable *variable = planner->kernel->variables[index];
    return planner->kernel->parameters[index].is_pointer && !binding->value[0] &&
           !binding->suggestion[0] && (!variable || variable->is_needed);
}

static bool can_take_result(const ga_planner *planner, size_t index)
{
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    return parameter->is_pointer && !parameter->is_const && !parameter->is_variable;
}

/* `name` is an input's, or NULL for the expected result. */
static bool is_taken(const ga_planner *planner, const char *name)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        const ga_binding *binding = &planner->made->bindings[i];
        char result[GA_NAME_SIZE];
        char input[GA_NAME_SIZE];
        ga_split_value(planner, binding->value[0] ? binding->value : binding->suggestion, result,
                       input);
        if (planner->kernel->parameters[i].is_pointer &&
            strcmp(name ? input : result, name ? name : planner->job->graph.result_name) == 0)
            return true;
    }
    return false;
}

static bool has_pointer(const ga_planner *planner, const char *name)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (can_take_result(planner, i) && strcmp(planner->kernel->parameters[i].name, name) == 0)
            return true;
    return false;
}

static void bind_by_name(const ga_planner *planner, size_t index)
{
    const ga_job *job = planner->job;
    const char *name = planner->kernel->parameters[index].name;
    char result[GA_NAME_SIZE];
    char input[GA_NAME_SIZE];
    char value[2 * GA_NAME_SIZE];
    ga_split_value(planner, name, result, input);
    const bool is_main = job && strcmp(name, job->graph.result_name) == 0;
    const bool is_updated = can_take_result(planner, index) && input[0] &&
                            ((is_main && !has_pointer(planner, "out")) ||
                             ga_text_mentions(planner->inputs.outputs, name));
    GA_PRINT(value, "%s:%s", is_main ? "out" : name, name);
    if (planner->kernel->types[index].kind == GA_TYPE_STREAM)
        bind(planner, index, GA_BOUND_BY_NAME, "null");
    else if (is_updated)
        bind(planner, index, GA_BOUND_BY_NAME, value);
    else if (result[0] && (can_take_result(planner, index) || strcmp(name, "out") == 0))
        bind(planner, index, GA_BOUND_BY_NAME, is_main ? "out" : name);
    else if (input[0] && (!job || !can_take_result(planner, index) ||
                          ga_input_leaf(job, ga_input_index(&planner->inputs, name, strlen(name)))))
        bind(planner, index, GA_BOUND_BY_NAME, name);
}

/* How many are open, and the last of those. */
static size_t count_open(const ga_planner *planner, bool for_result, const char *names,
                         size_t *last)
{
    size_t count = 0;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        if (!is_open(planner, i) || (for_result && !can_take_result(planner, i)) ||
            (names && !ga_parameter_is_called(planner, i, names)))
            continue;
        *last = i;
        count++;
    }
    return count;
}

/* How many inputs no pointer has, and the first of those. */
static size_t count_left(const ga_planner *planner, const char **first)
{
    size_t count = 0;
    const char *name = NULL;
    for (size_t i = 0; (name = ga_planner_matrix_at(planner, i)); i++)
        if (!is_taken(planner, name) && count++ == 0)
            *first = name;
    return count;
}

static void place_result(const ga_planner *planner)
{
    const char *left = NULL;
    size_t index = 0;
    size_t count = 0;
    if (is_taken(planner, NULL))
        return;
    const bool has_room = count_open(planner, false, NULL, &index) > count_left(planner, &left);
    if ((count = count_open(planner, true, RESULT_NAMES, &index)) > 0)
        bind(planner, index, count == 1 ? GA_BOUND_BY_NAME : GA_UNBOUND, "out");
    else if (has_room && (count = count_open(planner, true, NULL, &index)) > 0) {
        count_open(planner, true, "c z", &index);
        bind(planner, index, count == 1 ? GA_BOUND_BY_ELIMINATION : GA_UNBOUND, "out");
    }
}

static void place_inputs_by_likeness(const ga_planner *planner)
{
    const char *name = NULL;
    for (size_t input = 0; (name = ga_planner_matrix_at(planner, input)); input++) {
        char simple[GA_NAME_SIZE];
        size_t index = 0;
        simplify(name, simple);
        if (!is_taken(planner, name) && count_open(planner, false, simple, &index) == 1)
            bind(planner, index, GA_BOUND_BY_NAME, name);
    }
}

static void place_other_inputs(const ga_planner *planner)
{
    const char *name = NULL;
    size_t last = 0;
    bool is_sure = count_left(planner, &name) == 1 && count_open(planner, false, NULL, &last) == 1;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        is_sure &= !planner->made->bindings[i].suggestion[0];
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (is_open(planner, i) && count_left(planner, &name) > 0)
            bind(planner, i, is_sure ? GA_BOUND_BY_ELIMINATION : GA_UNBOUND, name);
}

static void place_result_over_input(const ga_planner *planner)
{
    size_t count = 0;
    size_t last = 0;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        const ga_binding *binding = &planner->made->bindings[i];
        const char *value = binding->value[0] ? binding->value : binding->suggestion;
        if (can_take_result(planner, i) &&
            ga_input_index(&planner->inputs, value, strlen(value)) != GA_NONE) {
            last = i;
            count++;
        }
    }
    if (count == 0 || is_taken(planner, NULL))
        return;
    ga_binding *binding = &planner->made->bindings[last];
    char value[sizeof binding->value];
    GA_PRINT(value, "out:%s", binding->value[0] ? binding->value : binding->suggestion);
    if (count == 1 && binding->value[0] && binding->origin != GA_BOUND_AS_GIVEN) {
        bind(planner, last, GA_BOUND_BY_ELIMINATION, value);
        return;
    }
    GA_PRINT(binding->suggestion, "%s", value);
    GA_APPEND(binding->problem, "No parameter takes the result. Is it written over %s?",
              value + strlen("out:"));
}

/* Some of a script's variables may be all that the kernel makes. */
static bool has_any_result(const ga_planner *planner)
{
    char result[GA_NAME_SIZE] = "";
    char input[GA_NAME_SIZE];
    for (size_t i = 0; i < planner->made->plan.binding_count && !result[0]; i++)
        if (planner->kernel->parameters[i].is_pointer)
            ga_split_value(planner, planner->made->bindings[i].value, result, input);
    return result[0];
}

void ga_name_pointers(const ga_planner *planner)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (planner->kernel->parameters[i].is_pointer && !planner->made->bindings[i].value[0])
            bind_by_name(planner, i);
    if (!planner->job)
        return;
    place_inputs_by_likeness(planner);
    place_result(planner);
    place_other_inputs(planner);
    if (!has_any_result(planner))
        place_result_over_input(planner);
}
