/* gpuarith: matrix arithmetic on CPUs and GPUs, with verdicts and timings.
 *
 * Conventions
 *  - A function that can fail returns a ga_status and, on failure, fills `error` (which may be
 *    NULL) and leaves its outputs NULL or untouched. The library never prints, exits or aborts.
 *  - Rows and columns count from 0 in this interface, and from 1 in every message.
 *  - Text is UTF-8. Numbers are read and written the same way in every locale.
 *  - An option struct starts with its own size, so that it can grow: start from its _INIT macro.
 *    A result struct is allocated by the library and only ever grows at its end.
 *  - A matrix or a job may be read by many threads. A session serves one thread at a time.
 */
#ifndef GPUARITH_H
#define GPUARITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GA_VERSION "0.1.0"
#define GA_API __attribute__((visibility("default")))

/* ---- Errors, progress and notes ------------------------------------------------------------ */

typedef enum ga_status {
    GA_OK = 0,
    GA_BAD_INPUT,     /* an expression, option, file content or matrix that cannot be used */
    GA_NO_MEMORY,     /* the message says how much was needed */
    GA_FILE_ERROR,    /* a file could not be opened, read or written */
    GA_NO_DEVICE,     /* the device is absent or unusable */
    GA_DEVICE_FAILED, /* the device or its worker failed; the next call starts a new worker */
    GA_CANCELLED
} ga_status;

typedef struct ga_error {
    ga_status status;
    int64_t line;   /* in a file, from 1; 0 when the fault is not in a file */
    int64_t column; /* a file's column or an expression's character, from 1; 0 when unknown */
    int64_t length; /* characters of the expression that are at fault */
    char message[1024];
} ga_error;

/* Follows a long call. The observer and each of its functions may be NULL. Both functions are
 * called on the thread that made the call. */
typedef struct ga_observer {
    /* Called about 20 times a second. `fraction` is in [0, 1], or negative when unknown.
     * Returning false ends the call with GA_CANCELLED. */
    bool (*progress)(void *user, const char *stage, double fraction);
    /* A sentence on something that was guessed, skipped, changed or looks doubtful. */
    void (*note)(void *user, const char *sentence);
    void *user;
} ga_observer;

/* ---- Matrices ------------------------------------------------------------------------------ */

typedef enum ga_dtype {
    GA_DTYPE_AUTO = 0, /* in options only: keep each matrix as it is */
    GA_FLOAT32,
    GA_FLOAT64,
    GA_INT32,
    GA_COMPLEX64, /* two float32: real, imaginary */
    GA_COMPLEX128
} ga_dtype;

GA_API const char *ga_dtype_name(ga_dtype dtype);
GA_API size_t ga_dtype_size(ga_dtype dtype);
GA_API bool ga_dtype_is_complex(ga_dtype dtype);
GA_API ga_status ga_dtype_parse(const char *name, ga_dtype *dtype, ga_error *error);

/* Holds any cell of any type exactly. */
typedef struct ga_scalar {
    double re, im;
} ga_scalar;

/* Dense, row-major, at least 1×1, reference-counted. */
typedef struct ga_matrix ga_matrix;

/* Copies `cells`, or makes zeros when it is NULL. */
GA_API ga_status ga_matrix_create(int64_t rows, int64_t cols, ga_dtype dtype, const void *cells,
                                  ga_matrix **matrix, ga_error *error);
GA_API ga_matrix *ga_matrix_retain(const ga_matrix *matrix);
GA_API void ga_matrix_release(ga_matrix *matrix); /* accepts NULL */

GA_API int64_t ga_matrix_rows(const ga_matrix *matrix);
GA_API int64_t ga_matrix_cols(const ga_matrix *matrix);
GA_API ga_dtype ga_matrix_dtype(const ga_matrix *matrix);
GA_API uint64_t ga_matrix_version(const ga_matrix *matrix); /* grows with every edit */
GA_API const void *ga_matrix_cells(const ga_matrix *matrix);
GA_API ga_scalar ga_matrix_get(const ga_matrix *matrix, int64_t row, int64_t col);
/* The label that the matrix's file gave the row or column, or NULL. */
GA_API const char *ga_matrix_row_label(const ga_matrix *matrix, int64_t row);
GA_API const char *ga_matrix_col_label(const ga_matrix *matrix, int64_t col);

