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

/* ---- Errors, progress and notes ------------------------------------------------------------- */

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

/* ---- Matrices ------------------------------------------------------------------------------- */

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

typedef struct ga_shape {
    int64_t rows, cols;
    ga_dtype dtype;
} ga_shape;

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

/* ---- Numbers as text ------------------------------------------------------------------------ */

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

/* ---- Files ---------------------------------------------------------------------------------- */

typedef enum ga_choice { GA_DETECT = 0, GA_YES, GA_NO } ga_choice;

typedef enum ga_encoding {
    GA_ENCODING_DETECT = 0,
    GA_UTF8,
    GA_UTF16_LE,
    GA_UTF16_BE,
    GA_WINDOWS_1252,
    GA_UTF32_LE,
    GA_UTF32_BE
} ga_encoding;

GA_API const char *ga_encoding_name(ga_encoding encoding); /* "UTF-16LE"; NULL if it is none */

/* Settles what a file leaves open. A zero field is detected. */
typedef struct ga_read_options {
    size_t size;
    char separator;       /* ' ' stands for any run of blanks */
    char decimal;         /* '.' or ',' */
    ga_choice header;     /* the first row holds column labels */
    ga_choice row_labels; /* the first column holds row labels */
    int64_t skip_lines;   /* lines to pass over before anything is detected */
    const char *variable; /* of a .mat or .npz file; NULL: its only matrix */
    ga_encoding encoding;
    const char *skip_columns; /* to leave out: "1,4-6,date", by label or from 1 in the file */
} ga_read_options;
#define GA_READ_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(ga_read_options), 0, 0, GA_DETECT, GA_DETECT, 0, NULL, GA_ENCODING_DETECT, NULL     \
    }

/* Reads delimited text, Matrix Market, .npy, .npz or .mat, told apart by content. A path that does
 * not exist is tried as FILE:VARIABLE. `options` may be NULL. */
GA_API ga_status ga_read(const char *path, const ga_read_options *options,
                         const ga_observer *observer, ga_matrix **matrix, ga_error *error);

typedef struct ga_variable {
    char name[256];
    char description[128]; /* "3×5 double" */
    bool is_matrix;        /* ga_read can load it */
    ga_shape shape;        /* that it then has */
} ga_variable;

typedef struct ga_variable_list {
    size_t count; /* 0 for a format that holds one matrix without a name */
    ga_variable **variables;
} ga_variable_list;

typedef enum ga_file_format {
    GA_FILE_OTHER = 0, /* which ga_read refuses */
    GA_FILE_TEXT,
    GA_FILE_MTX,
    GA_FILE_NPY,
    GA_FILE_NPZ,
    GA_FILE_MAT
} ga_file_format;

typedef enum ga_cell_role {
    GA_ROLE_NONE = 0, /* the line has ended */
    GA_ROLE_NUMBER,
    GA_ROLE_EMPTY, /* or marked as missing: NaN */
    GA_ROLE_LABEL,
    GA_ROLE_SKIPPED,
    GA_ROLE_REMARK, /* a whole line that is passed over, in its first cell */
    GA_ROLE_BAD
} ga_cell_role;

typedef struct ga_preview_cell {
    int64_t line; /* of the file, from 1 */
    ga_cell_role role;
    char text[128];    /* as much as fits */
    const char *cause; /* of a bad cell: "not a number"; else NULL */
} ga_preview_cell;

/* Columns of a file, counted from 1, in rising order. */
typedef struct ga_column_list {
    size_t count;
    int64_t *numbers;
} ga_column_list;

/* What ga_read would make of a file, as far as its start tells. */
typedef struct ga_preview {
    ga_file_format format;
    int64_t file_bytes;
    ga_error fault;   /* that ga_read would give; its status is GA_OK if none is in sight */
    ga_shape shape;   /* zeros when unknown */
    bool is_estimate; /* the shape comes from the start of a longer text */
    ga_variable_list *variables;

    /* The rest is for GA_FILE_TEXT. */
    char separator, decimal; /* 0 for one that is ambiguous */
    ga_encoding encoding;
    bool has_header, has_row_labels;
    int64_t lines_skipped;       /* above the header or the first row */
    ga_column_list left_out;     /* by the options */
    ga_column_list text_columns; /* others that would have to be, as they hold text or dates */
    int64_t rows, cols;          /* of ga_preview_cell_at */
} ga_preview;

/* Reads only the start of a file, however large, but uses up a pipe. Fails only if the file cannot
 * be opened or an option is malformed: what is wrong with the content goes into `fault`. The
 * observer gets the notes that are already certain. */
GA_API ga_status ga_read_preview(const char *path, const ga_read_options *options,
                                 const ga_observer *observer, ga_preview **preview,
                                 ga_error *error);
