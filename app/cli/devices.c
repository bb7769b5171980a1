/* The commands devices and doctor. */
#include "cli/cli.h"

#include <stdlib.h>

static void print_facts(const ga_device *d)
{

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
    const char *total = BYTES_TEXT(d->memory_total);
    if (d->is_saved)
        printf("        %s of memory; as it was when it was added\n", total);
    else
        printf("        %s of %s free\n", BYTES_TEXT(d->memory_free), total);
    printf("        variants: %s\n", d->variants);
}

static void print_device(const ga_device *d)
{
    const bool is_unknown = d->is_saved && d->memory_total == 0; /* it was written in by hand */
    printf("%-7s %s\n", d->id, is_unknown ? "not asked yet" : d->name);
    if (!is_unknown)
        print_facts(d);
    if (d->worker[0])
        printf("        worker: %s\n", d->worker);
    if (d->launcher[0])
        printf("        launcher: %s\n", d->launcher);
}

ga_status command_devices(console *c, ga_request *r)
{
    if (r->removed_device)
        TRY(ga_device_remove(c->session, r->removed_device, &c->error));
    if (r->added_device) {
        TRY(ga_device_add(c->session, r->added_device, r->route, &c->observer, &c->error));
        /* The route was meant for that device alone. */
        TRY(ga_session_route(c->session, &(ga_route)GA_ROUTE_INIT, &c->error));
    }
    ga_device_list *list = NULL;
    TRY(r->run->device ? ga_device_find(c->session, r->run->device, &c->observer, &list, &c->error)
                       : ga_devices(c->session, &c->observer, &list, &c->error));
    ga_status status = GA_OK;
    console_clear_progress(c);
    if (r->as_json) {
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

ga_status command_doctor(console *c, ga_request *r)
{
    ga_checkup *checkup = NULL;
    char *text = NULL;
    TRY(ga_doctor(c->session, r->run->device, &c->observer, &checkup, &c->error));
    console_clear_progress(c);
    const ga_status status =
        (r->as_json ? ga_checkup_json : ga_checkup_text)(checkup, &text, &c->error);
    if (status == GA_OK && r->as_json)
        console_print_json(c, json_loads(text, 0, NULL));
    else if (status == GA_OK)
        (void)fputs(text, stdout);
    if (checkup->health == GA_HEALTH_FAILED)
        c->exit_status = EXIT_DEVICE;
    free(text);
    ga_checkup_free(checkup);
    return status;
}
