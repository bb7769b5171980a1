/* One pass of imresize: each cell is a weighted sum of its neighbours along one axis. */
#include "reference/reference.h"
#include "reference/sums.h"

#include <stdlib.h>

#define WEIGHT_ROUNDINGS 4 /* of the largest weight, in each of them; calibrated on PyTorch */
#define PLACE_ROUNDINGS 3  /* of a coordinate */
#define PLACE_NOISE 0.2    /* the deviation, as a share of that bound */

/* A weight, and what it is if the cell's place errs one way or the other. */
typedef struct tap {
    int64_t source;
    long double weight;
    double changes[2];
} tap;

typedef struct zooming {
    const ga_evaluation *e;
    const ga_node *node;
    ga_table in;
    const ga_table *out;
    tap *taps; /* `count` for each row or column of the result */
    int64_t count;
    bool is_dyadic; /* the scale is a moderate power of two, so places and weights are exact */
} zooming;

/* Keys's cubic, with a = −½. */
static long double height_of(ga_zoom zoom, long double distance)
{
    const long double x = zoom.smooths ? distance * zoom.scale : distance;
    const long double a = fabsl(x);
    switch (zoom.kernel) {
    case GA_BOX:
        return -0.5 <= x && x < 0.5;
    case GA_TRIANGLE:
        return fmaxl(1 - a, 0);
    case GA_CUBIC:
        break;
    }
    return a <= 1 ? (1 - a) * (1 + a - 1.5L * a * a) : a < 2 ? (1 - a) * (2 - a) * (2 - a) / 2 : 0;
}

/* MATLAB's own place is rounded as here. Another program may round it otherwise, or in float32. */
static void find_taps(const zooming *z, int64_t cell, int64_t size)
{
    const ga_zoom zoom = z->node->zoom;
    const double place = (double)(cell + 1) / zoom.scale + 0.5 * (1 - 1 / zoom.scale);
    const bool is_box = zoom.kernel == GA_BOX;
    const double u = ga_assumes(z->e, GA_THOROUGH)
                         ? ga_dtype_roundoff(z->node->shape.dtype) + 0x1p-53
                     : is_box ? 0x1p-53
                              : 0;
    const double doubt = z->is_dyadic ? 0 : PLACE_ROUNDINGS * u * (fabs(place) + 1);
    const int64_t first = (int64_t)floor(place - ga_zoom_width(zoom) / 2) - 1;
    tap *taps = z->taps + cell * z->count;
    long double sums[3] = {0, 0, 0};
    for (int64_t k = 0; k < z->count; k++)
        for (int side = -1; side <= 1; side++)
            sums[side + 1] += height_of(zoom, (long double)place - (first + k) + side * doubt);
    for (int64_t k = 0; k < z->count; k++) {
        const long double distance = (long double)place - (first + k);
        const int64_t within = ((first + k - 1) % (2 * size) + 2 * size) % (2 * size);
        taps[k] = (tap){
            ga_min(within, 2 * size - 1 - within), height_of(zoom, distance) / sums[1], {0, 0}};
        for (int side = 0; side < 2; side++)
            taps[k].changes[side] =
                (double)(height_of(zoom, distance + (2 * side - 1) * doubt) / sums[side ? 2 : 0] -
                         taps[k].weight);
    }
}

/* What a cell's taps add up to. */
typedef struct total {
    ga_bounded sum; /* with a bound on what it inherits */
    long double complex drifts[2];
    long double squares, sizes, heaviest;
    int terms;
    bool is_whole;
    ga_replicas replicas;
} total;

static void add_tap(const zooming *z, const tap *own, int64_t index, total *t)
{
    if (own->weight == 0 && own->changes[0] == 0 && own->changes[1] == 0)
        return;
    const ga_bounded x = ga_table_get(&z->in, index);
    for (int side = 0; side < 2; side++)
        if (own->changes[side] != 0)
            t->drifts[side] += CMPLXL(own->changes[side] * x.re, own->changes[side] * x.im);
    if (own->weight == 0)
        return;
    const long double size = ga_magnitude(x);
    t->sum.re += own->weight * x.re;
    t->sum.im += own->weight * x.im;
    t->sum.error += fabsl(own->weight) * x.error;
    t->squares += own->weight * own->weight * size * size;
    t->sizes += size * size;
    t->heaviest = fmaxl(t->heaviest, fabsl(own->weight));
    t->terms++;
    t->is_whole = t->is_whole && size < 0x1p20 && x.im == 0 && x.re == (int32_t)x.re;
    if (z->in.replicas) {
        ga_replicas theirs;
        ga_table_get_replicas(&z->in, index, &theirs);
        ga_replicas_add(&t->replicas, own->weight, 0, &theirs);
    }
}