/* The cells are the file's first columns, and these of its lines: the last few above the table,
 * about a hundred from there on, and the fault's. */
GA_API const ga_preview_cell *ga_preview_cell_at(const ga_preview *preview, int64_t row,
                                                 int64_t col);
GA_API void ga_preview_free(ga_preview *preview);

/* Writes the format of the path's extension: .csv, .tsv, .npy, .mtx or .mat. The last stores
 * `name`, or "A" for NULL. A failure leaves an existing file whole. */
GA_API ga_status ga_write(const char *path, const char *name, const ga_matrix *matrix,
                          const ga_observer *observer, ga_error *error);
/* Tells before a long job whether ga_write knows the extension and can create the file. */
GA_API ga_status ga_write_check(const char *path, ga_error *error);
/* Writes CSV to an open file descriptor, such as standard output. */
GA_API ga_status ga_write_csv_fd(int fd, const ga_matrix *matrix, ga_error *error);

/* ---- Expressions ---------------------------------------------------------------------------- */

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

/* Checks syntax, shapes and types and gives the result's shape. Touches no cell, so it is quick
 * enough to call on every key press. */
GA_API ga_status ga_job_check(const ga_job_spec *spec, ga_shape *result, ga_error *error);

/* A checked expression with its matrices, converted and generated, ready for any device. */
typedef struct ga_job ga_job;
GA_API ga_status ga_job_create(const ga_job_spec *spec, const ga_observer *observer, ga_job **job,
                               ga_error *error);
GA_API void ga_job_free(ga_job *job);
GA_API const char *ga_job_result_name(const ga_job *job); /* "C" for "C = A*B", else "ans" */

/* ---- Devices -------------------------------------------------------------------------------- */

/* Owns the worker processes. Each starts when first needed and again after it has died. */
typedef struct ga_session ga_session;
GA_API ga_status ga_session_create(ga_session **session, ga_error *error);
GA_API void ga_session_free(ga_session *session);
/* Starts a device's worker without waiting, so that it comes up while the caller reads files.
 * NULL is the first GPU. A failure is reported by the call that needs the worker. */
GA_API void ga_session_warm_up(ga_session *session, const char *device);

#define GA_ROUTE_SIZE 512

typedef struct ga_device {
    char id[128]; /* "cpu", "cuda:0", "ssh://user@host:22/cuda:0" */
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
    /* It is described as it was when ga_device_add saved it, and `memory_free` is 0. */
    bool is_saved;
    char worker[GA_ROUTE_SIZE], launcher[GA_ROUTE_SIZE]; /* as in ga_route; may be empty */
    char host[128];                                      /* empty for one on this machine */
    bool is_connected; /* a saved one whose worker this session has running */
} ga_device;

typedef struct ga_device_list {
    size_t count;
    ga_device **devices;       /* the CPU, the usable GPUs, then the saved devices */
    const char *no_gpu_reason; /* a sentence when this machine has no usable GPU, else NULL */
    const char *preferred;     /* id of this machine's first GPU, else "cpu" */
    const char *pair[2];       /* what to compare by default: "cpu", and a GPU or "cpu@naive" */
} ga_device_list;

/* Connects to no other machine. */
GA_API ga_status ga_devices(ga_session *session, const ga_observer *observer, ga_device_list **list,
                            ga_error *error);
/* A list of that device alone, as it describes itself now. It is `preferred`, and paired with
 * "cpu". */
GA_API ga_status ga_device_find(ga_session *session, const char *device,
                                const ga_observer *observer, ga_device_list **list,
                                ga_error *error);
GA_API void ga_device_list_free(ga_device_list *list);

/* The length of a device's id, without the "@variant" that may follow it. */
GA_API size_t ga_device_id_length(const char *device);
GA_API ga_status ga_device_id_check(const char *device, ga_error *error); /* only its form */

/* ---- Remote devices and launchers ----------------------------------------------------------- */

/* How a worker is started. Both texts are run as commands, so they must come from the user, never
 * from a file that someone else may have written. Either may be NULL or empty. */
typedef struct ga_route {
    size_t size;
    const char *worker;   /* the program, or its folder, where it runs; default: found in PATH */
    const char *launcher; /* shell words to put before it: "srun --gres=gpu:1" */
    bool may_prompt;      /* ssh may ask on the terminal; else only through SSH_ASKPASS */
} ga_route;
#define GA_ROUTE_INIT                                                                              \
    {                                                                                              \
        sizeof(ga_route), NULL, NULL, false                                                        \
    }

/* An observer's stage begins with one of these while ssh logs in, and while a launcher waits. */
#define GA_STAGE_CONNECTING "Connecting to"
#define GA_STAGE_QUEUED "Waiting in the queue"

