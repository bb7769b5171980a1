/* Generated matrices are made once, on the host, so every device starts from the same values. */
#include "core/dtype.h"
#include "core/error.h"
#include "edit/blocks.h"
#include "ops/generate.h"

#include <math.h>

/* Indexed by ga_recipe_kind. */
static const struct {
    const char *function; /* that makes it in an expression; NULL if it takes a formula */
    bool is_random, has_fractions;
} kinds[] = {
    [GA_RECIPE_ZEROS] = {"zeros", false, false},  [GA_RECIPE_ONES] = {"ones", false, false},
    [GA_RECIPE_IDENTITY] = {"eye", false, false}, [GA_RECIPE_RAMP] = {NULL, false, false},
    [GA_RECIPE_UNIFORM] = {"rand", true, true},   [GA_RECIPE_NORMAL] = {"randn", true, true},
    [GA_RECIPE_HILBERT] = {NULL, false, true}};

typedef struct generator {
    ga_recipe recipe;
    uint64_t key;
    ga_matrix *matrix;
} generator;

/* Strictly between 0 and 1. */
static double uniform(uint64_t key, uint64_t position)
{
    return ((double)(ga_random_bits(key, position) >> 12) + 0.5) * 0x1p-52;
}

static double cell_value(const generator *g, int64_t index)
{
    const uint64_t position = (uint64_t)index;
    const int64_t cols = g->matrix->cols;
    switch (g->recipe.kind) {
    case GA_RECIPE_RAMP:
        return g->recipe.start + (double)index * g->recipe.step;
    case GA_RECIPE_IDENTITY:
        return index / cols == index % cols;
    case GA_RECIPE_HILBERT: {
        const int64_t diagonal = index / cols + index % cols;
        return 1 / (double)(diagonal + 1);
    }
    case GA_RECIPE_UNIFORM: /* rounding to float32 must not reach 1 */
        return fmin(uniform(g->key, position), 1 - ga_dtype_roundoff(g->matrix->dtype));
    case GA_RECIPE_NORMAL: /* Box and Muller's transform */
        return sqrt(-2 * log(uniform(g->key, 2 * position))) *
               cos(2 * M_PI * uniform(g->key, 2 * position + 1));
    case GA_RECIPE_ONES:
        return 1;
    case GA_RECIPE_ZEROS:
        break;
    }
    return 0;
}

static void fill_piece(void *context, int64_t piece)
{
    const generator *g = context;
    ga_matrix *matrix = g->matrix;
    const int64_t first = piece * GA_EDIT_PIECE_CELLS;
    const int64_t end = ga_min(first + GA_EDIT_PIECE_CELLS, matrix->rows * matrix->cols);
    const size_t size = ga_dtype_size(matrix->dtype);
    if (matrix->shared.data)
        ga_memory_prefault((char *)matrix->cells + (size_t)first * size,
                           (size_t)(end - first) * size, true);
    for (int64_t i = first; i < end; i++)
        ga_cell_store(matrix->cells, matrix->dtype, i, (ga_scalar){cell_value(g, i), 0});
}

static ga_status take_recipe(const ga_recipe *given, ga_recipe *recipe, ga_error *error)
{
    *recipe = (ga_recipe)GA_RECIPE_INIT;
    ga_options_copy(recipe, given);
    if ((size_t)recipe->kind >= GA_COUNT(kinds))
        return ga_fail(error, GA_BAD_INPUT, "%d is not a kind of matrix.", (int)recipe->kind);
    return ga_shape_check(recipe->shape, error);
}

ga_status ga_matrix_generate(const ga_recipe *recipe, const ga_observer *observer,
                             ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    generator g = {0};
    GA_TRY(take_recipe(recipe, &g.recipe, error));
    const ga_shape shape = g.recipe.shape;
    g.key = ga_random_bits(ga_random_bits(g.recipe.seed, 0),
                           2 * g.recipe.draw + (g.recipe.kind == GA_RECIPE_NORMAL));
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, &g.matrix, error));
    ga_status status = GA_OK;
    if (g.recipe.kind != GA_RECIPE_ZEROS)
        status = ga_meter_run(&(ga_meter){observer, "Generating", 0}, 0, 1,
                              ga_ceil_div(shape.rows * shape.cols, GA_EDIT_PIECE_CELLS), fill_piece,
                              &g, error);
    if (status == GA_OK)
        *matrix = g.matrix;
    else
        ga_matrix_release(g.matrix);
    return status;
}

static ga_status check_values(const ga_recipe *recipe, ga_error *error)
{
    const ga_shape shape = recipe->shape;
    if (kinds[recipe->kind].has_fractions && ga_dtype_is_integer(shape.dtype))
        return ga_fail(error, GA_BAD_INPUT, "These values are fractions, which %s cannot hold.",
                       ga_dtype_name(shape.dtype));
    if (recipe->kind != GA_RECIPE_RAMP)
        return GA_OK;
    const int64_t last = shape.rows * shape.cols - 1;
    const int64_t probes[] = {0, ga_min(1, last), last};
    for (size_t i = 0; i < GA_COUNT(probes); i++) {
        const double value = recipe->start + (double)probes[i] * recipe->step;
        if (!isfinite(value))
            return ga_fail(error, GA_BAD_INPUT, "The values must stay finite from start to end.");
        GA_TRY(ga_cell_check(shape.dtype, (ga_scalar){value, 0}, error));
    }
    return GA_OK;
}

static void spell_real(const ga_recipe *recipe, char text[GA_RECIPE_TEXT_SIZE])
{
    const long long rows = recipe->shape.rows;
    const long long cols = recipe->shape.cols;
    const char *type = ga_type(recipe->shape.dtype)->matlab_class;
    char start[GA_TEXT_SIZE];
    char step[GA_TEXT_SIZE];
    ga_format_scalar((ga_scalar){recipe->start, 0}, GA_FLOAT64, 0, start);
    ga_format_scalar((ga_scalar){recipe->step, 0}, GA_FLOAT64, 0, step);
    if (recipe->kind == GA_RECIPE_RAMP)
        ga_print(text, GA_RECIPE_TEXT_SIZE, "%s(%s + %s * reshape(0:%lld, %lld, %lld)')", type,
                 start, step, rows * cols - 1, cols, rows);
    else if (recipe->kind == GA_RECIPE_HILBERT)
        ga_print(text, GA_RECIPE_TEXT_SIZE, "%s(1 ./ ((1:%lld)' + (0:%lld)))", type, rows,
                 cols - 1);
    else
        ga_print(text, GA_RECIPE_TEXT_SIZE, "%s(%lld, %lld, '%s')", kinds[recipe->kind].function,
                 rows, cols, type);
}

ga_status ga_recipe_check(const ga_recipe *recipe, char expression[GA_RECIPE_TEXT_SIZE],
                          ga_error *error)
{
    ga_recipe known;
    GA_TRY(take_recipe(recipe, &known, error));
    GA_TRY(check_values(&known, error));
    char real[GA_RECIPE_TEXT_SIZE];
    spell_real(&known, real);
    expression[0] = '\0';
    if (!kinds[known.kind].is_random || (known.seed == 0 && known.draw == 0))
        ga_print(expression, GA_RECIPE_TEXT_SIZE,
                 ga_dtype_is_complex(known.shape.dtype) ? "complex(%s)" : "%s", real);
    return GA_OK;
}
