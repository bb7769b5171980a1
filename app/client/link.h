/* The client's hold on one worker: starting it, talking to it, and ending it. After a fault or a
 * cancel the worker is gone, and the next request starts another. */
#ifndef GA_CLIENT_LINK_H
#define GA_CLIENT_LINK_H

#include "platform/process.h"
#include "wire/messages.h"

typedef struct ga_link {
    struct ga_link *next;
    char key[32];    /* "cuda:0" */
    const char *id;  /* the same, for people */
    char backend[8]; /* "cuda" */
    char index[12];  /* "0" */
    ga_process process;
    ga_process dying; /* killed, and not yet reaped */
    bool has_greeted;
    ga_channel channel;
    ga_frame frame;
    ga_matrix *results[2]; /* the latest, to be reused once nobody else holds them */

    /* The request in progress */
    const ga_observer *observer;
    char stage[GA_STAGE_SIZE];
    double fraction;
    ga_inspection *inspection; /* receives that of a user's kernel; else NULL */
} ga_link;

/* Not a device: a CUDA worker that opens none. Users cannot name it, since an id ends at an @. */
#define GA_COMPILER_ID "@compiler"

ga_status ga_link_create(const char *id, ga_link **link, ga_error *error);
void ga_link_free(ga_link *link);

/* Starts the worker unless it is running, without waiting for it. */
ga_status ga_link_start(ga_link *link, ga_error *error);
/* Begins a request: waits until the worker is ready. `observer` follows the request. */
ga_status ga_link_connect(ga_link *link, const ga_observer *observer, ga_error *error);
/* Turns the outcome of a transfer into a status, and ends the worker unless it succeeded. */
ga_status ga_link_check(ga_link *link, ga_transfer state, ga_error *error);
/* Waits for a frame of `type`, passing progress and notes on, and leaves it in `link->frame`. */
ga_status ga_link_await(ga_link *link, ga_frame_type type, ga_error *error);
/* Ends the worker if `link->frame` turned out to be broken. */
ga_status ga_link_check_frame(ga_link *link, ga_error *error);

#endif
