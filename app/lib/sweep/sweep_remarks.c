/* What was left out or streamed, in as few lines as will tell it. */
#include "core/error.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <string.h>

#define SAY(...) ga_append(sweep->remarks, sizeof sweep->remarks, __VA_ARGS__)

/* The last of the neighbouring sizes that have a remark of the same kind. */
static size_t end_of_run(const ga_sweep *sweep, const ga_series *series, size_t first)
{
    size_t last = first;
    while (last + 1 < sweep->size_count && series->points[last + 1]->remark[0] &&
           series->points[last + 1]->state == series->points[first]->state)
        last++;
    return last;
}

static bool holds_for_all(const ga_sweep *sweep, const ga_series *series, size_t first, size_t last)
{
    for (size_t i = 0; i < sweep->series_count; i++) {
        ga_point *const *points = sweep->series[i]->points;
        if (strcmp(points[first]->remark, series->points[first]->remark) != 0 ||
            end_of_run(sweep, sweep->series[i], first) != last ||
            (first > 0 && points[first - 1]->remark[0] &&
             points[first - 1]->state == points[first]->state))
            return false;
    }
    return sweep->series_count > 1;
}

static void say_run(ga_sweep *sweep, const char *who, const ga_point *first, const ga_point *last)
{
    SAY("%s%s: %s %s n = %" PRId64, sweep->remarks[0] ? "\n" : "", who,
        first->record ? "streamed" : ga_point_state_name(first->state),
        first == last ? "at" : "from", first->n);
    if (first != last)
        SAY(" to %" PRId64, last->n);
    SAY(". %s", first->remark);
}

void ga_sweep_gather_remarks(ga_sweep *sweep)
{
    sweep->remarks[0] = '\0';
    for (size_t i = 0; i < sweep->series_count; i++) {
        const ga_series *series = sweep->series[i];
        for (size_t first = 0; first < sweep->size_count; first++) {
            if (!series->points[first]->remark[0])
                continue;
            const size_t last = end_of_run(sweep, series, first);
            const bool is_shared = holds_for_all(sweep, series, first, last);
            if (!is_shared || i == 0)
                say_run(sweep, is_shared ? "All" : series->label, series->points[first],
                        series->points[last]);
            first = last;
        }
    }
}
