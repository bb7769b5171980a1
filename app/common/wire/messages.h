/* What clients and workers say to each other. */
#ifndef GA_WIRE_MESSAGES_H
#define GA_WIRE_MESSAGES_H

#include "expr/query.h"
#include "wire/scripts.h"
#include "wire/user_kernel.h"

enum { GA_MAX_DEVICES = 64, GA_STAGE_SIZE = 128, GA_SLOTS = 63 };

typedef struct ga_settings {
    ga_query query;
    ga_variant variant;
    int32_t block[2];
    int64_t memory;
    double measure_ms;
    bool poison; /* fill the device's buffers first, so that no stale cell can pass for right */
    ga_script_options script;
} ga_settings;

/* The worker parses the source again, which gives it the shape of every leaf and output. The
 * frame goes on with a bit for each slot that the worker must keep, and a transfer for each leaf
 * and output. */
typedef struct ga_worker_request {
    ga_settings settings;
    ga_formula source;
    ga_graph graph; /* of GA_FRAME_GRAPH_JOB */
} ga_worker_request;

/* How a matrix's cells travel. A worker at the end of a stream shares no memory with its client, so
 * it keeps matrices from job to job, in slots that the client manages. */
typedef enum ga_transfer_mode {
    GA_BY_COPY,   /* after the frame */
    GA_BY_HANDLE, /* the frame's next one */
    GA_INTO_SLOT, /* after the frame, and the worker keeps them */
    GA_IN_SLOT    /* not at all */
} ga_transfer_mode;

typedef struct ga_matrix_transfer {
    ga_transfer_mode mode;
    int32_t slot;
} ga_matrix_transfer;

/* The worker's share of a round trip. It follows the record. */
typedef struct ga_service {
    double receiving_ms, working_ms;
} ga_service;

/* On reading, `source` gets text and symbols that ga_worker_request_free releases. */
void ga_message_request(ga_frame *frame, ga_worker_request *request);
void ga_worker_request_free(ga_worker_request *request);

/* The part of a run's record that the worker knows. `total` is its own wall time for one pass. */
void ga_message_record(ga_frame *frame, ga_run_record *record);
void ga_message_transfer(ga_frame *frame, ga_matrix_transfer *transfer);
void ga_message_service(ga_frame *frame, ga_service *service);
/* Only on a stream: how many bytes the worker can keep in its slots between jobs. */
void ga_message_hello(ga_frame *frame, int64_t *keeps_bytes);
void ga_message_device(ga_frame *frame, ga_device *device);
void ga_message_error(ga_frame *frame, ga_error *error);
void ga_message_progress(ga_frame *frame, char stage[GA_STAGE_SIZE], double *fraction);

#endif