/* Gives write access to the cells. If anyone else holds the matrix, `*matrix` is first replaced
 * by a copy, so that they never see it change. `*cells` is valid until the matrix is next shared.
 */
GA_API ga_status ga_matrix_edit(ga_matrix **matrix, void **cells, ga_error *error);
/* Edits one cell as ga_matrix_edit does. Refuses a value that the type cannot hold. */
GA_API ga_status ga_matrix_set(ga_matrix **matrix, int64_t row, int64_t col, ga_scalar value,
                               ga_error *error);
/* int32 rounds to nearest and saturates, with a note. A complex matrix stays complex, at the
 * precision of `dtype`, and cannot become int32. */
GA_API ga_status ga_matrix_convert(const ga_matrix *matrix, ga_dtype dtype,
                                   const ga_observer *observer, ga_matrix **converted,
                                   ga_error *error);

/* ---- Numbers as text ----------------------------------------------------------------------- */

#define GA_TEXT_SIZE 64

/* Writes `digits` significant digits or, for 0, the fewest that read back exactly. Returns the
 * length. */
GA_API size_t ga_format_scalar(ga_scalar value, ga_dtype dtype, int digits,
                               char text[GA_TEXT_SIZE]);
/* Reads "1.5", "-2e3", "NaN", "Inf" or "1+2i". */
GA_API ga_status ga_parse_scalar(const char *text, ga_scalar *value, ga_error *error);
GA_API const char *ga_format_bytes(double bytes, char text[GA_TEXT_SIZE]);        /* "1.5 GiB" */
GA_API const char *ga_format_ms(double ms, char text[GA_TEXT_SIZE]);              /* "12.3 µs" */
GA_API const char *ga_format_bandwidth(double gb_per_s, char text[GA_TEXT_SIZE]); /* "2950 GB/s" */
GA_API const char *ga_format_flops(double gflop_per_s, char text[GA_TEXT_SIZE]);  /* "51 TFLOP/s" */

/* ---- Files --------------------------------------------------------------------------------- */

typedef enum ga_choice { GA_DETECT = 0, GA_YES, GA_NO } ga_choice;

/* Settles what a file leaves open. A zero field is detected. */
typedef struct ga_read_options {
    size_t size;
    char separator;       /* ' ' stands for any run of blanks */
    char decimal;         /* '.' or ',' */
    ga_choice header;     /* the first row holds column labels */
    ga_choice row_labels; /* the first column holds row labels */
    int64_t skip_lines;   /* lines to pass over before anything is detected */
    const char *variable; /* of a .mat or .npz file; NULL: its only matrix */
} ga_read_options;
#define GA_READ_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(ga_read_options), 0, 0, GA_DETECT, GA_DETECT, 0, NULL                               \
    }

/* Reads delimited text, Matrix Market, .npy, .npz or .mat, told apart by content. A path that does
 * not exist is tried as FILE:VARIABLE. `options` may be NULL. */
GA_API ga_status ga_read(const char *path, const ga_read_options *options,
                         const ga_observer *observer, ga_matrix **matrix, ga_error *error);

typedef struct ga_variable {
    char name[256];
    char description[128]; /* "3×5 double" */
    bool is_matrix;        /* ga_read can load it */
} ga_variable;

typedef struct ga_variable_list {
    size_t count; /* 0 for a format that holds one matrix without a name */
    ga_variable **variables;
} ga_variable_list;

GA_API ga_status ga_variables(const char *path, const ga_observer *observer,
                              ga_variable_list **list, ga_error *error);
GA_API void ga_variable_list_free(ga_variable_list *list);

/* Writes the format of the path's extension: .csv, .tsv, .npy, .mtx or .mat. The last stores
 * `name`, or "A" for NULL. A failure leaves an existing file whole. */
GA_API ga_status ga_write(const char *path, const char *name, const ga_matrix *matrix,
                          const ga_observer *observer, ga_error *error);
/* Tells before a long job whether ga_write knows the extension and can create the file. */
GA_API ga_status ga_write_check(const char *path, ga_error *error);
/* Writes CSV to an open file descriptor, such as standard output. */
GA_API ga_status ga_write_csv_fd(int fd, const ga_matrix *matrix, ga_error *error);

