/* The flop counts are the customary ones: 5·n·log2(n) for a complex transform, and LAPACK's for
 * factorisations. */
#include "expr/families.h"

#include "expr/convolution.h"

#include <math.h>

#define BIT(dtype) (1U << (dtype))
#define FLOATING (BIT(GA_FLOAT32) | BIT(GA_FLOAT64) | BIT(GA_COMPLEX64) | BIT(GA_COMPLEX128))
#define INTEGERS (BIT(GA_UINT8) | BIT(GA_INT64))
#define WITH_INT32 (FLOATING | BIT(GA_INT32) | INTEGERS)
#define MOVED (~0U) /* any type: the step only moves cells */
#define ORDERED (BIT(GA_FLOAT32) | BIT(GA_FLOAT64) | BIT(GA_INT32) | BIT(GA_INT64))
#define HALVES (BIT(GA_FLOAT16) | BIT(GA_BFLOAT16)) /* any other family gets float32 for them */

static double cells_of(const ga_tensor *tensor)
{
    return (double)tensor->rows * (double)tensor->cols;
}

/* A complex multiply-add is four real ones. */
static double weight_of(const ga_step *step)
{
    return ga_dtype_is_complex(step->in[0].dtype) ? 4 : 1;
}

static double map_flops(const ga_step *step)
{
    int count = 0;
    for (int32_t i = 0; i < step->program.count; i++)
        count += ga_op_has(step->program.code[i].op, GA_ON_ALL) ||
                 step->program.code[i].op == GA_OP_REDUCE;
    return count * cells_of(step->input_count > 0 ? &step->in[0] : &step->out);
}

static void lower_transpose(const ga_node *node, ga_step *step)
{
    step->orientation[0] = node->conjugate ? GA_CONJUGATED : GA_TRANSPOSED;
}

static double no_flops(const ga_step *step)
{
    (void)step;
    return 0;
}

static double product_flops(const ga_step *step)
{
    return weight_of(step) * 2 * cells_of(&step->out) * (double)ga_step_inner_size(step);
}

static void lower_reduce(const ga_node *node, ga_step *step)
{
    step->reduction = node->reduce.kind;
    step->divisor = (double)node->reduce.divisor;
}

static double reduce_flops(const ga_step *step)
{
    return cells_of(&step->in[0]) + map_flops(step);
}

static void lower_fft(const ga_node *node, ga_step *step)
{
    step->inverse = node->inverse;
    step->half = node->half;
}

static double fft_flops(const ga_step *step)
{
    const ga_tensor *whole = step->half && step->inverse ? &step->out : &step->in[0];
    const int64_t length =
        (step->axes & GA_DOWN ? whole->rows : 1) * (step->axes & GA_ACROSS ? whole->cols : 1);
    return (ga_dtype_is_complex(whole->dtype) ? 5 : 2.5) * cells_of(whole) * log2((double)length);
}

static void lower_resize(const ga_node *node, ga_step *step)
{
    step->corners = node->corners;
}

static double resize_flops(const ga_step *step)
{
    return 9 * cells_of(&step->out);
}

static void lower_statistic(const ga_node *node, ga_step *step)
{
    step->statistic = node->statistic;
}

static double scan_flops(const ga_step *step)
{
    return cells_of(&step->in[0]);
}

static void lower_zoom(const ga_node *node, ga_step *step)
{
    step->zoom = node->zoom;
}

static double zoom_flops(const ga_step *step)
{
    return 2 * ceil(ga_zoom_width(step->zoom)) * cells_of(&step->out);
}

static void lower_convolve(const ga_node *node, ga_step *step)
{
    const ga_tensor first = step->in[0];
    step->corners_of[0].row = node->slice.row;
    step->corners_of[0].col = node->slice.col;
    if (cells_of(&first) < cells_of(&step->in[1])) {
        step->in[0] = step->in[1];
        step->in[1] = first;
    }
}

static double convolve_flops(const ga_step *step)
{
    const ga_convolution c = ga_step_convolution(step);
    const double terms = fmin(cells_of(&step->out) * (double)ga_convolution_terms(&c),
                              cells_of(&step->in[0]) * cells_of(&step->in[1]));
    return step->input_count == 3 ? 0 : weight_of(step) * 2 * terms;
}

static double solve_flops(const ga_step *step)
{
    const double m = (double)ga_max(step->in[0].rows, step->in[0].cols);
    const double n = (double)ga_min(step->in[0].rows, step->in[0].cols);
    const double sides = (double)step->out.cols;
    return weight_of(step) * (m == n ? 2 * n * n * (n / 3 + sides)
                                     : 2 * n * n * (m - n / 3) + n * sides * (4 * m - n));
}

