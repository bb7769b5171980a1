/* What clients and workers say to each other about a user's own code. */
#ifndef GA_WIRE_USER_KERNEL_H
#define GA_WIRE_USER_KERNEL_H

#include "wire/frame.h"
#include "wire/variation.h"

enum {
    GA_MAX_SOURCE_BYTES = 1 << 20,
    GA_MAX_FILES_BYTES = 5 << 19,
    GA_MAX_OPTIONS_BYTES = 64 << 10,
    GA_MAX_LOG_BYTES = 256 << 10,
    GA_MAX_PTX_BYTES = 3 << 20,
    GA_MAX_PRINTED_BYTES = 256 << 10,
    GA_MAX_PARAMETERS = 64,
    GA_MAX_KERNEL_RESULTS = 16,
    GA_SYMBOL_SIZE = 1024,
    GA_PROGRAM_LIMITS = 6 /* a whole program, or a run under the sanitizer, gets so many */
};

/* A text that is read from a frame is the receiver's to free. */

typedef enum ga_build_kind {
    GA_BUILD_QUICKLY, /* the kernels, by NVRTC */
    GA_BUILD_KERNELS, /* the same by nvcc, which takes any header */
    GA_BUILD_ALL      /* the host code too, as a shared object */
} ga_build_kind;

#define GA_FILE_END "\x1E"

typedef struct ga_user_source {
    ga_build_kind kind;
    char *text;
    /* Headers and further sources: for each its whole path and its text, both before GA_FILE_END.
     * The worker lays them out under a folder of its own. */
    char *files;
    /* A line for each: I and a folder, D and a definition, l and a library, or S and a source. */
    char *options;
    bool fast_math;
    bool has_lines;       /* for the sanitizer */
    int32_t architecture; /* 0: the device's */
} ga_user_source;

typedef struct ga_compilation {
    bool has_succeeded;
    int32_t architecture;
    char *log, *ptx;
} ga_compilation;

enum { GA_NO_BUFFER = -1 };

/* A pattern is eight bytes that repeat, or the start of those for a smaller cell. */
typedef struct ga_user_buffer {
    int64_t cells;
    ga_dtype dtype;
    bool is_input;         /* it starts as the request's next matrix */
    bool is_result;        /* it ends in the reply's next matrix */
    bool is_unset;         /* else it starts as zeros. Of an input: it is scratch, and may change */
    uint64_t unset, guard; /* the patterns of such a start, and of the zones on both sides */
    ga_variation variation;
    int32_t varies_as; /* the same for all copies of one input */
} ga_user_buffer;

typedef struct ga_user_argument {
    int32_t buffer;
    int64_t bits; /* of a number, from the lowest up; 0 for a null pointer */
    /* Of a variable, which gets so many bytes before each launch. Empty for a parameter. */
    char symbol[GA_SYMBOL_SIZE / 4];
    int64_t bytes;
} ga_user_argument;

typedef enum ga_launch_purpose {
    GA_TO_CHECK,    /* once, between guard zones */
    GA_TO_TIME,     /* again and again on varied inputs; the results are the fastest launch's */
    GA_TO_SANITIZE, /* in a process of its own for each tool, without results */
    GA_TO_RUN_MAIN  /* in a process of its own */
} ga_launch_purpose;

typedef struct ga_user_launch {
    ga_user_source source;
    ga_launch_purpose purpose;
    char symbol[GA_SYMBOL_SIZE]; /* of the kernel or the launcher, or "main" */
    char main_arguments[1024];
    int32_t grid[3], block[3], shared_bytes;
    bool is_cooperative, is_in_host_memory;
    bool starts_afresh; /* with the kernel's __device__ variables as they were at first */
    uint64_t shared_pattern, seed;
    double limit_ms, measure_ms;
    int32_t argument_count, buffer_count;
    ga_user_argument arguments[GA_MAX_PARAMETERS];
    ga_user_buffer buffers[GA_MAX_PARAMETERS];
} ga_user_launch;

/* Cells that a kernel wrote and should not have. */
typedef struct ga_damage {
    int32_t buffer;
    int64_t count;
    int64_t first; /* as an index into the buffer */
} ga_damage;

/* What a launch did besides its results. */
typedef struct ga_inspection {
    ga_damage stray, changed; /* round the last buffer that has any, and in an input */
    int64_t round;            /* of the timed launch whose results these are */
    int64_t cache_bytes;      /* of the device's L2 */
    char *printed;
    /* Lines with tabs between their fields, which lab/check/trace_log.c describes, among those of
     * compute-sanitizer. */
    char *log;
} ga_inspection;

void ga_message_user_source(ga_frame *frame, ga_user_source *source);
void ga_user_source_free(ga_user_source *source);
void ga_message_compilation(ga_frame *frame, ga_compilation *compilation);
void ga_message_user_launch(ga_frame *frame, ga_user_launch *launch);
void ga_message_inspection(ga_frame *frame, ga_inspection *inspection);
int64_t ga_user_buffer_bytes(const ga_user_buffer *buffer);

#endif
