/* Both results and their difference in colours. */
#include "report/html.h"

#include <math.h>
#include <stdlib.h>

/* No wider than it is shown: a browser that shrinks a picture could drop the one bad pixel. */
enum { MOST_PIXELS = 320, SCALE_STOPS = 16 };
#define LONGEST_ASPECT 4.0

static void put_colour(FILE *out, uint32_t colour)
{
    ga_put(out, "#%06x", colour & 0xffffffU);
}

static void put_special(FILE *out, uint32_t colour, int64_t cells, const char *name)
{
    if (cells == 0)
        return;
    ga_put(out, "<span><i style=\"background:");
    put_colour(out, colour);
    ga_put(out, "\"></i>%lld %s</span>", (long long)cells, name);
}

static void put_scale(FILE *out, const ga_heat_map *map, ga_summary own, bool has_scale)
{
    char text[3][GA_TEXT_SIZE];
    if (has_scale) {
        ga_put(out, "<div class=\"scale\" style=\"background:linear-gradient(to right");
        for (int stop = 0; stop <= SCALE_STOPS; stop++) {
            ga_put(out, ",");
            put_colour(out, ga_heat_map_colour(map, (double)stop / SCALE_STOPS));
        }
        ga_html(out,
                ")\"></div><div class=\"ends\"><span>%s</span><span>%s</span><span>%s</span></div>",
                ga_heat_map_label(map, 0, text[0]), ga_heat_map_label(map, 0.5, text[1]),
                ga_heat_map_label(map, 1, text[2]));
    }
    ga_put(out, "<div class=\"legend\">");
    put_special(out, GA_NAN_COLOUR, own.nans, "NaN");
    put_special(out, GA_INFINITY_COLOUR, own.infinities, "infinite");
    put_special(out, GA_UNCHECKED_COLOUR, own.unchecked, "not checked");
    ga_put(out, "</div>");
}

static void put_worst_mark(FILE *out, const ga_report *r)
{
    const ga_comparison *c = r->comparison;
    if (c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE)
        ga_html(
            out,
            "<b title=\"The worst cell\" style=\"left:calc(%d%% / 100);top:calc(%d%% / 100)\"></b>",
            (int)(1e4 * ((double)c->worst_col + 0.5) / (double)r->shape.cols),
            (int)(1e4 * ((double)c->worst_row + 0.5) / (double)r->shape.rows));
}

static ga_status put_picture(FILE *out, const ga_report *r, const ga_heat_map *map,
                             const char *title, ga_error *error)
{
    const ga_region whole = {0, 0, (double)r->shape.rows, (double)r->shape.cols};
    const double aspect = fmin(fmax(whole.cols / whole.rows, 1 / LONGEST_ASPECT), LONGEST_ASPECT);
    const int32_t box[] = {(int32_t)(MOST_PIXELS * fmin(aspect, 1)),
                           (int32_t)(MOST_PIXELS / fmax(aspect, 1))};
    const int32_t width = (int32_t)fmin(whole.cols, box[0]);
    const int32_t height = (int32_t)fmin(whole.rows, box[1]);
    const size_t bytes = (size_t)width * (size_t)height * sizeof(uint32_t);
    uint32_t *pixels = malloc(bytes);
    if (!pixels)
        return ga_fail_memory(error, bytes);
    ga_heat_map_draw(map, whole, width, height, pixels);
    ga_html(out,
            "<div class=\"map\" style=\"width:calc(%d%% / 100);aspect-ratio:%d/%d\">"
            "<img alt=\"Heat map: %s\" src=\"",
            10000 * box[0] / MOST_PIXELS, box[0], box[1], title);
    const ga_status status = ga_put_png_uri(out, pixels, width, height, error);
    free(pixels);
    ga_put(out, "\">");
    put_worst_mark(out, r);
    ga_put(out, "</div>");
    return status;
}

ga_status ga_html_heat_maps(FILE *out, const ga_report *report, const ga_observer *observer,
                            ga_error *error)
{
    const ga_comparison *c = report->comparison;
    ga_surface surfaces[GA_DIFFERENCE + 1];
    ga_summary summaries[GA_DIFFERENCE + 1];
    for (ga_subject i = GA_FIRST_RESULT; i <= GA_DIFFERENCE; i++) {
        surfaces[i] = ga_comparison_surface(c, i, GA_MEASURE_ABSOLUTE);
        GA_TRY(ga_summarize(surfaces[i], observer, &summaries[i], error));
    }
    const ga_summary common = ga_summary_merge(summaries[0], summaries[1]);
    ga_put(out, "<div class=\"maps\">\n");
    for (ga_subject i = GA_FIRST_RESULT; i <= GA_DIFFERENCE; i++) {
        const bool is_result = i != GA_DIFFERENCE;
        const char *title = is_result ? c->runs[i]->label : "Difference";
        const char *remark = ga_dtype_is_complex(report->shape.dtype) ? "magnitude" : "";
        if (!is_result)
            remark = c->max_difference == 0 ? "none" : "absolute";
        ga_heat_map *map = NULL;
        GA_TRY(ga_heat_map_create(surfaces[i], is_result ? common : summaries[i], observer, &map,
                                  error));
        ga_html(out, "<figure><figcaption>%s <small>%s</small></figcaption>", title, remark);
        const ga_status status = put_picture(out, report, map, title, error);
        put_scale(out, map, summaries[i],
                  is_result ? summaries[i].finite > 0 : summaries[i].max > 0);
        ga_heat_map_free(map);
        GA_TRY(status);
        ga_put(out, "</figure>\n");
    }
    ga_put(out, "</div>\n");
    if (report->shape.rows > MOST_PIXELS || report->shape.cols > MOST_PIXELS)
        ga_put(out,
               "<p class=\"faint\">Each pixel shows the cell under it that stands out most, so "
               "a single bad cell stays visible.</p>\n");
    return GA_OK;
}
