/* Compiling, launching and judging a user's CUDA kernel. */
#ifndef GPUARITH_LAB_H
#define GPUARITH_LAB_H

#include "verdict.h"

GA_BEGIN_C

/* ---- Compiling ------------------------------------------------------------------------------- */

/* A user's CUDA kernel, and how to launch it. A formula is arithmetic with ceil, floor, min and max
 * over numbers, 1×1 matrices and sizes: rows, cols and n of the result; A_rows, A_cols and A_n of
 * an input; block_x, block_y and threads. Where a whole number is needed, the fraction is dropped
 * at the end. A zero or empty field has its default. */
typedef struct ga_kernel_spec {
    size_t size;
    const char *source;
    const char *file_name; /* for messages */
    /* One of several: its name, its signature, or its number from 1. A template needs its
     * arguments, as in "tiled<32>". */
    const char *function;
    bool fast_math;
    const char *device;   /* NULL: the first GPU or, for ga_program_compile, none */
    const char *variant;  /* of the built-in code beside it; NULL: "auto" */
    int32_t architecture; /* for compiling with no device: 86 is compute capability 8.6; 0: 90 */
    /* "NAME=VALUE". A pointer takes a matrix, "out", or "out:B" for a result that starts as a copy
     * of B. A number takes a formula. */
    const char *const *arguments;
    size_t argument_count;
    int32_t block_x, block_y; /* 0: 256×1, or 32×8 for a kernel that reads blockIdx.y */
    const char *grid;         /* "4x8", or one or two formulas with a comma between */
    const char *shared;       /* formula for the bytes of dynamic shared memory */
    bool zero_result;         /* for a kernel that accumulates; else it starts as poison */
    double limit_ms;          /* for one launch */
    double measure_ms;        /* as in ga_run_options */
    /* Gets what the kernel printed in its first launch, even if that failed. */
    void (*print)(void *user, const char *text);
    void *print_user;
} ga_kernel_spec;
#define GA_KERNEL_LIMIT_MS 10000.0
#define GA_KERNEL_MEASURE_MS 120.0
#define GA_KERNEL_SPEC_INIT                                                                        \
    {                                                                                              \
        sizeof(ga_kernel_spec), NULL, NULL, NULL, false, NULL, NULL, 0, NULL, 0, 0, 0, NULL, NULL, \
            false, GA_KERNEL_LIMIT_MS, GA_KERNEL_MEASURE_MS, NULL, NULL                            \
    }

typedef struct ga_diagnostic {
    bool is_error;        /* else a warning */
    int32_t line, column; /* in the user's source, from 1; 0 when unknown. Columns count bytes. */
    char message[512];
} ga_diagnostic;

typedef struct ga_parameter {
    char name[GA_NAME_SIZE]; /* "#2" for the second, if it has none */
    char declaration[128];   /* "const float *A" */
    bool is_pointer;
} ga_parameter;

/* A __global__ function. One that is not compiled, such as a template without its arguments, has
 * only its first three fields. */
typedef struct ga_function {
    char name[128];
    char signature[384]; /* "add(const float *A, float *out, int n)" */
    int32_t line;
    bool is_compiled;
    size_t parameter_count;
    ga_parameter **parameters;
    bool is_two_dimensional;          /* it reads blockIdx.y */
    int32_t registers;                /* per thread */
    int32_t shared_bytes;             /* static, per block */
    int32_t local_bytes, spill_bytes; /* per thread: its stack frame, and its spill stores */
    int32_t max_threads;              /* per block, as its registers and __launch_bounds__ allow */
} ga_function;

typedef struct ga_program {
    bool is_compiled;
    size_t diagnostic_count;
    ga_diagnostic **diagnostics;
    size_t function_count;
    ga_function **functions;
    const ga_function *chosen; /* compiled; NULL when `problem` says why not */
    char problem[1024];        /* the first error, or what there is to choose from */
    char remark[384];          /* which host functions were left out; may be empty */
    int32_t architecture;
    const char *ptx;
} ga_program;

/* Reads a source as UTF-8, whatever its encoding. The caller frees `*text` with free(). */
GA_API ga_status ga_source_text_read(const char *path, char **text, ga_error *error);
/* Needs the CUDA toolkit but no GPU. Errors in the source are no failure: see `diagnostics`. */
GA_API ga_status ga_program_compile(ga_session *session, const ga_kernel_spec *spec,
                                    const ga_observer *observer, ga_program **program,
                                    ga_error *error);
GA_API void ga_program_free(ga_program *program);

/* ---- Planning a launch ----------------------------------------------------------------------- */

