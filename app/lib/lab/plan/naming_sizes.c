/* Which size each number means. One person's n is a cell count, and another's the side of a matrix
 * or the length of its input, so a size that could be several is never taken silently. */
#include "lab/plan/plan.h"

#include "core/format.h"
#include "core/matrix.h"

#include <string.h>

#define HEIGHTS "h ny height imageh row rows nrows numrows rowcount"
#define WIDTHS "w nx width imagew col cols columns ncols numcols numcolumns ldc"
#define COUNTS "n size len length count total num numel numelements elements"

static bool is_whole(const ga_planner *planner, size_t index)
{
    const ga_parameter *parameter = &planner->kernel->parameters[index];
    return !parameter->is_pointer && !parameter->is_variable &&
           ga_type_is_whole(planner->kernel->types[index]);
}

/* Of the other whole numbers: all, or those that are so called. */
static size_t count_others(const ga_planner *planner, size_t index, const char *names, size_t *last)
{
    size_t count = 0;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        if (i == index || !is_whole(planner, i) ||
            (names && !ga_parameter_is_called(planner, i, names)))
            continue;
        *last = i;
        count++;
    }
    return count;
}

static bool is_vector(ga_shape shape)
{
    return shape.rows == 1 || shape.cols == 1;
}

static bool follows(const ga_planner *planner, ga_node_kind kind)
{
    return ga_node_follows(ga_graph_result(&planner->job->graph), kind);
}

/* The sizes of a transpose or a reduction are usually its input's. */
static bool means_input(const ga_planner *planner)
{
    return ga_planner_matrix_at(planner, 0) && !follows(planner, GA_NODE_PRODUCT) &&
           (follows(planner, GA_NODE_TRANSPOSE) || follows(planner, GA_NODE_REDUCE) ||
            (planner->job->script && is_vector(planner->made->results[0].shape)));
}

static const char *side_for(const ga_planner *planner, size_t index)
{
    size_t other = 0;
    if (ga_parameter_is_called(planner, index, HEIGHTS " " WIDTHS))
        return ga_parameter_is_called(planner, index, HEIGHTS) ? "rows" : "cols";
    if (ga_parameter_is_called(planner, index, "batch batches batchsize pages") &&
        planner->made->results[0].pages > 1)
        return "pages";
    if (count_others(planner, index, NULL, &other) == 1 &&
        ga_parameter_is_called(planner, index, "m n c d") &&
        ga_parameter_is_called(planner, other, "m n c d"))
        return index < other ? "rows" : "cols";
    if (ga_parameter_is_called(planner, index, "m"))
        return "rows";
    if (!ga_parameter_is_called(planner, index, COUNTS))
        return NULL;
    const bool is_side =
        planner->kernel->function.is_two_dimensional ||
        count_others(planner, index, "m k", &other) > 0 ||
        (follows(planner, GA_NODE_PRODUCT) && !is_vector(planner->made->results[0].shape));
    return is_side ? "cols" : "n";
}

static void suggest(const ga_planner *planner, size_t index, char value[128])
{
    const char *first = ga_planner_matrix_at(planner, 0);
    const char *second = ga_planner_matrix_at(planner, 1);
    const char *side = side_for(planner, index);
    const bool is_inputs = means_input(planner);
    value[0] = '\0';
    if (side)
        ga_print(value, 128, "%s%s%s", is_inputs ? first : "", is_inputs ? "_" : "", side);
    else if (first && ga_parameter_is_called(planner, index, "k inner lda"))
        ga_print(value, 128, "%s_cols", first);
    else if (second && ga_parameter_is_called(planner, index, "ldb"))
        ga_print(value, 128, "%s_cols", second);
    else if (ga_parameter_is_called(planner, index, "alpha beta"))
        ga_print(value, 128, "%d", ga_parameter_is_called(planner, index, "alpha"));
}

static double value_of(const ga_planner *planner, const char *formula)
{
    double value = 0;
    return ga_formula_value(planner, formula, &value, NULL) == GA_OK ? value : -1;
}

/* Whether rows, cols or n, as a parameter's name, could well mean something but the result's. */
static bool is_doubtful(const ga_planner *planner, size_t index, const char *side)
{
    const bool is_count = strcmp(side, "n") == 0;
    const char *name = NULL;
    bool agrees = false;
    size_t other = 0;
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        const char *own = planner->kernel->parameters[i].name;
        if (is_whole(planner, i) && strchr(own, '_') && ga_size_named(planner, own, &(double){0}))
            return false; /* its author names the inputs' sizes as such */
    }
    for (size_t i = 0; (name = ga_planner_matrix_at(planner, i)); i++)
        agrees |= value_of(planner, ga_text("%.50s_%s", name, side)) == value_of(planner, side);
    if (!ga_planner_matrix_at(planner, 0) || !agrees)
        return ga_planner_matrix_at(planner, 0) != NULL;
    if (!is_count)
        return planner->kernel->function.is_launcher && means_input(planner);
    return !is_vector(planner->made->results[0].shape) &&
           count_others(planner, index, HEIGHTS " " WIDTHS, &other) < 2 &&
           (planner->job->script || means_input(planner) || follows(planner, GA_NODE_PRODUCT) ||
            planner->kernel->function.is_two_dimensional ||
            count_others(planner, index, "m k", &other) > 0);
}

