/* The commands devices and doctor. */
#include "cli/cli.h"

#include <stdlib.h>

static void print_facts(const ga_device *d)
{
    char total[GA_TEXT_SIZE];
    char unused[GA_TEXT_SIZE];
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
    ga_format_bytes((double)d->memory_total, total);
    if (d->is_saved)
        printf("        %s of memory; as it was when it was added\n", total);
    else
        printf("        %s of %s free\n", ga_format_bytes((double)d->memory_free, unused), total);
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

static ga_status change_and_list(console *c, const ga_request *r, ga_device_list **list)
{
    ga_status status =
        r->removed_device ? ga_device_remove(c->session, r->removed_device, &c->error) : GA_OK;
    if (status == GA_OK && r->added_device)
        status = ga_device_add(c->session, r->added_device, r->route, &c->observer, &c->error);
    if (status == GA_OK && r->added_device) /* the route was meant for that device alone */
        status = ga_session_route(c->session, &(ga_route)GA_ROUTE_INIT, &c->error);
    if (status != GA_OK)
        return status;
    return r->run->device
               ? ga_device_find(c->session, r->run->device, &c->observer, list, &c->error)
               : ga_devices(c->session, &c->observer, list, &c->error);
}

ga_status command_devices(console *c, ga_request *r)
{
    ga_device_list *list = NULL;
    ga_status status = change_and_list(c, r, &list);
    if (status != GA_OK)
        return status;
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
    ga_status status = ga_doctor(c->session, r->run->device, &c->observer, &checkup, &c->error);
    if (status != GA_OK)
        return status;
    console_clear_progress(c);
    status = (r->as_json ? ga_checkup_json : ga_checkup_text)(checkup, &text, &c->error);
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
