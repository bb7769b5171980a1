/* The geometry of a roofline: at x operations per byte, a device can do at most x times its
 * bandwidth, and never more than its arithmetic rate. */
#include "speed/speed.h"

#include <math.h>

/* Factors between the outermost points and the edges. The ridges get more, so that both parts of
 * each roof show, and there is room above the roofs for their names. */
#define POINT_MARGIN 3.0
#define RIDGE_MARGIN 16.0
#define TOP_MARGIN 5.0

static void enclose(ga_roofline *chart, ga_roof_point point, double across, double upwards)
{
    chart->low.flop_per_byte = fmin(chart->low.flop_per_byte, point.flop_per_byte / across);
    chart->high.flop_per_byte = fmax(chart->high.flop_per_byte, point.flop_per_byte * across);
    chart->low.gflop_per_s = fmin(chart->low.gflop_per_s, point.gflop_per_s / POINT_MARGIN);
    chart->high.gflop_per_s = fmax(chart->high.gflop_per_s, point.gflop_per_s * upwards);
}

ga_roofline ga_roofline_of(const ga_run_record *first, const ga_run_record *second)
{
    const ga_run_record *const runs[2] = {first, second};
    if (first->peak_gb_per_s <= 0 && second->peak_gb_per_s <= 0)
        return (ga_roofline){0};
    ga_roofline chart = {.low = {INFINITY, INFINITY},
                         .is_one_roof = first->peak_gb_per_s == second->peak_gb_per_s &&
                                        first->peak_gflop_per_s == second->peak_gflop_per_s};
    for (int i = 0; i < 2; i++) {
        const ga_run_record *run = runs[i];
        if (run->peak_gb_per_s <= 0)
            continue;
        chart.roofs[i][1] =
            (ga_roof_point){run->peak_gflop_per_s / run->peak_gb_per_s, run->peak_gflop_per_s};
        enclose(&chart, chart.roofs[i][1], RIDGE_MARGIN, TOP_MARGIN);
        if (run->share <= 0 || run->flops <= 0)
            continue;
        chart.runs[i] =
            (ga_roof_point){run->flops / run->bytes, run->flops / (run->kernel.median * 1e6)};
        enclose(&chart, chart.runs[i], POINT_MARGIN, POINT_MARGIN);
    }
    for (int i = 0; i < 2; i++) {
        if (runs[i]->peak_gb_per_s <= 0)
            continue;
        const double left = chart.low.flop_per_byte;
        chart.roofs[i][0] = (ga_roof_point){left, left * runs[i]->peak_gb_per_s};
        chart.roofs[i][2] = (ga_roof_point){chart.high.flop_per_byte, runs[i]->peak_gflop_per_s};
        chart.low.gflop_per_s = fmin(chart.low.gflop_per_s, chart.roofs[i][0].gflop_per_s);
    }
    return chart;
}
