/* What the library's statistics are made of. The library has checked the user's arguments. */
#include "expr/rules_statistics.h"
#include "script/natives.h"

#include <math.h>
#include <string.h>

/* The number of `word` among the words of `list`, from 1; else 0. */
static int place_among(const char *list, const char *word)
{
    word = strcmp(word, "omitmissing") == 0      ? "omitnan"
           : strcmp(word, "includemissing") == 0 ? "includenan"
                                                 : word;
    for (int place = 1; *list; place++) {
        const size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncasecmp(list, word, length) == 0)
            return place;
        list += length + (list[length] == ' ');
    }
    return 0;
}

/* False if no list has it. */
static bool take_word(ga_machine *m, ga_invocation *in, const char *word)
{
    for (int list = 1; list < in->count; list++) {
        const int place = place_among(in->args[list].text, word);
        if (place > 0) {
            in->results[list] = ga_matrix_item(ga_number(m, place));
            return true;
        }
    }
    return false;
}

static void refuse_word(ga_machine *m, const ga_invocation *in, const char *word)
{
    char known[256] = "";
    for (int list = 1; list < in->count; list++) {
        for (const char *at = in->args[list].text; *at;) {
            const int length = (int)strcspn(at, " ");
            GA_APPEND(known, "%s'%.*s'", known[0] ? ", " : " It takes ", length, at);
            at += length + (at[length] == ' ');
        }
    }
    ga_refuse(&m->builder, "%s has no option '%.40s'.%s%s", m->call->routine->name, word, known,
              known[0] ? "." : "");
}

static void take_dimension(ga_machine *m, ga_invocation *in, ga_item *item)
{
    ga_builder *b = &m->builder;
    const ga_id id = ga_cells_of(m, item);
    const int64_t count = ga_shape_cells(ga_shape_of(b, id));
    const ga_node node = ga_learn(b, count == 1 || count == 2 ? id : ga_number(m, 0));
    const ga_scalar first = ga_is_running(m) ? ga_known_cell(b, &node, 0) : (ga_scalar){0, 0};
    if (count == 2 && (first.re == 1 || first.re == 2) &&
        ga_known_cell(b, &node, 1).re == 3 - first.re && take_word(m, in, "all"))
        return;
    if (count != 1 || first.im != 0 || !(first.re >= 1 && first.re <= INT32_MAX) ||
        first.re != floor(first.re))
        ga_refuse(b, "The dimension in %s must be a whole number, 1 or more.",
                  m->call->routine->name);
    in->results[0] = ga_matrix_item(ga_number(m, first.re));
}

/* [dimension, a, b] = options(first, 'words', 'more words') reads the arguments of the function
 * that calls it, from number `first` on: a dimension, and then words. Each further result is the
 * place in its list of the word that was given. What was not given is 0. It must be that function's
 * first call, as arguments that nothing names are soon dropped. */
void ga_native_options(ga_machine *m, ga_invocation *in)
{
    const int first = (int)ga_whole_argument(m, in, 0) - 1;
    for (int i = 0; i < in->count; i++)
        in->results[i] = ga_matrix_item(ga_number(m, 0));
    for (int i = first; i < m->call->given; i++) {
        ga_item *item = &m->call->slots[i];
        if (item->kind == GA_ITEM_TEXT && !take_word(m, in, item->text))
            refuse_word(m, in, item->text);
        else if (item->kind != GA_ITEM_TEXT && i == first)
            take_dimension(m, in, item);
        else if (item->kind != GA_ITEM_TEXT)
            ga_refuse(&m->builder, "Argument %d of %s must be an option in quotes.", i + 1,
                      m->call->routine->name);
    }
}

/* on_host(x) is x, fetched from the device. The reference goes on with the device's value. */
void ga_native_on_host(ga_machine *m, ga_invocation *in)
{
    ga_learn(&m->builder, ga_cells_of(m, in->args));
    in->results[0] = in->args[0];
}

/* name_of(@max) is 'max'. A function of the user's own has none here, whatever he calls it. */
void ga_native_name_of(ga_machine *m, ga_invocation *in)
{
    (void)m;
    const ga_callee *f = in->args->kind == GA_ITEM_FUNCTION ? in->args->callee : &(ga_callee){0};
    const char *name = f->rule ? f->rule->name : f->native ? f->native->name : "";
    in->results[0] = (ga_item){.kind = GA_ITEM_TEXT, .text = name};
}

