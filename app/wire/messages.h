/* What clients and workers say to each other. */
#ifndef GA_WIRE_MESSAGES_H
#define GA_WIRE_MESSAGES_H

#include "expr/question.h"
#include "wire/user_kernel.h"

enum { GA_MAX_DEVICES = 64, GA_STAGE_SIZE = 128 };

typedef struct ga_settings {
    ga_question question;
    ga_variant variant;
    int32_t block[2];
    int64_t memory;
    double measure_ms;
    bool poison; /* fill the device's buffers first, so that no stale cell can pass for right */
    ga_user_launch *user_launch; /* or NULL */
} ga_settings;

/* The worker parses the source again, which gives it the shape of every leaf and output. The
 * frame goes on with one flag for each of them: whether the next handle holds its cells. */
typedef struct ga_request {
    ga_settings settings;
    ga_formula source;
} ga_request;

/* On reading, `source` gets text and symbols, and the settings a launch, that ga_request_free
 * releases. */
void ga_message_request(ga_frame *frame, ga_request *request);
void ga_request_free(ga_request *request);

/* The part of a run's record that the worker knows. `total` is its own wall time for one pass. */
void ga_message_record(ga_frame *frame, ga_run_record *record);
void ga_message_device(ga_frame *frame, ga_device *device);
void ga_message_error(ga_frame *frame, ga_error *error);
void ga_message_progress(ga_frame *frame, char stage[GA_STAGE_SIZE], double *fraction);

#endif
