/* Numbers, literals, ranges and generated matrices. */
#include "core/array.h"
#include "core/dtype.h"
#include "expr/builder.h"
#include "ops/generate.h"

#include <float.h>
#include <math.h>
#include <string.h>

static ga_dtype converted_dtype(ga_builder *b, ga_dtype dtype)
{
    if (ga_dtype_is_integer(b->source->dtype) && ga_dtype_is_complex(dtype))
        ga_refuse(b, "This is complex, so it cannot be converted to %s.",
                  ga_dtype_name(b->source->dtype));
    return ga_dtype_converted(dtype, b->source->dtype);
}

/* A script makes such matrices on its device, and only of real floating-point cells. */
static ga_id add_made(ga_builder *b, ga_leaf leaf, ga_shape shape)
{
    if (leaf.kind == GA_LEAF_ZEROS || leaf.kind == GA_LEAF_ONES)
        return ga_add_filled(b, shape, leaf.kind == GA_LEAF_ONES);
    ga_node node = {.kind = GA_NODE_LEAF, .leaf = leaf, .shape = shape};
    node.shape.dtype = ga_type(shape.dtype)->computes_in;
    const ga_id made =
        ga_is_scalar(shape)
            ? ga_add_constant(b, (ga_scalar){ga_generated_cell(&node, 0), 0}, node.shape.dtype)
            : ga_add_node(b, node);
    return ga_cast(b, made, shape.dtype);
}

ga_id ga_add_leaf_as_is(ga_builder *b, ga_leaf leaf, ga_shape shape)
{
    if (b->is_script && leaf.kind != GA_LEAF_INPUT && leaf.kind != GA_LEAF_LITERAL)
        return add_made(b, leaf, shape);
    return ga_add_node(b, (ga_node){.kind = GA_NODE_LEAF, .leaf = leaf, .shape = shape});
}

/* Whole numbers are often indices, which half precision would round. In a script, any arithmetic on
 * them would. */
static bool outgrows_half(const ga_builder *b, ga_leaf leaf)
{
    const ga_dtype dtype = b->source->dtype;
    return leaf.kind == GA_LEAF_RANGE && ga_dtype_is_half(dtype) &&
           leaf.first == floor(leaf.first) && leaf.step == floor(leaf.step) &&
           (b->is_script || fmax(fabs(leaf.first), fabs(leaf.last)) * ga_dtype_roundoff(dtype) > 1);
}

ga_id ga_add_leaf(ga_builder *b, ga_leaf leaf, ga_shape shape)
{
    /* A range of one cell is most often an index or a loop's only value. */
    if (!b->is_script || leaf.kind != GA_LEAF_RANGE || !ga_is_scalar(shape))
        shape.dtype = outgrows_half(b, leaf) ? GA_FLOAT32 : converted_dtype(b, shape.dtype);
    return ga_add_leaf_as_is(b, leaf, shape);
}

ga_id ga_add_number(ga_builder *b, ga_scalar value, bool is_complex)
{
    const ga_dtype dtype = is_complex ? GA_COMPLEX128 : GA_FLOAT64;
    const ga_id number = ga_add_constant(b, value, dtype);
    return b->converts_scalars ? ga_cast(b, number, converted_dtype(b, dtype)) : number;
}

bool ga_is_plain_number(const ga_builder *b, ga_id id)
{
    const ga_node node = ga_node_of(b, id);
    return node.is_known && node.shape.dtype == ga_dtype_wide(node.shape.dtype);
}

static void add_literal_cell(ga_builder *b, ga_scalar cell)
{
    ga_graph *graph = b->graph;
    ga_scalar *cells = ga_array_grow(graph->literals, (size_t)graph->literal_count, sizeof *cells);
    if (!cells) {
        ga_refuse_memory(b);
        return;
    }
    graph->literals = cells;
    cells[graph->literal_count++] = cell;
}

ga_id ga_add_literal(ga_builder *b, const ga_id *numbers, int64_t rows, int64_t cols)
{
    const ga_leaf leaf = {.kind = GA_LEAF_LITERAL, .source = b->graph->literal_count};
    ga_shape shape = {rows, cols, GA_FLOAT64};
    for (int64_t i = 0; i < rows * cols; i++) {
        const ga_node *number = &b->graph->nodes[numbers[i]];
        add_literal_cell(b, number->value);
        if (ga_dtype_is_complex(number->shape.dtype))
            shape.dtype = GA_COMPLEX128;
    }
    return ga_add_leaf(b, leaf, shape);
}

ga_scalar ga_known_cell(const ga_builder *b, const ga_node *leaf, int64_t index)
{
    const ga_leaf *from = &leaf->leaf;
    if (leaf->is_known)
        return leaf->value;
    return from->kind == GA_LEAF_LITERAL
               ? b->graph->literals[from->source + index]
               : (ga_scalar){ga_range_cell(from->first, from->step, from->last, index), 0};
}

ga_id ga_add_cells(ga_builder *b, const ga_scalar *cells, ga_shape shape)
{
    if (ga_is_scalar(shape))
        return ga_add_constant(b, ga_round_to_type(shape.dtype, *cells), shape.dtype);
    const ga_leaf leaf = {.kind = GA_LEAF_LITERAL, .source = b->graph->literal_count};
    for (int64_t i = 0; i < shape.rows * shape.cols; i++)
        add_literal_cell(b, cells[i]);
    return ga_add_node(b, (ga_node){.kind = GA_NODE_LEAF, .leaf = leaf, .shape = shape});
}

