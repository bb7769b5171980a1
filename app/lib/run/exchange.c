#include "run/run.h"

#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "core/samples.h"
#include "platform/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 256 << 10, PROGRESS_MS = 50 };

static ga_matrix *matrix_at(const ga_exchange *e, int32_t index)
{
    const int32_t leaves = e->input_count;
    return index < leaves ? e->inputs[index] : e->outputs[index - leaves];
}

ga_status ga_exchange_open(ga_exchange *e, ga_error *error)
{
    if (e->job) {
        e->inputs = e->job->leaves;
        e->input_count = e->job->graph.leaf_count;
    }
    const int32_t leaves = e->input_count;
    const int32_t count = leaves + e->output_count;
    GA_TRY(ga_allocate(e->transfers, count + 1, error));
    if (e->link->is_streamed) {
        e->kept_slots = ga_slots_assign(&e->link->slots, e->inputs, leaves,
                                        e->output_count ? e->outputs[0] : NULL, e->transfers);
        return GA_OK;
    }
    /* Inputs past the limit travel by copy, as does any matrix for which there is no handle. */
    int handles_left = GA_MAX_HANDLES - GA_MAX_OUTPUTS;
    for (int32_t i = count - 1; i >= 0; i--) {
        ga_shared *shared = &matrix_at(e, i)->shared;
        if (shared->data && (i >= leaves || handles_left-- > 0) && ga_shared_hold(shared) >= 0)
            e->transfers[i].mode = GA_BY_HANDLE;
    }
    return GA_OK;
}

void ga_exchange_close(ga_exchange *e)
{
    for (int32_t i = 0; e->transfers && i < e->input_count + e->output_count; i++)
        if (e->transfers[i].mode == GA_BY_HANDLE)
            ga_shared_let_go(&matrix_at(e, i)->shared);
    free(e->transfers);
}

static ga_transfer send_request(ga_exchange *e, const ga_settings *settings)
{
    ga_frame *frame = &e->link->frame;
    ga_frame_begin(frame, !e->job            ? GA_FRAME_LAUNCH
                          : e->job->script   ? GA_FRAME_SCRIPT
                          : e->job->is_audit ? GA_FRAME_GRAPH_JOB
                                             : GA_FRAME_JOB);
    if (e->job)
        ga_message_request(frame, &(ga_worker_request){*settings, e->job->source, e->job->graph});
    else
        ga_message_user_launch(frame, e->launch);
    ga_field_integer(frame, e->kept_slots, 0, INT64_MAX);
    for (int32_t i = 0; i < e->input_count + e->output_count; i++) {
        ga_message_transfer(frame, &e->transfers[i]);
        if (e->transfers[i].mode == GA_BY_HANDLE)
            frame->handles.items[frame->handles.count++] = matrix_at(e, i)->shared.handle;
    }
    return ga_frame_send(frame, &e->link->channel);
}

/* The matrices from `first` up to `end` that travel after a frame, in one direction. */
typedef struct payload {
    int32_t first, end;
    bool is_sent;
    double bytes;
} payload;

static size_t bytes_to_move(const ga_exchange *e, const payload *c, int32_t index)
{
    const ga_transfer_mode mode = e->transfers[index].mode;
    const bool moves = mode != GA_BY_HANDLE && (mode != GA_IN_SLOT || !c->is_sent);
    return moves ? ga_matrix_bytes(matrix_at(e, index)) : 0;
}

static payload payload_of(const ga_exchange *e, int32_t first, int32_t end, bool is_sent)
{
    payload c = {first, end, is_sent, 0};
    for (int32_t i = first; i < end; i++)
        c.bytes += (double)bytes_to_move(e, &c, i);
    return c;
}

/* In pieces, since a channel asks the observer only while nothing moves. */
static ga_transfer move_pieces(const ga_exchange *e, const payload *c)
{
    ga_link *link = e->link;
    double asked_at = ga_now_ms();
    double moved = 0;
    ga_transfer state = GA_TRANSFERRED;
    for (int32_t i = c->first; i < c->end; i++) {
        char *cells = matrix_at(e, i)->cells;
        for (size_t left = bytes_to_move(e, c, i); left > 0 && state == GA_TRANSFERRED;) {
            const size_t bytes = left < PIECE_BYTES ? left : PIECE_BYTES;
            link->fraction = moved / c->bytes;
            state = c->is_sent ? ga_channel_send(&link->channel, cells, bytes, NULL)
                               : ga_channel_receive(&link->channel, cells, bytes, NULL);
            cells += bytes;
            left -= bytes;
            moved += (double)bytes;
            if (state != GA_TRANSFERRED || ga_now_ms() - asked_at < PROGRESS_MS)
                continue;
            asked_at = ga_now_ms();
            state = ga_link_keep_waiting(link) ? state : GA_ABANDONED;
        }
    }
    return state;
}

static ga_transfer move(const ga_exchange *e, const payload *c)
{
    ga_link *link = e->link;
    char stage[sizeof link->stage];
    memcpy(stage, link->stage, sizeof stage);
    if (link->is_streamed)
        GA_PRINT(link->stage, c->is_sent ? "Sending %s to %s" : "Receiving %s from %s",
                 ga_bytes_text(c->bytes), link->id);
    const ga_transfer state = move_pieces(e, c);
    memcpy(link->stage, stage, sizeof stage);
    link->fraction = -1;
    return state;
}

static void leave_in_slots(ga_exchange *e)
{
    e->kept_slots = INT64_MAX;
    for (int32_t i = 0; i < e->input_count + e->output_count; i++)
        if (e->transfers[i].mode == GA_INTO_SLOT)
            e->transfers[i].mode = GA_IN_SLOT;
}

ga_status ga_exchange_run(ga_exchange *e, const ga_settings *settings, ga_run_record *record,
                          ga_error *error)
{
    ga_link *link = e->link;
    const int32_t leaves = e->input_count;
    const payload there = payload_of(e, 0, leaves + ga_given_count(&settings->query), true);
    const payload back = payload_of(e, there.end, leaves + e->output_count, false);
    const double start = ga_now_ms();
    ga_transfer state = send_request(e, settings);
    if (link->frame.is_broken) { /* so nothing was sent, and no answer will come */
        ga_link_end(link);
        return ga_fail(error, GA_BAD_INPUT, "The job is too large to be sent to %s.", link->id);
    }
    if (state == GA_TRANSFERRED)
        state = move(e, &there);
    leave_in_slots(e);
    if (state != GA_HUNG_UP) /* else the worker may have said why, which is the better message */
        GA_TRY(ga_link_check(link, state, error));
    GA_TRY(ga_link_await(link, GA_FRAME_DONE, error));
    ga_service service = {0};
    ga_message_record(&link->frame, record);
    ga_message_service(&link->frame, &service);
    for (int i = 0; e->job && e->job->script && i < GA_MAX_SAMPLES; i++)
        ga_field_amount(&link->frame, &record->total_ms[i]);
    e->working_ms = service.working_ms;
    link->frame.is_broken |= settings->query.kind == GA_COMPUTE && record->kernel.samples < 1;
    GA_TRY(ga_link_check_frame(link, error));
    GA_TRY(ga_link_check(link, move(e, &back), error));
    if (link->is_streamed) {
        record->network = ga_time_of_one(fmax(ga_now_ms() - start - service.working_ms, 0));
        record->sent_bytes = there.bytes;
        record->send_ms = there.bytes > 0 ? service.receiving_ms : 0;
    }
    return GA_OK;
}
