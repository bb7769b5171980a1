#include "runtime/payload.h"

#include "core/matrix.h"

#include <stdlib.h>
#include <string.h>

typedef struct ga_payload_item {
    ga_transfer_mode mode;
    size_t bytes;
} ga_payload_item;

typedef struct receiver {
    ga_payload *payload;
    ga_frame *frame;
    int handles_used;
    bool poison;
    ga_error *error;
} receiver;

static ga_status fail_lost(ga_error *error)
{
    return ga_fail(error, GA_DEVICE_FAILED, "A matrix did not reach the worker.");
}

/* A large one is mapped like a client's own, so that it too is pinned on its second use. */
static ga_status open_slot(receiver *in, ga_matrix_transfer transfer, ga_shape shape, void **cells)
{
    ga_matrix **kept = &in->payload->slots[transfer.slot];
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    if (!*kept && transfer.mode == GA_INTO_SLOT)
        GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, kept, in->error));
    if (!*kept || ga_matrix_bytes(*kept) != bytes)
        return fail_lost(in->error);
    *cells = (*kept)->cells;
    const int handle = (*kept)->shared.data ? ga_shared_hold(&(*kept)->shared) : -1;
    if (handle < 0)
        return GA_OK;
    const int copy = ga_handle_copy(handle);
    ga_shared_let_go(&(*kept)->shared);
    return ga_mappings_open(in->payload->mappings, copy, bytes, cells, in->error);
}

static ga_status receive_matrix(receiver *in, ga_shape shape, bool is_input)
{
    ga_payload *payload = in->payload;
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    ga_matrix_transfer transfer = {0};
    ga_message_transfer(in->frame, &transfer);
    const ga_handles *handles = &in->frame->handles;
    if (in->frame->is_broken ||
        (transfer.mode == GA_BY_HANDLE && in->handles_used == handles->count))
        return fail_lost(in->error);
    payload->items[payload->count] = (ga_payload_item){transfer.mode, bytes};
    void **cells = &payload->cells[payload->count++];
    if (transfer.mode == GA_BY_HANDLE)
        return ga_mappings_open(payload->mappings, handles->items[in->handles_used++], bytes, cells,
                                in->error);
    if (transfer.mode != GA_BY_COPY)
        GA_TRY(open_slot(in, transfer, shape, cells));
    else if (!(*cells = calloc(1, bytes)))
        return ga_fail_memory(in->error, bytes);
    if (!is_input && in->poison && transfer.mode != GA_BY_COPY) /* it may hold the last result */
        memset(*cells, 0xFF, bytes);
    if (is_input && transfer.mode != GA_IN_SLOT &&
        ga_channel_receive(payload->channel, *cells, bytes, NULL) != GA_TRANSFERRED)
        return ga_fail_cancelled(in->error);
    return GA_OK;
}

static void empty_slots(ga_payload *payload, int64_t kept)
{
    for (int slot = 0; slot < GA_SLOTS; slot++) {
        if (kept >> slot & 1)
            continue;
        ga_matrix_release(payload->slots[slot]);
        payload->slots[slot] = NULL;
    }
}

static ga_status begin_job(ga_payload *payload, ga_frame *frame, size_t most, ga_error *error)
{
    empty_slots(payload, ga_field_integer(frame, 0, 0, INT64_MAX));
    payload->mappings->job++;
    ga_mappings_sweep(payload->mappings, false);
    GA_TRY(ga_allocate(payload->cells, most, error));
    return ga_allocate(payload->items, most, error);
}

ga_status ga_payload_receive_for_launch(ga_payload *payload, ga_frame *frame,
                                        const ga_user_launch *launch, ga_error *error)
{
    const ga_user_buffer *end = launch->buffers + launch->buffer_count;
    receiver in = {payload, frame, 0, false, error};
    GA_TRY(begin_job(payload, frame, (size_t)2 * GA_MAX_PARAMETERS, error));
    for (const ga_user_buffer *buffer = launch->buffers; buffer < end; buffer++)
        if (buffer->is_input)
            GA_TRY(receive_matrix(&in, (ga_shape){1, buffer->cells, buffer->dtype}, true));
    payload->first_output = payload->count;
    for (const ga_user_buffer *buffer = launch->buffers; buffer < end; buffer++)
        if (buffer->is_result)
            GA_TRY(receive_matrix(&in, (ga_shape){1, buffer->cells, buffer->dtype}, false));
    return GA_OK;
}

ga_status ga_payload_receive(ga_payload *payload, ga_frame *frame, const ga_worker_request *request,
                             const ga_graph *graph, ga_error *error)
{
    const ga_query *query = &request->settings.query;
    GA_TRY(
        begin_job(payload, frame, (size_t)graph->leaf_count + GA_FACTORS + GA_MAX_OUTPUTS, error));
    payload->first_output = graph->leaf_count + ga_factor_count(query) + ga_given_count(query);
    receiver in = {payload, frame, 0, request->settings.poison, error};
    for (int32_t id = 0; id < graph->count; id++)
        if (graph->nodes[id].kind == GA_NODE_LEAF)
            GA_TRY(receive_matrix(&in, graph->nodes[id].shape, true));
    for (int which = 0; which < GA_FACTORS; which++)
        if (query->factors[which].rows > 0)
            GA_TRY(receive_matrix(&in, query->factors[which], true));
    ga_shape outputs[GA_MAX_OUTPUTS];
    const int count = frame->type == GA_FRAME_SCRIPT
                          ? 0
                          : ga_output_shapes(query, ga_graph_result(graph)->shape, outputs);
    for (int i = 0; i < count; i++)
        GA_TRY(receive_matrix(&in, outputs[i], payload->count < payload->first_output));
    return GA_OK;
}

bool ga_payload_send_outputs(const ga_payload *payload)
{
    for (int32_t i = payload->first_output; i < payload->count; i++)
        if (payload->items[i].mode != GA_BY_HANDLE &&
            ga_channel_send(payload->channel, payload->cells[i], payload->items[i].bytes, NULL) !=
                GA_TRANSFERRED)
            return false;
    return true;
}

void ga_payload_end_job(ga_payload *payload)
{
    for (int32_t i = 0; i < payload->count; i++)
        if (payload->items[i].mode == GA_BY_COPY)
            free(payload->cells[i]);
    free(payload->cells);
    free(payload->items);
    payload->cells = NULL;
    payload->items = NULL;
    payload->count = 0;
}
