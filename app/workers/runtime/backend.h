/* What a device supplies to the worker. A worker drives one device for its whole life. */
#ifndef GA_RUNTIME_BACKEND_H
#define GA_RUNTIME_BACKEND_H

#include "core/error.h"
#include "expr/plan.h"
#include "wire/user_kernel.h"

GA_BEGIN_C

typedef struct ga_context ga_context; /* the backend's own state */

typedef enum ga_phase { GA_UPLOAD, GA_KERNEL, GA_DOWNLOAD, GA_PHASE_COUNT } ga_phase;

/* A phase is in a set of lanes, with a bit for each. Phases of one kind, and phases that share a
 * lane, run in order; others may overlap. Work that overlaps nothing goes in GA_ONLY_LANE, which is
 * cheaper. GA_LANES are enough to keep all three phases busy. */
enum { GA_ONLY_LANE = 0, GA_LANES = 3, GA_MAX_LANES = 30 };
enum { GA_STAMPS = 256 };

/* What the steps report besides their results. */
typedef struct ga_outcome {
    double ms[GA_PHASE_COUNT];
    ga_variant_set variants;
    const char *variant_needs; /* what the device lacks for the one asked for; may be NULL */
    int32_t threads, grid[2], block[2];
    double spared_flops; /* of those that the steps count, by symmetry */
    bool saturated;
    bool is_ill_conditioned;
    double rcond;            /* estimate of 1 / condition, when it is ill-conditioned */
    int32_t rank, full_rank; /* of a system that is rank deficient; else zeros */
} ga_outcome;

/* A step with the user's choices and, when it is executed, bound to device memory. */
typedef struct ga_task {
    const ga_step *step;
    ga_variant variant; /* a step that lacks it takes `auto` */
    int32_t block[2];
    void *workspace;
    ga_outcome *outcome;
    ga_error *error;
    bool is_panel;     /* of a large product, whose order of summation it should keep */
    bool is_rehearsal; /* it will not be executed, and preparing may leave work to `catch_up` */
    bool may_wait;     /* to share a launch with later steps */
} ga_task;

/* A backend's code for one family of steps. See `prepare`, which may be NULL, and `execute` in
 * ga_backend. */
typedef struct ga_family_code {
    ga_status (*prepare)(ga_context *context, const ga_task *task, int64_t *workspace_bytes);
    ga_status (*execute)(ga_context *context, const ga_task *task);
} ga_family_code;

/* Work that shows a peak of the device. */
typedef enum ga_probe {
    /* Over a whole block of memory, which the first makes ready for the others */
    GA_PROBE_FILL,
    GA_PROBE_READ,
    GA_PROBE_COPY,
    /* Multiply-adds in registers */
    GA_PROBE_FLOAT32,
    GA_PROBE_FLOAT64,
    GA_PROBE_INT32,
    /* A large product on tensor cores, in a filled block */
    GA_PROBE_TENSOR_FLOAT64,
    GA_PROBE_TENSOR_TF32,
    GA_PROBE_TENSOR_HALF,
    GA_PROBE_TENSOR_SPLIT,
    GA_PROBE_COUNT
} ga_probe;

/* A request to run a user's code, and where the answer goes. */
typedef struct ga_lab_job {
    const ga_user_launch *launch;
    void *const *cells; /* of its inputs, then of its results */
    struct ga_pool *pool;
    ga_inspection *inspection;
    ga_run_record *record;
    ga_error *error;
} ga_lab_job;

/* What a device needs for users' own kernels. */
typedef struct ga_lab_backend {
    /* `context` may be NULL. The compilation lasts until the next call of either. */
    ga_status (*compile)(ga_context *context, const ga_user_source *source,
                         const ga_compilation **compilation, ga_error *error);
    /* Explains a crash. After one, or a time-out, the user's code may still be running. */
    ga_status (*run)(ga_context *context, const ga_lab_job *job);
} ga_lab_backend;

struct ga_query;
struct ga_script_job;

