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
ga_report_writer ga_report_put_html, ga_report_put_json, ga_report_put_csv, ga_report_put_command;

const char *ga_report_date(const ga_report *report, const char *format, char text[GA_TEXT_SIZE]);
#define GA_ISO_DATE "%Y-%m-%dT%H:%M:%SZ"

#endif
