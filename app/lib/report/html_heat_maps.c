/* Both results and their difference in colours. */
#include "core/format.h"
#include "report/report.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

static void put_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            (void)fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

/* The pixels are 0xAARRGGBB. */
static ga_status put_png_uri(FILE *out, const uint32_t *pixels, int32_t width, int32_t height,
                             ga_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? PNG_FORMAT_BGRA
                                                                           : PNG_FORMAT_ARGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    unsigned char *bytes = malloc(size);
    const bool is_encoded =
        bytes && png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, NULL);
    if (is_encoded) {
        ga_put(out, "data:image/png;base64,");
        put_base64(out, bytes, size);
    }
    free(bytes);
    return is_encoded ? GA_OK : ga_fail_memory(error, size);
}

/* No wider than it is shown: a browser that shrinks a picture could drop the one bad pixel. */
enum { MOST_PIXELS = 320, SCALE_STOPS = 16 };
#define LONGEST_ASPECT 4.0
#define RGB 0xffffffU

static void put_special(FILE *out, uint32_t colour, int64_t cells, const char *name)
{
    if (cells > 0)
        ga_put(out, "<span><i style=\"background:#%06x\"></i>%lld %s</span>", colour & RGB,
               (long long)cells, name);
}

static void put_scale(FILE *out, const ga_heat_map *map, ga_summary own, bool has_scale)
{
    if (has_scale) {
        ga_put(out, "<div class=\"scale\" style=\"background:linear-gradient(to right");
        for (int stop = 0; stop <= SCALE_STOPS; stop++)
            ga_put(out, ",#%06x", ga_heat_map_colour(map, (double)stop / SCALE_STOPS) & RGB);
        ga_html(out,
                ")\"></div><div class=\"ends\"><span>%s</span><span>%s</span><span>%s</span></div>",
                ga_heat_map_label(map, 0, GA_TEMPORARY_TEXT),
                ga_heat_map_label(map, 0.5, GA_TEMPORARY_TEXT),
                ga_heat_map_label(map, 1, GA_TEMPORARY_TEXT));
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
    const ga_status status = put_png_uri(out, pixels, width, height, error);
    free(pixels);
    ga_put(out, "\">");
    put_worst_mark(out, r);
    ga_put(out, "</div>");
    return status;
}

static ga_status put_maps(FILE *out, const ga_report *report, const ga_observer *observer,
                          ga_error *error)
{
    const ga_comparison *c = report->comparison;
    const ga_subject subjects[] = {GA_FIRST_RESULT, GA_SECOND_RESULT, GA_DIFFERENCE};
    ga_surface surfaces[GA_COUNT(subjects)];
    ga_summary summaries[GA_COUNT(subjects)];
    for (size_t i = 0; i < GA_COUNT(subjects); i++) {
        surfaces[i] = ga_comparison_surface(c, subjects[i], GA_MEASURE_ABSOLUTE);
        GA_TRY(ga_summarize(surfaces[i], observer, &summaries[i], error));
    }
    const ga_summary common = ga_summary_merge(summaries[0], summaries[1]);
    ga_put(out, "<div class=\"maps\">\n");
    for (size_t i = 0; i < GA_COUNT(subjects); i++) {
        const bool is_result = subjects[i] != GA_DIFFERENCE;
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

/* Of results with pages, it shows the one that has the worst cell. */
ga_status ga_html_heat_maps(FILE *out, const ga_report *report, const ga_observer *observer,
                            ga_error *error)
{
    const ga_comparison *whole = report->comparison;
    if (whole->pages <= 1)
        return put_maps(out, report, observer, error);
    const int64_t page = ga_worst_page(whole);
    ga_comparison *c = NULL;
    GA_TRY(ga_comparison_copy(whole, false, &c, error));
    ga_report part = *report;
    part.comparison = c;
    part.shape.rows = whole->page_rows;
    c->worst_row -= page * whole->page_rows;
    ga_status status = GA_OK;
    for (int side = 0; side < 2 && status == GA_OK; side++)
        status = ga_matrix_page(whole->runs[side]->result, page, &c->runs[side]->result, error);
    if (status == GA_OK)
        status = put_maps(out, &part, observer, error);
    ga_comparison_free(c);
    ga_put(out, "<p class=\"faint\">These are page %lld of %lld%s.</p>\n", (long long)page + 1,
           (long long)whole->pages,
           whole->is_unjudged || whole->verdict == GA_IDENTICAL ? ""
                                                                : ", which has the worst cell");
    return status;
}
