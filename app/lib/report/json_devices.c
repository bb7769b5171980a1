#include "report/json.h"

#include <string.h>

static json_t *words_to_json(const char *text)
{
    json_t *words = json_array();
    while (*text) {
        const size_t length = strcspn(text, " ");
        json_array_append_new(words, json_stringn(text, length));
        text += length + (text[length] == ' ');
    }
    return words;
}

static json_t *triple_to_json(const int32_t triple[3])
{
    return json_pack("[i, i, i]", triple[0], triple[1], triple[2]);
}

static json_t *device_to_json(const ga_device *d)
{
    json_t *object =
        json_pack("{s:s, s:s, s:b, s:I, s:I, s:o}", "id", d->id, "name", d->name, "gpu", d->is_gpu,
                  "memory_total", (json_int_t)d->memory_total, "memory_free",
                  (json_int_t)d->memory_free, "variants", words_to_json(d->variants));
    json_t *more =
        d->is_gpu ? json_pack("{s:o, s:i, s:i, s:o, s:o, s:s, s:s}", "compute_capability",
                              json_sprintf("%d.%d", d->capability_major, d->capability_minor),
                              "multiprocessors", d->multiprocessors, "max_threads_per_block",
                              d->max_threads_per_block, "max_block", triple_to_json(d->max_block),
                              "max_grid", triple_to_json(d->max_grid), "driver_version",
                              d->driver_version, "runtime_version", d->runtime_version)
                  : json_pack("{s:i, s:s}", "threads", d->threads, "blas", d->blas);
    json_object_update(object, more);
    json_decref(more);
    json_object_set_new(object, "saved", json_boolean(d->is_saved));
    json_object_set_new(object, "worker", json_pack("s?", d->worker[0] ? d->worker : NULL));
    json_object_set_new(object, "launcher", json_pack("s?", d->launcher[0] ? d->launcher : NULL));
    return object;
}

json_t *ga_json_devices(const ga_device_list *list)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(devices, device_to_json(list->devices[i]));
    return devices;
}

ga_status ga_device_list_json(const ga_device_list *list, char **text, ga_error *error)
{
    return ga_json_text(json_pack("{s:o, s:s, s:s?}", "devices", ga_json_devices(list), "default",
                                  list->preferred, "no_gpu_reason", list->no_gpu_reason),
                        text, error);
}