typedef struct ga_backend {
    bool is_gpu;
    ga_variant_set variants;

    ga_status (*open)(int index, ga_context **context, ga_device *device, ga_error *error);
    /* `context` is NULL if the worker's own device did not open. Fails if none is usable. */
    ga_status (*list)(ga_context *context, ga_device *devices, int capacity, int *count,
                      ga_error *error);

    ga_fusion (*fusion)(const ga_context *context); /* for a job that goes whole */

    int64_t (*free_memory)(ga_context *context);
    void *(*allocate)(ga_context *context, int64_t bytes); /* NULL on failure */
    void (*release)(ga_context *context, void *block, int64_t bytes);
    void (*poison)(ga_context *context, void *block, int64_t bytes);
    /* Makes transfers from host memory direct. NULL where there is no such thing. */
    bool (*pin)(ga_context *context, void *host, int64_t bytes);
    void (*unpin)(ga_context *context, void *host);

    /* Does what is slow once only (loading, compiling, planning), and says how much workspace the
     * step needs. A part of a step never needs more than the whole. */
    ga_status (*prepare)(ga_context *context, const ga_task *task, int64_t *workspace_bytes);
    ga_status (*catch_up)(ga_context *context, ga_error *error); /* NULL if nothing is left to it */

    /* `copy` and `execute` are called between `begin` and `end`, and may return before the work
     * is done. `finish` waits for it, and adds its times and flags to the outcome. */
    void (*begin)(ga_context *context, ga_phase phase, int lanes);
    ga_status (*copy)(ga_context *context, const ga_tensor *host, void *device, ga_error *error);
    ga_status (*execute)(ga_context *context, const ga_task *task);
    void (*end)(ga_context *context);
    ga_status (*finish)(ga_context *context, ga_outcome *outcome, ga_error *error);
    /* For a script, also between `begin` and `end`. `move` copies after the work so far, and has
     * done with `host` when it returns. `stamp` notes when that work ends, and `between` waits for
     * the second of two stamps, and gives the milliseconds from the first. */
    ga_status (*move)(ga_context *context, ga_phase direction, void *host, void *device,
                      int64_t bytes, ga_error *error);
    void (*stamp)(ga_context *context, int slot);
    double (*between)(ga_context *context, int first, int second);
    void (*clear_cache)(ga_context *context); /* may be NULL */

    /* `probe` is called like `execute`, with a block of `probe_bytes`, which no cache can hold. It
     * returns the bytes that it moves or the operations that it does: 0 if the device cannot. */
    int64_t (*probe_bytes)(ga_context *context);
    double (*probe)(ga_context *context, ga_probe probe, void *block, int64_t bytes);

    /* Answers the other queries of expr/query.h, in high precision. May be NULL. */
    ga_status (*reference)(const ga_graph *graph, const struct ga_query *query, void *const *leaves,
                           void *const *outputs, const ga_observer *observer, ga_error *error);
    ga_status (*script_reference)(const struct ga_script_job *job);
    const ga_lab_backend *lab; /* may be NULL */
} ga_backend;

/* Serves the client until it goes away. Returns the exit status. */
int ga_serve(const ga_backend *backend, int argument_count, char **arguments);

/* Copies `count` cells, from cell `first` in row order, between a strided host tensor and a dense
 * run of memory. GA_UPLOAD reads the tensor. */
void ga_tensor_copy(ga_phase direction, const ga_tensor *host, int64_t first, int64_t count,
                    void *dense);

/* A step of GA_STEP_VIEW as three loops, from the outermost. The dense side is in their order. */
typedef struct ga_view_loops {
    int64_t sizes[3], strides[3];
    char *dense, *spread; /* the latter is the view's first cell */
    bool writes_view;
} ga_view_loops;
ga_view_loops ga_loops_of(const ga_step *step);

/* Prepares or executes a step with pages as a plain one for each. */
ga_status ga_prepare_first_page(ga_family_code code, ga_context *context, const ga_task *task,
                                int64_t *workspace);
ga_status ga_execute_by_pages(ga_family_code code, ga_context *context, const ga_task *task);

/* A floating-point product of a matrix and its own transpose, in either order. One triangle of its
 * result gives the other: conjugated, if the product conjugates. */
bool ga_product_is_symmetric(const ga_step *step);
bool ga_product_conjugates(const ga_step *step);
/* Records that only one triangle was computed. */
void ga_report_triangle(const ga_task *task);

/* Refuses a matrix whose factorisation met a zero pivot, counted from 1. */
ga_status ga_fail_singular(const ga_task *task, int64_t pivot);
/* Keeps a factorisation's estimate of 1 / condition if it calls for a warning. */
void ga_report_condition(const ga_task *task, double rcond);

GA_END_C
#endif
