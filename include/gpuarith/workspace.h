/* Saving and opening matrices, settings and runs as one file. */
#ifndef GPUARITH_WORKSPACE_H
#define GPUARITH_WORKSPACE_H

#include "files.h"
#include "lab.h"
#include "sweep.h"

GA_BEGIN_C

/* To write these structs, start from zeros and set `size`, where there is one, to the struct's
 * size. Times are milliseconds since 1970. A pointer may be NULL unless it is said to be needed. */

/* A named matrix, or one that a run took. */
typedef struct ga_workspace_matrix {
    size_t size;
    const char *name; /* needed; empty for the given result among a run's inputs */
    ga_shape shape;
    const ga_matrix *matrix; /* NULL: only its description is kept */
    const char *origin;      /* for people */
    bool is_disposable;      /* an example or a run made it, and may replace it */
    bool is_edited;          /* since it came from its origin */
    /* How its cells can be had again. Reading a workspace acts on none of this. */
    const char *expression;
    const char *path;
    int64_t file_time, file_bytes; /* of that file, when it held them */
    const ga_read_options *read;
    ga_dtype read_dtype;
    const char *script; /* the name of the one whose variable it is */
    int64_t pages;      /* that share the shape's rows; needed only without `matrix` */
} ga_workspace_matrix;

/* What a run is asked to do. The fields are those of ga_job_spec and ga_run_options. */
typedef struct ga_workspace_request {
    size_t size;
    const char *expression; /* needed */
    ga_dtype dtype;
    const char *devices[2];
    int32_t block_x, block_y;
    int64_t memory;
    uint64_t seed;
    ga_check check;
    const char *given_file; /* the result that ga_judge took, which is then the last input */
    /* For ga_kernel_compare, on the second device. The spec's own device is not kept. */
    const ga_kernel_spec *kernel;
    const char *kernel_path; /* the file that its source came from, or was last saved as */
    const char *outputs;
    bool is_script, sets_parameters, inspects;
    const char *script_path; /* as `kernel_path`, for a script */
} ga_workspace_request;

typedef struct ga_workspace_run {
    size_t size;
    const ga_workspace_request *request; /* needed */
    /* Needed; with all its results, or none. Any of a script's variables may lack its matrix. */
    const ga_comparison *comparison;
    const char *result_name; /* needed */
    ga_shape shape;          /* of the result */
    int64_t time;
    const ga_workspace_matrix *const *inputs;
    size_t input_count;
    const char *const *notes;
    size_t note_count;
} ga_workspace_run;

/* Whatever else a front end wants kept. Both are needed. */
typedef struct ga_setting {
    const char *key, *value;
} ga_setting;

typedef struct ga_workspace {
    size_t size;
    const ga_workspace_matrix *const *matrices;
    size_t matrix_count;
    const ga_workspace_request *request; /* of the next run; needed */
    const ga_setting *settings;
    size_t setting_count;
    const ga_workspace_run *const *runs; /* newest first */
    size_t run_count;
    const ga_workspace_request *kernel_request; /* with the kernel that is being written */
    const ga_workspace_request *script_request; /* the same for the script, in `expression` */
    /* Newest first. One that was read is the workspace's; ga_sweep_copy gives one to keep. */
    const ga_sweep *const *sweeps;
    size_t sweep_count;
} ga_workspace;

#define GA_DEFAULT_HISTORY_BYTES ((int64_t)512 << 20)

/* Cells that only the runs hold take at most `history_bytes`: the newest runs are served first, and
 * a note counts those left without. A failure leaves an existing file whole. */
GA_API ga_status ga_workspace_write(const char *path, const ga_workspace *workspace,
                                    int64_t history_bytes, const ga_observer *observer,
                                    ga_error *error);
/* A number that changes whenever the file is written or replaced, and is 0 if there is none. Take
 * it before reading the file. */
GA_API uint64_t ga_file_stamp(const char *path);
/* As ga_workspace_write, but never over someone else's work: a file whose stamp is not `*stamp`
 * stays, with GA_FILE_ERROR. After that refusal or a success, `*stamp` is the file's present one,
 * so a second call replaces it. Any other failure leaves `*stamp` as it was. With a NULL
 * `stamp`, nothing is checked. */
GA_API ga_status ga_workspace_update(const char *path, const ga_workspace *workspace,
                                     int64_t history_bytes, uint64_t *stamp,
                                     const ga_observer *observer, ga_error *error);
/* Checks all that it reads, runs nothing and opens no other file. A matrix that several held is
 * one matrix again; retain it to keep it past ga_workspace_free. */
GA_API ga_status ga_workspace_read(const char *path, const ga_observer *observer,
                                   ga_workspace **workspace, ga_error *error);
GA_API void ga_workspace_free(ga_workspace *workspace); /* one that ga_workspace_read gave */

/* A file must not choose where matrices are sent. This refuses a remote device that is among those
 * that workspaces have `named`, unless the user has added it to `known`, which may be NULL. */
GA_API ga_status ga_workspace_device_check(const char *device, const char *const *named,
                                           size_t named_count, const ga_device_list *known,
                                           ga_error *error);

/* Cells that a history holds in memory: an input of a run, or all that came of one. */
typedef struct ga_history_cells {
    size_t age;             /* of the run: 0 for the newest */
    const ga_matrix *input; /* NULL for the results */
    int64_t bytes;
    bool is_kept;
} ga_history_cells;
#define GA_HISTORY_MEMORY_BYTES ((int64_t)2 << 30)

/* Sets `is_kept` of each item, given newest first. The newest run keeps all its own, and the others
 * keep theirs until `budget` is exceeded. An input costs nothing if it is among `held`, which the
 * caller has anyway, or if a newer run keeps it. */
GA_API void ga_history_budget(ga_history_cells *items, size_t count, const ga_matrix *const *held,
                              size_t held_count, int64_t budget);

GA_END_C
#endif
