#include "sweep/family.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "expr/lexer.h"
#include "expr/operations.h"
#include "platform/threads.h"
#include "run/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_DIGITS = 24 };

static int32_t end_of(ga_token token)
{
    return token.span.start + token.span.length;
}

/* Steps over an argument in quotes, such as 'all', which a transpose never is. */
static ga_token token_after(const char *text, int32_t length, ga_token previous)
{
    ga_token token = ga_token_at(text, length, end_of(previous), true);
    const char *open = text + token.span.start;
    const bool is_quote = token.kind == '\'' || token.kind == '"';
    const char *close = is_quote ? strchr(open + 1, *open) : NULL;
    if (close && (previous.kind == '(' || previous.kind == ','))
        token.span.length = (int32_t)(close - open) + 1;
    return token;
}

/* floor(n/2) must be refused by name, not read as a cell of a matrix called floor. A word in lower
 * case before a parenthesis is therefore a function, unless a whole row or column is taken. */
static bool looks_like_call(const char *name, const char *rest)
{
    if (rest[0] != '(' || name[1] == '\0' || name[0] < 'a')
        return false;
    const char *close = rest + strcspn(rest, ")");
    return rest[1] != ':' && close[-1] != ':';
}

/* A function's name is a matrix's where it cannot be a call: alone, or with a bare colon. So a new
 * function takes no name away from a sweep. */
static bool is_function(const char *name, const char *rest)
{
    const ga_builtin *function = ga_builtin_find(name);
    if (!function)
        return looks_like_call(name, rest);
    rest += strspn(rest, " \t");
    const bool is_nested = rest[0] == '(' && rest[1 + strcspn(rest + 1, "()")] == '(';
    return function->min_args == 0 || is_nested || looks_like_call(name, rest);
}

static ga_status add_name(ga_family *family, ga_text_range span, ga_error *error)
{
    char name[GA_NAME_SIZE + 1];
    ga_scalar constant;
    const char *at = family->text + span.start;
    GA_PRINT(name, "%.*s", span.length, at);
    if (ga_name_check(name, NULL) != GA_OK || ga_constant_find(name, &constant) ||
        is_function(name, at + span.length))
        return GA_OK;
    for (int32_t i = 0; i < family->name_count; i++)
        if (strcmp(family->names[i], name) == 0)
            return GA_OK;
    if (family->name_count == GA_MAX_FREE_NAMES)
        return ga_fail(error, GA_BAD_INPUT, "A sweep makes at most %d matrices; '%s' is one more.",
                       GA_MAX_FREE_NAMES, name);
    ga_print(family->names[family->name_count++], GA_NAME_SIZE, "%s", name);
    return GA_OK;
}

static bool touches_number(ga_token previous, ga_token next)
{
    return (previous.kind == GA_TOKEN_NUMBER && !previous.space_after) ||
           (next.kind == GA_TOKEN_NUMBER && !next.space_before);
}

ga_status ga_family_read(const char *text, ga_family *family, ga_error *error)
{
    *family = (ga_family){.text = text};
    if (!text || !text[strspn(text, " \t\r\n")])
        return ga_fail(error, GA_BAD_INPUT, "The expression is empty. Try A * B.");
    const int32_t length = (int32_t)strnlen(text, GA_MAX_EXPRESSION_BYTES + 1);
    if (length > GA_MAX_EXPRESSION_BYTES)
        return ga_fail(error, GA_BAD_INPUT, "The expression is longer than 64 KiB.");
    GA_TRY(ga_allocate(family->size_places, length, error));
    ga_token previous = {0};
    for (ga_token token = token_after(text, length, previous); token.kind != GA_TOKEN_END;) {
        const ga_token next = token_after(text, length, token);
        const bool is_operand = token.kind == GA_TOKEN_NAME && next.kind != '=';
        const bool is_size = token.span.length == 1 && text[token.span.start] == 'n';
        if (is_operand && !is_size)
            GA_TRY(add_name(family, token.span, error));
        else if (is_operand && !touches_number(previous, next)) /* 2n must not become 216 */
            family->size_places[family->size_uses++] = token.span.start;
        previous = token;
        token = next;
    }
    return GA_OK;
}

void ga_family_free(ga_family *family)
{
    free(family->size_places);
}

char *ga_family_text(const ga_family *family, int64_t n)
{
    const size_t size = strlen(family->text) + (size_t)family->size_uses * SIZE_DIGITS + 1;
    char *text = calloc(size, 1);
    if (!text)
        return NULL;
    int32_t copied = 0;
    for (int32_t i = 0; i < family->size_uses; i++) {
        const int32_t place = family->size_places[i];
        ga_append(text, size, "%.*s%" PRId64, place - copied, family->text + copied, n);
        copied = place + 1;
    }
    ga_append(text, size, "%s", family->text + copied);
    return text;
}

/* All that precedes a fault is ASCII, so characters are bytes. */
static int64_t original_column(const ga_family *family, int64_t n, int64_t column)
{
    const char *digits = ga_text("%" PRId64, n);
    for (int32_t i = 0; i < family->size_uses && column > family->size_places[i] + 1; i++) {
        column -= (int64_t)strlen(digits) - 1;
        if (column <= family->size_places[i])
            return family->size_places[i] + 1;
    }
    return column;
}

static void point_into_original(const ga_family *family, int64_t n, ga_error *error)
{
    const char *cause = error && error->column > 0 ? strchr(error->message, ':') : NULL;
    if (!cause)
        return;
    const int64_t first = original_column(family, n, error->column);
    const int64_t last = original_column(family, n, error->column + error->length - 1);
    ga_error_set(error, error->status, "Character %" PRId64 "%s", first, cause);
    error->column = first;
    error->length = last - first + 1;
}

