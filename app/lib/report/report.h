/* The writers of a report. Each takes one that ga_report_complete has filled in. */
#ifndef GA_REPORT_REPORT_H
#define GA_REPORT_REPORT_H

#include "report/writing.h"
#include "run/request.h"

/* A caller's report, with defaults in place of all that it left out but the hardware. */
typedef struct ga_whole_report {
    ga_report report;
    ga_request_store asked; /* what the report points to */
} ga_whole_report;
ga_status ga_report_complete(const ga_report *given, ga_whole_report *whole, ga_error *error);

typedef ga_status ga_report_writer(FILE *out, const ga_report *report, const ga_observer *observer,
                                   ga_error *error);
ga_report_writer ga_report_put_html, ga_report_put_json, ga_report_put_csv, ga_report_put_command,
    ga_report_put_card;

int64_t ga_worst_page(const ga_comparison *comparison); /* from 0 */
/* Of one of the report's inputs, or its given result. */
int64_t ga_input_pages(const ga_report *report, const ga_report_input *input);

const char *ga_report_date(const ga_report *report, const char *format, char text[GA_TEXT_SIZE]);
#define GA_ISO_DATE "%Y-%m-%dT%H:%M:%SZ"

/* facts.c: a run's figures in words, for a report's tables and for setting two runs side by side.
 * Each list has the same names in the same order for every run. */
typedef struct ga_fact {
    const char *name;
    char value[192]; /* empty where it does not apply */
    char remark[400];
    ga_time time;     /* where the value is a time that bears comparing */
    bool is_measured; /* so it is never the same twice */
} ga_fact;

typedef struct ga_fact_list {
    size_t count;
    ga_fact items[24];
} ga_fact_list;

void ga_setting_facts(const ga_report *report, ga_fact_list *facts);
void ga_kernel_facts(const ga_report *report, ga_fact_list *facts);
void ga_verdict_facts(const ga_report *report, ga_fact_list *facts);
void ga_side_facts(const ga_report *report, int side, ga_fact_list *facts);

const char *ga_input_place(const ga_report_input *input); /* its file, or its origin */

/* listing.c: the side whose counts a listing shows, which is a GPU's if there is one, and the
 * largest of them. One is 0 where its column would say nothing. */
typedef struct ga_line_counts {
    int side;
    int64_t runs, waits;
} ga_line_counts;
ga_line_counts ga_line_counts_of(const ga_run_record *first, const ga_run_record *second);

/* html_*.c: the parts of the page. Coordinates are whole numbers, which no locale can spoil. */
/* These three need the comparison's matrices. */
ga_report_writer ga_html_heat_maps, ga_html_histogram, ga_html_worst_cells;

/* Whether a table can show all of a page. */
bool ga_html_is_small(ga_shape shape, int64_t pages);
/* The top left of a matrix's page, with its labels. Marks the cells that differ from `other`, if
 * given. */
void ga_html_matrix(FILE *out, const char *caption, const ga_matrix *matrix, int64_t page,
                    const ga_matrix *other);

/* Whether the run was of a script with lines, and not of one expression. */
bool ga_report_has_lines(const ga_report *report);
/* The verdict on each output, the listing, and what the script printed. */
void ga_html_script(FILE *out, const ga_report *report);

void ga_html_timing_bars(FILE *out, const ga_comparison *comparison);
void ga_html_roofline(FILE *out, const ga_comparison *comparison);

#endif