/* ---- Expressions --------------------------------------------------------------------------- */

#define GA_NAME_SIZE 64

typedef struct ga_input {
    const char *name;
    const ga_matrix *matrix;
} ga_input;

/* Refuses what cannot name a matrix: not an identifier, too long, or a word of the language. */
GA_API ga_status ga_name_check(const char *name, ga_error *error);

/* Splits a command-line argument "NAME=FILE". For a bare FILE, `name` is left empty. `*path` points
 * into `argument`. */
GA_API ga_status ga_input_split(const char *argument, char name[GA_NAME_SIZE], const char **path,
                                ga_error *error);

/* A row of the table of operations, for menus and help. */
typedef struct ga_operation {
    const char *group;   /* "Element-wise" */
    const char *title;   /* "Add" */
    const char *pattern; /* "%1 + %2": %1 and %2 stand for matrices */
} ga_operation;
GA_API const ga_operation *ga_operation_at(size_t index); /* NULL past the end */

/* Which cells of a result are held against the reference. */
typedef enum ga_check {
    GA_CHECK_AUTO = 0, /* all, unless that is slow */
    GA_CHECK_FULL,
    GA_CHECK_SAMPLE /* a sample, wherever the expression allows one */
} ga_check;

typedef struct ga_job_spec {
    size_t size;
    const char *expression;
    const ga_input *inputs; /* those that the expression does not name are ignored */
    size_t input_count;
    ga_dtype dtype; /* converts the inputs and generated matrices first */
    uint64_t seed;  /* for rand and randn */
    ga_check check; /* for ga_compare and ga_judge */
} ga_job_spec;
#define GA_JOB_SPEC_INIT                                                                           \
    {                                                                                              \
        sizeof(ga_job_spec), NULL, NULL, 0, GA_DTYPE_AUTO, 0, GA_CHECK_AUTO                        \
    }

typedef struct ga_shape {
    int64_t rows, cols;
    ga_dtype dtype;
} ga_shape;

/* Checks syntax, shapes and types and gives the result's shape. Touches no cell, so it is quick
 * enough to call on every key press. */
GA_API ga_status ga_job_check(const ga_job_spec *spec, ga_shape *result, ga_error *error);

/* A checked expression with its matrices, converted and generated, ready for any device. */
typedef struct ga_job ga_job;
GA_API ga_status ga_job_create(const ga_job_spec *spec, const ga_observer *observer, ga_job **job,
                               ga_error *error);
GA_API void ga_job_free(ga_job *job);
GA_API const char *ga_job_result_name(const ga_job *job); /* "C" for "C = A*B", else "ans" */

/* ---- Devices ------------------------------------------------------------------------------- */

/* Owns the worker processes. Each starts when first needed and again after it has died. */
typedef struct ga_session ga_session;
GA_API ga_status ga_session_create(ga_session **session, ga_error *error);
GA_API void ga_session_free(ga_session *session);
/* Starts a device's worker without waiting, so that it comes up while the caller reads files.
 * NULL is the first GPU. A failure is reported by the call that needs the worker. */
GA_API void ga_session_warm_up(ga_session *session, const char *device);

typedef struct ga_device {
    char id[128]; /* "cpu", "cuda:0" */
    char name[128];
    bool is_gpu;
    char variants[128]; /* separated by spaces, "auto" first */
    int64_t memory_total, memory_free;
    /* CPU only */
    int32_t threads;
    char blas[128];
    /* GPU only */
    int32_t capability_major, capability_minor, multiprocessors;
    int32_t max_threads_per_block, max_block[3], max_grid[3];
    char driver_version[16], runtime_version[16]; /* CUDA versions, "13.0" */
} ga_device;

typedef struct ga_device_list {
    size_t count;
    ga_device **devices;       /* the CPU, then the usable GPUs */
    const char *no_gpu_reason; /* a sentence when there is no usable GPU, else NULL */
    const char *preferred;     /* id of the first GPU, else "cpu" */
    const char *pair[2];       /* what to compare by default: "cpu", and a GPU or "cpu@naive" */
} ga_device_list;

