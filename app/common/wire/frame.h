/* Bounded frames, and the fields in them. Numbers are 8 bytes, little-endian.
 *
 * One function describes each message: it writes the fields of an outgoing frame and reads those
 * of a received one. A field that is missing or out of range marks the frame as broken. */
#ifndef GA_WIRE_FRAME_H
#define GA_WIRE_FRAME_H

#include "gpuarith.h"
#include "platform/channel.h"

enum { GA_PROTOCOL_VERSION = 3, GA_MAX_FRAME_BYTES = 4 << 20, GA_MAX_BANNER_BYTES = 64 << 10 };

typedef enum ga_frame_type {
    GA_FRAME_HELLO = 1, /* worker, once ready: the protocol version, then ga_message_hello on a
                           stream, then the language's version */
    GA_FRAME_DEVICES,   /* client: empty; worker: the list */
    GA_FRAME_JOB,       /* client; the cells of unshared inputs follow */
    GA_FRAME_PROGRESS,
    GA_FRAME_NOTE,
    GA_FRAME_ERROR,
    GA_FRAME_DONE,       /* worker; the cells of unshared outputs follow */
    GA_FRAME_COMPILE,    /* of the first release's kernel lab; a worker refuses it */
    GA_FRAME_INSPECTION, /* worker: after a user's kernel, before its job is done or has failed */
    /* The rest need the present version of the language. See scripts.h. */
    GA_FRAME_SCRIPT,    /* client: like a job, but the worker announces the outputs */
    GA_FRAME_GRAPH_JOB, /* client: like a job, with a graph in place of its text */
    GA_FRAME_VALUE,
    GA_FRAME_GRAPH,
    GA_FRAME_TRAIL,
    GA_FRAME_BUILD, /* client: a user's source; worker: its compilation */
    GA_FRAME_LAUNCH /* client: like a job, with a user's code in place of its text */
} ga_frame_type;

/* Starts as all zero and can be used for one message after another. */
typedef struct ga_frame {
    ga_frame_type type;
    bool is_received, is_broken;
    unsigned char *bytes;
    size_t size, capacity, position;
    ga_handles handles; /* received ones are the receiver's to close */
} ga_frame;

void ga_frame_begin(ga_frame *frame, ga_frame_type type);
ga_transfer ga_frame_send(ga_frame *frame, const ga_channel *channel);
/* One line feed, which may stand before any frame and is passed over. */
ga_transfer ga_frame_send_gap(const ga_channel *channel);
/* What is no frame of this protocol arrives as a broken one. */
ga_transfer ga_frame_receive(ga_frame *frame, const ga_channel *channel);
/* The same for the first frame of a stream, which a login may have printed text before. That is
 * left in `skipped` as far as it fits; too much of it makes a broken frame. */
ga_transfer ga_frame_receive_hello(ga_frame *frame, const ga_channel *channel, char *skipped,
                                   size_t size);
void ga_frame_free(ga_frame *frame);

/* Takes the value to write; returns it, or the one read, which lies in [low, high]. */
int64_t ga_field_integer(ga_frame *frame, int64_t value, int64_t low, int64_t high);
void ga_field_int32(ga_frame *frame, int32_t *value);
void ga_field_bool(ga_frame *frame, bool *value);
void ga_field_double(ga_frame *frame, double *value);
void ga_field_amount(ga_frame *frame, double *value); /* finite, and not negative */
void ga_field_bytes(ga_frame *frame, void *bytes, size_t size);
bool ga_frame_has_more(const ga_frame *frame); /* to read */
void ga_field_text(ga_frame *frame, char *text, size_t size);
/* Text that will be shown. It arrives as UTF-8 without controls, whatever was sent. */
void ga_field_words(ga_frame *frame, char *text, size_t size);

#endif
