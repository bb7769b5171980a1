/* Native functions of arrays: cat, permute and pagemtimes. */
#include "expr/lexer.h"
#include "script/pages.h"

#include <string.h>

void ga_native_cat(ga_machine *m, ga_invocation *in)
{
    const int first = in->native->code == GA_DIMENSIONS;
    const double dimension = first ? ga_whole_argument(m, in, 0) - 1 : in->native->code;
    if (dimension < 0 || dimension >= GA_DIMENSIONS)
        ga_refuse(
            &m->builder,
            "cat joins along dimension 1, 2 or 3. More than three dimensions are not supported.");
    else
        in->results[0] = ga_concatenated(m, (int)dimension, in->args + first, in->count - first);
}

void ga_native_permute(ga_machine *m, ga_invocation *in)
{
    int64_t order[GA_MOST_SIZES] = {0};
    const int count = ga_read_wholes(m, &in->args[1], GA_MOST_SIZES, order);
    const ga_dims dims = ga_dims_of(m, in->args);
    unsigned seen = 0;
    for (int i = 0; i < count; i++)
        seen |= order[i] >= 1 && order[i] <= count ? 1U << (order[i] - 1) : 0;
    if (count < 2 + (in->args->more_pages != 0) || seen + 1 != 1U << count) {
        ga_refuse(&m->builder, "permute takes each dimension once, as in permute(A, [%s]).",
                  in->args->more_pages ? "3 1 2" : "2 1");
        return;
    }
    ga_dims sizes = {{1, 1, 1}};
    ga_dims strides = {{0}};
    for (int i = 0; i < count; i++) {
        if (order[i] > GA_DIMENSIONS || dims.of[order[i] - 1] == 1)
            continue;
        if (i >= GA_DIMENSIONS) {
            ga_refuse(&m->builder,
                      "This permute needs more than three dimensions, which are not supported.");
            return;
        }
        sizes.of[i] = dims.of[order[i] - 1];
        strides.of[i] = ga_strides_of(dims).of[order[i] - 1];
    }
    if (!in->args->more_pages)
        ga_cells_of(m, in->args);
    in->results[0] = ga_viewed(m, *in->args, sizes, 0, strides);
    in->results[0].symmetric = 0;
}

static ga_item factor_of(ga_machine *m, ga_invocation *in, int index)
{
    ga_item factor = in->args[index];
    const char *how = in->count == 4 ? ga_text_argument(m, in, index + 1) : "none";
    if (!factor.more_pages)
        ga_cells_of(m, &factor);
    factor.node = ga_converted(m, &factor);
    factor.is_logical = false;
    if (strcmp(how, "ctranspose") == 0)
        factor.node = ga_unary(&m->builder, GA_OP_CONJ, factor.node);
    else if (strcmp(how, "none") != 0 && strcmp(how, "transpose") != 0)
        ga_refuse(&m->builder,
                  "A factor of pagemtimes is followed by 'none', 'transpose' or 'ctranspose'.");
    ga_needs_float(&m->builder, "pagemtimes", factor.node);
    return how[0] == 'n' ? factor : ga_permuted(m, factor, GA_COLS, GA_ROWS, GA_PAGES);
}

void ga_native_page_product(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    if (in->count == 3) {
        ga_refuse(b, "pagemtimes takes two arrays, or two with a word after each, as in "
                     "pagemtimes(A, 'transpose', B, 'none').");
        return;
    }
    ga_item x = factor_of(m, in, 0);
    ga_item y = factor_of(m, in, in->count / 2);
    const ga_dims left = ga_dims_of(m, &x);
    const ga_dims right = ga_dims_of(m, &y);
    const int64_t pages = left.of[GA_PAGES] == 1 ? right.of[GA_PAGES] : left.of[GA_PAGES];
    const ga_dims result = {{left.of[GA_ROWS], right.of[GA_COLS], pages}};
    if (left.of[GA_ROWS] * left.of[GA_COLS] == 1 || right.of[GA_ROWS] * right.of[GA_COLS] == 1)
        in->results[0] = ga_apply_binary(m, GA_TOKEN_DOT_TIMES, &x, &y);
    else if (left.of[GA_COLS] != right.of[GA_ROWS] || (y.more_pages && right.of[GA_PAGES] != pages))
        ga_refuse(b,
                  "Cannot multiply the pages of %s by those of %s: the left must have as many "
                  "columns as the right has rows, and as many pages, unless either has one.",
                  ga_dims_size(left).text, ga_dims_size(right).text);
    else
        in->results[0] =
            ga_relaid(m,
                      ga_matrix_item(
                          y.more_pages ? ga_page_times(b, x.node, y.node, result.of[GA_ROWS], pages)
                                       : ga_times(b, x.node, y.node)),
                      result);
}
