#include "cli/cli.h"

#include <stdio.h>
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
    return object;
}

static void print_device(const ga_device *d)
{
    char total[GA_TEXT_SIZE];
    char unused[GA_TEXT_SIZE];
    printf("%-8s%s\n", d->id, d->name);
    if (d->is_gpu) {
        printf("        compute capability %d.%d, %d multiprocessors\n", d->capability_major,
               d->capability_minor, d->multiprocessors);
        printf("        blocks up to %d×%d×%d and %d threads, grids up to %d×%d×%d\n",
               d->max_block[0], d->max_block[1], d->max_block[2], d->max_threads_per_block,
               d->max_grid[0], d->max_grid[1], d->max_grid[2]);
        printf("        CUDA driver %s, runtime %s\n", d->driver_version, d->runtime_version);
    } else {
        printf("        %d thread%s; %s\n", d->threads, d->threads == 1 ? "" : "s", d->blas);
    }
    printf("        %s of %s free\n", ga_format_bytes((double)d->memory_free, unused),
           ga_format_bytes((double)d->memory_total, total));
    printf("        variants: %s\n", d->variants);
}

// NOLINTNEXTLINE(readability-non-const-parameter): all commands have one signature
ga_status command_devices(console *c, request *r, int *exit_status)
{
    (void)exit_status;
    ga_device_list *list = NULL;
    const ga_status status = ga_devices(c->session, &c->observer, &list, &c->error);
    if (status != GA_OK)
        return status;
    console_clear_progress(c);
    if (r->json) {
        json_t *devices = json_array();
        for (size_t i = 0; i < list->count; i++)
            json_array_append_new(devices, device_to_json(list->devices[i]));
        console_print_json(c, json_pack("{s:o, s:s, s:s?}", "devices", devices, "default",
                                        list->preferred, "no_gpu_reason", list->no_gpu_reason));
    } else {
        for (size_t i = 0; i < list->count; i++)
            print_device(list->devices[i]);
        if (list->no_gpu_reason)
            printf("\nNo usable GPU. %s\n", list->no_gpu_reason);
    }
    ga_device_list_free(list);
    return GA_OK;
}