/* Applies to every device but "cpu". A text that is NULL leaves each device its saved one. */
GA_API ga_status ga_session_route(ga_session *session, const ga_route *route, ga_error *error);
/* Ends a device's worker, which gives a scheduler its GPU back. The next use starts another. */
GA_API void ga_session_disconnect(ga_session *session, const char *device);

/* Reaches the device by `route` and, if that works, saves both in the user's settings. From then on
 * ga_devices lists it, and every session takes that route to it. A text that is NULL stays as
 * saved. */
GA_API ga_status ga_device_add(ga_session *session, const char *device, const ga_route *route,
                               const ga_observer *observer, ga_error *error);
GA_API ga_status ga_device_remove(ga_session *session, const char *device, ga_error *error);

/* ---- Running -------------------------------------------------------------------------------- */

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
    /* Over ssh or through a launcher; else all 0. `network` is part of `total`. Inputs are sent
     * only if the worker lacks them: `send_ms` is part of the first pass, and of no repeat. */
    ga_time network;
    double send_ms, sent_bytes;
} ga_run_record;

GA_API ga_status ga_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                        const ga_observer *observer, ga_run_record **record, ga_error *error);
GA_API void ga_run_record_free(ga_run_record *record);
/* The kernel's rate: "2950 GB/s" or "51.2 TFLOP/s". */
GA_API const char *ga_format_rate(const ga_run_record *record, char text[GA_TEXT_SIZE]);

/* ---- Comparing ------------------------------------------------------------------------------ */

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
    GA_CAUSE_RESIZE_GRID,
    GA_CAUSE_OUT_OF_BOUNDS, /* this and the next, of a user's kernel only */
    GA_CAUSE_INPUT_CHANGED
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

/* ---- Examples ------------------------------------------------------------------------------- */

typedef struct ga_example {
    const char *title;
    const char *description;
    const char *expression;
    const char *variant; /* for the GPU; NULL: "auto" */
    int32_t block_x, block_y;
    const char *inputs[3]; /* expressions that make the named inputs, "A = rand(3)"; NULL ends */
} ga_example;
GA_API const ga_example *ga_example_at(size_t index); /* NULL past the end */

/* ---- Display: single cells ------------------------------------------------------------------ */

/* How far `value` is from `reference`, in units of the last place that `dtype` has there. It is 0
 * for two NaN or equal infinities, and infinite when they disagree about either. */
GA_API double ga_ulps(ga_scalar value, ga_scalar reference, ga_dtype dtype);

/* A real number, or one part of a complex one, held against another. Bit i of a mask stands for
 * character i. */
typedef struct ga_spelling {
    char digits[GA_TEXT_SIZE]; /* the fewest that read back exactly */
    uint64_t differing_digits; /* from the highest decimal place that differs, downwards */
    char bits[65];             /* '0' and '1': the sign, the exponent, then the mantissa */
    uint64_t differing_bits;
    int32_t exponent_bits; /* 0 for int32 */
} ga_spelling;
/* Rounds both numbers to the precision of `dtype` first. Two NaN do not differ. */
GA_API ga_spelling ga_spell(double value, double other, ga_dtype dtype);

/* ---- Display: surfaces ---------------------------------------------------------------------- */

typedef enum ga_part {
    GA_PART_MAGNITUDE = 0,
    GA_PART_PHASE, /* in radians, from -π to π */
    GA_PART_REAL,
    GA_PART_IMAGINARY
} ga_part;

typedef enum ga_measure {
    GA_MEASURE_ABSOLUTE = 0,
    GA_MEASURE_RELATIVE, /* to the magnitude of the other cell */
    GA_MEASURE_ULP,      /* as ga_ulps, in the type of the first matrix */
    GA_MEASURE_SHARE     /* of the allowed error: 1 is all of it */
} ga_measure;

/* One real number per cell: the cell of `matrix` or, given an `other` of the same size, the
 * distance between the two. Two NaN or equal infinities are 0 apart. Unused fields are zero. */
typedef struct ga_surface {
    const ga_matrix *matrix;
    const ga_matrix *other;
    const ga_matrix *allowed; /* as in ga_comparison; where it is NaN, a distance is GA_UNCHECKED */
    ga_part part;             /* of complex cells; a distance always spans both parts */
    ga_measure measure;       /* of a distance; a share needs `allowed` */
    bool is_log;              /* pictures show magnitudes on a log scale; not for a phase */
} ga_surface;
#define GA_UNCHECKED (-1.0)
GA_API double ga_surface_get(ga_surface surface, int64_t row, int64_t col);

typedef enum ga_subject {
    GA_FIRST_RESULT = 0,
    GA_SECOND_RESULT,
    GA_DIFFERENCE,  /* of the second result from the first */
    GA_FIRST_ERROR, /* against the reference */
    GA_SECOND_ERROR
} ga_subject;
/* Borrows the comparison's matrices. `measure` does not matter to a result. */
GA_API ga_surface ga_comparison_surface(const ga_comparison *comparison, ga_subject subject,
                                        ga_measure measure);

