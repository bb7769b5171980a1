#include "cli/cli.h"
#include "gpuarith.h"

#include <stdlib.h>

ga_status command_doctor(console *c, request *r, int *exit_status)
{
    ga_checkup *checkup = NULL;
    char *text = NULL;
    ga_status status = ga_doctor(c->session, r->run.device, &c->observer, &checkup, &c->error);
    if (status != GA_OK)
        return status;
    console_clear_progress(c);
    status = (r->json ? ga_checkup_json : ga_checkup_text)(checkup, &text, &c->error);
    if (status == GA_OK && r->json)
        console_print_json(c, json_loads(text, 0, NULL));
    else if (status == GA_OK)
        (void)fputs(text, stdout);
    if (checkup->health == GA_HEALTH_FAILED)
        *exit_status = EXIT_DEVICE;
    free(text);
    ga_checkup_free(checkup);
    return status;
}
