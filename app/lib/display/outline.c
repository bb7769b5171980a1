/* A long line of cells as the few points that look the same in a plot. */
#include "core/error.h"
#include "display/surface.h"

#include <inttypes.h>
#include <math.h>

ga_status ga_surface_outline(ga_surface surface, bool is_row, int64_t index,
                             const ga_observer *observer, size_t capacity, ga_plot_point *points,
                             size_t *count, ga_error *error)
{
    *count = 0;
    GA_TRY(ga_surface_check(surface, error));
    const ga_matrix *matrix = surface.matrix;
    if (index < 0 || index >= (is_row ? matrix->rows : matrix->cols))
        return ga_fail(error, GA_BAD_INPUT, "The matrix has no %s %" PRId64 ".",
                       is_row ? "row" : "column", index + 1);
    if (capacity < 2)
        return ga_fail(error, GA_BAD_INPUT, "An outline needs room for two points.");
    const int64_t length = is_row ? matrix->cols : matrix->rows;
    const int64_t stretch =
        (size_t)length <= capacity ? 1 : ga_ceil_div(length, (int64_t)(capacity / 2));
    for (int64_t first = 0; first < length; first += stretch) {
        if (!ga_progress(observer, "Plotting", (double)first / (double)length))
            return ga_fail_cancelled(error);
        ga_plot_point low = {(double)first + 1, NAN};
        ga_plot_point high = low;
        for (int64_t i = first; i < ga_min(first + stretch, length); i++) {
            const ga_plot_point point = {
                (double)i + 1, ga_surface_get(surface, is_row ? index : i, is_row ? i : index)};
            if (isfinite(point.value) && !(point.value >= low.value))
                low = point;
            if (isfinite(point.value) && !(point.value <= high.value))
                high = point;
        }
        points[(*count)++] = low.at < high.at ? low : high;
        if (low.at != high.at)
            points[(*count)++] = low.at < high.at ? high : low;
    }
    return GA_OK;
}
