/* The texts of a job's labels. Graphs and workers know them only by number (expr/label_lists.h). */
#ifndef GA_RUN_JOB_LABELS_H
#define GA_RUN_JOB_LABELS_H

#include "expr/label_lists.h"
#include "run/job.h"

/* Numbers the labels of the inputs that the job reads, and gives them to its symbols. If there are
 * none, `job->labels` stays NULL. */
ga_status ga_job_read_labels(ga_job *job, const ga_input *inputs, ga_error *error);
void ga_job_labels_free(struct ga_job_labels *labels);
/* Gives a matrix that the job has just computed these labels or, for NULL, those of its graph. */
ga_status ga_job_label(const ga_job *job, ga_labels *const sides[2], ga_matrix *matrix,
                       ga_error *error);

#endif
