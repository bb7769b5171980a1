#include "lab/experiment.h"

#include "core/dtype.h"
#include "core/matrix.h"

#include <string.h>

enum { MOST_SEARCHED_SIDES = 8 };

/* Round the sizes of warps, tiles and blocks. */
static const int64_t matrix_sizes[][GA_SIZE_VARIABLES] = {
    {1, 1, 1},      {2, 1, 2},       {1, 2, 1},       {2, 3, 2},       {3, 2, 5},
    {4, 4, 4},      {7, 5, 3},       {8, 8, 8},       {15, 17, 9},     {16, 16, 16},
    {1, 257, 3},    {257, 1, 3},     {33, 9, 17},     {9, 33, 31},     {31, 31, 31},
    {32, 32, 32},   {33, 33, 33},    {32, 64, 96},    {64, 64, 64},    {65, 63, 67},
    {127, 129, 65}, {128, 128, 128}, {255, 257, 129}, {256, 256, 256}, {513, 511, 257}};
static const int64_t vector_sizes[] = {1,   2,   3,   7,    31,   32,   33,   63,    65,     127,
                                       255, 256, 257, 1023, 1024, 1025, 4097, 65537, 1048577};

static int64_t side_of(const ga_matrix *matrix, int axis)
{
    return axis == 0 ? matrix->rows : matrix->cols;
}

static bool holds_at(const ga_experiment *e, const ga_reshaper *r)
{
    static const int64_t unrelated[GA_SIZE_VARIABLES] = {101, 103, 107};
    ga_symbol symbols[GA_MOST_STRESSED] = {0};
    for (size_t i = 0; i < r->count; i++) {
        const int *own = r->variables[i];
        GA_APPEND(symbols[i].name, "%s", r->inputs[i].name);
        symbols[i].shape =
            (ga_shape){own[0] < 0 ? 1 : unrelated[own[0]], own[1] < 0 ? 1 : unrelated[own[1]],
                       r->inputs[i].matrix->dtype};
    }
    const ga_formula formula = {e->inputs.expression, symbols, (int32_t)r->count,
                                .dtype = e->inputs.dtype};
    ga_graph graph = {0};
    const bool holds = ga_graph_parse(&formula, &graph, NULL) == GA_OK;
    ga_graph_free(&graph);
    return holds;
}

/* Tries every way to deal out the variables from `side` on, and keeps one that uses most. */
static void search(const ga_experiment *e, ga_reshaper *tried, size_t side, ga_reshaper *best)
{
    if (side == 2 * tried->count) {
        if (tried->variable_count > best->variable_count && holds_at(e, tried))
            *best = *tried;
        return;
    }
    int *variable = &tried->variables[side / 2][side % 2];
    const int used = tried->variable_count;
    if (*variable < 0) {
        search(e, tried, side + 1, best);
        return;
    }
    for (int choice = 0; choice <= used && choice < GA_SIZE_VARIABLES; choice++) {
        *variable = choice;
        tried->variable_count = (int)ga_max(used, choice + 1);
        search(e, tried, side + 1, best);
    }
    tried->variable_count = used;
}

/* Sides that are equal stay so. */
static void follow_equal_sides(ga_reshaper *r)
{
    int64_t seen[GA_SIZE_VARIABLES] = {0};
    for (size_t i = 0; i < 2 * r->count; i++) {
        const int64_t side = side_of(r->inputs[i / 2].matrix, (int)(i % 2));
        int variable = 0;
        while (variable < r->variable_count && seen[variable] != side)
            variable++;
        r->variables[i / 2][i % 2] = side == 1 ? -1 : variable % GA_SIZE_VARIABLES;
        if (side > 1 && variable == r->variable_count && variable < GA_SIZE_VARIABLES)
            seen[r->variable_count++] = side;
    }
}

/* A kernel that is told one side, and not the count of cells, is meant for square matrices. */
static bool is_told_one_side(const ga_experiment *e)
{
    const char *told = NULL;
    for (size_t i = 0; i < e->plan->binding_count; i++) {
        const char *value = e->plan->bindings[i]->value;
        if (e->program->chosen->parameters[i]->is_pointer ||
            (!strstr(value, "rows") && !strstr(value, "cols")))
            continue;
        if (told && strcmp(told, value) != 0)
            return false;
        told = value;
    }
    return told != NULL;
}

ga_status ga_reshaper_create(const ga_experiment *e, ga_reshaper *reshaper, ga_error *error)
{
    *reshaper = (ga_reshaper){0};
    ga_report_input used;
    for (size_t i = 0; i < e->inputs.input_count; i++) {
        if (!ga_job_input(e->job, i, &used))
            continue;
        if (reshaper->count == GA_MOST_STRESSED)
            return ga_fail(error, GA_BAD_INPUT, "A stress takes at most %d matrices.",
                           GA_MOST_STRESSED);
        reshaper->inputs[reshaper->count++] = e->inputs.inputs[i];
    }
    follow_equal_sides(reshaper);
    ga_reshaper tried = *reshaper;
    tried.variable_count = 0;
    if (2 * reshaper->count <= MOST_SEARCHED_SIDES && !is_told_one_side(e))
        search(e, &tried, 0, reshaper);
    return GA_OK;
}

bool ga_reshaper_sizes(const ga_reshaper *reshaper, size_t index, int64_t sizes[GA_SIZE_VARIABLES])
{
    bool are_vectors = reshaper->variable_count == 1;
    for (size_t i = 0; i < reshaper->count; i++)
        are_vectors &= reshaper->variables[i][0] < 0 || reshaper->variables[i][1] < 0;
    if (reshaper->variable_count == 0 ||
        index >= (are_vectors ? GA_COUNT(vector_sizes) : GA_COUNT(matrix_sizes)))
        return false;
    for (int i = 0; i < GA_SIZE_VARIABLES; i++)
        sizes[i] = i >= reshaper->variable_count ? 1
                   : are_vectors                 ? vector_sizes[index]
                                                 : matrix_sizes[index][i];
    return true;
}

ga_status ga_reshape_input(const ga_reshaper *reshaper, size_t index,
                           const int64_t sizes[GA_SIZE_VARIABLES], ga_matrix **matrix,
                           ga_error *error)
{
    const ga_matrix *from = reshaper->inputs[index].matrix;
    const int *own = reshaper->variables[index];
    const int64_t rows = own[0] < 0 ? 1 : sizes[own[0]];
    const int64_t cols = own[1] < 0 ? 1 : sizes[own[1]];
    GA_TRY(ga_matrix_create(rows, cols, from->dtype, NULL, matrix, error));
    for (int64_t i = 0; i < rows * cols; i++)
        ga_cell_store((*matrix)->cells, from->dtype, i,
                      ga_matrix_get(from, i / cols % from->rows, i % cols % from->cols));
    return GA_OK;
}
