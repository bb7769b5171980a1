/* Pointing at the expression's steps and inputs. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { CELLS_NAMED = 3, LONGEST_NAME = 24 };

const char *ga_moment_words(ga_moment at, char text[GA_TEXT_SIZE])
{
    return at.pass > 0 ? ga_format_text(text, "line %d (pass %" PRId64 ")", at.line, at.pass)
                       : ga_format_text(text, "line %d", at.line);
}

const ga_node *ga_node_at(const ga_graph *graph, int32_t step)
{
    for (int32_t id = graph->count - 1; id >= 0; id--)
        if (ga_step_of(&graph->nodes[id]) == step)
            return &graph->nodes[id];
    return NULL;
}

static const char *noun_of(const char *symbol, int32_t length)
{
    static const char *const nouns[][2] = {
        {"+", "addition"}, {"-", "subtraction"}, {"*", "product"},   {"/", "division"},
        {"\\", "solve"},   {"^", "power"},       {"'", "transpose"}, {"]", "matrix"}};
    for (size_t i = 0; i < GA_COUNT(nouns) && length > 0; i++)
        if (symbol[length - 1] == nouns[i][0][0])
            return nouns[i][1];
    return "number";
}

ga_moment ga_moment_of_step(const ga_verdict_context *ctx, int32_t step)
{
    ga_moment at = {ga_text_line(ctx->references->formula->text, step - 1, &(int32_t){0}), 0};
    for (int hazard = GA_HAZARD_COUNT - 1; hazard >= 0; hazard--)
        at.pass = ctx->usual.facts.hazards[hazard] == step ? ctx->usual.facts.hazard_passes[hazard]
                                                           : at.pass;
    at.pass = ctx->trace.lost_at == step ? ctx->trace.lost_pass : at.pass;
    return at;
}

const char *ga_step_words(const ga_verdict_context *ctx, int32_t step, char text[GA_STEP_WORDS])
{
    const ga_reference_source *references = ctx->references;
    const ga_node *node = ga_node_at(references->graph, step);
    const ga_text_range place = node ? node->place : (ga_text_range){0, 0};
    const char *start = references->formula->text + place.start;
    if (isalpha((unsigned char)*start))
        ga_print(text, GA_STEP_WORDS, "%.*s", (int)ga_min(place.length, LONGEST_NAME), start);
    else
        ga_print(text, GA_STEP_WORDS, "the %s", noun_of(start, place.length));
    if (references->has_lines)
        ga_append(text, GA_STEP_WORDS, " on %s", ga_moment_text(ga_moment_of_step(ctx, step)));
    else
        ga_append(text, GA_STEP_WORDS, " at character %" PRId64,
                  ga_text_column(references->formula->text, place.start));
    return text;
}

int ga_last_steps(const ga_graph *graph, bool (*passes)(const ga_graph *, const ga_node *),
                  int32_t *steps, int most)
{
    int count = 0;
    for (int32_t id = graph->count - 1; id >= 0 && count < most; id--) {
        const ga_node *node = &graph->nodes[id];
        if (passes(graph, node) && (count == 0 || steps[count - 1] != ga_step_of(node)))
            steps[count++] = ga_step_of(node);
    }
    return count;
}

static bool is_of_kind(const ga_matrix *matrix, int64_t index, int kind)
{
    const ga_scalar x = ga_cell_of(matrix, index);
    const double least = ga_least_scale(matrix->dtype);
    if (kind == FP_NAN)
        return isnan(x.re) || isnan(x.im);
    return (x.re != 0 && fabs(x.re) < least) || (x.im != 0 && fabs(x.im) < least);
}

bool ga_has_inputs(const ga_reference_source *references, int kind, int64_t most)
{
    for (int32_t leaf = 0; leaf < references->graph->leaf_count; leaf++) {
        const ga_matrix *matrix = references->leaves[leaf];
        for (int64_t i = 0; i < ga_min(matrix->rows * matrix->cols, most); i++)
            if (is_of_kind(matrix, i, kind))
                return true;
    }
    return false;
}

static void name_cell(const ga_reference_source *references, const ga_node *leaf, int64_t index,
                      char *text, size_t size)
{
    const char *indices = ga_indices_text(index / leaf->shape.cols, index % leaf->shape.cols,
                                          ga_rows_of_pages(references->leaves[leaf->leaf.index]));
    ga_append(text, size, "%s", text[0] ? ", " : "");
    if (leaf->leaf.kind == GA_LEAF_INPUT)
        ga_append(text, size, "%.*s(%s)", LONGEST_NAME,
                  references->formula->symbols[leaf->leaf.source].name, indices);
    else if (references->has_lines)
        ga_append(text, size, "cell (%s) of the matrix from line %d", indices, leaf->line);
    else
        ga_append(text, size, "cell (%s) of the matrix at character %" PRId64, indices,
                  ga_text_column(references->formula->text, leaf->place.start));
}

bool ga_name_nan_inputs(const ga_reference_source *references, char *text, size_t size)
{
    int64_t count = 0;
    text[0] = '\0';
    for (const ga_node *node = references->graph->nodes; node <= ga_graph_result(references->graph);
         node++) {
        const int64_t cells = node->kind == GA_NODE_LEAF ? node->shape.rows * node->shape.cols : 0;
        for (int64_t i = 0; i < cells; i++)
            if (is_of_kind(references->leaves[node->leaf.index], i, FP_NAN) &&
                count++ < CELLS_NAMED)
                name_cell(references, node, i, text, size);
    }
    if (count > CELLS_NAMED)
        ga_append(text, size, " and %s", ga_count_text(count - CELLS_NAMED, "more cell"));
    return count > 0;
}
