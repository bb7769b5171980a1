/* What clients and workers say to each other about a user's own kernel. */
#ifndef GA_WIRE_USER_KERNEL_H
#define GA_WIRE_USER_KERNEL_H

#include "wire/frame.h"

enum {
    GA_MAX_SOURCE_BYTES = 1 << 20,
    GA_MAX_LOG_BYTES = 256 << 10,
    GA_MAX_PTX_BYTES = 3 << 20,
    GA_MAX_PRINTED_BYTES = 256 << 10,
    GA_MAX_PARAMETERS = 64,
    GA_SYMBOL_SIZE = 1024
};

/* Signalling NaN, as float32 and in pairs as float64, so that reading one spoils a result, and
 * even adding to one changes it. A result's own poison is all ones. */
#define GA_GUARD_WORD                                                                              \
    0x7FF5A500U /* plus the buffer's number, so that a copy from another's shows */
#define GA_SHARED_POISON_WORD 0x7FF6B600U

/* A text that is read from a frame is the receiver's to free. */

typedef struct ga_user_source {
    char *text;
    bool fast_math;
    int32_t architecture; /* 0: the device's */
} ga_user_source;

typedef struct ga_compilation {
    bool has_succeeded;
    int32_t architecture;
    char *log, *ptx;
} ga_compilation;

/* A job's buffers are its leaves, then its result. */
enum { GA_NO_BUFFER = -1, GA_START_POISONED = -1, GA_START_ZEROED = -2 };

typedef struct ga_user_argument {
    int32_t buffer;
    int64_t bits; /* of a number, from the lowest up */
} ga_user_argument;

/* Takes the place of a job's steps. */
typedef struct ga_user_launch {
    ga_user_source source;
    char symbol[GA_SYMBOL_SIZE];
    int32_t grid[2], block[2], shared_bytes;
    int32_t start; /* of the result: one of the two above, or the leaf that it is a copy of */
    double limit_ms;
    int32_t argument_count;
    ga_user_argument arguments[GA_MAX_PARAMETERS];
} ga_user_launch;

/* Cells that a kernel wrote and should not have. */
typedef struct ga_damage {
    int32_t buffer;
    int64_t count;
    int64_t first; /* as an index into the buffer */
} ga_damage;

/* What a launch with poison did besides its result. */
typedef struct ga_inspection {
    ga_damage stray, changed; /* round the last buffer that has any, and in an input */
    char *printed;
} ga_inspection;

void ga_message_user_source(ga_frame *frame, ga_user_source *source);
void ga_message_compilation(ga_frame *frame, ga_compilation *compilation);
void ga_message_user_launch(ga_frame *frame, ga_user_launch *launch);
void ga_message_inspection(ga_frame *frame, ga_inspection *inspection);

#endif
