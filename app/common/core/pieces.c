#include "core/pieces.h"

#include "core/dtype.h"
#include "core/error.h"
#include "platform/threads.h"

typedef struct piece_work {
    int64_t items, size, count;
    ga_piece_task *task;
    void *context;
    const char *stage;
    const ga_observer *observer;
} piece_work;

static void do_piece(void *context, int64_t piece)
{
    const piece_work *w = context;
    w->task(w->context, piece, piece * w->size, ga_min((piece + 1) * w->size, w->items));
}

static bool report(void *context, int64_t started)
{
    const piece_work *w = context;
    return ga_progress(w->observer, w->stage, (double)started / (double)w->count);
}

ga_status ga_for_pieces(int64_t items, int64_t size, ga_piece_task *task, void *context,
                        const char *stage, const ga_observer *observer, ga_error *error)
{
    piece_work w = {items, size, ga_ceil_div(items, size), task, context, stage, observer};
    return ga_parallel_for(w.count, do_piece, report, &w) ? GA_OK : ga_fail_cancelled(error);
}
