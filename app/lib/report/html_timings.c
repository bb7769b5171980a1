/* Where the time goes, and how near each kernel comes to its device's peaks. */
#include "core/format.h"
#include "report/html.h"

#include <math.h>

enum { BAR_LEFT = 16, BAR_HEIGHT = 30, ROW_HEIGHT = 92, ROOF_LEFT = 92 };

static int x_of_time(double ms, double longest)
{
    return BAR_LEFT + (int)(fmin(ms / longest, 1) * (PLOT_RIGHT - BAR_LEFT));
}

static void put_time_axis(FILE *out, double longest)
{
    char text[GA_TEXT_SIZE];
    const double unit = pow(10, floor(log10(longest / 2.5)));
    const double step = unit * (longest > 12.5 * unit ? 5 : longest > 5 * unit ? 2 : 1);
    for (int i = 0; i * step <= longest; i++)
        ga_chart_x_tick(out, x_of_time(i * step, longest), i ? ga_format_ms(i * step, text) : "0");
}

static double phases_ms(const ga_run_record *run)
{
    return run->upload.median + run->kernel.median + run->download.median + run->network.median;
}

static void put_bar(FILE *out, const ga_run_record *run, int top, double longest)
{
    char text[2][GA_TEXT_SIZE];
    const struct {
        const char *name;
        double ms;
    } parts[] = {{"upload", run->upload.median},
                 {run->is_gpu ? "kernel" : "arithmetic", run->kernel.median},
                 {"download", run->download.median},
                 {"network", run->network.median},
                 {"overhead", run->total.median - phases_ms(run)}};
    ga_html(out,
            "<text x=\"%d\" y=\"%d\"><tspan class=\"strong\">%s: %s</tspan> in total, %s for the "
            "kernel</text>\n",
            BAR_LEFT + 4, top - 8, run->label, ga_format_ms(run->total.median, text[0]),
            ga_format_ms(run->kernel.median, text[1]));
    double end_ms = 0;
    int x = BAR_LEFT;
    for (size_t i = 0; i < GA_COUNT(parts); i++) {
        if (parts[i].ms <= 0)
            continue;
        end_ms += parts[i].ms;
        /* Only noise can make the median of a CPU's kernel longer than that of its total. */
        if (!run->is_gpu)
            end_ms = fmin(end_ms, run->total.median);
        const int width = (int)fmax(x_of_time(end_ms, longest) - x, 1);
        ga_html(out,
                "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>%s "
                "%s</title></rect>\n",
                parts[i].name, x, top, width, BAR_HEIGHT, parts[i].name,
                ga_format_ms(parts[i].ms, text[0]));
        x += width;
    }
    ga_html(out, "<path class=\"total\" d=\"M%d %dv%d\"/>\n<path class=\"samples\" d=\"",
            x_of_time(run->total.median, longest), top - 3, BAR_HEIGHT + 6);
    for (int i = 0; i < run->total.samples && i < GA_MAX_SAMPLES; i++)
        if (run->total_ms[i] <= longest)
            ga_html(out, "M%d %dv8", x_of_time(run->total_ms[i], longest), top + BAR_HEIGHT + 7);
    ga_put(out, "\"/>\n");
}

void ga_html_timing_bars(FILE *out, const ga_comparison *c)
{
    double longest = 0;
    for (int side = 0; side < 2; side++)
        longest = fmax(longest, 1.1 * fmax(c->runs[side]->total.q3, phases_ms(c->runs[side])));
    if (longest <= 0)
        return;
    ga_chart_open(out, "Where the time goes", "medians; shorter is better");
    put_time_axis(out, longest);
    for (int side = 0; side < 2; side++)
        put_bar(out, c->runs[side], PLOT_TOP + 32 + side * ROW_HEIGHT, longest);
    ga_chart_legend(out);
    const bool has_transfers = c->runs[0]->upload.median + c->runs[1]->upload.median +
                                   c->runs[0]->download.median + c->runs[1]->download.median >
                               0;
    if (!c->runs[0]->is_gpu || !c->runs[1]->is_gpu)
        ga_chart_key(out, "arithmetic", "CPU arithmetic");
    if (has_transfers)
        ga_chart_key(out, "upload", "upload");
    if (c->runs[0]->is_gpu || c->runs[1]->is_gpu)
        ga_chart_key(out, "kernel", "GPU kernel");
    if (has_transfers)
        ga_chart_key(out, "download", "download");
    if (c->runs[0]->network.samples + c->runs[1]->network.samples > 0)
        ga_chart_key(out, "network", "network");
    ga_chart_key(out, "overhead", "overhead");
    ga_chart_key(out, "tick", "total, and its samples");
    ga_chart_close(out);
}

static int x_of_intensity(const ga_roofline *r, double flop_per_byte)
{
    const double share = log(flop_per_byte / r->low.flop_per_byte) /
                         log(r->high.flop_per_byte / r->low.flop_per_byte);
    return ROOF_LEFT + (int)(share * (PLOT_RIGHT - ROOF_LEFT));
}

static int y_of_rate(const ga_roofline *r, double gflop_per_s)
{
    const double share =
        log(gflop_per_s / r->low.gflop_per_s) / log(r->high.gflop_per_s / r->low.gflop_per_s);
    return PLOT_BOTTOM - (int)(share * (PLOT_BOTTOM - PLOT_TOP));
}

static void put_roofline_axes(FILE *out, const ga_roofline *r)
{
    char text[GA_TEXT_SIZE];
    for (int power = -9; power <= 9; power++) {
        const double value = pow(10, power);
        if (value >= r->low.flop_per_byte && value <= r->high.flop_per_byte)
            ga_chart_x_tick(out, x_of_intensity(r, value), ga_format_figure(value, text));
        if (value >= r->low.gflop_per_s && value <= r->high.gflop_per_s)
            ga_chart_y_tick(out, ROOF_LEFT, y_of_rate(r, value), ga_format_flops(value, text));
    }
}

static void put_roof(FILE *out, const ga_roofline *r, int side)
{
    const ga_roof_point *roof = r->roofs[side];
    if (roof[0].gflop_per_s > 0 && !(side == 1 && r->is_one_roof)) {
        ga_html(out, "<polyline class=\"roof side%d\" points=\"", side);
        for (int i = 0; i < 3; i++)
            ga_html(out, "%d,%d ", x_of_intensity(r, roof[i].flop_per_byte),
                    y_of_rate(r, roof[i].gflop_per_s));
        ga_put(out, "\"/>\n");
    }
    if (r->runs[side].gflop_per_s > 0)
        ga_html(out,
                "<rect class=\"side%d\" x=\"%d\" y=\"%d\" width=\"10\" height=\"10\" rx=\"%d\"/>\n",
                side, x_of_intensity(r, r->runs[side].flop_per_byte) - 5,
                y_of_rate(r, r->runs[side].gflop_per_s) - 5, 5 * side);
}

void ga_html_roofline(FILE *out, const ga_comparison *c)
{
    const ga_roofline *r = &c->roofline;
    if (r->runs[0].gflop_per_s <= 0 && r->runs[1].gflop_per_s <= 0)
        return;
    ga_chart_open(out, "Roofline", "operations per byte");
    put_roofline_axes(out, r);
    for (int side = 0; side < 2; side++)
        put_roof(out, r, side);
    ga_chart_legend(out);
    for (int side = 0; side < 2; side++)
        if (r->runs[side].gflop_per_s > 0)
            ga_chart_key(out, side ? "round side1" : "side0", c->runs[side]->label);
    ga_chart_key(out, "line side0", "measured peaks");
    ga_chart_close(out);
}
