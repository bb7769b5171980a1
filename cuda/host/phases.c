/* Ordering and timing. Each phase has a stream of its own, so its events measure nothing else; a
 * lane is a chain of events across those streams. */
#include "host/context.h"

cudaError_t ga_phases_create(ga_context *context)
{
    for (int phase = 0; phase < GA_PHASE_COUNT; phase++)
        cudaStreamCreateWithFlags(&context->streams[phase], cudaStreamNonBlocking);
    for (int i = 0; i < GA_INTERVALS; i++) {
        cudaEventCreate(&context->intervals[i].start);
        cudaEventCreate(&context->intervals[i].stop);
    }
    context->stream = context->streams[GA_KERNEL];
    return cudaGetLastError();
}

static void read_oldest(ga_context *context)
{
    const ga_interval *interval = &context->intervals[context->intervals_read++ % GA_INTERVALS];
    float ms = 0;
    cudaEventSynchronize(interval->stop);
    cudaEventElapsedTime(&ms, interval->start, interval->stop);
    context->ms[interval->phase] += ms;
    for (int lane = 0; lane < GA_MAX_LANES; lane++) /* the event will soon mark something else */
        if (context->lane_ends[lane] == interval->stop)
            context->lane_ends[lane] = NULL;
}

void ga_phase_begin(ga_context *context, ga_phase phase, int lanes)
{
    if (context->intervals_opened - context->intervals_read == GA_INTERVALS)
        read_oldest(context);
    context->phase = phase;
    context->lanes = lanes;
    context->stream = context->streams[lanes == GA_ONLY_LANE ? GA_KERNEL : phase];
    for (int lane = 0; lanes >> lane; lane++)
        if ((lanes >> lane & 1) && context->lane_ends[lane])
            cudaStreamWaitEvent(context->stream, context->lane_ends[lane], 0);
    ga_interval *interval = &context->intervals[context->intervals_opened % GA_INTERVALS];
    interval->phase = phase;
    cudaEventRecord(interval->start, context->stream);
}

void ga_phase_end(ga_context *context)
{
    ga_batch_launch(context);
    const ga_interval *interval = &context->intervals[context->intervals_opened++ % GA_INTERVALS];
    cudaEventRecord(interval->stop, context->stream);
    for (int lane = 0; context->lanes >> lane; lane++)
        if (context->lanes >> lane & 1)
            context->lane_ends[lane] = interval->stop;
}

void ga_phase_stamp(ga_context *context, int slot)
{
    ga_batch_launch(context);
    if (!context->stamps[slot])
        cudaEventCreate(&context->stamps[slot]);
    cudaEventRecord(context->stamps[slot], context->stream);
}

double ga_phase_between(ga_context *context, int first, int second)
{
    float ms = 0;
    cudaEventSynchronize(context->stamps[second]);
    cudaEventElapsedTime(&ms, context->stamps[first], context->stamps[second]);
    return ms;
}

/* The runtime remembers a failure of any call above until it is asked here. */
ga_status ga_phases_finish(ga_context *context, ga_outcome *outcome, ga_error *error)
{
    while (context->intervals_read < context->intervals_opened)
        read_oldest(context);
    for (int phase = 0; phase < GA_PHASE_COUNT; phase++) {
        outcome->ms[phase] += context->ms[phase];
        context->ms[phase] = 0;
    }
    int saturated = 0;
    if (context->may_saturate)
        cudaMemcpy(&saturated, context->saturated, sizeof saturated, cudaMemcpyDeviceToHost);
    if (saturated)
        cudaMemsetAsync(context->saturated, 0, sizeof saturated, context->streams[GA_KERNEL]);
    context->may_saturate = false;
    outcome->saturated |= saturated != 0;
    return ga_cuda_check(cudaGetLastError(), "the job", error);
}