static void zoom_cell(const zooming *z, int64_t row, int64_t col)
{
    const ga_evaluation *e = z->e;
    const ga_node *node = z->node;
    const bool is_down = node->axes == GA_DOWN;
    const int64_t index = row * z->out->cols + col;
    const double u = ga_dtype_roundoff(node->shape.dtype);
    const tap *taps = z->taps + (is_down ? row : col) * z->count;
    /* A program that does not round as MATLAB does may also break ties in another way. */
    const bool is_exact = z->is_dyadic && u < 0x1p-50 && !ga_assumes(e, GA_ROUNDS_ONCE);
    total t = {.sum = {-0.0L, -0.0L, 0}, .is_whole = is_exact};
    ga_replicas_clear(&t.replicas, z->out->planes[GA_IM]);
    for (const tap *own = taps; own < taps + z->count; own++)
        add_tap(z, own, is_down ? own->source * z->in.cols + col : row * z->in.cols + own->source,
                &t);
    const long double inherited = t.sum.error;
    if (!ga_is_finite(t.sum) || isinf(inherited)) {
        t.sum.error = isinf(inherited) ? INFINITY : 0;
        ga_table_set(z->out, index, t.sum);
        return;
    }
    const long double drift = fmaxl(cabsl(t.drifts[0]), cabsl(t.drifts[1]));
    const long double length = sqrtl(t.squares);
    long double noise = 0;
    t.sum.error = isnan(cabsl(t.drifts[0] + t.drifts[1])) ? INFINITY : drift;
    if (t.terms > 1 && length > 0 && !t.is_whole) {
        const ga_sum sum = {t.terms, (double)(ga_magnitude(t.sum) / length), 0};
        noise = length * ga_sum_noise(e, node, sum) +
                GA_ROUNDING_NOISE * WEIGHT_ROUNDINGS * u * t.heaviest * sqrtl(t.sizes);
        t.sum.error += t.terms * (long double)ga_underflow_of(e, node->shape.dtype);
    }
    /* Few cells are mixed, so the bound on what it inherits may be tighter than the replicas. */
    ga_replicas_normalise(&t.replicas, &e->lanes);
    const bool is_bounded = inherited < ga_state_of(e, node)->measured_multiple * t.replicas.spread;
    t.sum.error += is_bounded ? inherited : 0;
    ga_table_set(z->out, index,
                 ga_conclude(e, node, t.sum, &noise, is_bounded ? 0 : t.replicas.spread));
    if (z->out->replicas)
        ga_table_set_replicas(z->out, index, &t.replicas);
    if (z->out->planes[GA_NOISE])
        z->out->planes[GA_NOISE][index] = (double)(noise + PLACE_NOISE * drift);
}

static void zoom_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    (void)first, (void)step;
    for (int i = 0; i < line.count; i++)
        zoom_cell(context, line.row + i * line.row_step, line.col + i * line.col_step);
}

static ga_status compute(zooming *z, ga_table *out)
{
    const ga_evaluation *e = z->e;
    const ga_node *node = z->node;
    const bool inherits = ga_passes_on_error(e, node->args[0]);
    const bool is_down = node->axes == GA_DOWN;
    const int64_t cells = is_down ? node->shape.rows : node->shape.cols;
    int exponent = 0;
    z->is_dyadic = frexp(node->zoom.scale, &exponent) == 0.5 && abs(exponent - 1) <= 5;
    z->count = (int64_t)ceil(ga_zoom_width(node->zoom)) + 4;
    GA_TRY(ga_tabulate(e, node->args[0], GA_WITH_LOW | GA_WITH_ERRORS, inherits, &z->in));
    GA_TRY(ga_result_table(e, node, inherits, out));
    GA_TRY(ga_allocate(z->taps, cells * z->count, e->error));
    for (int64_t cell = 0; cell < cells; cell++)
        find_taps(z, cell, is_down ? z->in.rows : z->in.cols);
    ga_for_each_line(node->shape, zoom_line, z);
    return GA_OK;
}

ga_status ga_reference_zoom(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    zooming z = {e, node, .out = out};
    const ga_status status = compute(&z, out);
    ga_table_free(&z.in);
    free(z.taps);
    return status;
}
