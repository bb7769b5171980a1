#include "runtime/cargo.h"

#include "core/matrix.h"

#include <stdlib.h>
#include <string.h>

typedef struct ga_parcel {
    ga_way way;
    size_t bytes;
} ga_parcel;

typedef struct intake {
    ga_cargo *cargo;
    ga_frame *frame;
    int handles_used;
    bool poison;
    ga_error *error;
} intake;

static ga_status fail_lost(ga_error *error)
{
    return ga_fail(error, GA_DEVICE_FAILED, "A matrix did not reach the worker.");
}

/* A large one is mapped like a client's own, so that it too is pinned on its second use. */
static ga_status open_slot(intake *in, ga_carriage carriage, ga_shape shape, void **cells)
{
    ga_matrix **kept = &in->cargo->slots[carriage.slot];
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    if (!*kept && carriage.way == GA_INTO_SLOT)
        GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, kept, in->error));
    if (!*kept || ga_matrix_bytes(*kept) != bytes)
        return fail_lost(in->error);
    *cells = (*kept)->cells;
    const int handle = (*kept)->shared.data ? ga_shared_hold(&(*kept)->shared) : -1;
    if (handle < 0)
        return GA_OK;
    const int copy = ga_handle_copy(handle);
    ga_shared_let_go(&(*kept)->shared);
    return ga_mappings_open(in->cargo->mappings, copy, bytes, cells, in->error);
}

static ga_status receive_matrix(intake *in, ga_shape shape, bool is_input)
{
    ga_cargo *cargo = in->cargo;
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    ga_carriage carriage = {0};
    ga_message_carriage(in->frame, &carriage);
    const ga_handles *handles = &in->frame->handles;
    if (in->frame->is_broken ||
        (carriage.way == GA_BY_HANDLE && in->handles_used == handles->count))
        return fail_lost(in->error);
    cargo->parcels[cargo->count] = (ga_parcel){carriage.way, bytes};
    void **cells = &cargo->cells[cargo->count++];
    if (carriage.way == GA_BY_HANDLE)
        return ga_mappings_open(cargo->mappings, handles->items[in->handles_used++], bytes, cells,
                                in->error);
    if (carriage.way != GA_BY_COPY)
        GA_TRY(open_slot(in, carriage, shape, cells));
    else if (!(*cells = calloc(1, bytes)))
        return ga_fail_memory(in->error, bytes);
    if (!is_input && in->poison && carriage.way != GA_BY_COPY) /* it may hold the last result */
        memset(*cells, 0xFF, bytes);
    if (is_input && carriage.way != GA_IN_SLOT &&
        ga_channel_receive(cargo->channel, *cells, bytes, NULL) != GA_TRANSFERRED)
        return ga_fail_cancelled(in->error);
    return GA_OK;
}

static void empty_slots(ga_cargo *cargo, int64_t kept)
{
    for (int slot = 0; slot < GA_SLOTS; slot++) {
        if (kept >> slot & 1)
            continue;
        ga_matrix_release(cargo->slots[slot]);
        cargo->slots[slot] = NULL;
    }
}

ga_status ga_cargo_receive(ga_cargo *cargo, ga_frame *frame, const ga_request *request,
                           const ga_graph *graph, ga_error *error)
{
    const ga_question *question = &request->settings.question;
    empty_slots(cargo, ga_field_integer(frame, 0, 0, INT64_MAX));
    cargo->mappings->job++;
    ga_mappings_sweep(cargo->mappings, false);

    const size_t most = (size_t)graph->leaf_count + GA_MAX_OUTPUTS;
    cargo->cells = calloc(most, sizeof *cargo->cells);
    cargo->parcels = calloc(most, sizeof *cargo->parcels);
    if (!cargo->cells || !cargo->parcels)
        return ga_fail_memory(error, most * sizeof *cargo->parcels);
    cargo->first_output = graph->leaf_count + ga_given_count(question);
    intake in = {cargo, frame, 0, request->settings.poison, error};
    for (int32_t id = 0; id < graph->count; id++)
        if (graph->nodes[id].kind == GA_NODE_LEAF)
            GA_TRY(receive_matrix(&in, graph->nodes[id].shape, true));
    ga_shape outputs[GA_MAX_OUTPUTS];
    const int count = ga_output_shapes(question, ga_graph_result(graph)->shape, outputs);
    for (int i = 0; i < count; i++)
        GA_TRY(receive_matrix(&in, outputs[i], cargo->count < cargo->first_output));
    return GA_OK;
}

bool ga_cargo_send_outputs(const ga_cargo *cargo)
{
    for (int32_t i = cargo->first_output; i < cargo->count; i++)
        if (cargo->parcels[i].way != GA_BY_HANDLE &&
            ga_channel_send(cargo->channel, cargo->cells[i], cargo->parcels[i].bytes, NULL) !=
                GA_TRANSFERRED)
            return false;
    return true;
}

void ga_cargo_end_job(ga_cargo *cargo)
{
    for (int32_t i = 0; i < cargo->count; i++)
        if (cargo->parcels[i].way == GA_BY_COPY)
            free(cargo->cells[i]);
    free(cargo->cells);
    free(cargo->parcels);
    cargo->cells = NULL;
    cargo->parcels = NULL;
    cargo->count = 0;
}