GA_API ga_status ga_devices(ga_session *session, const ga_observer *observer, ga_device_list **list,
                            ga_error *error);
GA_API void ga_device_list_free(ga_device_list *list);

/* ---- Running ------------------------------------------------------------------------------- */

typedef struct ga_run_options {
    size_t size;
    const char *device;       /* "cuda:0", or "cuda:0@naive" with a variant; NULL: the preferred */
    const char *variant;      /* for a device that names none; NULL: "auto" */
    int32_t block_x, block_y; /* threads per block of `naive` GPU kernels; 0: 32×8 */
    int64_t memory;           /* most bytes of device memory to use; 0: what is free */
    double measure_ms;        /* 0: compute once; else warm up, then repeat for about this long */
} ga_run_options;
#define GA_RUN_OPTIONS_INIT                                                                        \
    {                                                                                              \
        sizeof(ga_run_options), NULL, NULL, 0, 0, 0, 0.0                                           \
    }
#define GA_DEFAULT_MEASURE_MS 500.0

typedef struct ga_time {
    double median, q1, q3; /* milliseconds */
    int64_t samples;
} ga_time;
#define GA_MAX_SAMPLES 200

/* Which of a device's two peaks bounds a kernel, going by its arithmetic per byte. */
typedef enum ga_limit { GA_LIMIT_UNKNOWN = 0, GA_LIMIT_BANDWIDTH, GA_LIMIT_ARITHMETIC } ga_limit;
GA_API const char *ga_limit_name(ga_limit limit); /* "bandwidth", "arithmetic"; NULL for unknown */

typedef struct ga_run_record {
    ga_matrix *result; /* retain it to keep it past ga_run_record_free */
    char device[128], device_name[128];
    char variant[128]; /* what really ran; several are joined by '+' */
    char label[64];    /* for sentences and legends: "CPU", "GPU", "naive CPU" */
    bool is_gpu;
    int32_t threads;           /* CPU threads at work; 0 on a GPU */
    int32_t grid[2], block[2]; /* x and y of the last own kernel; 0 for a library's or on a CPU */
    int64_t tiles;             /* pieces in which the data went through the device; 1: whole */
    double setup_ms;           /* starting the worker, compiling, planning, pinning memory */
    ga_time upload, kernel, download;
    ga_time total;         /* the caller's wait, host matrix to host matrix, without set-up */
    double first_ms;       /* the same for the first pass alone, before any buffer was reused */
    double bytes, flops;   /* the least memory traffic and arithmetic that the steps need */
    bool is_compute_bound; /* GFLOP/s describes the kernel better than GB/s does */
    /* The samples in rising order: `kernel.samples` and `total.samples` of them. */
    double kernel_ms[GA_MAX_SAMPLES], total_ms[GA_MAX_SAMPLES];
    /* The device's peaks as its worker measured them. Both are 0 without `measure_ms`, for very
     * little work, and when there was no memory to measure them in. */
    double peak_gb_per_s, peak_gflop_per_s;
    char peak_arithmetic[48]; /* what the latter was measured with: "float32", "TF32 tensor-core" */
    ga_limit limit;
    double share;             /* of the limiting peak that the kernel reached; 0 when unknown */
    char share_sentence[192]; /* the same for people, or why there is none */
    char share_remark[192]; /* why the share is above 1, or what else qualifies it; may be empty */
} ga_run_record;

GA_API ga_status ga_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                        const ga_observer *observer, ga_run_record **record, ga_error *error);
GA_API void ga_run_record_free(ga_run_record *record);
/* The kernel's rate: "2950 GB/s" or "51.2 TFLOP/s". */
GA_API const char *ga_format_rate(const ga_run_record *record, char text[GA_TEXT_SIZE]);

/* ---- Comparing ----------------------------------------------------------------------------- */

typedef enum ga_verdict {
    GA_IDENTICAL, /* the same bits, and in agreement with the reference */
    GA_ROUNDING,  /* within what correct arithmetic in this type gives */
    GA_IMPRECISE, /* clearly worse, yet explained by lower precision or unlucky rounding */
    GA_WRONG,     /* rounding cannot explain it */
    GA_UNDECIDED  /* the problem is too ill-conditioned to tell */
} ga_verdict;
GA_API const char *ga_verdict_name(ga_verdict verdict);