ga_id ga_add_run(ga_builder *b, double first, double step, ga_shape shape)
{
    if (ga_is_scalar(shape))
        return ga_add_constant(b, (ga_scalar){first, 0}, GA_FLOAT64);
    const double last = first + (double)(shape.rows * shape.cols - 1) * step;
    const ga_leaf leaf = {.kind = GA_LEAF_RANGE, .first = first, .step = step, .last = last};
    return ga_add_node(b, (ga_node){.kind = GA_NODE_LEAF, .leaf = leaf, .shape = shape});
}

static double range_part(ga_builder *b, ga_id id)
{
    const ga_node node = ga_is_scalar(ga_shape_of(b, id)) ? ga_learn(b, id) : ga_node_of(b, id);
    if (node.is_known && node.shape.dtype == GA_INT64 &&
        fabsl(ga_real_part(GA_INT64, node.value)) > 0x1p53)
        ga_refuse(b,
                  "A range of int64 stays within 2^53. Add its start afterwards: a + int64(0:n).");
    if (node.is_known && node.value.im == 0 && !isnan(node.value.re))
        return node.value.re;
    ga_refuse(b, "The ends and the step of a range must be real numbers.");
    return 1;
}

ga_id ga_range(ga_builder *b, ga_id first, ga_id step, ga_id last)
{
    ga_leaf leaf = {.kind = GA_LEAF_RANGE, .first = range_part(b, first)};
    leaf.step = range_part(b, step);
    leaf.last = range_part(b, last);
    /* 0:0.1:0.3 includes its end, although 0.3 / 0.1 rounds to just under 3. */
    const double steps = (leaf.last - leaf.first) / leaf.step;
    const double slack = 2 * DBL_EPSILON * (fabs(leaf.first) + fabs(leaf.last)) / fabs(leaf.step);
    const double count = floor(steps + fmin(slack, 0.25)) + 1;
    if (isinf(leaf.first) || isinf(leaf.step) ||
        (count == INFINITY && leaf.step != 0 && !b->is_script))
        return ga_refuse(b, "The ends and the step of a range must be finite.");
    /* A loop may go on "for ever". Any other use of such a range runs out of memory. */
    const double held = leaf.step == 0 || count < 1 ? 0 : count == INFINITY ? 0x1p48 : count;
    const ga_dtype dtype = ga_common_dtype(
        b, ga_common_dtype(b, ga_shape_of(b, first).dtype, ga_shape_of(b, step).dtype),
        ga_shape_of(b, last).dtype);
    return ga_add_leaf(b, leaf, (ga_shape){1, (int64_t)fmin(held, 0x1p62), dtype});
}

ga_dtype ga_class_named(ga_builder *b, const char *name)
{
    char classes[128] = "";
    const ga_dtype_info *type = NULL;
    for (size_t i = 0; (type = ga_dtype_info_at(i)); i++) {
        if (type->is_complex || type->dtype == GA_LOGICAL)
            continue;
        if (strcmp(name, type->matlab_class) == 0 ||
            (ga_dtype_is_half(type->dtype) && strcmp(name, type->name) == 0))
            return type->dtype;
        GA_APPEND(classes, "%s'%s'", classes[0] ? ", " : "", type->matlab_class);
    }
    ga_refuse(b, "'%s' is not among the numeric classes here: %s.", name, classes);
    return GA_FLOAT64;
}

/* Reads the words after a generator's sizes, and returns how many sizes there are. */
static int read_options(ga_builder *b, const ga_call *call, ga_dtype *dtype)
{
    int sizes = 0;
    while (sizes < call->count && call->args[sizes].kind != GA_ARG_TEXT)
        sizes++;
    bool has_type = false;
    for (int i = sizes; i < call->count; i++) {
        const ga_argument *option = &call->args[i];
        if (ga_arg_is_word(call, i, "gpuArray"))
            continue;
        b->at = option->span;
        if (has_type || option->kind != GA_ARG_TEXT)
            ga_refuse(b, "%s takes sizes, then at most one class, such as 'single'.", call->name);
        else if (ga_arg_is_word(call, i, "like") && i + 1 < call->count)
            *dtype = ga_shape_of(b, ga_arg_matrix(b, call, ++i)).dtype;
        else
            *dtype = ga_class_named(b, option->text);
        has_type = true;
    }
    return sizes;
}

uint64_t ga_next_key(ga_builder *b)
{
    return ga_random_bits(b->key, b->random_calls++);
}

ga_id ga_call_generator(ga_builder *b, const ga_call *call)
{
    ga_leaf leaf = {.kind = (ga_leaf_kind)call->code};
    if (leaf.kind == GA_LEAF_RAND || leaf.kind == GA_LEAF_RANDN) {
        leaf.source = (int32_t)b->random_calls;
        leaf.key = ga_next_key(b);
    }
    ga_dtype dtype = GA_FLOAT64;
    ga_shape shape = ga_arg_size(b, call, 0, read_options(b, call, &dtype));
    shape.dtype = dtype;
    return ga_add_leaf(b, leaf, shape);
}
