#include "runtime/replies.h"

#include "core/matrix.h"

static ga_status check(ga_transfer state, ga_error *error)
{
    return state == GA_TRANSFERRED
               ? GA_OK
               : ga_fail(error, GA_DEVICE_FAILED, "The worker has lost its client.");
}

static ga_status announce(const ga_replies *replies, ga_value_header *header, ga_error *error)
{
    ga_frame_begin(replies->out, GA_FRAME_VALUE);
    ga_message_value(replies->out, header);
    return check(ga_frame_send(replies->out, replies->channel), error);
}

ga_status ga_reply_open(const ga_replies *replies, ga_value_header header, ga_reply *reply,
                        ga_error *error)
{
    const size_t bytes = (size_t)ga_shape_bytes(header.shape);
    *reply = (ga_reply){header, NULL, false};
    reply->header.labels[1] = NULL;
    if (!ga_labels_copy(header.labels[0], &reply->header.labels[0]) ||
        !ga_labels_copy(header.labels[1], &reply->header.labels[1]))
        return ga_fail_memory(error, ga_labels_bytes(GA_MOST_LABEL_RUNS));
    header.wants_handle =
        replies->mappings && bytes >= GA_SHARED_BYTES && header.number < GA_MAX_HANDLES;
    if (header.wants_handle) {
        GA_TRY(announce(replies, &header, error));
        GA_TRY(check(ga_frame_receive(replies->in, replies->channel), error));
        reply->is_shared = replies->in->handles.count == 1;
    }
    if (reply->is_shared)
        return ga_mappings_open(replies->mappings, replies->in->handles.items[0], bytes,
                                &reply->cells, error);
    reply->cells = calloc(1, bytes + 1);
    return reply->cells ? GA_OK : ga_fail_memory(error, bytes);
}

ga_status ga_reply_close(const ga_replies *replies, ga_reply *reply, ga_status status,
                         ga_error *error)
{
    const size_t bytes = (size_t)ga_shape_bytes(reply->header.shape);
    void *own = reply->is_shared ? NULL : reply->cells;
    if (status == GA_OK && own)
        status = announce(replies, &reply->header, error);
    if (status == GA_OK && own && bytes > 0)
        status = check(ga_channel_send(replies->channel, own, bytes, NULL), error);
    free(own);
    free(reply->header.labels[0]);
    free(reply->header.labels[1]);
    *reply = (ga_reply){0};
    return status;
}

ga_status ga_reply_graph(const ga_replies *replies, const ga_graph *graph, ga_moment at,
                         ga_error *error)
{
    ga_graph sent = *graph;
    ga_frame_begin(replies->out, GA_FRAME_GRAPH);
    ga_message_graph(replies->out, &at, &sent);
    return check(ga_frame_send(replies->out, replies->channel), error);
}

ga_status ga_reply_trail(const ga_replies *replies, const ga_script_trail *trail,
                         const ga_run_record *record, ga_error *error)
{
    ga_script_trail sent = *trail;
    ga_run_record lines = {.lines = record ? record->lines : NULL,
                           .line_count = record ? record->line_count : 0};
    ga_frame_begin(replies->out, GA_FRAME_TRAIL);
    ga_message_trail(replies->out, &sent);
    ga_message_lines(replies->out, &lines);
    return check(ga_frame_send(replies->out, replies->channel), error);
}