typedef struct ga_binding {
    char value[128];      /* given, or implied by the name; empty when unbound */
    char meaning[128];    /* "1024", "1024×1024 float32" */
    char suggestion[128]; /* a value that would probably mend `problem`; may be empty */
    char problem[384];    /* empty when it is bound well */
} ga_binding;

/* Threads laid over a result in the standard way. */
typedef struct ga_launch_shape {
    int64_t rows, cols;
    int32_t grid[2], block[2]; /* x and y */
    bool is_linear;            /* x counts cells in row order; else x counts columns, and y rows */
    bool is_looping;           /* each thread is known to go on to the cells a whole grid further */
} ga_launch_shape;

typedef enum ga_resource {
    GA_RESOURCE_WARPS = 0,
    GA_RESOURCE_BLOCKS,
    GA_RESOURCE_REGISTERS,
    GA_RESOURCE_SHARED_MEMORY,
    GA_RESOURCE_COUNT
} ga_resource;
GA_API const char *ga_resource_name(ga_resource resource); /* "shared memory" */

/* How many blocks one multiprocessor can hold at a time. Computed, not measured. */
typedef struct ga_occupancy {
    int32_t blocks, warps, max_warps;
    int32_t blocks_allowed[GA_RESOURCE_COUNT]; /* by each resource alone; -1 for any number */
    ga_resource limit;
    char sentence[256];
} ga_occupancy;

typedef struct ga_kernel_plan {
    size_t binding_count;
    ga_binding **bindings; /* one for each parameter */
    ga_launch_shape shape; /* its grid is 0 when `problem` keeps it from being known */
    int32_t shared_bytes;  /* dynamic */
    ga_occupancy occupancy;
    char problem[1024]; /* why it cannot be launched; empty if it can */
    char remark[384];   /* what looks doubtful; may be empty */
} ga_kernel_plan;

/* Binds the parameters of the program's chosen function, and checks them, the block and the grid.
 * `job` has the expected result, whose expression may be empty. Touches no device and hardly a
 * cell, so it is quick enough to call on every key press. */
GA_API ga_status ga_kernel_plan_create(const ga_program *program, const ga_kernel_spec *spec,
                                       const ga_job_spec *job, ga_kernel_plan **plan,
                                       ga_error *error);
GA_API void ga_kernel_plan_free(ga_kernel_plan *plan);

/* ---- Where the threads lie ------------------------------------------------------------------- */

typedef struct ga_box {
    int64_t top, left, rows, cols;
} ga_box;

typedef enum ga_place_kind {
    GA_PLACE_EMPTY = 0, /* neither a cell nor a thread */
    GA_PLACE_COVERED,
    GA_PLACE_IDLE,      /* a thread beyond the matrix */
    GA_PLACE_UNCOVERED, /* a cell beyond the grid */
    GA_PLACE_LOOPED     /* the same, in a launch that `is_looping` */
} ga_place_kind;

typedef struct ga_launch_area {
    ga_place_kind kind;
    ga_box box;
} ga_launch_area;

#define GA_MAX_AREAS 5

/* The cells and the threads of a launch, as places on one sheet. A place has the row and the
 * column of its cell, except that a linear launch over a vector is folded into rows. */
typedef struct ga_launch_map {
    ga_launch_shape shape;
    int64_t rows, cols; /* of places */
    bool is_folded;
    int64_t threads, idle_threads, cells_beyond; /* the last are uncovered, or looped over */
    size_t area_count;
    ga_launch_area areas[GA_MAX_AREAS]; /* they do not overlap, and the covered ones come first */
    char summary[192];                  /* the grid, the block and the matrix */
    char sentence[256];                 /* how they fit */
} ga_launch_map;
/* False for a shape that no GPU can launch, such as a plan's with no grid. */
GA_API bool ga_launch_map_make(const ga_launch_shape *shape, ga_launch_map *map);

typedef struct ga_place {
    ga_place_kind kind;
    int64_t row, col; /* of the cell; an idle thread's lie outside the matrix */
    int64_t index;    /* row × cols + col */
    /* The rest is for a place that has a thread: one that is neither empty nor uncovered. */
    int32_t block[2], thread[2]; /* blockIdx and threadIdx */
    int32_t warp, lane;          /* in its block */
    size_t box_count;
    ga_box boxes[3]; /* the places of its block */
} ga_place;
GA_API ga_place ga_launch_place(const ga_launch_map *map, int64_t row, int64_t col);

