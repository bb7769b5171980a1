/* What is said about a script's run, besides all that is said about any job's.
 *
 * Only the worker can know a script's matrices, so it announces each in a GA_FRAME_VALUE. The cells
 * follow the frame, unless it asks for a handle: the client then answers with a frame of the same
 * type, which has a handle if one can be had. Without one, the worker announces the matrix again.
 */
#ifndef GA_WIRE_SCRIPTS_H
#define GA_WIRE_SCRIPTS_H

#include "expr/label_lists.h"
#include "script/executor.h"
#include "wire/frame.h"

typedef enum ga_auditing {
    GA_NO_AUDIT,
    GA_BRIEF_AUDIT,   /* a few runs of each line */
    GA_THOROUGH_AUDIT /* every run, while that is cheap */
} ga_auditing;

typedef struct ga_script_options {
    bool keeps_variables;
    ga_auditing
        auditing; /* such a run gives a graph and its matrices for each audit, and no more */
    ga_path path; /* for the reference to follow */
    int32_t flips;
} ga_script_options;

/* The matrices of a reply are numbered. A reference has GA_MAX_OUTPUTS numbers for each output, and
 * an audit's graph is followed by its leaves and its result. */
enum { GA_MOST_SENT_VALUES = 1 << 20, GA_MOST_SENT_NODES = 1 << 14 };
typedef struct ga_value_header {
    int32_t number;
    ga_run_variable variable; /* without its matrix */
    ga_shape shape;
    bool wants_handle;
    int32_t pages;        /* as in a matrix */
    ga_labels *labels[2]; /* of its rows and its columns; the receiver frees them */
} ga_value_header;

/* On reading, these allocate what their last argument points to, for the caller to free. */
void ga_message_script(ga_frame *frame, ga_formula *source, ga_script_options *options);
void ga_message_graph(ga_frame *frame, ga_moment *at, ga_graph *graph);
void ga_message_trail(ga_frame *frame, ga_script_trail *trail);
void ga_message_lines(ga_frame *frame, ga_run_record *record); /* follows the trail */
void ga_field_labels(ga_frame *frame, ga_labels **labels);

void ga_field_pages(ga_frame *frame, int32_t *pages, int64_t rows);
void ga_message_value(ga_frame *frame, ga_value_header *header);

#endif
