#include "devices/slots.h"

#include "core/matrix.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static ga_matrix_transfer find(ga_slots *slots, const ga_slot *wanted)
{
    for (int32_t i = 0; i < GA_SLOTS; i++) {
        ga_slot *slot = &slots->items[i];
        if (slot->bytes == wanted->bytes &&
            memcmp(slot->digest, wanted->digest, sizeof slot->digest) == 0) {
            slot->last_job = slots->job;
            return (ga_matrix_transfer){GA_IN_SLOT, i};
        }
    }
    return (ga_matrix_transfer){GA_BY_COPY, 0};
}

/* Of those that the current job does not use, and that are not empty if `is_full`. Else -1. */
static int32_t find_oldest(const ga_slots *slots, bool is_full)
{
    int32_t oldest = -1;
    for (int32_t i = 0; i < GA_SLOTS; i++) {
        const ga_slot *slot = &slots->items[i];
        if (slot->last_job < (oldest < 0 ? slots->job : slots->items[oldest].last_job) &&
            (slot->bytes > 0 || !is_full))
            oldest = i;
    }
    return oldest;
}

static ga_matrix_transfer place(ga_slots *slots, ga_slot wanted, int64_t *kept)
{
    const ga_matrix_transfer found = find(slots, &wanted);
    const int32_t slot = found.mode == GA_IN_SLOT ? -1 : find_oldest(slots, false);
    if (slot < 0)
        return found;
    wanted.last_job = slots->job;
    slots->items[slot] = wanted;
    *kept &= ~((int64_t)1 << slot);
    return (ga_matrix_transfer){GA_INTO_SLOT, slot};
}

static void keep_to_budget(ga_slots *slots, int64_t *kept)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < GA_SLOTS; i++)
        bytes += (int64_t)slots->items[i].bytes;
    for (int32_t slot = 0; bytes > slots->budget && (slot = find_oldest(slots, true)) >= 0;) {
        bytes -= (int64_t)slots->items[slot].bytes;
        slots->items[slot] = (ga_slot){0};
        *kept &= ~((int64_t)1 << slot);
    }
}

int64_t ga_slots_assign(ga_slots *slots, ga_matrix *const *inputs, int32_t count,
                        const ga_matrix *result, ga_matrix_transfer *transfers)
{
    int64_t kept = INT64_MAX;
    slots->job++;
    /* First those that are there, so that no other takes their place. */
    ga_slot wanted[GA_SLOTS - 1];
    const int32_t placed = count < GA_SLOTS ? count : GA_SLOTS - 1;
    for (int32_t i = 0; i < placed; i++) {
        const size_t bytes = ga_matrix_bytes(inputs[i]);
        const XXH128_hash_t digest = XXH3_128bits(inputs[i]->cells, bytes);
        wanted[i] = (ga_slot){{digest.low64, digest.high64}, bytes, 0};
        find(slots, &wanted[i]);
    }
    if (result)
        transfers[count] = place(slots, (ga_slot){.bytes = ga_matrix_bytes(result)}, &kept);
    for (int32_t i = 0; i < placed; i++)
        transfers[i] = place(slots, wanted[i], &kept);
    keep_to_budget(slots, &kept);
    return kept;
}
