/* Records as Jansson values. Each function gives a new reference, or NULL when memory runs out. */
#ifndef GA_REPORT_JSON_H
#define GA_REPORT_JSON_H

#include "gpuarith.h"

#include <jansson.h>

#define GA_JSON_PRECISION JSON_REAL_PRECISION(9)

json_t *ga_json_number(double value); /* null unless it is finite */
/* `shape` is that of the result, which the records need not hold any more. */
json_t *ga_json_record(const ga_run_record *record, ga_shape shape);
json_t *ga_json_comparison(const ga_comparison *comparison, ga_shape shape);
json_t *ga_json_devices(const ga_device_list *list);
json_t *ga_json_finding(const ga_comparison *comparison, int64_t count); /* null if unjudged */
/* Adds the label, verdict and errors of one side to `object`, and gives that back. */
json_t *ga_json_add_finding(json_t *object, const ga_comparison *comparison, int side);
ga_status ga_json_report(const ga_report *report, json_t **value, ga_error *error);

/* Releases `value`, which may be NULL. The caller frees `*text`. */
ga_status ga_json_text(json_t *value, char **text, ga_error *error);

#endif
