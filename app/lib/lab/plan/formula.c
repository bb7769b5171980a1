/* Formulas over sizes, for grids, shared memory and a kernel's numbers. */
#include "core/dtype.h"
#include "core/number.h"
#include "lab/plan/plan.h"
#include "lab/source/cuda_tokens.h"

#include <math.h>
#include <string.h>

enum { MOST_NESTING = 32 };

typedef struct cursor {
    const ga_planner *planner;
    const char *at;
    int depth;
    ga_error *error;
} cursor;

static bool take(cursor *r, char wanted)
{
    r->at += strspn(r->at, " \t");
    const bool is_there = *r->at == wanted;
    r->at += is_there;
    return is_there;
}

static ga_status refuse(const cursor *r, const char *wanted)
{
    return *r->at ? ga_fail(r->error, GA_BAD_INPUT, "%s is missing before '%s'.", wanted, r->at)
                  : ga_fail(r->error, GA_BAD_INPUT, "%s is missing at the end.", wanted);
}

static bool side_named(const char *name, ga_shape shape, int64_t pages, double *value)
{
    const int64_t size = strcmp(name, "rows") == 0    ? shape.rows / ga_max(pages, 1)
                         : strcmp(name, "cols") == 0  ? shape.cols
                         : strcmp(name, "pages") == 0 ? pages
                         : strcmp(name, "n") == 0     ? shape.rows * shape.cols
                                                      : 0;
    *value = (double)size;
    return size > 0;
}

static const ga_matrix *matrix_named(const ga_planner *planner, const char *name, size_t length)
{
    const int32_t index = ga_input_index(&planner->inputs, name, length);
    return index == GA_NONE ? NULL : planner->inputs.inputs[index].matrix;
}

bool ga_size_named(const ga_planner *planner, const char *name, double *value)
{
    const ga_launch_plan *made = planner->made;
    const int32_t *block = made->launch.block;
    const char *const of_block[] = {"block_x", "block_y", "block_z", "threads"};
    const double sides[] = {block[0], block[1], block[2], 1.0 * block[0] * block[1] * block[2]};
    for (size_t i = 0; i < GA_COUNT(of_block) && block[0] > 0; i++) {
        *value = sides[i];
        if (strcmp(name, of_block[i]) == 0)
            return true;
    }
    const ga_matrix *matrix = matrix_named(planner, name, strlen(name));
    if (matrix && ga_is_one_number(matrix) && !ga_dtype_is_complex(ga_matrix_dtype(matrix))) {
        *value = ga_matrix_get(matrix, 0, 0).re;
        return true;
    }
    if (side_named(name, made->results[0].shape, made->results[0].pages, value))
        return true;
    const char *joint = strrchr(name, '_');
    matrix = joint ? matrix_named(planner, name, (size_t)(joint - name)) : NULL;
    return matrix && side_named(joint + 1, ga_matrix_shape(matrix), ga_matrix_pages(matrix), value);
}

/* The formula of a parameter or a constant of that name; else NULL. */
static const char *formula_named(const ga_planner *planner, const char *name)
{
    for (size_t i = 0; i < planner->made->plan.binding_count; i++) {
        const char *value = planner->made->bindings[i].value;
        const ga_parameter *parameter = &planner->kernel->parameters[i];
        if (!parameter->is_pointer && strcmp(parameter->name, name) == 0 && value[0] &&
            !ga_text_mentions(value, name))
            return value;
    }
    const ga_constant *constant = ga_constant_named(planner->build, name, strlen(name));
    return constant ? constant->value : NULL;
}

static ga_status read_sum(cursor *r, double *value);

