/* Whether the GPU is worth it. */
#ifndef GA_SPEED_SPEED_H
#define GA_SPEED_SPEED_H

#include "core/error.h"

/* Smaller ratios are within the noise of timing. */
#define GA_NOTICEABLE_RATIO 1.05
/* A GPU kernel that takes less than this is largely its launch. */
#define GA_LAUNCH_BOUND_MS 0.02

/* speed_up.c */
/* Fills in what a comparison that has its verdict says about speed. */
void ga_describe_speed(ga_comparison *comparison);
const char *ga_format_ratio(double base_ms, double ms, char text[GA_TEXT_SIZE]); /* "3× faster" */
#define ga_ratio_text(base_ms, ms) ga_format_ratio(base_ms, ms, GA_TEMPORARY_TEXT)
/* What a speed-up is measured from, as a sentence with a space before it. */
void ga_append_baseline(char *text, size_t size, const char *label, const ga_run_record *base);

/* share.c */
/* Fills in a record's limit and share. `is_measured`: repeated timings were asked for. */
void ga_describe_share(ga_run_record *record, bool is_measured);
/* Takes them back from a run that was wrong, and so may have skipped work. */
void ga_withdraw_share(ga_run_record *record);

/* roofline.c */
ga_roofline ga_roofline_of(const ga_run_record *first, const ga_run_record *second);
void ga_describe_losses(const ga_run_record *gpu, const ga_run_record *cpu, ga_comparison *c);

#endif