typedef struct ga_summary {
    double min, max, mean; /* of the finite cells; NaN when there is none */
    /* Their smallest magnitude but 0 or, for a result with `is_log`, where its scale starts; NaN
     * when there is none. */
    double least;
    int64_t finite, zeros, nans, infinities, unchecked;
} ga_summary;
GA_API ga_status ga_summarize(ga_surface surface, const ga_observer *observer, ga_summary *summary,
                              ga_error *error);
GA_API ga_summary ga_summary_merge(ga_summary a, ga_summary b);

/* ---- Display: pictures ---------------------------------------------------------------------- */

/* Colours are 0xAARRGGBB. These three are on no scale. */
#define GA_NAN_COLOUR 0xffff2bd6U
#define GA_INFINITY_COLOUR 0xff00e5ffU
#define GA_UNCHECKED_COLOUR 0xff8b9099U

/* A surface in colours, which draws in a time that depends on the picture's size, not the
 * surface's. It holds the surface's matrices, and about 4/3 of a byte per cell. */
typedef struct ga_heat_map ga_heat_map;

/* The colours span `scale`, so maps that share one can be compared. Distances start at 0. */
GA_API ga_status ga_heat_map_create(ga_surface surface, ga_summary scale,
                                    const ga_observer *observer, ga_heat_map **map,
                                    ga_error *error);
GA_API void ga_heat_map_free(ga_heat_map *map);

/* The value and the colour at `fraction` of the way along the scale. The value has enough digits
 * to tell the ends apart. */
GA_API const char *ga_heat_map_label(const ga_heat_map *map, double fraction,
                                     char text[GA_TEXT_SIZE]);
GA_API uint32_t ga_heat_map_colour(const ga_heat_map *map, double fraction);

/* In cells, which may be cut by its edges. */
typedef struct ga_region {
    double top, left, rows, cols;
} ga_region;

/* Fills height×width pixels, row by row. A pixel that covers several cells shows the one that
 * stands out most: NaN, else infinity, else the largest distance or the value farthest from the
 * mean (on a log scale, the largest); an unchecked cell comes last. So a single bad cell stays
 * visible at any zoom. */
GA_API void ga_heat_map_draw(const ga_heat_map *map, ga_region region, int32_t width,
                             int32_t height, uint32_t *pixels);

/* What a run of cells holds. */
typedef struct ga_trace {
    float low, high; /* of the finite cells, as fractions of the scale; low > high without any */
    bool has_nan, has_infinity, has_unchecked;
} ga_trace;

/* For a line plot of a single row or column: divides `count` cells from `first` among `width`
 * extents, as ga_heat_map_draw divides them among pixels. Other shapes give empty extents. */
GA_API void ga_heat_map_trace(const ga_heat_map *map, double first, double count, int32_t width,
                              ga_trace *extents);

/* ---- Display: errors ------------------------------------------------------------------------ */

#define GA_MAX_BINS 48
#define GA_MAX_TICKS 5

/* The errors of both results against the reference, in the checked cells. The bins are equally
 * wide on a log axis, along which a position runs from 0 to 1. */
typedef struct ga_histogram {
    int32_t bins;                  /* 0 when every error is 0 or not finite */
    double edges[GA_MAX_BINS + 1]; /* a bin includes its upper edge */
    int64_t counts[2][GA_MAX_BINS];
    int64_t exact[2], unbounded[2]; /* in no bin: errors of 0, and NaN or infinite ones */
    int64_t tallest;                /* of all those counts */
    double allowed;                 /* the most that any cell is allowed: 1 for shares */
    double allowed_position;        /* NaN when that is 0 or infinite, or there is no bin */
    int32_t ticks;
    double tick_values[GA_MAX_TICKS], tick_positions[GA_MAX_TICKS];
} ga_histogram;
GA_API ga_status ga_histogram_create(const ga_comparison *comparison, ga_measure measure,
                                     const ga_observer *observer, ga_histogram **histogram,
                                     ga_error *error);
GA_API void ga_histogram_free(ga_histogram *histogram);

/* Lists up to `capacity` cells, as row × columns + column: the comparison's worst cell, then
 * those in which either result uses most of its allowance. Cells without error are left out. */
GA_API ga_status ga_worst_cells(const ga_comparison *comparison, const ga_observer *observer,
                                size_t capacity, int64_t *cells, size_t *count, ga_error *error);

/* ---- Sweeps --------------------------------------------------------------------------------- */

/* A sweep times an expression at growing sizes, and judges no result. In the expression, `n` is the
 * size, and every other name is a seeded random n×n matrix. */
