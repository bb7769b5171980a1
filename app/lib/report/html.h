/* The parts of the HTML report. Coordinates are whole numbers, which no locale can spoil. */
#ifndef GA_REPORT_HTML_H
#define GA_REPORT_HTML_H

#include "gpuarith.h"
#include "report/report.h"

extern const char *const ga_html_style[]; /* NULL ends it */

/* These three need the comparison's matrices. */
ga_report_writer ga_html_heat_maps, ga_html_histogram, ga_html_worst_cells;

/* Whether a table can show all of a matrix. */
bool ga_html_is_small(ga_shape shape);
/* The top left of a matrix, with its labels. Marks the cells that differ from `other`, if given. */
void ga_html_matrix(FILE *out, const char *caption, const ga_matrix *matrix,
                    const ga_matrix *other);

void ga_html_timing_bars(FILE *out, const ga_comparison *comparison);
void ga_html_roofline(FILE *out, const ga_comparison *comparison);

/* A chart's drawing is CHART_WIDTH wide, and its axes enclose the rest. */
enum { CHART_WIDTH = 500, CHART_HEIGHT = 250, PLOT_TOP = 16, PLOT_BOTTOM = 206, PLOT_RIGHT = 484 };
void ga_chart_open(FILE *out, const char *title, const char *x_title);
void ga_chart_x_tick(FILE *out, int x, const char *label);
void ga_chart_y_tick(FILE *out, int left, int y, const char *label);
/* Ends the drawing. Its legend's keys follow, and then ga_chart_close. */
void ga_chart_legend(FILE *out);
void ga_chart_key(FILE *out, const char *classes, const char *name);
void ga_chart_close(FILE *out);

/* Writes "data:image/png;base64,…". The pixels are 0xAARRGGBB. */
ga_status ga_put_png_uri(FILE *out, const uint32_t *pixels, int32_t width, int32_t height,
                         ga_error *error);

#endif
