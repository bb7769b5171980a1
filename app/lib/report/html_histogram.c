/* How much of the allowed error the cells of each result use. */
#include "core/format.h"
#include "report/html.h"

#include <math.h>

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
    char text[GA_TEXT_SIZE];
    for (int i = 0; i < (int)GA_COUNT(counts) && pow(10, i) <= (double)h->tallest; i++)
        ga_chart_y_tick(out, LEFT, y_of(pow(10, i), h->tallest), counts[i]);
    for (int i = 0; i < h->ticks; i++)
        ga_chart_x_tick(out, LEFT + (int)(h->tick_positions[i] * WIDTH),
                        ga_format_figure(h->tick_values[i], text));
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
    ga_print(name, sizeof name, "%s", label);
    if (h->exact[side] > 0)
        ga_append(name, sizeof name, ", %lld exact", (long long)h->exact[side]);
    if (h->unbounded[side] > 0)
        ga_append(name, sizeof name, ", %lld off the scale", (long long)h->unbounded[side]);
    ga_chart_key(out, side ? "line side1" : "line side0", name);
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
        ga_chart_open(out, "Cells by their error", "error as a share of what rounding allows");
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
        ga_chart_legend(out);
        for (int side = 0; side < 2; side++)
            put_key(out, h, side, report->comparison->runs[side]->label);
        ga_chart_close(out);
    }
    ga_histogram_free(h);
    return GA_OK;
}