typedef struct ga_sweep_spec {
    size_t size;
    const char *expression;
    int64_t from, to; /* 0: from 16, to where the largest matrix has 8192² cells */
    int32_t steps;    /* sizes per doubling, from 1 to 8 */
    /* "cpu", "cuda:0@naive", or "cuda:0@all" for each variant that applies to the expression.
     * With none, the pair of ga_device_list. */
    const char *const *devices;
    size_t device_count;
    /* Each runs on every device. With none, the type of the first of `like` that the expression
     * names, else float64. */
    const ga_dtype *dtypes;
    size_t dtype_count;
    const ga_input *like;
    size_t like_count;
    uint64_t seed;
    int32_t block_x, block_y; /* as in ga_run_options */
    int64_t memory;           /* the same, for the GPUs; in a sweep without one, for the CPU */
    double measure_ms;        /* the same, for each point */
    double limit_ms;          /* a series ends after a run that took longer; 0: never */
} ga_sweep_spec;
#define GA_SWEEP_SPEC_INIT                                                                         \
    {                                                                                              \
        sizeof(ga_sweep_spec), NULL, 0, 0, 1, NULL, 0, NULL, 0, NULL, 0, 0, 0, 0, 0, 150.0, 500.0  \
    }

typedef enum ga_point_state {
    GA_POINT_PENDING = 0, /* not reached yet, or the sweep was stopped first */
    GA_POINT_MEASURED,
    GA_POINT_REJECTED,  /* the expression cannot be computed at this size */
    GA_POINT_TOO_LARGE, /* for the host's or the device's memory */
    GA_POINT_TOO_SLOW,  /* a smaller size went over `limit_ms` */
    GA_POINT_FAILED     /* the device failed */
} ga_point_state;
GA_API const char *ga_point_state_name(ga_point_state state); /* "too large" */

typedef struct ga_point {
    int64_t n;
    ga_point_state state;
    ga_run_record *record; /* without its `result`; NULL unless measured */
    ga_shape shape;        /* of the result, if measured */
    char remark[512];      /* why it was not measured, or that it was streamed; else empty */
} ga_point;

/* Where a series overtakes its baseline for good, or falls behind it. */
typedef struct ga_break_even {
    double n, ms;   /* interpolated on log axes; 0 when they do not cross */
    int64_t about;  /* n to two digits, which is all that it is good for */
    int32_t leader; /* at the larger sizes: 1 the series, -1 its baseline, 0 neither */
} ga_break_even;

/* One device, variant and type, at every size. */
typedef struct ga_series {
    char label[96];   /* unique in its sweep: "GPU", "naive CPU", "float32 GPU" */
    char device[128]; /* as ga_run_options takes it */
    ga_dtype dtype;   /* GA_DTYPE_AUTO: float64 matrices, and nothing converted */
    bool is_gpu;
    ga_point **points; /* one for each size */
    int32_t baseline;  /* index of the series that it is held against, or -1 */
    ga_break_even *total, *kernel;
} ga_series;

/* A line that a chart should draw, or a column of a table. */
typedef struct ga_curve {
    char label[128]; /* "GPU with transfers" */
    int32_t series;
    bool is_kernel; /* the records' `kernel`, not their `total` */
} ga_curve;

typedef struct ga_sweep {
    const char *expression;
    const char *command; /* repeats the sweep in a POSIX shell */
    size_t size_count, series_count, curve_count;
    int64_t *sizes;
    ga_series **series;
    ga_curve **curves;
    size_t finished_sizes; /* those at which no series is pending */
    bool is_stopped;
    char subject[384];  /* what is timed: "A and B are random n×n float32 matrices." */
    char headline[384]; /* the answer so far, in a sentence */
    char detail[1536];  /* more sentences; may be empty */
    char remarks[4096]; /* a line for each run of sizes that was left out or streamed */
} ga_sweep;

/* Checks all but the devices, and makes no matrix. An expression passes if it holds at any size. */
GA_API ga_status ga_sweep_check(const ga_sweep_spec *spec, ga_error *error);

/* Called on the thread of ga_sweep_run: once before the first point, and then after each. */
typedef void (*ga_sweep_callback)(void *user, const ga_sweep *sweep);

/* When the observer ends a sweep that has measured a point, the result is GA_OK and a sweep that
 * `is_stopped`. `callback` may be NULL. */
GA_API ga_status ga_sweep_run(ga_session *session, const ga_sweep_spec *spec,
                              const ga_observer *observer, ga_sweep_callback callback, void *user,
                              ga_sweep **sweep, ga_error *error);
GA_API void ga_sweep_free(ga_sweep *sweep);