ga_shape ga_case_shape(ga_sweep_case instance)
{
    return (ga_shape){instance.n, instance.n, instance.dtype ? instance.dtype : GA_FLOAT64};
}

static ga_outline outline_of(const ga_graph *graph)
{
    ga_outline outline = {.bytes = ga_shape_bytes(ga_graph_result(graph)->shape)};
    for (const ga_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        const double cells = (double)node->shape.rows * (double)node->shape.cols;
        outline.most_cells = fmax(outline.most_cells, cells);
        outline.bytes += node->kind == GA_NODE_LEAF ? ga_shape_bytes(node->shape) : 0;
        outline.inverts |= node->kind == GA_NODE_SOLVE || node->kind == GA_NODE_INVERSE ||
                           node->kind == GA_NODE_DETERMINANT;
    }
    return outline;
}

ga_status ga_family_outline(const ga_family *family, ga_sweep_case instance, ga_outline *outline,
                            ga_error *error)
{
    ga_symbol symbols[GA_MAX_FREE_NAMES];
    for (int32_t i = 0; i < family->name_count; i++) {
        memcpy(symbols[i].name, family->names[i], GA_NAME_SIZE);
        symbols[i].shape = ga_case_shape(instance);
    }
    char *text = ga_family_text(family, instance.n);
    if (!text)
        return ga_fail_memory(error, strlen(family->text));
    ga_graph graph;
    const ga_formula source = {text, symbols, family->name_count, .dtype = instance.dtype};
    const ga_status status = ga_graph_parse(&source, &graph, error);
    free(text);
    if (status != GA_OK) {
        point_into_original(family, instance.n, error);
        return status;
    }
    *outline = outline_of(&graph);
    ga_graph_free(&graph);
    return GA_OK;
}

/* Past any call of rand in an expression, so that A and rand(n) differ. */
enum { FIRST_STREAM = GA_MAX_EXPRESSION_BYTES };

/* From 1 to 9: nothing divides by zero, and products stay far from saturating. */
static void make_row_whole(void *context, int64_t row)
{
    const ga_matrix *matrix = context;
    for (int64_t i = row * matrix->cols; i < (row + 1) * matrix->cols; i++) {
        float uniform = 0;
        memcpy(&uniform, (const float *)matrix->cells + i, sizeof uniform);
        ((int32_t *)matrix->cells)[i] = 1 + (int32_t)(9 * (double)uniform);
    }
}

/* The identity plus noise whose norm stays below about 0.8 at any size, which keeps the condition
 * number under 10 and the determinant near 1. */
static void make_row_invertible(void *context, int64_t row)
{
    const ga_matrix *matrix = context;
    const double scale = 1 / sqrt((double)matrix->cols);
    for (int64_t col = 0, i = row * matrix->cols; col < matrix->cols; col++, i++) {
        const ga_scalar cell = ga_cell_load(matrix->cells, matrix->dtype, i);
        ga_cell_store(matrix->cells, matrix->dtype, i,
                      (ga_scalar){(row == col) + (cell.re - 0.5) * scale, (cell.im - 0.5) * scale});
    }
}

/* Every type starts as uniform real numbers of its own size in bytes, and is changed in place. */
static ga_status make_input(ga_shape shape, bool inverts, uint64_t seed, int32_t index,
                            const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    const bool is_whole = ga_dtype_is_integer(shape.dtype);
    const ga_node uniform = {.kind = GA_NODE_LEAF,
                             .shape = {shape.rows,
                                       shape.cols * (ga_dtype_is_complex(shape.dtype) ? 2 : 1),
                                       is_whole ? GA_FLOAT32 : ga_dtype_real(shape.dtype)},
                             .leaf = {.kind = GA_LEAF_RAND, .source = FIRST_STREAM + index}};
    GA_TRY(ga_generate(NULL, &uniform, seed, observer, matrix, error));
    (*matrix)->cols = shape.cols;
    (*matrix)->dtype = shape.dtype;
    if (is_whole || inverts)
        ga_parallel_for(shape.rows, is_whole ? make_row_whole : make_row_invertible, NULL, *matrix);
    return GA_OK;
}

ga_status ga_family_job(const ga_family *family, ga_sweep_case instance, uint64_t seed,
                        const ga_observer *observer, ga_job **job, ga_error *error)
{
    ga_outline outline;
    GA_TRY(ga_family_outline(family, instance, &outline, error));
    GA_TRY(ga_require_memory(outline.bytes, "Holding the matrices and the result", error));
    char *text = ga_family_text(family, instance.n);
    ga_status status = text ? GA_OK : ga_fail_memory(error, strlen(family->text));
    ga_matrix *matrices[GA_MAX_FREE_NAMES] = {0};
    ga_input inputs[GA_MAX_FREE_NAMES];
    for (int32_t i = 0; i < family->name_count && status == GA_OK; i++) {
        status = make_input(ga_case_shape(instance), outline.inverts, seed, i, observer,
                            &matrices[i], error);
        inputs[i] = (ga_input){family->names[i], matrices[i]};
    }
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = text;
    spec.inputs = inputs;
    spec.input_count = (size_t)family->name_count;
    spec.dtype = instance.dtype;
    spec.seed = seed;
    if (status == GA_OK)
        status = ga_job_create(&spec, observer, job, error);
    for (int32_t i = 0; i < family->name_count; i++)
        ga_matrix_release(matrices[i]);
    free(text);
    return status;
}