static int axes_at(ga_machine *m, ga_invocation *in, int index)
{
    const double dimension = ga_whole_argument(m, in, index);
    return dimension == 1 ? GA_DOWN : dimension == 2 ? GA_ACROSS : 0;
}

/* rises(v): whether no cell is NaN, or less than the one before. */
void ga_native_rises(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_id v = ga_cells_of(m, in->args);
    const ga_node node = ga_node_of(b, v);
    const int64_t count = ga_shape_cells(node.shape);
    if (ga_is_leaf_of(&node, GA_LEAF_RANGE) || ga_is_leaf_of(&node, GA_LEAF_LITERAL)) {
        bool rises = true; /* this needs no wait for the device */
        for (int64_t i = 1; i < count; i++)
            rises &= ga_known_cell(b, &node, i - 1).re <= ga_known_cell(b, &node, i).re;
        in->results[0] = ga_logical_item(ga_number(m, rises));
        return;
    }
    const ga_id column = ga_reshape(b, v, count, 1);
    const ga_id earlier = ga_take(b, column, (ga_slice){0, 1, 0, 1, 0}, count - 1, 1);
    const ga_id later = ga_take(b, column, (ga_slice){1, 1, 0, 1, 0}, count - 1, 1);
    in->results[0] = ga_logical_item(
        ga_reduce(b, GA_REDUCE_MIN, GA_BOTH, ga_test(b, GA_OP_AT_MOST, earlier, later)));
}

/* lengths(x, dimension): the 2-norm of each line */
void ga_native_lengths(ga_machine *m, ga_invocation *in)
{
    const int axes = axes_at(m, in, 1);
    ga_builder *b = &m->builder;
    ga_id x = ga_numbers_of(m, in->args);
    /* The backends take the parts of complex cells as numbers, which suits only a norm of all. */
    if (!axes || ga_dtype_is_complex(ga_shape_of(b, x).dtype))
        x = ga_unary(b, GA_OP_ABS, x);
    in->results[0] = ga_matrix_item(axes ? ga_reduce(b, GA_REDUCE_NORM, axes, x) : x);
}

static ga_reduction reduction_at(ga_machine *m, ga_invocation *in, int index)
{
    return (ga_reduction)ga_builtin_find(ga_text_argument(m, in, index))->code;
}

/* scan(x, dimension, 'sum'), or 'prod', 'min' or 'max' */
void ga_native_scan(ga_machine *m, ga_invocation *in)
{
    const ga_reduction kind = reduction_at(m, in, 2);
    const int axes = axes_at(m, in, 1);
    const bool is_logical = in->args->is_logical && ga_reductions[kind].kind == GA_PICKS;
    const ga_id x = is_logical ? ga_cells_of(m, in->args) : ga_numbers_of(m, in->args);
    in->results[0] = ga_matrix_item(ga_scan(&m->builder, kind, axes, x));
    in->results[0].is_logical = is_logical;
}

/* [y, places] = in_order(x, dimension, descends) */
void ga_native_in_order(ga_machine *m, ga_invocation *in)
{
    const int axes = axes_at(m, in, 1);
    const ga_statistic how = {.descends = ga_whole_argument(m, in, 2) != 0};
    const ga_id x = ga_cells_of(m, in->args);
    in->results[0] = in->args[0];
    in->results[1] = ga_matrix_item(0);
    in->results[0].node =
        ga_sort(&m->builder, how, axes, x, in->wanted > 1 ? &in->results[1].node : NULL);
}

/* tally(values, bins, count, 'sum'), or 'min' or 'max' */
void ga_native_tally(ga_machine *m, ga_invocation *in)
{
    const int64_t count = (int64_t)ga_whole_argument(m, in, 2);
    const ga_id values = ga_numbers_of(m, &in->args[0]);
    const ga_id bins = ga_numbers_of(m, &in->args[1]);
    in->results[0] =
        ga_matrix_item(ga_tally(&m->builder, reduction_at(m, in, 3), values, bins, count));
}

/* [counts, bins] = between(x, edges) */
void ga_native_between(ga_machine *m, ga_invocation *in)
{
    const ga_id x = ga_cells_of(m, &in->args[0]);
    const ga_id edges = ga_cells_of(m, &in->args[1]);
    for (int i = 0; i < ga_max(in->wanted, 1); i++)
        in->results[i] = ga_matrix_item(ga_count_between(&m->builder, x, edges, i == 1));
}