/* The caller frees `*text` with free(). */
GA_API ga_status ga_sweep_json(const ga_sweep *sweep, char **text, ga_error *error);
/* Writes .csv or .json. With a NULL sweep, it only tells whether it could. */
GA_API ga_status ga_sweep_write(const char *path, const ga_sweep *sweep, ga_error *error);

/* ---- Kernels: compiling --------------------------------------------------------------------- */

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

/* ---- Kernels: planning a launch ------------------------------------------------------------- */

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

/* ---- Kernels: where the threads lie --------------------------------------------------------- */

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

/* ---- Kernels: running ----------------------------------------------------------------------- */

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
    ga_verdict verdict; /* GA_WRONG for a crash too; never GA_IDENTICAL */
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

/* A heat map of slowdowns has a log scale from 1 to this end, which is at least 2, so that noise
 * does not pass for a difference. */
GA_API double ga_slowdown_end(const ga_trials *trials);
GA_API uint32_t ga_slowdown_colour(double slowdown, double end);

/* ---- Kernels: lessons ----------------------------------------------------------------------- */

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

/* ---- Reports -------------------------------------------------------------------------------- */

/* The JSON that the command line prints. The caller frees `*text` with free(). */
GA_API ga_status ga_run_record_json(const ga_run_record *record, char **text, ga_error *error);
GA_API ga_status ga_device_list_json(const ga_device_list *list, char **text, ga_error *error);

/* Whose result to work on with: the second side's, unless it is the more wrong or was given. */
GA_API int32_t ga_comparison_kept_side(const ga_comparison *comparison);

/* A matrix that went into a run. Each pointer but `name` may be NULL. */
typedef struct ga_report_input {
    const char *name;
    ga_shape shape;
    const ga_matrix *matrix;
    const char *path;            /* a file that still holds these very cells */
    const char *expression;      /* or one that makes them from nothing */
    const char *origin;          /* for people, in place of a path: "pasted" */
    const ga_read_options *read; /* for this path alone, or NULL; without a variable */
    ga_dtype converted;          /* to which it was converted on being read, if any */
} ga_report_input;

/* Fills in the name, shape and matrix of the spec's input at `index`; they live as long as the job.
 * False if the expression does not name that input. */
GA_API bool ga_job_input(const ga_job *job, size_t index, ga_report_input *input);

/* A comparison and what led to it. Its texts may hold any bytes. */
typedef struct ga_report {
    size_t size;
    const ga_comparison *comparison; /* with all its matrices, or none: then without pictures */
    ga_shape shape;                  /* of the result; needed only without the matrices */
    const ga_job_spec *job;          /* whose inputs are ignored */
    const ga_report_input *inputs;
    size_t input_count;
    const char *devices[2];        /* ga_compare: as they were asked for */
    const ga_run_options *options; /* ga_compare: the second side's */
    const ga_report_input *given;  /* ga_judge: the result, which needs no name */
    /* The rest may be left out. */
    const ga_read_options *read;
    const ga_device_list *hardware;
    const char *const *notes;
    size_t note_count;
    int64_t time; /* of the run, in seconds since 1970; 0: now */
    /* ga_kernel_compare, in place of `devices` and `options`. */
    const ga_kernel_spec *kernel;
    const char *kernel_path; /* a file that still holds its source, or NULL */
} ga_report;
#define GA_REPORT_INIT                                                                             \
    {                                                                                              \
        sizeof(ga_report), NULL, {0, 0, GA_DTYPE_AUTO}, NULL, NULL, 0, {NULL, NULL}, NULL, NULL,   \
            NULL, NULL, NULL, 0, 0, NULL, NULL                                                     \
    }

typedef enum ga_report_format {
    GA_REPORT_HTML, /* one page that needs no other file and has no script */
    GA_REPORT_JSON,
    GA_REPORT_CSV,    /* a row of figures for each side */
    GA_REPORT_COMMAND /* repeats the run in a POSIX shell; a note names what must be saved first */
} ga_report_format;

/* The caller frees `*text` with free(). Only HTML can be slow. */
GA_API ga_status ga_report_text(const ga_report *report, ga_report_format format,
                                const ga_observer *observer, char **text, ga_error *error);
/* Writes .html, .json or .csv, by the path's extension. A failure leaves an existing file whole. */
GA_API ga_status ga_report_write(const char *path, const ga_report *report,
                                 const ga_observer *observer, ga_error *error);
/* Tells before a long job whether ga_report_write knows the extension and can create the file. */
GA_API ga_status ga_report_write_check(const char *path, ga_error *error);

typedef struct ga_contrast_row {
    const char *group, *name; /* "Second side", "Total" */
    const char *values[2];    /* empty where the row does not apply to a run */
    const char *change;       /* from the first run to the second: "2.1× faster"; may be empty */
    bool differs;             /* for a time, by more than noise */
} ga_contrast_row;