static ga_status read_call(cursor *r, const char *name, double *value)
{
    double (*const of_one)(double) = strcmp(name, "ceil") == 0    ? ceil
                                     : strcmp(name, "floor") == 0 ? floor
                                     : strcmp(name, "sqrt") == 0  ? sqrt
                                                                  : NULL;
    if (!of_one && strcmp(name, "min") != 0 && strcmp(name, "max") != 0)
        return ga_fail(r->error, GA_BAD_INPUT, "'%s' is none of ceil, floor, sqrt, min and max.",
                       name);
    double second = 0;
    GA_TRY(read_sum(r, value));
    if (!of_one)
        GA_TRY(take(r, ',') ? read_sum(r, &second) : refuse(r, "A comma"));
    *value = of_one ? of_one(*value) : (name[1] == 'i' ? fmin : fmax)(*value, second);
    return take(r, ')') ? GA_OK : refuse(r, "A )");
}

static ga_status read_name(cursor *r, ga_cuda_token word, double *value)
{
    char name[2 * GA_NAME_SIZE];
    GA_PRINT(name, "%.*s", (int)(word.end - word.begin), word.begin);
    r->at = word.end;
    if (take(r, '('))
        return read_call(r, name, value);
    *value = strcmp(name, "true") == 0;
    if (*value != 0 || strcmp(name, "false") == 0 || ga_size_named(r->planner, name, value))
        return GA_OK;
    cursor inner = {r->planner, formula_named(r->planner, name), r->depth, NULL};
    if (inner.at && read_sum(&inner, value) == GA_OK && !*inner.at)
        return GA_OK;
    return ga_fail(
        r->error, GA_BAD_INPUT,
        "'%s' is not a size, a 1×1 matrix or a constant. Sizes are rows, cols, pages and n "
        "of the result, A_rows and so on of a matrix A, and block_x, block_y and threads.",
        name);
}

static ga_status read_factor(cursor *r, double *value)
{
    double sign = 1;
    while (take(r, '-'))
        sign = -sign;
    const ga_cuda_token word = ga_cuda_token_at(r->at);
    if (take(r, '(')) {
        GA_TRY(read_sum(r, value));
        GA_TRY(take(r, ')') ? GA_OK : refuse(r, "A )"));
    } else if (ga_cuda_token_is_name(word)) {
        GA_TRY(read_name(r, word, value));
    } else {
        const char *end = ga_number_parse(r->at, r->at + strlen(r->at), '.', value);
        GA_TRY(end ? GA_OK : refuse(r, "A number or a size"));
        r->at = end + strspn(end, "fuUlL");
    }
    *value *= sign;
    return GA_OK;
}

static ga_status read_product(cursor *r, double *value)
{
    GA_TRY(read_factor(r, value));
    while (take(r, '*') || take(r, '/')) {
        const bool divides = r->at[-1] == '/';
        double factor = 0;
        GA_TRY(read_factor(r, &factor));
        *value = divides ? *value / factor : *value * factor;
    }
    return GA_OK;
}

static ga_status read_sum(cursor *r, double *value)
{
    if (++r->depth > MOST_NESTING)
        return ga_fail(r->error, GA_BAD_INPUT, "It has too many brackets.");
    GA_TRY(read_product(r, value));
    while (take(r, '+') || take(r, '-')) {
        const double sign = r->at[-1] == '-' ? -1 : 1;
        double term = 0;
        GA_TRY(read_product(r, &term));
        *value += sign * term;
    }
    r->depth--;
    return GA_OK;
}

ga_status ga_formula_take(const ga_planner *planner, const char **text, double *value,
                          ga_error *error)
{
    cursor r = {planner, *text, 0, error};
    GA_TRY(read_sum(&r, value));
    *text = r.at;
    return *r.at == '\0' || *r.at == ',' ? GA_OK : refuse(&r, "An operator");
}

ga_status ga_formula_value(const ga_planner *planner, const char *text, double *value,
                           ga_error *error)
{
    GA_TRY(ga_formula_take(planner, &text, value, error));
    return *text ? ga_fail(error, GA_BAD_INPUT, "It has a comma; a decimal mark is a point.")
                 : GA_OK;
}
