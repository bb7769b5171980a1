/* The charts: how much of the allowed error the cells use, where the time goes, and how near each
 * kernel comes to its device's peaks. */
#include "core/format.h"
#include "report/report.h"

#include <math.h>

/* A chart's drawing is CHART_WIDTH wide, and its axes enclose the rest. */
enum { CHART_WIDTH = 500, CHART_HEIGHT = 250, PLOT_TOP = 16, PLOT_BOTTOM = 206, PLOT_RIGHT = 484 };

static void chart_open(FILE *out, const char *title, const char *x_title)
{
    ga_html(out,
            "<figure><figcaption>%s</figcaption>"
            "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
            title, CHART_WIDTH, CHART_HEIGHT, title, PLOT_RIGHT, CHART_HEIGHT - 6, x_title);
}

static void chart_x_tick(FILE *out, int x, const char *label)
{
    ga_html(out,
            "<path class=\"grid\" d=\"M%d %dV%d\"/>"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            x, PLOT_TOP, PLOT_BOTTOM, x, PLOT_BOTTOM + 17, label);
}

static void chart_y_tick(FILE *out, int left, int y, const char *label)
{
    ga_html(out,
            "<path class=\"grid\" d=\"M%d %dH%d\"/>"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
            left, y, PLOT_RIGHT, left - 6, y + 4, label);
}

/* Ends the drawing. Its legend's keys follow, and then chart_close. */
static void chart_legend(FILE *out)
{
    ga_put(out, "</svg><div class=\"legend\">");
}

static void chart_key(FILE *out, const char *classes, const char *name)
{
    ga_html(out, "<span><i class=\"%s\"></i>%s</span>", classes, name);
}

static void chart_close(FILE *out)
{
    ga_put(out, "</div></figure>\n");
}

enum { LEFT = 44, WIDTH = PLOT_RIGHT - LEFT };

/* Logarithmic, so that one bad cell shows beside a million good ones. */
static int y_of(double count, int64_t tallest)
{
    const double height = (log10(count) + 0.3) / (log10((double)tallest) + 0.6);
    return PLOT_BOTTOM - (int)(height * (PLOT_BOTTOM - PLOT_TOP));
}

static void put_axes(FILE *out, const ga_histogram *h)
{
    static const char *const counts[] = {"1",    "10", "100", "1k",   "10k",
                                         "100k", "1M", "10M", "100M", "1G"};
    for (int i = 0; i < (int)GA_COUNT(counts) && pow(10, i) <= (double)h->tallest; i++)
        chart_y_tick(out, LEFT, y_of(pow(10, i), h->tallest), counts[i]);
    for (int i = 0; i < h->ticks; i++)
        chart_x_tick(out, LEFT + (int)(h->tick_positions[i] * WIDTH),
                     ga_figure_text(h->tick_values[i]));
}

static void put_bins(FILE *out, const ga_histogram *h, int side)
{
    ga_html(out, "<path class=\"steps side%d\" d=\"M%d %d", side, LEFT, PLOT_BOTTOM);
    for (int bin = 0; bin < h->bins; bin++) {
        const int64_t count = h->counts[side][bin];
        ga_html(out, "V%dH%d", count > 0 ? y_of((double)count, h->tallest) : PLOT_BOTTOM,
                LEFT + (bin + 1) * WIDTH / h->bins);
    }
    ga_html(out, "V%d\"/>\n", PLOT_BOTTOM);
}

static void put_key(FILE *out, const ga_histogram *h, int side, const char *label)
{
    char name[192];
    GA_PRINT(name, "%s", label);
    if (h->exact[side] > 0)
        GA_APPEND(name, ", %lld exact", (long long)h->exact[side]);
    if (h->unbounded[side] > 0)
        GA_APPEND(name, ", %lld off the scale", (long long)h->unbounded[side]);
    chart_key(out, side ? "line side1" : "line side0", name);
}

