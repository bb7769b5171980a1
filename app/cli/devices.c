#include "cli/cli.h"

#include "gpuarith.h"

#include <stdio.h>
#include <stdlib.h>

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
    ga_status status = ga_devices(c->session, &c->observer, &list, &c->error);
    if (status != GA_OK)
        return status;
    console_clear_progress(c);
    if (r->json) {
        char *text = NULL;
        status = ga_device_list_json(list, &text, &c->error);
        if (status == GA_OK)
            console_print_json(c, json_loads(text, 0, NULL));
        free(text);
    } else {
        for (size_t i = 0; i < list->count; i++)
            print_device(list->devices[i]);
        if (list->no_gpu_reason)
            printf("\nNo usable GPU. %s\n", list->no_gpu_reason);
    }
    ga_device_list_free(list);
    return status;
}
