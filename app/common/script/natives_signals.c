/* Native functions of signals and images. */
#include "script/natives.h"

#include <math.h>
#include <strings.h>

enum { WIDEST_SHRINK = 1 << 20 /* beyond the picture's own size */ };

/* causal(x, b) is the convolution as far as x goes. */
void ga_native_causal(ga_machine *m, ga_invocation *in)
{
    const ga_id x = ga_numbers_of(m, &in->args[0]);
    const ga_id kernel = ga_numbers_of(m, &in->args[1]);
    const ga_shape shape = ga_shape_of(&m->builder, x);
    in->results[0] =
        ga_matrix_item(ga_convolve(&m->builder, x, kernel, (ga_slice){0}, shape.rows, shape.cols));
}

typedef struct resizing {
    double scales[2], sizes[2]; /* down and across; NaN while they are not known */
    ga_zoom_kernel kernel;
    bool is_nearest;
    int smooths; /* -1 unless it is said */
} resizing;

static void point_at(ga_machine *m, const ga_invocation *in, int index)
{
    if (in->spans && index < GA_MAX_ARGUMENTS)
        m->builder.at = in->spans[index];
}

/* Returns how many there are: 1, 2, or else 0. */
static int read_numbers(ga_machine *m, ga_invocation *in, int index, double numbers[2])
{
    ga_builder *b = &m->builder;
    point_at(m, in, index);
    const ga_id id = ga_cells_of(m, &in->args[index]);
    const ga_shape shape = ga_shape_of(b, id);
    const int64_t count = ga_shape_cells(shape);
    if (count < 1 || count > 2 || ga_dtype_is_complex(shape.dtype))
        return 0;
    const ga_node node = ga_learn(b, id);
    for (int i = 0; i < 2; i++)
        numbers[i] = ga_is_running(m) ? ga_known_cell(b, &node, i % count).re : 1;
    return (int)count;
}

static void read_method(ga_machine *m, ga_invocation *in, int index, resizing *r)
{
    static const struct {
        const char *name;
        ga_zoom_kernel kernel;
    } methods[] = {{"nearest", GA_BOX},       {"box", GA_BOX},       {"bilinear", GA_TRIANGLE},
                   {"triangle", GA_TRIANGLE}, {"bicubic", GA_CUBIC}, {"cubic", GA_CUBIC}};
    point_at(m, in, index);
    const char *word = ga_text_argument(m, in, index);
    for (size_t i = 0; i < GA_COUNT(methods); i++) {
        if (strcasecmp(word, methods[i].name) == 0) {
            r->kernel = methods[i].kernel;
            r->is_nearest = strcasecmp(word, "nearest") == 0;
            return;
        }
    }
    ga_refuse(&m->builder,
              "imresize does not have '%s'. Its methods are 'nearest', 'box', 'bilinear' and "
              "'bicubic', and its options 'Antialiasing', 'Method', 'Scale' and 'OutputSize'.",
              word);
}

static bool is_option(const ga_invocation *in, int index, const char *name)
{
    return index + 1 < in->count && in->args[index].kind == GA_ITEM_TEXT &&
           strcasecmp(in->args[index].text, name) == 0;
}

static void read_amount(ga_machine *m, ga_invocation *in, int index, resizing *r)
{
    double numbers[2] = {0, 0};
    const int count = read_numbers(m, in, index, numbers);
    const bool is_size = is_option(in, index - 1, "OutputSize") ||
                         (count == 2 && !is_option(in, index - 1, "Scale"));
    bool is_right = count > is_size && !(isnan(numbers[0]) && isnan(numbers[1]));
    for (int i = 0; i < 2; i++) {
        is_right &= (numbers[i] > 0 && numbers[i] < 0x1p53) || (is_size && isnan(numbers[i]));
        (is_size ? r->sizes : r->scales)[i] = is_size ? ceil(numbers[i]) : numbers[i];
    }
    if (!is_right)
        ga_refuse(&m->builder, "imresize takes a scale above 0, or a size [rows cols], of which "
                               "one may be NaN.");
}

