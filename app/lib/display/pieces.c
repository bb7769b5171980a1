/* Going through a surface on all cores. */
#include "core/error.h"
#include "display/surface.h"
#include "platform/threads.h"

enum { LEAST_PIECE_CELLS = 1 << 17 };

typedef struct pass {
    int64_t cells;
    ga_piece_task *task;
    void *context;
    const char *stage;
    const ga_observer *observer;
} pass;

int ga_piece_count(int64_t cells)
{
    return (int)ga_min(ga_ceil_div(cells, LEAST_PIECE_CELLS), GA_MAX_PIECES);
}

static void do_piece(void *context, int64_t piece)
{
    const pass *p = context;
    const int64_t size = ga_ceil_div(p->cells, ga_piece_count(p->cells));
    p->task(p->context, (int)piece, piece * size, ga_min((piece + 1) * size, p->cells));
}

static bool report(void *context, int64_t started)
{
    const pass *p = context;
    return ga_progress(p->observer, p->stage, (double)started / ga_piece_count(p->cells));
}

ga_status ga_for_pieces(int64_t cells, ga_piece_task *task, void *context, const char *stage,
                        const ga_observer *observer, ga_error *error)
{
    pass p = {cells, task, context, stage, observer};
    return ga_parallel_for(ga_piece_count(cells), do_piece, report, &p) ? GA_OK
                                                                        : ga_fail_cancelled(error);
}
