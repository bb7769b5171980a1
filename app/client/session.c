#include "client/session.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

ga_status ga_session_create(ga_session **session, ga_error *error)
{
    *session = calloc(1, sizeof **session);
    return *session ? GA_OK : ga_fail_memory(error, sizeof **session);
}

void ga_session_free(ga_session *session)
{
    if (!session)
        return;
    while (session->links) {
        ga_link *link = session->links;
        session->links = link->next;
        ga_link_free(link);
    }
    free(session);
}

ga_status ga_session_link(ga_session *session, const char *id, ga_link **link, ga_error *error)
{
    for (*link = session->links; *link; *link = (*link)->next)
        if (strcmp((*link)->key, id) == 0)
            return GA_OK;
    GA_TRY(ga_link_create(id, link, error));
    (*link)->next = session->links;
    session->links = *link;
    return GA_OK;
}

ga_status ga_session_device_link(ga_session *session, const char *device, ga_link **link,
                                 ga_error *error)
{
    char id[128];
    ga_print(id, sizeof id, "%.*s", (int)strcspn(device, "@"), device);
    return ga_session_link(session, id, link, error);
}

void ga_session_warm_up(ga_session *session, const char *device)
{
    ga_link *link = NULL;
    if (ga_session_device_link(session, device ? device : "cuda:0", &link, NULL) == GA_OK)
        ga_link_start(link, NULL);
}