/* Two runs set side by side. */
typedef struct ga_contrast {
    char headline[256]; /* about the verdicts */
    char detail[512];   /* about the times */
    size_t count;
    ga_contrast_row **rows;
} ga_contrast;

GA_API ga_status ga_contrast_create(const ga_report *first, const ga_report *second,
                                    ga_contrast **contrast, ga_error *error);
GA_API void ga_contrast_free(ga_contrast *contrast);

/* ---- Generating and converting -------------------------------------------------------------- */

typedef enum ga_recipe_kind {
    GA_RECIPE_ZEROS = 0,
    GA_RECIPE_ONES,
    GA_RECIPE_IDENTITY,
    GA_RECIPE_RAMP,    /* `start`, then `step` more in each cell, row by row */
    GA_RECIPE_UNIFORM, /* as rand: strictly between 0 and 1 */
    GA_RECIPE_NORMAL,  /* as randn */
    GA_RECIPE_HILBERT
} ga_recipe_kind;

typedef struct ga_recipe {
    size_t size;
    ga_recipe_kind kind;
    ga_shape shape;
    double start, step;
    uint64_t seed;
    uint64_t draw; /* as an expression's first, second... call of rand or randn, from 0 */
} ga_recipe;
#define GA_RECIPE_INIT                                                                             \
    {                                                                                              \
        sizeof(ga_recipe), GA_RECIPE_ZEROS, {1, 1, GA_FLOAT64}, 1, 1, 0, 0                         \
    }

/* The values are real whatever the type; int32 rounds and saturates them. */
GA_API ga_status ga_matrix_generate(const ga_recipe *recipe, const ga_observer *observer,
                                    ga_matrix **matrix, ga_error *error);

#define GA_RECIPE_TEXT_SIZE 256

/* Refuses values that the type cannot hold. Gives an expression that makes the same cells, or ""
 * if that would take a seed. */
GA_API ga_status ga_recipe_check(const ga_recipe *recipe, char expression[GA_RECIPE_TEXT_SIZE],
                                 ga_error *error);

/* Unlike ga_matrix_convert, gives exactly `dtype`, keeps the labels, and notes any rounding.
 * Refuses to drop an imaginary part that is not 0. */
GA_API ga_status ga_matrix_retype(const ga_matrix *matrix, ga_dtype dtype,
                                  const ga_observer *observer, ga_matrix **converted,
                                  ga_error *error);

/* ---- Blocks of cells ------------------------------------------------------------------------ */

typedef struct ga_area { /* a block of cells */
    int64_t row, col, rows, cols;
} ga_area;

/* Reads a place in the matrix, counted from 1: "17, 803", "17", "1:10, end" or ":, 2". */
GA_API ga_status ga_area_parse(const ga_matrix *matrix, const char *text, ga_area *block,
                               ga_error *error);

/* As ga_summarize; of complex cells, the magnitudes. */
GA_API ga_status ga_area_summarize(const ga_matrix *matrix, ga_area block,
                                   const ga_observer *observer, ga_summary *summary,
                                   ga_error *error);
/* The colour of a value in a heat map that spans `scale`. */
GA_API uint32_t ga_summary_colour(ga_summary scale, double value);

typedef enum ga_notation {
    GA_NOTATION_TABS = 0, /* a line for each row, as spreadsheets copy */
    GA_NOTATION_MATLAB    /* [1 2; 3 4] */
} ga_notation;
GA_API ga_notation ga_notation_of(const char *text); /* by how it begins */
#define GA_MAX_TEXT_CELLS 2000000

/* Writes the fewest digits that read back exactly, and refuses more than GA_MAX_TEXT_CELLS. The
 * caller frees `*text` with free(). */
GA_API ga_status ga_area_text(const ga_matrix *matrix, ga_area block, ga_notation notation,
                              const ga_observer *observer, char **text, ga_error *error);

/* Reads either notation, or rows with another usual separator, as float64 or complex128. Unlike
 * ga_read it skips nothing, so every cell keeps its place; an empty one is NaN. `decimal` is '.',
 * ',' or 0 to detect it. */
GA_API ga_status ga_cells_parse(const char *text, char decimal, const ga_observer *observer,
                                ga_matrix **cells, ga_error *error);

/* ---- Edits ---------------------------------------------------------------------------------- */

typedef enum ga_edit_kind {
    /* Writes `cells` from the block's corner, and repeats them if they divide the block. The matrix
     * grows by zeros where they reach past its edge. */
    GA_EDIT_PASTE = 0,
    /* Writes `value`, and `step` more in each further row; in a single row, each further column. */
    GA_EDIT_FILL,
    GA_EDIT_FILL_DOWN,   /* repeats the block's first row; into a single row, the one above */
    GA_EDIT_FILL_RIGHT,  /* the same for columns */
    GA_EDIT_INSERT_ROWS, /* of zeros, which become the block's rows */
    GA_EDIT_INSERT_COLS,
    GA_EDIT_DELETE_ROWS,
    GA_EDIT_DELETE_COLS
} ga_edit_kind;

