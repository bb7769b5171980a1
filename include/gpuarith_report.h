#ifndef GPUARITH_REPORT_H
#define GPUARITH_REPORT_H

#include "gpuarith.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reports --------------------------------------------------------------------------------- */

/* The JSON that the command line prints. The caller frees `*text` with free(). */
GA_API ga_status ga_run_record_json(const ga_run_record *record, char **text, ga_error *error);
GA_API ga_status ga_comparison_json(const ga_comparison *comparison, char **text, ga_error *error);

#ifdef __cplusplus
}
#endif
#endif
