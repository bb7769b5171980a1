/* A run's figures in words, for a report's tables and for setting two runs side by side. Each list
 * has the same names in the same order for every run. */
#ifndef GA_REPORT_FACTS_H
#define GA_REPORT_FACTS_H

#include "gpuarith.h"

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

const char *ga_verdict_text(const ga_comparison *c, ga_verdict verdict); /* or "not checked" */
const char *ga_shape_text(ga_shape shape, char text[GA_TEXT_SIZE]);      /* "8×16 int32" */
const char *ga_input_place(const ga_report_input *input); /* its file, or its origin */

#endif
