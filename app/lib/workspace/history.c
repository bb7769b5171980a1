/* What a front end keeps of its runs, and what it trusts of those from a file. */
#include "core/error.h"
#include "core/matrix.h"
#include "workspace/manifest.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

void ga_history_budget(ga_history_cells *items, size_t count, const ga_matrix *const *held,
                       size_t held_count, int64_t budget)
{
    json_t *paid_for = json_object(); /* a set; where it lacks memory, an input is charged again */
    for (size_t i = 0; i < held_count; i++)
        json_object_set_new(paid_for, ga_matrix_key(held[i]), json_null());
    for (ga_history_cells *item = items; item < items + count; item++) {
        const bool is_free = item->input && json_object_get(paid_for, ga_matrix_key(item->input));
        budget -= is_free ? 0 : item->bytes;
        item->is_kept = is_free || budget >= 0 || item->age == 0;
        if (item->is_kept && item->input)
            json_object_set_new(paid_for, ga_matrix_key(item->input), json_null());
    }
    json_decref(paid_for);
}

static bool is_same_device(const char *a, const char *b)
{
    const size_t length = ga_device_id_length(a);
    return length == ga_device_id_length(b) && strncmp(a, b, length) == 0;
}

ga_status ga_workspace_device_check(const char *device, const char *const *named,
                                    size_t named_count, const ga_device_list *known,
                                    ga_error *error)
{
    for (size_t i = 0; known && i < known->count; i++)
        if (is_same_device(device, known->devices[i]->id))
            return GA_OK;
    for (size_t i = 0; i < named_count; i++)
        if (strstr(device, "ssh://") == device && is_same_device(device, named[i]))
            return ga_fail(error, GA_BAD_INPUT,
                           "The workspace names %.*s, which is not among your devices.",
                           (int)ga_device_id_length(device), device);
    return GA_OK;
}
