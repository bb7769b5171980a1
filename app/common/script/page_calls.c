/* Calling functions with arrays, and those that make arrays. Most functions know only matrices: one
 * that works cell by cell gets the stack, and one that works along a dimension gets its lines. */
#include "script/pages.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_among(const char *name, const char *names)
{
    const size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool is_text(const ga_item *item, const char *text)
{
    return item->kind == GA_ITEM_TEXT && strcmp(item->text, text) == 0;
}

int ga_read_wholes(ga_machine *m, ga_item *item, int most, int64_t *wholes)
{
    const bool is_list = item->kind == GA_ITEM_MATRIX && !item->more_pages;
    const int64_t count = is_list ? ga_shape_cells(ga_item_shape(m, item)) : 0;
    if (count == 0 || count > most)
        return 0;
    const ga_node list = ga_learn(&m->builder, item->node);
    for (int i = 0; i < count && ga_is_running(m); i++) {
        const ga_scalar cell = ga_known_cell(&m->builder, &list, i);
        if (cell.im != 0 || cell.re != floor(cell.re) || fabs(cell.re) > 0x1p53)
            return 0;
        wholes[i] = (int64_t)cell.re;
    }
    return ga_is_running(m) ? (int)count : 0;
}

static void insert_argument(ga_machine *m, ga_invocation *in, int at, ga_item item)
{
    memmove(in->args + at + 1, in->args + at, (size_t)(in->count - at) * sizeof item);
    in->args[at] = item;
    m->top = in->args + ++in->count;
    in->spans = NULL;
}

static void remove_argument(ga_machine *m, ga_invocation *in, int at)
{
    memmove(in->args + at, in->args + at + 1, (size_t)(--in->count - at) * sizeof *in->args);
    m->top = in->args + in->count;
    in->spans = NULL;
}

static int count_results(const ga_invocation *in)
{
    return (int)ga_max(in->wanted, 1);
}

/* ---- Three sizes ----------------------------------------------------------------------------- */

enum { FREE_SIZE = -1 };

/* Reads the sizes that the arguments from `first` give, up to a text, and removes them. False, and
 * no change, unless there are three or more. */
static bool take_sizes(ga_machine *m, ga_invocation *in, int first, const char *name, ga_dims *dims)
{
    int64_t sizes[GA_MOST_SIZES] = {0};
    int end = first;
    while (end < in->count && in->args[end].kind != GA_ITEM_TEXT)
        end++;
    int count = end - first;
    if (count == 1 && ga_dims_cells(ga_dims_of(m, &in->args[first])) >= GA_DIMENSIONS)
        count = ga_read_wholes(m, &in->args[first], GA_MOST_SIZES, sizes);
    if (count < GA_DIMENSIONS || count > GA_MOST_SIZES)
        return false;
    for (int i = 0; i < count; i++) {
        ga_item *own = &in->args[end - first > 1 ? first + i : first];
        if (end - first > 1 && own->kind != GA_ITEM_BRACKETS &&
            !ga_read_wholes(m, own, 1, &sizes[i]))
            ga_refuse(&m->builder, "A size in %s must be a whole number.", name);
        sizes[i] = !ga_is_running(m)               ? 1
                   : own->kind == GA_ITEM_BRACKETS ? FREE_SIZE
                                                   : ga_max(sizes[i], 0);
        if (i >= GA_DIMENSIONS && sizes[i] != 1)
            ga_refuse(&m->builder,
                      "%s is given %d sizes, but more than three dimensions are not supported.",
                      name, count);
    }
    *dims = (ga_dims){{sizes[GA_ROWS], sizes[GA_COLS], sizes[GA_PAGES]}};
    while (end-- > first)
        remove_argument(m, in, first);
    return true;
}

static bool make_array(ga_machine *m, const ga_item *callee, ga_invocation *in, int first)
{
    const char *name = ga_callee_name(callee->callee);
    ga_dims dims;
    if (in->count > first + 1 && is_text(&in->args[in->count - 2], "like"))
        in->args[in->count - 1].more_pages = 0;
    if (!take_sizes(m, in, first, name, &dims))
        return false;
    if (ga_min(dims.of[0], ga_min(dims.of[1], dims.of[2])) == FREE_SIZE)
        ga_refuse(&m->builder, "A size in %s must be a whole number.", name);
    if (dims.of[GA_PAGES] != 1 && strcmp(name, "eye") == 0)
        ga_refuse(&m->builder,
                  "eye makes only matrices. Repeat one with repmat(eye(n), 1, 1, pages).");
    insert_argument(m, in, first, ga_matrix_item(ga_number(m, (double)dims.of[GA_COLS])));
    insert_argument(
        m, in, first,
        ga_matrix_item(ga_number(m, (double)dims.of[GA_ROWS] * (double)dims.of[GA_PAGES])));
    if (ga_is_running(m))
        ga_invoke(m, callee, in);
    in->results[0] = ga_relaid(m, in->results[0], dims);
    return true;
}

static bool reshape_array(ga_machine *m, ga_invocation *in)
{
    ga_dims dims;
    if (!take_sizes(m, in, 1, "reshape", &dims)) {
        if (in->args->more_pages)
            *in->args = ga_in_one_column(m, *in->args);
        return false;
    }
    const ga_dims from = ga_dims_of(m, in->args);
    double known = 1;
    int free_sizes = 0;
    for (int i = 0; i < GA_DIMENSIONS; i++) {
        known *= dims.of[i] == FREE_SIZE ? 1 : (double)dims.of[i];
        free_sizes += dims.of[i] == FREE_SIZE;
    }
    const double rest = free_sizes ? ceil((double)ga_dims_cells(from) / fmax(known, 1)) : 1;
    for (int i = 0; i < GA_DIMENSIONS; i++)
        dims.of[i] = dims.of[i] == FREE_SIZE ? (int64_t)rest : dims.of[i];
    if (free_sizes > 1 || in->count > 1)
        ga_refuse(&m->builder, "reshape takes sizes, of which one may be [].");
    else if (known * rest != (double)ga_dims_cells(from))
        ga_refuse(&m->builder,
                  "Cannot reshape %s to %s: the number of cells must stay %" PRId64 ".",
                  ga_dims_size(from).text, ga_dims_size(dims).text, ga_dims_cells(from));
    in->results[0] = ga_is_running(m) ? ga_reshaped(m, *in->args, dims) : ga_matrix_item(0);
    return true;
}

/* ---- Along a dimension ----------------------------------------------------------------------- */

typedef struct along {
    const char *names;
    int position; /* of the dimension among the arguments */
    int usual;    /* for an argument before it that is left out; 0 stands for [] */
    int arrays;   /* the first arguments */
    bool reduces; /* so it takes 'all', and several dimensions */
} along;

static const along *find_along(const char *name)
{
    static const along table[] = {
        {" sum prod mean median mode any all rms ", 1, 0, 1, true},
        {" max min std var ", 2, 0, 1, true},
        {" cumsum cumprod cummax cummin sort flip fftshift ifftshift ", 1, 0, 1, false},
        {" fft ifft circshift ", 2, 0, 1, false},
        {" diff ", 2, 1, 1, false},
        {" vecnorm ", 2, 2, 1, false},
        {" dot cross ", 2, 0, 2, false}};
    for (size_t i = 0; i < GA_COUNT(table); i++)
        if (is_among(name, table[i].names))
            return &table[i];
    return NULL;
}

static int first_dimension(ga_dims dims)
{
    for (int i = 0; i < GA_DIMENSIONS; i++)
        if (dims.of[i] != 1)
            return i;
    return GA_ROWS;
}

/* A bit for each dimension that the call names; 0 if it names none. */
static int named_dimensions(ga_machine *m, ga_invocation *in, const along *how, const char *name)
{
    int64_t listed[GA_DIMENSIONS];
    ga_item *given = &in->args[how->position];
    if (in->count <= how->position || given->kind == GA_ITEM_TEXT)
        return in->count > how->position && how->reduces && is_text(given, "all") ? 7 : 0;
    const int count = ga_read_wholes(m, given, how->reduces ? GA_DIMENSIONS : 1, listed);
    int bits = 0;
    for (int i = 0; i < count; i++)
        bits |= listed[i] >= 1 && listed[i] <= GA_DIMENSIONS ? 1 << (listed[i] - 1) : 8;
    if (bits >= 8 || (count == 0 && in->args->more_pages)) {
        m->builder.at = in->spans ? in->spans[how->position] : m->builder.at;
        ga_refuse(&m->builder,
                  "The dimension in %s must be 1 (down the columns), 2 (along the rows) or 3 "
                  "(through the pages).",
                  name);
    }
    return bits;
}

static void set_dimension(ga_machine *m, ga_invocation *in, const along *how, bool was_named,
                          ga_item dimension)
{
    int at = how->arrays;
    while (at < how->position && at < in->count && in->args[at].kind != GA_ITEM_TEXT)
        at++;
    for (; at < how->position; at++)
        insert_argument(m, in, at,
                        how->usual ? ga_matrix_item(ga_number(m, how->usual))
                                   : (ga_item){.kind = GA_ITEM_BRACKETS});
    if (was_named)
        in->args[at] = dimension;
    else
        insert_argument(m, in, at, dimension);
}

static void call_along(ga_machine *m, const ga_item *callee, ga_invocation *in, const along *how,
                       int dimension, bool was_named)
{
    const ga_dims dims = ga_dims_of(m, in->args);
    for (int i = 0; i < how->arrays; i++) {
        const ga_dims own = ga_dims_of(m, &in->args[i]);
        if (memcmp(&own, &dims, sizeof dims) != 0)
            ga_refuse(&m->builder, "%s takes arrays of one size, not %s and %s.",
                      ga_callee_name(callee->callee), ga_dims_size(dims).text,
                      ga_dims_size(own).text);
        in->args[i] = ga_lines_along(m, in->args[i], dimension);
    }
    set_dimension(m, in, how, was_named, ga_matrix_item(ga_number(m, 1 + (dimension == GA_COLS))));
    if (ga_is_running(m))
        ga_invoke(m, callee, in);
    for (int i = 0; i < count_results(in) && ga_is_running(m); i++)
        in->results[i] = ga_from_lines(m, in->results[i], dims, dimension);
}

/* The lines are all that has one index of the dimension that is kept. Only the place of an extreme
 * depends on their order. */
static void reduce_over(ga_machine *m, const ga_item *callee, ga_invocation *in, const along *how,
                        int bits)
{
    const ga_dims dims = ga_dims_of(m, in->args);
    const int kept = bits == 7 ? -1 : bits == 6 ? GA_ROWS : bits == 5 ? GA_COLS : GA_PAGES;
    ga_dims result = {{1, 1, 1}};
    if (kept < 0) {
        *in->args = in->wanted > 1 ? ga_in_one_column(m, *in->args) : ga_stacked(*in->args);
        in->args[how->position] = (ga_item){.kind = GA_ITEM_TEXT, .text = "all"};
    } else {
        result.of[kept] = dims.of[kept];
        *in->args = kept == GA_COLS ? ga_stacked(*in->args) : ga_lines_along(m, *in->args, kept);
        in->args[how->position] = ga_matrix_item(ga_number(m, kept == GA_COLS ? 1 : 2));
    }
    if (kept >= 0 && in->wanted > 1)
        ga_refuse(&m->builder, "%s gives its second result along one dimension, or for 'all'.",
                  ga_callee_name(callee->callee));
    if (ga_is_running(m))
        ga_invoke(m, callee, in);
    if (kept >= 0 && ga_is_running(m))
        in->results[0] = ga_relaid(m, in->results[0], result);
}

/* As in MATLAB, the inverse of a real array's spectrum is real. */
static ga_item after_transform(ga_machine *m, ga_item from, ga_item spectrum, int bits)
{
    if (!ga_is_running(m))
        return spectrum;
    if (from.symmetric == bits)
        spectrum.node = ga_unary(&m->builder, GA_OP_REAL, spectrum.node);
    const bool was_real = !ga_dtype_is_complex(ga_node_in(m, from.node)->shape.dtype);
    spectrum.symmetric = was_real ? (uint8_t)bits : 0;
    return spectrum;
}

/* For a shift that takes each dimension in turn. Its second argument, if any, says how far. */
static void call_along_each(ga_machine *m, ga_item *callee, ga_invocation *in, const along *how)
{
    int64_t numbers[GA_DIMENSIONS] = {0};
    const bool has_numbers = how->position > 1;
    if (has_numbers && !ga_read_wholes(m, &in->args[1], GA_DIMENSIONS, numbers))
        ga_refuse(&m->builder, "circshift moves by a whole number, or by one for each dimension.");
    in->results[0] = *in->args;
    for (int i = 0; i < GA_DIMENSIONS && ga_is_running(m); i++) {
        if (has_numbers && numbers[i] == 0)
            continue;
        in->args[0] = in->results[0];
        in->args[1] = ga_matrix_item(ga_number(m, (double)numbers[i]));
        in->count = how->position;
        call_along(m, callee, in, how, i, false);
    }
}

static bool call_by_dimensions(ga_machine *m, ga_item *callee, ga_invocation *in, const along *how)
{
    const char *name = ga_callee_name(callee->callee);
    const bool has_pages = ga_any_has_pages(in->args, (int)ga_min(in->count, how->arrays));
    if (in->count < how->arrays || (!has_pages && in->count <= how->position))
        return false;
    const int bits = named_dimensions(m, in, how, name);
    if (!ga_is_running(m) || (!has_pages && (bits < 4 || is_text(&in->args[how->position], "all"))))
        return !ga_is_running(m);
    const ga_item before = *in->args;
    const int dimension = bits ? bits / 2 : first_dimension(ga_dims_of(m, in->args));
    const bool shifts = strcmp(name, "circshift") == 0;
    if (bits & (bits - 1))
        reduce_over(m, callee, in, how, bits);
    else if (bits == 0 &&
             (is_among(name, " fftshift ifftshift ") ||
              (shifts && in->count > 1 && ga_dims_cells(ga_dims_of(m, &in->args[1])) > 1)))
        call_along_each(m, callee, in, how);
    else
        call_along(m, callee, in, how, dimension, bits != 0);
    in->results[0].symmetric = 0;
    if (is_among(name, " fft ifft "))
        in->results[0] = after_transform(m, before, in->results[0], 1 << dimension);
    return true;
}

/* ---- Each page by itself --------------------------------------------------------------------- */

static ga_item call_named(ga_machine *m, const char *name, ga_item *args, int count)
{
    ga_item *callee = m->top;
    const ga_callee code = {.rule = ga_builtin_find(name)};
    *m->top++ = (ga_item){.kind = GA_ITEM_FUNCTION, .callee = &code};
    for (int i = 0; i < count; i++)
        *m->top++ = args[i];
    ga_call_item(m, callee, count, 1, NULL);
    m->top = callee;
    return ga_is_running(m) ? *callee : ga_matrix_item(0);
}

/* With sizes or options, or for pages that are vectors, it is two transforms of lines. */
static void transform_pages(ga_machine *m, ga_invocation *in, bool is_inverse)
{
    ga_builder *b = &m->builder;
    const ga_item before = *in->args;
    const ga_dims dims = ga_dims_of(m, in->args);
    ga_item result = before;
    if (in->count == 1 && ga_min(dims.of[GA_ROWS], dims.of[GA_COLS]) > 1 && dims.of[GA_PAGES] > 0) {
        ga_id cells = ga_converted(m, &before);
        const ga_dtype_info *type = ga_type(ga_shape_of(b, cells).dtype);
        cells = type->is_complex ? cells : ga_cast(b, cells, type->computes_in);
        ga_node node = {.kind = GA_NODE_FFT,
                        .shape = ga_shape_of(b, cells),
                        .axes = GA_BOTH,
                        .pages = (int32_t)dims.of[GA_PAGES],
                        .inverse = is_inverse};
        node.shape.dtype = ga_dtype_complex(node.shape.dtype);
        result.node = ga_add_unary(b, node, ga_cast(b, cells, node.shape.dtype));
        result.is_logical = false;
    } else if (in->count == 2 || in->count > 3) {
        ga_refuse(b, "Of an array, fft2 and ifft2 take only two sizes, as in fft2(A, 64, 64).");
    } else {
        for (int i = GA_COLS; i >= GA_ROWS; i--) {
            ga_item args[] = {result,
                              in->count > 1 ? in->args[1 + i] : (ga_item){.kind = GA_ITEM_BRACKETS},
                              ga_matrix_item(ga_number(m, i + 1))};
            args[0].symmetric = 0;
            result = call_named(m, is_inverse ? "ifft" : "fft", args, 3);
        }
    }
    in->results[0] = after_transform(m, before, result, 1 << GA_ROWS | 1 << GA_COLS);
}

/* The pages that are done wait on the stack, beneath the next call. */
static void call_for_each_page(ga_machine *m, ga_item *callee, ga_invocation *in)
{
    const ga_dims dims = ga_dims_of(m, in->args);
    ga_item *done = m->top++;
    *done = (ga_item){.kind = GA_ITEM_BRACKETS};
    for (int64_t page = 0; page < dims.of[GA_PAGES] && ga_is_running(m); page++) {
        ga_item at[] = {{.kind = GA_ITEM_COLON},
                        {.kind = GA_ITEM_COLON},
                        ga_matrix_item(ga_number(m, (double)page + 1))};
        const ga_indices indices = {"", at, GA_DIMENSIONS, NULL};
        memcpy(done + 1, callee, (size_t)(in->count + 1) * sizeof *done);
        m->top = done + 2 + in->count;
        done[2] = ga_index_array(m, in->args, indices);
        ga_call_item(m, done + 1, in->count, 1, in->spans);
        at[GA_PAGES] = ga_matrix_item(ga_number(m, (double)page + 1)); /* nodes may have moved */
        if (ga_is_running(m))
            ga_assign_to_array(m, done, indices, done + 1);
    }
    in->results[0] = *done;
}

/* ---- Any call -------------------------------------------------------------------------------- */

static void call_per_cell(ga_machine *m, const ga_item *callee, ga_invocation *in, int first)
{
    const char *name = ga_callee_name(callee->callee);
    const int count = strcmp(name, "cast") == 0 ? 1 : in->count - first;
    const uint8_t symmetric = strcmp(name, "conj") == 0 ? in->args->symmetric : 0;
    in->args[in->count - 1].more_pages *= first + count == in->count;
    const ga_dims dims = ga_expand_together(m, in->args + first, count);
    if (ga_is_running(m))
        ga_invoke(m, callee, in);
    for (int i = 0; i < count_results(in); i++) {
        in->results[i] = ga_restacked(m, in->results[i], dims);
        in->results[i].symmetric = symmetric;
    }
}

/* These handle arrays themselves, or only pass them on. */
static const char *const understanding =
    " size numel length class isreal deal gather gpuArray feval bsxfun horzcat vertcat cat permute "
    "pagemtimes disp display fprintf sprintf warning error assert ";
/* And these functions of the library call only what does. */
static const char *const composed =
    " isempty isscalar isvector isrow iscolumn ismatrix isequal ndims nnz sub2ind ind2sub "
    "isa islogical isnumeric isfloat isinteger ischar isgpuarray existsOnGPU underlyingType "
    "classUnderlying float16 squeeze ipermute pagetranspose pagectranspose repmat fliplr flipud "
    "fftn ifftn plus minus times rdivide ldivide power mtimes mrdivide uminus eq ne lt le gt ge "
    "not and or xor isfinite nextpow2 pow2 nthroot sinc polyval deg2rad rad2deg sind cosd tand "
    "sec csc cot sech csch coth im2double im2single idivide bitand bitor bitxor bitshift repelem "
    "rgb2gray rescale ";

static bool makes_matrices(const ga_callee *code)
{
    return code->is_constant || (code->rule && code->rule->build == ga_call_generator) ||
           (code->native &&
            (code->native->call == ga_native_truth || code->native->call == ga_native_randi));
}

/* Whether the call could name a third size or dimension. */
static bool may_name_pages(const ga_machine *m, const ga_invocation *in)
{
    for (int i = in->count > 1; i < in->count; i++) {
        const ga_node *node = ga_node_in(m, in->args[i].node);
        if (in->args[i].kind == GA_ITEM_MATRIX && (!node->is_known || node->value.re > 2 || i > 1))
            return true;
    }
    return false;
}

static bool is_frobenius(const char *name, const ga_invocation *in)
{
    return strcmp(name, "norm") == 0 && in->count == 2 && in->args[1].kind == GA_ITEM_TEXT &&
           strcmp(in->args[1].text, "fro") == 0;
}

bool ga_call_with_pages(ga_machine *m, ga_item *callee, ga_invocation *in)
{
    const ga_callee *code = callee->callee;
    const bool has_pages = ga_any_has_pages(in->args, in->count);
    if (code->routine && !code->routine->is_library)
        return false;
    if (makes_matrices(code))
        return in->count > 0 &&
               make_array(m, callee, in, code->native && code->native->call == ga_native_randi);
    if (!has_pages && (in->count < 2 || !may_name_pages(m, in)))
        return false;
    const char *name = ga_callee_name(code);
    if (strcmp(name, "reshape") == 0)
        return reshape_array(m, in);
    const along *how = find_along(name);
    const bool pairs =
        is_among(name, " max min ") && in->count > 1 && in->args[1].kind == GA_ITEM_MATRIX;
    if (how && !pairs)
        return call_by_dimensions(m, callee, in, how);
    if (!has_pages || is_among(name, understanding))
        return false;
    if (is_among(name, " fft2 ifft2 ") && in->args->more_pages)
        transform_pages(m, in, name[0] == 'i');
    else if (is_among(name, " imresize resize rot90 ") && in->args->more_pages)
        call_for_each_page(m, callee, in);
    else if (strcmp(name, "find") == 0 && in->args->more_pages)
        *in->args = ga_dims_of(m, in->args).of[GA_ROWS] == 1 && in->wanted < 2
                        ? ga_in_one_column(m, *in->args)
                        : ga_side_by_side(m, *in->args);
    else if (in->args->more_pages && (strcmp(name, "unique") == 0 || is_frobenius(name, in) ||
                                      (strcmp(name, "histcounts") == 0 && in->wanted < 3)))
        *in->args = ga_in_one_column(m, *in->args);
    else if (pairs || (!code->routine && ga_is_per_cell(code, in->count)) ||
             is_among(name, " choose arrayfun "))
        call_per_cell(m, callee, in, name[0] == 'a' && code->native);
    else if (!code->routine || !(m->call->routine->is_library || is_among(name, composed)))
        ga_refuse(&m->builder,
                  "%s takes matrices, not arrays with pages. Pick one page, as in A(:, :, 1).",
                  name);
    return in->results[0].kind != GA_ITEM_NOTHING || !ga_is_running(m);
}