static resizing read_resizing(ga_machine *m, ga_invocation *in)
{
    resizing r = {{NAN, NAN}, {NAN, NAN}, GA_CUBIC, false, -1};
    for (int i = 1; i < in->count; i++) {
        double flag[2] = {0, 0};
        if (is_option(in, i, "Antialiasing")) {
            if (read_numbers(m, in, ++i, flag) != 1)
                ga_refuse(&m->builder, "'Antialiasing' is true or false.");
            r.smooths = flag[0] != 0;
        } else if (is_option(in, i, "Scale") || is_option(in, i, "OutputSize")) {
            read_amount(m, in, ++i, &r);
        } else if (i == 1 && in->args[i].kind != GA_ITEM_TEXT) {
            read_amount(m, in, i, &r);
        } else {
            i += is_option(in, i, "Method");
            read_method(m, in, i, &r);
        }
    }
    return r;
}

/* A side that is left open takes the other's scale. */
static void complete(resizing *r, const double from[2])
{
    for (int i = 0; i < 2; i++) {
        const int given = isnan(r->sizes[i]) ? !i : i;
        r->scales[i] = isnan(r->scales[i]) ? r->sizes[given] / from[given] : r->scales[i];
    }
    for (int i = 0; i < 2; i++) {
        if (isnan(r->sizes[i]) && !isnan(r->sizes[!i]) && r->scales[i] == r->sizes[!i] / from[!i])
            r->sizes[i] = ceil(r->sizes[!i] * from[i] / from[!i]);
    }
}

/* As in MATLAB, integers are rounded after each of the two passes. */
static ga_id zoomed(ga_builder *b, ga_id a, int axis, double size, ga_zoom zoom)
{
    const ga_shape from = ga_shape_of(b, a);
    const double own = (double)(axis == GA_DOWN ? from.rows : from.cols);
    if (zoom.scale == 1 && size == own)
        return a;
    if (size > 0x1p53 || 1 / zoom.scale > own + WIDEST_SHRINK)
        return ga_refuse(b, "A scale of %g is past the limits of imresize.", zoom.scale);
    const bool only_picks = zoom.kernel == GA_BOX && !zoom.smooths;
    ga_node node = {.kind = GA_NODE_ZOOM, .axes = axis, .shape = from, .zoom = zoom};
    *(axis == GA_DOWN ? &node.shape.rows : &node.shape.cols) = (int64_t)size;
    if (ga_dtype_is_half(from.dtype) || (from.dtype == GA_UINT8 && only_picks))
        node.shape.dtype = GA_FLOAT32;
    else if (ga_dtype_is_integer(from.dtype))
        node.shape.dtype = GA_FLOAT64;
    return ga_cast(b, ga_add_unary(b, node, ga_cast(b, a, node.shape.dtype)), from.dtype);
}

void ga_native_imresize(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_text_range place = b->at;
    ga_id a = ga_cells_of(m, in->args);
    const ga_shape shape = ga_shape_of(b, a);
    const double from[2] = {(double)shape.rows, (double)shape.cols};
    resizing r = read_resizing(m, in);
    b->at = place;
    in->results[0] = ga_matrix_item(0);
    if (ga_is_empty(shape))
        ga_refuse(b, "An empty matrix cannot be resized.");
    complete(&r, from);
    if (isnan(r.scales[0]))
        ga_refuse(b, "imresize needs a scale or a size, as in imresize(A, 0.5).");
    if (!ga_is_running(m))
        return;
    /* MATLAB takes a mask as a picture of 0 and 255. */
    if (in->args->is_logical)
        a = ga_cast(b, ga_binary(b, GA_OP_MULTIPLY, a, ga_number(m, 255)), GA_UINT8);
    const int first = r.scales[1] < r.scales[0];
    for (int pass = 0; pass < 2; pass++) {
        const int i = first ^ pass;
        const double size = isnan(r.sizes[i]) ? ceil(r.scales[i] * from[i]) : r.sizes[i];
        const bool smooths = r.scales[i] < 1 && (r.smooths < 0 ? !r.is_nearest : r.smooths);
        a = zoomed(b, a, i ? GA_ACROSS : GA_DOWN, size, (ga_zoom){r.scales[i], r.kernel, smooths});
    }
    in->results[0] = in->args->is_logical
                         ? ga_logical_item(ga_test(b, GA_OP_LESS, ga_number(m, 128), a))
                         : ga_matrix_item(a);
}
