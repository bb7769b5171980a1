#include "io/progress.h"

#include "core/error.h"
#include "platform/threads.h"

enum { REPORT_EVERY_MS = 50 };

bool ga_meter_tick(ga_meter *meter, double fraction)
{
    const double now = ga_now_ms();
    if (now < meter->due_ms)
        return true;
    meter->due_ms = now + REPORT_EVERY_MS;
    return ga_progress(meter->observer, meter->stage, fraction);
}

typedef struct metered_work {
    ga_meter *meter;
    double from, step;
    void (*piece)(void *, int64_t);
    void *context;
} metered_work;

static void run_piece(void *context, int64_t index)
{
    const metered_work *work = context;
    work->piece(work->context, index);
}

static bool report(void *context, int64_t started)
{
    const metered_work *work = context;
    return ga_meter_tick(work->meter, work->from + work->step * (double)(started - 1));
}

ga_status ga_meter_run(ga_meter *meter, double from, double to, int64_t count,
                       void (*piece)(void *, int64_t), void *context, ga_error *error)
{
    metered_work work = {meter, from, (to - from) / (double)count, piece, context};
    if (!ga_meter_tick(meter, from) || !ga_parallel_for(count, run_piece, report, &work))
        return ga_fail_cancelled(error);
    return GA_OK;
}
