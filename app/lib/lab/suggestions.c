/* Guesses what unbound parameters are for, from the names that tutorials give them. */
#include "lab/cuda_tokens.h"
#include "lab/plan.h"

#include <ctype.h>
#include <string.h>

/* In small letters, without underscores and marks such as d_. */
static void simplify(const char *name, char simple[GA_NAME_SIZE])
{
    const char *joint = strchr(name, '_');
    if (joint && joint[1] && ga_cuda_token_is_among((ga_cuda_token){name, joint}, "d g dev"))
        name = joint + 1;
    const char *end = name + strlen(name);
    joint = strrchr(name, '_');
    if (joint && ga_cuda_token_is_among((ga_cuda_token){joint + 1, end}, "d dev gpu ptr"))
        end = joint;
    for (; name < end; name++)
        if (*name != '_')
            *simple++ = (char)tolower((unsigned char)*name);
    *simple = '\0';
}

static bool is_called(const ga_planner *planner, size_t index, const char *names)
{
    char simple[GA_NAME_SIZE];
    simplify(planner->kernel->parameters[index].name, simple);
    return ga_cuda_token_is_among((ga_cuda_token){simple, simple + strlen(simple)}, names);
}

static bool is_open(const ga_planner *planner, size_t index, bool is_pointer)
{
    const ga_binding *binding = &planner->made->bindings[index];
    return planner->kernel->parameters[index].is_pointer == is_pointer && !binding->value[0] &&
           !binding->suggestion[0];
}

static bool stands_for(const char *value, const char *name)
{
    const bool starts_as = strncmp(value, "out:", 4) == 0;
    return strcmp(value, name) == 0 ||
           (starts_as && (strcmp(name, "out") == 0 || strcmp(value + 4, name) == 0));
}

static bool is_taken(const ga_planner *planner, const char *name)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        const ga_binding *binding = &planner->made->bindings[i];
        if (stands_for(binding->value, name) || stands_for(binding->suggestion, name))
            return true;
    }
    return false;
}

/* Each input that is left goes to an open pointer: one with its name, or else the first. */
static void suggest_inputs(const ga_planner *planner, bool by_name)
{
    const char *name = NULL;
    for (size_t input = 0; ga_planner_input_at(planner, input, &name); input++) {
        char simple[GA_NAME_SIZE];
        simplify(name, simple);
        for (size_t i = 0; i < planner->made->plan.binding_count && !is_taken(planner, name); i++)
            if (is_open(planner, i, true) && (!by_name || is_called(planner, i, simple)))
                GA_APPEND(planner->made->bindings[i].suggestion, "%s", name);
    }
}

/* The last pointer that can be written through and, if `names` are given, is so called. */
static void suggest_result(const ga_planner *planner, const char *names)
{
    for (size_t i = planner->made->plan.binding_count; i-- > 0 && !is_taken(planner, "out");)
        if (is_open(planner, i, true) && !planner->kernel->types[i].is_const &&
            (!names || is_called(planner, i, names)))
            GA_APPEND(planner->made->bindings[i].suggestion, "out");
}

static void suggest_in_place(const ga_planner *planner)
{
    for (size_t i = planner->made->plan.binding_count; i-- > 0 && !is_taken(planner, "out");) {
        ga_binding *binding = &planner->made->bindings[i];
        char input[sizeof binding->value];
        GA_PRINT(input, "%s", binding->value[0] ? binding->value : binding->suggestion);
        if (!planner->kernel->parameters[i].is_pointer || planner->kernel->types[i].is_const ||
            !ga_planner_input(planner, input))
            continue;
        GA_PRINT(binding->suggestion, "out:%s", input);
        if (!binding->problem[0])
            GA_APPEND(binding->problem, "No parameter takes the result. Is it written over %s?",
                      input);
    }
}

static bool has_parameter(const ga_planner *planner, const char *names)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (!planner->kernel->parameters[i].is_pointer && is_called(planner, i, names))
            return true;
    return false;
}

static const char *size_for(const ga_planner *planner, size_t index)
{
    if (is_called(planner, index, "m h ny height row rows nrows numrows rowcount"))
        return "rows";
    if (is_called(planner, index, "w nx width col cols columns ncols numcols numcolumns ldc"))
        return "cols";
    if (!is_called(planner, index, "n size len length count total num numel numelements elements"))
        return NULL;
    return planner->kernel->function.is_two_dimensional || has_parameter(planner, "m k") ? "cols"
                                                                                         : "n";
}

static void suggest_number(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *first = NULL;
    const char *second = NULL;
    const ga_node *input = ga_planner_input_at(planner, 0, &first);
    const ga_node *result = ga_graph_result(&planner->job->graph);
    const char *size = size_for(planner, index);
    /* The sizes of a transpose or a reduction are usually its input's. */
    const bool means_input =
        input && !ga_node_follows(result, GA_NODE_PRODUCT) &&
        (ga_node_follows(result, GA_NODE_TRANSPOSE) || ga_node_follows(result, GA_NODE_REDUCE));
    if (size)
        GA_APPEND(binding->suggestion, "%s%s%s", means_input ? first : "", means_input ? "_" : "",
                  size);
    else if (input && is_called(planner, index, "k inner lda"))
        GA_APPEND(binding->suggestion, "%s_cols", first);
    else if (is_called(planner, index, "ldb") && ga_planner_input_at(planner, 1, &second))
        GA_APPEND(binding->suggestion, "%s_cols", second);
    else if (is_called(planner, index, "alpha beta"))
        GA_APPEND(binding->suggestion, "%d", is_called(planner, index, "alpha"));
}

void ga_suggest_bindings(const ga_planner *planner)
{
    if (!planner->job)
        return;
    size_t inputs = 0;
    size_t pointers = 0;
    for (const char *name = NULL; ga_planner_input_at(planner, inputs, &name);)
        inputs++;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        pointers += planner->kernel->parameters[i].is_pointer;
        if (is_open(planner, i, false))
            suggest_number(planner, i);
    }
    suggest_inputs(planner, true);
    suggest_result(planner, "out output odata result res dst dest c z");
    if (pointers > inputs)
        suggest_result(planner, NULL);
    suggest_inputs(planner, false);
    suggest_in_place(planner);
}