/* Why a result is imprecise or wrong. A cause is named only if a test for it succeeds. */
typedef enum ga_cause {
    GA_CAUSE_NONE = 0,
    GA_CAUSE_TRANSPOSED,
    GA_CAUSE_SCALED,
    GA_CAUSE_UNWRITTEN,
    GA_CAUSE_SHIFTED,
    GA_CAUSE_NAN,
    GA_CAUSE_TF32,
    GA_CAUSE_FLOAT32,
    GA_CAUSE_RESIZE_GRID
} ga_cause;
GA_API const char *ga_cause_name(ga_cause cause); /* NULL for none */

typedef struct ga_roof_point {
    double flop_per_byte, gflop_per_s; /* both 0 for a point that does not exist */
} ga_roof_point;

/* Two runs under their devices' peaks, to be drawn on logarithmic axes. */
typedef struct ga_roofline {
    ga_roof_point low, high;   /* corners that enclose the rest; absent if neither run has a roof */
    ga_roof_point roofs[2][3]; /* per run: the left end, the ridge and the right end */
    ga_roof_point runs[2];     /* absent for a run with no share or no arithmetic */
    bool is_one_roof;          /* both runs have the same */
} ga_roofline;

typedef struct ga_comparison {
    ga_verdict verdict;
    char sentence[512]; /* the verdict, for people */
    char speed[512];    /* the speed-up, for people; empty when a result is wrong */
    ga_run_record *runs[2];
    ga_matrix *reference; /* float64 or complex128, rounded from higher precision */
    ga_matrix *allowed;   /* float64: how far rounding can take each cell from the reference */
    int64_t worst_row, worst_col; /* the cell that uses most of its allowance */
    int64_t differing_cells;      /* between the two results */
    double max_difference;        /* between the two results */
    int64_t wrong_cells[2];
    double max_error[2]; /* against the reference */
    int32_t closer;      /* index of the run nearer to the reference, or -1 */
    ga_cause cause;
    ga_verdict verdicts[2]; /* of each result by itself; never GA_IDENTICAL */
    /* Where only a sample was checked, the other cells of `reference` and `allowed` are NaN. */
    bool is_sampled;
    char coverage[384]; /* what was checked and how, for people */
    char headline[192]; /* the first part of `sentence`, which can stand alone */
    char detail[512];   /* the rest of it; may be empty */
    double check_ms;    /* the time that judging took, after both runs */
    /* Whether the GPU, or else the second run, is worth it. Empty whenever `speed` is. */
    char worth[256];        /* the answer, which can stand alone */
    char worth_detail[384]; /* what it rests on; may be empty */
    /* How many such steps on data that stays on the GPU it takes to beat the CPU, transfers
     * included. 1: it wins outright. 0: it never does, or this is not a GPU against a CPU. */
    int64_t break_even_steps;
    ga_roofline roofline;
} ga_comparison;

/* Runs the job both ways and holds both results against a reference of higher precision. */
GA_API ga_status ga_compare(ga_session *session, const ga_job *job, const ga_run_options *first,
                            const ga_run_options *second, const ga_observer *observer,
                            ga_comparison **comparison, ga_error *error);
/* Judges a result that another program computed. One that ga_read took from a text file is allowed
 * the rounding of its printed digits. `runs[0]` is one run on the CPU; `runs[1]` has only `result`
 * and `label`, and the verdict is about that one. */
GA_API ga_status ga_judge(ga_session *session, const ga_job *job, const ga_matrix *result,
                          const ga_observer *observer, ga_comparison **comparison, ga_error *error);
GA_API void ga_comparison_free(ga_comparison *comparison);

/* ---- Examples ------------------------------------------------------------------------------ */

typedef struct ga_example {
    const char *title;
    const char *description;
    const char *expression;
    const char *variant; /* for the GPU; NULL: "auto" */
    int32_t block_x, block_y;
    const char *inputs[3]; /* expressions that make the named inputs, "A = rand(3)"; NULL ends */
} ga_example;
GA_API const ga_example *ga_example_at(size_t index); /* NULL past the end */

#ifdef __cplusplus
}
#endif
#endif