static double inverse_flops(const ga_step *step)
{
    return weight_of(step) * 2 * cells_of(&step->in[0]) * (double)step->in[0].cols;
}

static double determinant_flops(const ga_step *step)
{
    return inverse_flops(step) / 3;
}

static void lower_factor(const ga_node *node, ga_step *step)
{
    step->factoring = node->factoring;
}

static double factor_flops(const ga_step *step)
{
    return weight_of(step) *
           ga_factoring_flops(step->factoring, (double)step->in[0].rows, (double)step->in[0].cols);
}

static void lower_generate(const ga_node *node, ga_step *step)
{
    step->generated = node->leaf;
}

static void lower_view(const ga_node *node, ga_step *step)
{
    step->view = node->view;
}

const ga_step_family *ga_family_of(ga_step_kind kind)
{
#define FAMILY(id, node, name, ...)                                                                \
    case GA_STEP_##id: {                                                                           \
        static const ga_step_family family = {name, GA_NODE_##node, __VA_ARGS__};                  \
        return &family;                                                                            \
    }
    // clang-format off
    switch (kind) {
    FAMILY(MAP, MAP, "an element-wise step", WITH_INT32 | HALVES, NULL, map_flops,
           GA_TILES_OF_CELLS, GA_THREAD_PER_RESULT, false)
    FAMILY(LINES, MAP, "a step along rows or columns", WITH_INT32 | HALVES, NULL, map_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(JOIN, JOIN, "the joining of parts", MOVED, NULL, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(TRANSPOSE, TRANSPOSE, "the transpose", MOVED, lower_transpose, no_flops,
           GA_TILES_TRANSPOSED, GA_THREAD_PER_INPUT, false)
    FAMILY(PRODUCT, PRODUCT, "the product", WITH_INT32 | HALVES, NULL, product_flops,
           GA_TILES_OF_PRODUCT, GA_THREAD_PER_RESULT, false)
    FAMILY(REDUCE, REDUCE, "the reduction", WITH_INT32 | HALVES, lower_reduce, reduce_flops,
           GA_TILES_OF_INPUT, GA_THREAD_PER_RESULT, false)
    FAMILY(FFT, FFT, "the FFT", FLOATING, lower_fft, fft_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(RESIZE, RESIZE, "the resize", FLOATING, lower_resize, resize_flops,
           GA_NO_TILES, GA_THREAD_PER_RESULT, false)
    FAMILY(SCAN, SCAN, "the running total", FLOATING, lower_statistic, scan_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(SORT, SORT, "the sort", ORDERED, lower_statistic, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(TALLY, TALLY, "the count by bins", ORDERED, lower_statistic, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(ZOOM, ZOOM, "imresize", FLOATING, lower_zoom, zoom_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(CONVOLVE, CONVOLVE, "the convolution", FLOATING, lower_convolve, convolve_flops,
           GA_NO_TILES, GA_THREAD_PER_RESULT, false)
    FAMILY(SOLVE, SOLVE, "the solve", FLOATING, NULL, solve_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, true)
    FAMILY(INVERSE, INVERSE, "the inverse", FLOATING, NULL, inverse_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, true)
    FAMILY(DETERMINANT, DETERMINANT, "the determinant", FLOATING, NULL, determinant_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, true)
    FAMILY(FACTOR, FACTOR, "the factorisation", FLOATING, lower_factor, factor_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, true)
    FAMILY(GENERATE, GENERATE, "the making of a matrix", BIT(GA_FLOAT32) | BIT(GA_FLOAT64),
           lower_generate, no_flops, GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(VIEW, VIEW, "the rearranging of pages", MOVED, lower_view, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(GATHER, GATHER, "the indexing", MOVED, NULL, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(SCATTER, SCATTER, "the assignment", MOVED, NULL, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    FAMILY(FIND, FIND, "find", BIT(GA_FLOAT32) | BIT(GA_FLOAT64), NULL, no_flops,
           GA_NO_TILES, GA_NO_NAIVE_KERNEL, false)
    case GA_STEP_KIND_COUNT:
        break;
    }
    // clang-format on
    return NULL;
}

ga_step_kind ga_step_kind_of(ga_node_kind node)
{
    int kind = 0;
    while (kind < GA_STEP_KIND_COUNT && ga_family_of((ga_step_kind)kind)->node != node)
        kind++;
    return (ga_step_kind)kind;
}
