/* One job on its way through the device.
 *
 * Whole (whole.c): every buffer lives on the device; inputs go up, the steps run, the result comes
 * down. On the CPU the inputs and the result are used where they lie.
 * Tiled (tiled.c): every buffer lives on the host, and each step streams through in tiles. */
#ifndef GA_RUNTIME_RUNNER_H
#define GA_RUNTIME_RUNNER_H

#include "runtime/mappings.h"
#include "runtime/peaks.h"
#include "runtime/pool.h"
#include "wire/messages.h"

/* Buffers that are never live together share a block. */
typedef struct ga_memory_layout {
    int32_t *block_of; /* per buffer; -1 for one that stays where the client put it */
    ga_block *blocks;  /* the last is the steps' workspace */
    int32_t count;
    int64_t bytes; /* of all blocks; saturates */
} ga_memory_layout;

typedef struct ga_runner {
    const ga_backend *backend;
    ga_context *context;
    ga_pool *pool;
    ga_mappings *mappings;
    ga_peaks *peaks;
    const ga_settings *settings;
    const ga_observer *observer;
    ga_error *error;
    const ga_graph *graph;

    ga_plan plan;
    void *const *host; /* the cells of each leaf, then of the result */
    ga_memory_layout layout;
    bool is_tiled;
    bool overlaps;      /* it would fit whole, and is tiled to overlap its phases */
    int64_t budget;     /* device bytes that the tiles of a step may take together */
    int64_t tile_limit; /* bytes of one tile, whatever the budget */
    int64_t tiles;
    ga_outcome outcome; /* of the latest pass */
} ga_runner;

/* run.c */
ga_status ga_runner_run(ga_runner *runner, ga_run_record *record);
ga_task ga_runner_task(ga_runner *runner, const ga_step *step, void *workspace);
/* Fills in a record that has its bytes and flops from a first pass, and notes what went amiss. */
void ga_describe_outcome(const ga_outcome *outcome, const ga_settings *settings, bool is_gpu,
                         const ga_observer *observer, ga_run_record *record);
bool ga_is_worth_repeating(const ga_run_record *record, const ga_settings *settings);

/* layout.c */
ga_status ga_layout_create(ga_runner *runner, bool with_client_buffers, int64_t workspace);
void ga_layout_free(ga_memory_layout *layout);
/* A copy of step `index` whose tensors point into the layout or the client's matrices. */
void ga_layout_bind(const ga_runner *runner, int32_t index, ga_step *step);

/* whole.c */
ga_status ga_whole_pass(ga_runner *runner, bool with_transfers, bool cold_cache);

/* tiled.c */
ga_status ga_tiled_check(ga_runner *runner); /* refuses a step that cannot fit */
ga_status ga_tiled_pass(ga_runner *runner);

#endif