ga_status ga_html_histogram(FILE *out, const ga_report *report, const ga_observer *observer,
                            ga_error *error)
{
    ga_histogram *h = NULL;
    GA_TRY(ga_histogram_create(report->comparison, GA_MEASURE_SHARE, observer, &h, error));
    h->tallest = 1; /* of the bins alone: the legend has the other counts */
    for (int bin = 0; bin < h->bins; bin++)
        for (int side = 0; side < 2; side++)
            if (h->counts[side][bin] > h->tallest)
                h->tallest = h->counts[side][bin];
    if (h->bins > 0) {
        chart_open(out, "Cells by their error", "error as a share of what rounding allows");
        put_axes(out, h);
        for (int side = 0; side < 2; side++)
            put_bins(out, h, side);
        if (!isnan(h->allowed_position)) {
            const int x = LEFT + (int)(h->allowed_position * WIDTH);
            ga_html(out,
                    "<path class=\"limit\" d=\"M%d %dV%d\"/>"
                    "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">limit</text>\n",
                    x, PLOT_TOP, PLOT_BOTTOM, x, PLOT_TOP - 5);
        }
        chart_legend(out);
        for (int side = 0; side < 2; side++)
            put_key(out, h, side, report->comparison->runs[side]->label);
        chart_close(out);
    }
    ga_histogram_free(h);
    return GA_OK;
}

enum { BAR_LEFT = 16, BAR_HEIGHT = 30, ROW_HEIGHT = 92, ROOF_LEFT = 92 };

static int x_of_time(double ms, double longest)
{
    return BAR_LEFT + (int)(fmin(ms / longest, 1) * (PLOT_RIGHT - BAR_LEFT));
}

static void put_time_axis(FILE *out, double longest)
{
    const double unit = pow(10, floor(log10(longest / 2.5)));
    const double step = unit * (longest > 12.5 * unit ? 5 : longest > 5 * unit ? 2 : 1);
    for (int i = 0; i * step <= longest; i++)
        chart_x_tick(out, x_of_time(i * step, longest), i ? ga_ms_text(i * step) : "0");
}

static double phases_ms(const ga_run_record *run)
{
    return run->upload.median + run->kernel.median + run->download.median + run->network.median;
}

static void put_bar(FILE *out, const ga_run_record *run, int top, double longest)
{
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
            BAR_LEFT + 4, top - 8, run->label, ga_ms_text(run->total.median),
            ga_ms_text(run->kernel.median));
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
                parts[i].name, x, top, width, BAR_HEIGHT, parts[i].name, ga_ms_text(parts[i].ms));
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
    chart_open(out, "Where the time goes", "medians; shorter is better");
    put_time_axis(out, longest);
    for (int side = 0; side < 2; side++)
        put_bar(out, c->runs[side], PLOT_TOP + 32 + side * ROW_HEIGHT, longest);
    chart_legend(out);
    const bool has_transfers = c->runs[0]->upload.median + c->runs[1]->upload.median +
                                   c->runs[0]->download.median + c->runs[1]->download.median >
                               0;
    if (!c->runs[0]->is_gpu || !c->runs[1]->is_gpu)
        chart_key(out, "arithmetic", "CPU arithmetic");
    if (has_transfers)
        chart_key(out, "upload", "upload");
    if (c->runs[0]->is_gpu || c->runs[1]->is_gpu)
        chart_key(out, "kernel", "GPU kernel");
    if (has_transfers)
        chart_key(out, "download", "download");
    if (c->runs[0]->network.samples + c->runs[1]->network.samples > 0)
        chart_key(out, "network", "network");
    chart_key(out, "overhead", "overhead");
    chart_key(out, "tick", "total, and its samples");
    chart_close(out);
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
    for (int power = -9; power <= 9; power++) {
        const double value = pow(10, power);
        if (value >= r->low.flop_per_byte && value <= r->high.flop_per_byte)
            chart_x_tick(out, x_of_intensity(r, value), ga_figure_text(value));
        if (value >= r->low.gflop_per_s && value <= r->high.gflop_per_s)
            chart_y_tick(out, ROOF_LEFT, y_of_rate(r, value),
                         ga_format_flops(value, GA_TEMPORARY_TEXT));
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
    chart_open(out, "Roofline", "operations per byte");
    put_roofline_axes(out, r);
    for (int side = 0; side < 2; side++)
        put_roof(out, r, side);
    chart_legend(out);
    for (int side = 0; side < 2; side++)
        if (r->runs[side].gflop_per_s > 0)
            chart_key(out, side ? "round side1" : "side0", c->runs[side]->label);
    chart_key(out, "line side0", "measured peaks");
    chart_close(out);
}