/* For drawing the blocks as a chequerboard, in a time that depends on the picture's size. Joins
 * them in tiles of at least `rows` by `cols` places, and calls `visit` for the parts of every
 * other tile that lie in `window`. `blocks` gets how many a tile has in x and y. */
GA_API void ga_launch_tiles(const ga_launch_map *map, ga_box window, int64_t rows, int64_t cols,
                            void (*visit)(void *user, ga_box part), void *user, int64_t blocks[2]);

typedef struct ga_naive_step {
    char title[96]; /* "Step 2: the transpose, over its input" */
    ga_launch_shape shape;
} ga_naive_step;

typedef struct ga_naive_steps {
    size_t count;
    ga_naive_step *steps;
    char remark[192]; /* which steps have no naive kernel; may be empty */
} ga_naive_steps;

/* The launches of a GPU's `naive` variant, in order, for a job that fits the device whole. The
 * block is as in ga_run_options. Touches no device and no cell. */
GA_API ga_status ga_naive_steps_create(const ga_job_spec *job, int32_t block_x, int32_t block_y,
                                       ga_naive_steps **steps, ga_error *error);
GA_API void ga_naive_steps_free(ga_naive_steps *steps);

/* ---- Running --------------------------------------------------------------------------------- */

/* These three compile and plan, and refuse any `problem` as GA_BAD_INPUT. */

/* Judges and times the kernel, as `runs[1]`, beside the device's built-in code. A write out of
 * bounds or into an input is GA_WRONG. A crash or a time-out is GA_DEVICE_FAILED, with an
 * explanation. With an empty expression the kernel runs once, and `*comparison` is NULL. */
GA_API ga_status ga_kernel_compare(ga_session *session, const ga_kernel_spec *spec,
                                   const ga_job_spec *job, const ga_observer *observer,
                                   ga_comparison **comparison, ga_error *error);

/* One shape, of the inputs or of the block, that was tried. */
typedef struct ga_trial {
    char title[256]; /* "A 33×9, B 9×17", or "32×8" */
    ga_launch_shape shape;
    ga_verdict verdict; /* its worst launch's; GA_WRONG for a crash too; never GA_IDENTICAL */
    bool varies;        /* from launch to launch */
    char sentence[1024];
    ga_time kernel;   /* of a block shape that is not wrong */
    double slowdown;  /* that time over the best; else 0 */
    double occupancy; /* from 0 to 1 */
} ga_trial;

typedef struct ga_trials {
    size_t count;
    ga_trial **trials;
    const ga_trial *notable; /* the smallest failing shape, or the best block; may be NULL */
    ga_verdict verdict;      /* of a stress, the worst; of block shapes, the best one's */
    char headline[384];
    char detail[1536];
} ga_trials;

/* Launches the kernel repeatedly on odd and tiny shapes, cut from the inputs, from the smallest
 * up to the first that fails, and then on the inputs themselves. */
GA_API ga_status ga_kernel_stress(ga_session *session, const ga_kernel_spec *spec,
                                  const ga_job_spec *job, const ga_observer *observer,
                                  ga_trials **trials, ga_error *error);
/* Judges and times every block of 16 threads or more whose sides are powers of two, and that the
 * kernel can be launched with. A kernel that does not read blockIdx.y gets 1-D blocks only, and one
 * that does not read blockDim only its own. */
GA_API ga_status ga_kernel_try_blocks(ga_session *session, const ga_kernel_spec *spec,
                                      const ga_job_spec *job, const ga_observer *observer,
                                      ga_trials **trials, ga_error *error);
GA_API void ga_trials_free(ga_trials *trials);
/* As ga_comparison_meets, for every trial. A trial has no second result, so it counts as identical
 * if it is right and does not vary. */
GA_API bool ga_trials_meet(const ga_trials *trials, ga_requirement requirement,
                           char reason[GA_REASON_SIZE]);

/* A heat map of slowdowns has a log scale from 1 to this end, which is at least 2, so that noise
 * does not pass for a difference. */
GA_API double ga_slowdown_end(const ga_trials *trials);
GA_API uint32_t ga_slowdown_colour(double slowdown, double end);

/* ---- Lessons --------------------------------------------------------------------------------- */

typedef struct ga_lesson {
    const char *name; /* "vector-add" */
    const char *group, *title;
    const char *description; /* what to notice */
    const char *expression;
    const char *inputs[3]; /* as in ga_example */
    const ga_kernel_spec *kernel;
    bool is_broken; /* its verdict is GA_WRONG; that of the others is rounding or identical */
} ga_lesson;
GA_API const ga_lesson *ga_lesson_at(size_t index); /* NULL past the end */

GA_END_C
#endif