static void tell_doubt(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *name = planner->kernel->parameters[index].name;
    const bool is_inputs = strchr(binding->value, '_');
    const char *side = is_inputs ? strrchr(binding->value, '_') + 1 : binding->value;
    binding->origin = GA_BOUND_BY_GUESS;
    GA_PRINT(binding->doubt,
             "%s is guessed to be the %s of %s, %.0f. If it is another size, bind it.", name,
             strcmp(side, "n") == 0 ? "cell count" : side,
             is_inputs ? ga_planner_matrix_at(planner, 0) : "the result",
             value_of(planner, binding->value));
}

static bool has_open_others(const ga_planner *planner, size_t index)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (i != index && is_whole(planner, i) && !planner->made->bindings[i].value[0] &&
            !ga_size_named(planner, planner->kernel->parameters[i].name, &(double){0}))
            return true;
    return false;
}

/* A lone kernel keeps the result's size wherever that could be enough for it, as it was released.
 */
static void settle_doubt(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *name = planner->kernel->parameters[index].name;
    char likely[sizeof binding->value];
    size_t other = 0;
    suggest(planner, index, likely);
    const bool is_one_cell = ga_shape_cells(planner->made->results[0].shape) == 1;
    const bool is_same = value_of(planner, likely) == value_of(planner, name);
    const bool is_all_it_gets = strcmp(name, "n") == 0 && !is_same &&
                                count_others(planner, index, NULL, &other) == 0 &&
                                !is_vector(planner->made->results[0].shape);
    if (planner->kernel->function.is_launcher ? !is_same
                                              : is_all_it_gets || has_open_others(planner, index))
        return;
    const bool takes_likely = likely[0] && (planner->kernel->function.is_launcher || is_one_cell);
    GA_PRINT(binding->value, "%s", takes_likely ? likely : name);
    tell_doubt(planner, index);
}

static void bind_by_name(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *name = planner->kernel->parameters[index].name;
    const bool is_results =
        strcmp(name, "n") == 0 || strcmp(name, "rows") == 0 || strcmp(name, "cols") == 0;
    const bool is_doubted = is_results && planner->job && !planner->made->lacks_sizes &&
                            ga_input_index(&planner->inputs, name, strlen(name)) == GA_NONE &&
                            is_doubtful(planner, index, name);
    if (binding->value[0]) { /* also a model's, whose doubt may only show at this shape */
        if (binding->origin == GA_BOUND_BY_GUESS ||
            (binding->origin == GA_BOUND_BY_NAME && is_doubted))
            tell_doubt(planner, index);
    } else if (is_doubted) {
        settle_doubt(planner, index);
    } else if (ga_size_named(planner, name, &(double){0})) {
        GA_PRINT(binding->value, "%s", name);
        binding->origin = GA_BOUND_BY_NAME;
    }
}

/* Where all matrices are vectors of one length, a count can be nothing else. */
static void bind_only_length(const ga_planner *planner, size_t index)
{
    ga_binding *binding = &planner->made->bindings[index];
    const char *first = ga_planner_matrix_at(planner, 0);
    const char *name = NULL;
    size_t other = 0;
    if (!first || !ga_parameter_is_called(planner, index, COUNTS) ||
        count_others(planner, index, COUNTS " m " HEIGHTS " " WIDTHS, &other) > 0)
        return;
    const double length = value_of(planner, ga_text("%.50s_n", first));
    for (size_t i = 0; (name = ga_planner_matrix_at(planner, i)); i++) {
        const ga_shape shape = ga_matrix_shape(
            planner->inputs.inputs[ga_input_index(&planner->inputs, name, strlen(name))].matrix);
        if (!is_vector(shape) || (double)ga_shape_cells(shape) != length)
            return;
    }
    for (int32_t i = 0; i < planner->made->result_count; i++) {
        const int64_t cells = ga_shape_cells(planner->made->results[i].shape);
        if (cells != 1 && (double)cells != length)
            return;
    }
    GA_PRINT(binding->value, "%s_n", first);
    binding->origin = GA_BOUND_BY_ELIMINATION;
}

void ga_name_numbers(const ga_planner *planner)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++)
        if (!planner->kernel->parameters[i].is_pointer)
            bind_by_name(planner, i);
    for (size_t i = 0; planner->job && i < planner->made->plan.binding_count; i++) {
        ga_binding *binding = &planner->made->bindings[i];
        if (planner->kernel->parameters[i].is_pointer || binding->value[0])
            continue;
        if (is_whole(planner, i))
            bind_only_length(planner, i);
        if (!binding->value[0] && !planner->kernel->parameters[i].is_variable)
            suggest(planner, i, binding->suggestion);
    }
}
