/* Records as Jansson values. Each function gives a new reference, or NULL when memory runs out. */
#ifndef GA_REPORT_JSON_H
#define GA_REPORT_JSON_H

#include "gpuarith.h"

#include <jansson.h>

#define GA_JSON_PRECISION JSON_REAL_PRECISION(9)

/* JSON cannot hold bytes that are not UTF-8, so those are spelled out. NULL becomes null. */
json_t *ga_json_string(const char *text);
const json_t *ga_json_at(const json_t *object, const char *path); /* "ms.total"; borrowed */
/* `shape` is that of the result, which the records need not hold any more. */
json_t *ga_json_record(const ga_run_record *record, ga_shape shape);
ga_status ga_json_report(const ga_report *report, json_t **value, ga_error *error);

/* Releases `value`, which may be NULL. The caller frees `*text`. */
ga_status ga_json_text(json_t *value, char **text, ga_error *error);

#endif
