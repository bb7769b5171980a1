/* The weights of imresize along one axis, as MATLAB finds them. Both backends use this. */
#ifndef GA_RUNTIME_ZOOM_H
#define GA_RUNTIME_ZOOM_H

#include "expr/plan.h"
#include "runtime/resample.h"

#include <math.h>

/* Cell i of the result has the cells from firsts[i] on, and tap k the weight [k · count + i]. */
typedef struct ga_zoom_table {
    ga_zoom zoom;
    int64_t from, count, taps;
    int64_t *firsts;
    void *weights; /* of the cells' real type */
} ga_zoom_table;

/* It lies in the step's workspace, which may be NULL. */
static inline ga_zoom_table ga_zoom_table_of(const ga_step *step, void *workspace)
{
    const bool is_down = step->axes == GA_DOWN;
    const int64_t count = is_down ? step->out.rows : step->out.cols;
    const ga_zoom_table table = {step->zoom,
                                 is_down ? step->in[0].rows : step->in[0].cols,
                                 count,
                                 (int64_t)ceil(ga_zoom_width(step->zoom)),
                                 (int64_t *)workspace,
                                 workspace ? (int64_t *)workspace + count : NULL};
    return table;
}

static inline int64_t ga_zoom_table_bytes(const ga_step *step)
{
    const ga_zoom_table table = ga_zoom_table_of(step, NULL);
    return table.count * (1 + table.taps) * (int64_t)sizeof(double);
}

GA_ANYWHERE static inline double ga_zoom_height(ga_zoom zoom, double distance)
{
    const double x = zoom.smooths ? zoom.scale * distance : distance;
    const double size = fabs(x);
    switch (zoom.kernel) {
    case GA_BOX:
        return x >= -0.5 && x < 0.5;
    case GA_TRIANGLE:
        return size < 1 ? 1 - size : 0;
    case GA_CUBIC:
        break;
    }
    return size <= 1  ? (1.5 * size - 2.5) * size * size + 1
           : size < 2 ? -0.5 * (size - 1) * (size - 2) * (size - 2)
                      : 0;
}

/* Fills in one cell's part of the table. `width` is ga_zoom_width. */
GA_ANYWHERE static inline void ga_zoom_weigh(const ga_zoom_table *table, double width, int64_t cell,
                                             bool is_single)
{
    const double scale = table->zoom.scale;
    const double place = (double)(cell + 1) / scale + 0.5 * (1 - 1 / scale); /* from 1 */
    const double before = floor(place - width / 2);
    double sum = 0;
    for (int64_t k = 1; k <= table->taps; k++)
        sum += ga_zoom_height(table->zoom, place - (before + (double)k));
    table->firsts[cell] = (int64_t)before;
    for (int64_t k = 0; k < table->taps; k++) {
        const double height = ga_zoom_height(table->zoom, place - (before + (double)(k + 1)));
        const double weight = sum == 0 ? k == 0 : height / sum;
        if (is_single)
            ((float *)table->weights)[k * table->count + cell] = (float)weight;
        else
            ((double *)table->weights)[k * table->count + cell] = weight;
    }
}

/* Beyond its ends, the picture is its own mirror image. */
GA_ANYWHERE static inline int64_t ga_mirrored(int64_t index, int64_t size)
{
    if (index >= 0 && index < size)
        return index;
    const int64_t within = (index < 0 ? -1 - index : index) % (2 * size);
    return within < size ? within : 2 * size - 1 - within;
}

#endif
