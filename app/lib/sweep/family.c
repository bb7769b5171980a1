#include "sweep/family.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "expr/lexer.h"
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
    if (!ga_is_known_name(name))
        return looks_like_call(name, rest);
    rest += strspn(rest, " \t");
    const bool is_nested = rest[0] == '(' && rest[1 + strcspn(rest + 1, "()")] == '(';
    const ga_job_spec alone = {sizeof alone, .expression = name};
    return is_nested || looks_like_call(name, rest) || ga_job_check(&alone, NULL, NULL) == GA_OK;
}

static bool is_given(const ga_family *family, const char *name)
{
    for (size_t i = 0; i < family->spec->input_count; i++)
        if (strcmp(family->spec->inputs[i].name, name) == 0)
            return true;
    return false;
}

static ga_status add_name(void *user, ga_text_range span, ga_error *error)
{
    ga_family *family = user;
    char name[GA_NAME_SIZE + 1];
    const char *at = family->text + span.start;
    GA_PRINT(name, "%.*s", span.length, at);
    if (ga_name_check(name, NULL) != GA_OK || is_given(family, name) ||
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

static ga_status read_expression(ga_family *family, ga_error *error)
{
    const char *text = family->text;
    const int32_t length = (int32_t)strlen(text);
    GA_TRY(ga_allocate(family->size_places, length, error));
    ga_token previous = {0};
    for (ga_token token = token_after(text, length, previous); token.kind != GA_TOKEN_END;) {
        const ga_token next = token_after(text, length, token);
        const bool is_operand = token.kind == GA_TOKEN_NAME && next.kind != '=';
        const bool is_size =
            (size_t)token.span.length == strlen(family->size_name) &&
            strncmp(text + token.span.start, family->size_name, (size_t)token.span.length) == 0;
        if (is_operand && !is_size)
            GA_TRY(add_name(family, token.span, error));
        else if (is_operand && !touches_number(previous, next)) /* 2n must not become 216 */
            family->size_places[family->size_uses++] = token.span.start;
        previous = token;
        token = next;
    }
    family->uses_size = family->size_uses > 0;
    return GA_OK;
}

/* The random matrices, the given inputs and last, in a script, the size. */
static int32_t input_count(const ga_family *family)
{
    return family->name_count + (int32_t)family->spec->input_count + family->is_script;
}

/* The caller frees its symbols. They are NULL when memory runs out. */
static ga_formula formula_of(const ga_family *family, ga_sweep_case instance, const char *text)
{
    const ga_sweep_spec *spec = family->spec;
    ga_symbol *symbols = calloc((size_t)input_count(family) + 1, sizeof *symbols);
    for (int32_t i = 0; symbols && i < input_count(family); i++) {
        ga_symbol *symbol = &symbols[i];
        const size_t given = (size_t)(i - family->name_count);
        if (i < family->name_count) {
            GA_PRINT(symbol->name, "%s", family->names[i]);
            symbol->shape = ga_case_shape(instance);
        } else if (given < spec->input_count) {
            GA_PRINT(symbol->name, "%s", spec->inputs[given].name);
            symbol->shape = ga_matrix_shape(spec->inputs[given].matrix);
            if (ga_shape_cells(symbol->shape) > 0)
                symbol->value = ga_matrix_get(spec->inputs[given].matrix, 0, 0);
        } else {
            GA_PRINT(symbol->name, "%s", family->size_name);
            symbol->shape = (ga_shape){1, 1, GA_FLOAT64};
            symbol->value = (ga_scalar){(double)instance.n, 0};
        }
    }
    return (ga_formula){text,          symbols,         input_count(family), instance.dtype,
                        spec->outputs, spec->is_script, family->is_script,   spec->seed};
}

/* Any fault of the script's is left for its outline to find. */
static bool reads_size(const ga_formula *source)
{
    ga_graph graph;
    ga_script *script = NULL;
    bool reads = ga_script_read(source, &graph, &script, &(ga_error){0}) != GA_OK;
    for (int32_t id = 0; id < graph.count; id++)
        reads |= graph.nodes[id].kind == GA_NODE_LEAF &&
                 graph.nodes[id].leaf.source == source->symbol_count - 1;
    ga_script_free(script);
    ga_graph_free(&graph);
    return reads;
}

static ga_status read_script(ga_family *family, const char *size_name, ga_error *error)
{
    const ga_sweep_case any = {2, GA_DTYPE_AUTO};
    GA_PRINT(family->size_name, "%s", size_name);
    family->name_count = 0;
    ga_formula source = formula_of(family, any, family->text);
    const ga_status status =
        source.symbols ? ga_find_unset_names(&source, add_name, family, error) : GA_OK;
    free((void *)source.symbols);
    GA_TRY(status);
    source = formula_of(family, any, family->text);
    if (!source.symbols)
        return ga_fail_memory(error, sizeof(ga_symbol));
    family->uses_size = reads_size(&source);
    free((void *)source.symbols);
    return GA_OK;
}

static ga_status check_inputs(const ga_family *family, ga_error *error)
{
    const ga_sweep_spec *spec = family->spec;
    for (size_t i = 0; i < spec->input_count; i++) {
        if (!spec->inputs[i].name || !spec->inputs[i].matrix)
            return ga_fail(error, GA_BAD_INPUT, "Input %zu lacks a name or a matrix.", i + 1);
        GA_TRY(ga_name_check(spec->inputs[i].name, error));
    }
    if (is_given(family, family->size_name))
        return ga_fail(error, GA_BAD_INPUT,
                       "The sweep varies %s, so that cannot be an input. Give its range as the "
                       "sizes, or vary another name.",
                       family->size_name);
    return GA_OK;
}

ga_status ga_family_read(const ga_sweep_spec *spec, ga_family *family, ga_error *error)
{
    const char *text = spec->expression;
    const char *what = spec->is_script ? "script" : "expression";
    const char *named = spec->size_name && spec->size_name[0] ? spec->size_name : NULL;
    *family = (ga_family){.spec = spec, .text = text};
    if (!text || !text[strspn(text, " \t\r\n")])
        return ga_fail(error, GA_BAD_INPUT, "The %s is empty. Try A * B.", what);
    if (strnlen(text, GA_MAX_EXPRESSION_BYTES + 1) > GA_MAX_EXPRESSION_BYTES)
        return ga_fail(error, GA_BAD_INPUT, "The %s is longer than 64 KiB.", what);
    if (named)
        GA_TRY(ga_name_check(named, error));
    GA_PRINT(family->size_name, "%s", named ? named : "n");
    GA_TRY(check_inputs(family, error));
    /* Only the compiler knows which names are those of an anonymous function. */
    family->is_script = strchr(text, '@') ||
                        !ga_is_one_expression(&(ga_formula){text, .is_script = spec->is_script});
    if (!family->is_script)
        return read_expression(family, error);
    if (!named && !is_given(family, "N")) {
        GA_TRY(read_script(family, "n", error));
        if (family->uses_size || family->name_count > 0)
            return GA_OK;
        GA_TRY(read_script(family, "N", error));
        if (family->uses_size)
            return GA_OK;
    }
    return read_script(family, named ? named : "n", error);
}

void ga_family_free(ga_family *family)
{
    free(family->size_places);
}

/* With the size written out, for the caller to free; NULL when memory runs out. */
static char *text_at(const ga_family *family, int64_t n)
{
    const size_t size = strlen(family->text) + (size_t)family->size_uses * SIZE_DIGITS + 1;
    char *text = calloc(size, 1);
    if (!text)
        return NULL;
    int32_t copied = 0;
    for (int32_t i = 0; i < family->size_uses; i++) {
        const int32_t place = family->size_places[i];
        ga_append(text, size, "%.*s%" PRId64, place - copied, family->text + copied, n);
        copied = place + (int32_t)strlen(family->size_name);
    }
    ga_append(text, size, "%s", family->text + copied);
    return text;
}

/* All that precedes a fault is ASCII, so characters are bytes. A column among the digits of a size
 * goes to the first letter of its name, or for `is_end` to the last. */
static int64_t original_column(const ga_family *family, int64_t n, int64_t column, bool is_end)
{
    const int64_t digits = (int64_t)strlen(ga_text("%" PRId64, n));
    const int64_t letters = (int64_t)strlen(family->size_name);
    for (int32_t i = 0; i < family->size_uses && column > family->size_places[i]; i++) {
        if (column <= family->size_places[i] + digits)
            return family->size_places[i] + (is_end ? letters : 1);
        column -= digits - letters;
    }
    return column;
}

static void point_into_original(const ga_family *family, int64_t n, ga_error *error)
{
    const char *cause =
        error && error->column > 0 && error->line == 0 ? strchr(error->message, ':') : NULL;
    if (!cause)
        return;
    const int64_t first = original_column(family, n, error->column, false);
    const int64_t last = original_column(family, n, error->column + error->length - 1, true);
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

/* What a script makes on its way is not known, and is taken to be square. */
static ga_status outline_script(const ga_family *family, int64_t n, const ga_script *script,
                                const ga_graph *inputs, ga_outline *outline, ga_error *error)
{
    ga_shape result;
    GA_TRY(ga_script_preview(script, inputs, &result, NULL, error));
    outline->most_cells = fmax((double)n * (double)n, (double)result.rows * (double)result.cols);
    outline->bytes += ga_shape_bytes(result);
    outline->inverts =
        strchr(family->text, '\\') || strstr(family->text, "inv(") || strstr(family->text, "det(");
    return GA_OK;
}

ga_status ga_family_outline(const ga_family *family, ga_sweep_case instance, ga_outline *outline,
                            ga_error *error)
{
    char *text = text_at(family, instance.n);
    const ga_formula source = formula_of(family, instance, text);
    ga_graph graph = {0};
    ga_script *script = NULL;
    ga_status status = text && source.symbols ? ga_formula_read(&source, &graph, &script, error)
                                              : ga_fail_memory(error, strlen(family->text));
    if (status == GA_OK)
        *outline = outline_of(&graph);
    if (status == GA_OK && script)
        status = outline_script(family, instance.n, script, &graph, outline, error);
    if (status != GA_OK)
        point_into_original(family, instance.n, error);
    ga_script_free(script);
    ga_graph_free(&graph);
    free((void *)source.symbols);
    free(text);
    return status;
}

/* In the order of input_count. The caller releases each matrix, whatever the outcome. */
static ga_status make_inputs(const ga_family *family, ga_sweep_case instance, bool inverts,
                             const ga_observer *observer, ga_input *input, ga_error *error)
{
    const ga_sweep_spec *spec = family->spec;
    for (int32_t i = 0; i < family->name_count; i++, input++) {
        input->name = family->names[i];
        GA_TRY(ga_random_input(ga_case_shape(instance), inverts, spec->seed, i, observer,
                               (ga_matrix **)&input->matrix, error));
    }
    for (size_t i = 0; i < spec->input_count; i++)
        *input++ = (ga_input){spec->inputs[i].name, ga_matrix_retain(spec->inputs[i].matrix)};
    if (!family->is_script)
        return GA_OK;
    input->name = family->size_name;
    return ga_matrix_create(1, 1, GA_FLOAT64, &(double){(double)instance.n},
                            (ga_matrix **)&input->matrix, error);
}

ga_status ga_family_job(const ga_family *family, ga_sweep_case instance,
                        const ga_observer *observer, ga_job **job, ga_error *error)
{
    ga_outline outline;
    GA_TRY(ga_family_outline(family, instance, &outline, error));
    GA_TRY(ga_require_memory(outline.bytes, "Holding the matrices and the result", error));
    char *text = text_at(family, instance.n);
    ga_input *inputs = calloc((size_t)input_count(family) + 1, sizeof *inputs);
    ga_status status = text && inputs
                           ? make_inputs(family, instance, outline.inverts, observer, inputs, error)
                           : ga_fail_memory(error, strlen(family->text));
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = text;
    spec.inputs = inputs;
    spec.input_count = (size_t)input_count(family);
    spec.dtype = instance.dtype;
    spec.seed = family->spec->seed;
    spec.outputs = family->spec->outputs;
    spec.is_script = family->spec->is_script;
    spec.sets_parameters = family->is_script;
    if (status == GA_OK)
        status = ga_job_create(&spec, observer, job, error);
    for (size_t i = 0; inputs && i < spec.input_count; i++)
        ga_matrix_release((ga_matrix *)inputs[i].matrix);
    free(inputs);
    free(text);
    return status;
}
