/* A worker behind ssh or a launcher, which talks on its standard input and output: the command that
 * starts it, and what that command says on its way. */
#ifndef GA_DEVICES_STREAM_H
#define GA_DEVICES_STREAM_H

#include "devices/address.h"
#include "platform/process.h"

typedef struct ga_stream {
    char worker[GA_ROUTE_SIZE], launcher[GA_ROUTE_SIZE];
    bool may_prompt;

    int log; /* the command's standard error; -1 while none runs */
    bool has_logged_in;
    char said[1024];  /* the end of the log, since the login */
    char banner[256]; /* the start of what came before the worker's greeting */
} ga_stream;

ga_status ga_stream_start(ga_stream *stream, const ga_address *address, ga_process *process,
                          ga_error *error);
void ga_stream_end(ga_stream *stream); /* reads the rest of the log, and closes it */
/* Takes in what the command has said. Call it often, so that the command never blocks. */
void ga_stream_read_log(ga_stream *stream);
/* What is being waited for, until the worker greets. */
void ga_stream_stage(const ga_stream *stream, const ga_address *address, char *stage, size_t size);
void ga_stream_note_banner(const ga_stream *stream, const ga_address *address,
                           const ga_observer *observer);

/* These explain a failure. `exit_status` is as in ga_process_reap. */
ga_status ga_stream_fail_start(const ga_stream *stream, const ga_address *address,
                               const char *exit_status, ga_error *error);
ga_status ga_stream_fail_banner(const ga_stream *stream, const ga_address *address,
                                ga_error *error);
ga_status ga_stream_fail_later(const ga_stream *stream, const ga_address *address,
                               const char *exit_status, ga_error *error);

#endif
