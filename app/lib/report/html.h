/* The parts of the HTML report. Coordinates are whole numbers, which no locale can spoil. */
#ifndef GA_REPORT_HTML_H
#define GA_REPORT_HTML_H

#include "gpuarith.h"
#include "report/report.h"

/* These three need the comparison's matrices. */
ga_report_writer ga_html_heat_maps, ga_html_histogram, ga_html_worst_cells;

/* Whether a table can show all of a matrix. */
bool ga_html_is_small(ga_shape shape);
/* The top left of a matrix, with its labels. Marks the cells that differ from `other`, if given. */
void ga_html_matrix(FILE *out, const char *caption, const ga_matrix *matrix,
                    const ga_matrix *other);

void ga_html_timing_bars(FILE *out, const ga_comparison *comparison);
void ga_html_roofline(FILE *out, const ga_comparison *comparison);

#endif
