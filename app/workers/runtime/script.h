/* A script on a device. */
#ifndef GA_RUNTIME_SCRIPT_H
#define GA_RUNTIME_SCRIPT_H

#include "runtime/heap.h"
#include "runtime/replies.h"

enum { GA_SHARING_LINES = 24, GA_KEPT_PLANS = 64 };

/* What lay between one stamp and the one before. */
typedef struct ga_stamped {
    double host_ms; /* which the lines have been charged already */
    int steps, count;
    int32_t lines[GA_SHARING_LINES];
    float shares[GA_SHARING_LINES]; /* which add up to `steps` */
} ga_stamped;

typedef struct ga_kept_plan {
    ga_node *nodes; /* of its segment */
    int32_t count;
    uint64_t hash;
    ga_plan plan;
    ga_block *blocks; /* room for one for each buffer */
    bool is_prepared;
} ga_kept_plan;

/* The executor's own state. Its arrays are ga_blocks. */
typedef struct ga_script_device {
    const ga_script_job *job;
    const ga_backend *backend;
    ga_context *context;
    ga_heap *heap;
    ga_fusion fusion;
    bool is_rehearsal;
    ga_kept_plan plans[GA_KEPT_PLANS]; /* a ring */
    int latest_plan;

    /* Of the present pass */
    ga_outcome outcome;
    double bytes, flops, setup_ms;
    ga_line_time *lines; /* by their numbers */
    bool is_profiled;
    double host_ms, stamped_host_ms;
    int64_t stamps, stamps_read;
    ga_stamped stamped[GA_STAMPS], unstamped;

    int64_t *last_runs;     /* of each line; NULL unless it audits */
    int32_t audits, values; /* that have been sent */
    double audited_work, audited_bytes;
} ga_script_device;

/* script_run.c */
ga_status ga_script_run(ga_script_device *device, const ga_device *description,
                        ga_run_record *record);

/* script_steps.c */
extern const ga_executor ga_device_executor;

/* script_plans.c. What is found lasts until the next call. */
ga_status ga_plan_of(ga_script_device *device, const ga_graph *segment, ga_kept_plan **found,
                     ga_error *error);
void ga_forget_plans(ga_script_device *device);

/* script_profile.c. `bytes` are those that the step moves. */
void ga_profile_start(ga_script_device *device);
void ga_profile_before(ga_script_device *device, double bytes);
void ga_profile_step(ga_script_device *device, const ga_step *step, double bytes);
void ga_profile_wait(ga_script_device *device, int32_t line);
void ga_profile_finish(ga_script_device *device);

/* script_audit.c */
bool ga_wants_audit(void *self, int32_t line, int64_t run);
ga_status ga_send_audit(void *self, const ga_graph *graph, void *const *leaves, void *result,
                        ga_moment now, ga_error *error);

#endif