typedef struct ga_edit_spec {
    size_t size;
    ga_edit_kind kind;
    ga_area block;
    const ga_matrix *cells;
    ga_scalar value;
    double step;
} ga_edit_spec;
#define GA_EDIT_SPEC_INIT                                                                          \
    {                                                                                              \
        sizeof(ga_edit_spec), GA_EDIT_PASTE, {0, 0, 1, 1}, NULL, {0, 0}, 0                         \
    }

/* A change to any matrix of one shape and type. Making one touches no cell. */
typedef struct ga_edit ga_edit;
GA_API ga_status ga_edit_create(ga_shape shape, const ga_edit_spec *spec, ga_edit **edit,
                                ga_error *error);
GA_API void ga_edit_free(ga_edit *edit);

/* Edits as ga_matrix_edit does, and labels follow their rows and columns. Refuses a value that the
 * type cannot hold. A failure or a stop leaves the matrix as it was. `*inverse` undoes the edit,
 * and holds just the cells that were overwritten or deleted. */
GA_API ga_status ga_edit_apply(const ga_edit *edit, ga_matrix **matrix, const ga_observer *observer,
                               ga_edit **inverse, ga_error *error);

GA_API ga_area ga_edit_area(const ga_edit *edit);  /* where it shows, once it is applied */
GA_API int64_t ga_edit_bytes(const ga_edit *edit); /* the memory that it holds */
/* About how many bytes it would move now, which tells a quick edit from a slow one. */
GA_API int64_t ga_edit_cost(const ga_edit *edit, const ga_matrix *matrix);

/* ---- Workspaces ------------------------------------------------------------------------------ */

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
} ga_workspace_request;

typedef struct ga_workspace_run {
    size_t size;
    const ga_workspace_request *request; /* needed */
    const ga_comparison *comparison;     /* needed; with all its matrices, or none */
    const char *result_name;             /* needed */
    ga_shape shape;                      /* of the result */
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
} ga_workspace;

#define GA_DEFAULT_HISTORY_BYTES ((int64_t)512 << 20)

/* Cells that only the runs hold take at most `history_bytes`: the newest runs are served first, and
 * a note counts those left without. A failure leaves an existing file whole. */
GA_API ga_status ga_workspace_write(const char *path, const ga_workspace *workspace,
                                    int64_t history_bytes, const ga_observer *observer,
                                    ga_error *error);
/* Checks all that it reads, runs nothing and opens no other file. A matrix that several held is
 * one matrix again; retain it to keep it past ga_workspace_free. */
GA_API ga_status ga_workspace_read(const char *path, const ga_observer *observer,
                                   ga_workspace **workspace, ga_error *error);
GA_API void ga_workspace_free(ga_workspace *workspace); /* one that ga_workspace_read gave */

/* ---- Checking the set-up -------------------------------------------------------------------- */

typedef enum ga_health {
    GA_HEALTH_GOOD = 0,
    GA_HEALTH_ABSENT,   /* only a GPU would need it, and there is no sign of one */
    GA_HEALTH_DOUBTFUL, /* it works, but badly */
    GA_HEALTH_FAILED
} ga_health;
GA_API const char *ga_health_name(ga_health health); /* "ok", "absent", "doubtful", "failed" */

typedef struct ga_symptom {
    char device[128]; /* the id of the one that it is about */
    char name[64];    /* "Driver", "cuBLAS" */
    ga_health health;
    char sentence[1024]; /* what was found */
    char remedy[512];    /* how to mend it; empty if it is good, or if `sentence` tells */
} ga_symptom;

typedef struct ga_checkup {
    ga_health health; /* the worst of the symptoms */
    char headline[256];
    size_t count;
    ga_symptom **symptoms; /* those of one device follow each other */
} ga_checkup;

/* Tries workers, driver, toolkit and libraries on small jobs whose results it checks, and measures
 * the transfer rates. `device` is the only one to try, or NULL for all of this computer's. What is
 * wrong with the set-up is no failure of this call. */
GA_API ga_status ga_doctor(ga_session *session, const char *device, const ga_observer *observer,
                           ga_checkup **checkup, ga_error *error);
GA_API void ga_checkup_free(ga_checkup *checkup);

/* What the command line prints. The caller frees `*text` with free(). */
GA_API ga_status ga_checkup_text(const ga_checkup *checkup, char **text, ga_error *error);
GA_API ga_status ga_checkup_json(const ga_checkup *checkup, char **text, ga_error *error);

#ifdef __cplusplus
}
#endif
#endif
