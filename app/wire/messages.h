/* What clients and workers say to each other. */
#ifndef GA_WIRE_MESSAGES_H
#define GA_WIRE_MESSAGES_H

#include "expr/graph.h"
#include "wire/frame.h"

enum { GA_MAX_DEVICES = 64, GA_STAGE_SIZE = 128 };

typedef enum ga_purpose {
    GA_COMPUTE,  /* one output: the result */
    GA_REFERENCE /* the outputs below; the last only for a result of double precision */
} ga_purpose;
enum { GA_REFERENCE_VALUE, GA_REFERENCE_ALLOWED, GA_REFERENCE_REMAINDER, GA_MAX_OUTPUTS };

/* The shapes of a job's outputs. Returns how many there are. */
int ga_output_shapes(ga_purpose purpose, ga_shape result, ga_shape shapes[GA_MAX_OUTPUTS]);

typedef struct ga_settings {
    ga_purpose purpose;
    ga_model model; /* of a reference */
    ga_variant variant;
    int32_t block[2];
    int64_t memory;
    double measure_ms;
    bool poison; /* fill the device's buffers first, so that no stale cell can pass for right */
} ga_settings;

/* The worker parses the source again, which gives it the shape of every leaf and output. The
 * frame goes on with one flag for each of them: whether the next handle holds its cells. */
typedef struct ga_request {
    ga_settings settings;
    ga_source source;
} ga_request;

/* On reading, `source` gets text and symbols that ga_request_free releases. */
void ga_message_request(ga_frame *frame, ga_request *request);
void ga_request_free(ga_request *request);

/* The part of a run's record that the worker knows. `total` is its own wall time for one pass. */
void ga_message_record(ga_frame *frame, ga_run_record *record);
void ga_message_device(ga_frame *frame, ga_device *device);
void ga_message_error(ga_frame *frame, ga_error *error);
void ga_message_progress(ga_frame *frame, char stage[GA_STAGE_SIZE], double *fraction);

#endif
