/* The plans of the latest segments. A loop gives the same segment pass after pass, unless its
 * counter is part of it. */
#include "runtime/script.h"

#include <string.h>

static void forget(ga_kept_plan *kept)
{
    ga_plan_free(&kept->plan);
    kept->count = 0;
    kept->is_prepared = false;
}

static uint64_t hash_of(const ga_graph *segment)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < (size_t)segment->count * sizeof(ga_node); at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)segment->nodes + at, sizeof word);
        hash += word * (2 * at + 1);
    }
    return hash;
}

static bool is_of(const ga_kept_plan *kept, const ga_graph *segment, uint64_t hash)
{
    const size_t bytes = (size_t)segment->count * sizeof(ga_node);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): padding can only cause a miss
    return kept->hash == hash && kept->count == segment->count &&
           !memcmp(kept->nodes, segment->nodes, bytes);
}

/* Their room is reused, since a loop that misses once misses every time. */
static ga_status keep_nodes(ga_kept_plan *kept, const ga_graph *segment, ga_error *error)
{
    const size_t bytes = (size_t)segment->count * sizeof(ga_node);
    ga_node *nodes = realloc(kept->nodes, bytes);
    if (nodes)
        kept->nodes = memcpy(nodes, segment->nodes, bytes);
    ga_block *blocks = realloc(kept->blocks, (size_t)kept->plan.buffer_count * sizeof *blocks);
    if (blocks)
        kept->blocks = blocks;
    if (!nodes || !blocks)
        return ga_fail_memory(error, bytes);
    kept->count = segment->count;
    return GA_OK;
}

ga_status ga_plan_of(ga_script_device *device, const ga_graph *segment, ga_kept_plan **found,
                     ga_error *error)
{
    const uint64_t hash = hash_of(segment);
    for (int i = 0; i < GA_KEPT_PLANS; i++)
        if (is_of(*found = &device->plans[(device->latest_plan + i) % GA_KEPT_PLANS], segment,
                  hash))
            return GA_OK;
    device->latest_plan = (device->latest_plan + GA_KEPT_PLANS - 1) % GA_KEPT_PLANS;
    ga_kept_plan *kept = *found = &device->plans[device->latest_plan];
    forget(kept);
    kept->hash = hash;
    GA_TRY(ga_plan_create(segment,
                          device->job->settings->variant == GA_NAIVE ? NULL : &device->fusion,
                          &kept->plan, error));
    return keep_nodes(kept, segment, error);
}

void ga_forget_plans(ga_script_device *device)
{
    for (ga_kept_plan *kept = device->plans; kept < device->plans + GA_KEPT_PLANS; kept++) {
        forget(kept);
        free(kept->nodes);
        free(kept->blocks);
    }
}
