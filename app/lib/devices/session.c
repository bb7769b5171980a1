#include "devices/session.h"

#include "core/error.h"
#include "core/printable.h"

#include <stdlib.h>
#include <string.h>

ga_status ga_session_create(ga_session **session, ga_error *error)
{
    return ga_allocate(*session, 1, error);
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
    if (session->kept)
        session->free_kept(session->kept);
    free(session);
}

/* Another thread may have been in the middle of a call, so nothing is freed. */
void ga_session_abandon(ga_session *session)
{
    for (const ga_link *link = session->links; link; link = link->next) {
        if (link->process.descriptor >= 0)
            ga_handle_close(link->process.descriptor);
        if (link->stream.log >= 0)
            ga_handle_close(link->stream.log);
    }
}

static ga_link *find_link(const ga_session *session, const char *id)
{
    ga_link *link = session->links;
    while (link && strcmp(link->address.id, id) != 0)
        link = link->next;
    return link;
}

static ga_status link_to(ga_session *session, const ga_address *address, ga_link **link,
                         ga_error *error)
{
    *link = find_link(session, address->id);
    if (*link)
        return GA_OK;
    GA_TRY(ga_link_create(address, link, error));
    (*link)->next = session->links;
    session->links = *link;
    return GA_OK;
}

static ga_status copy_route_text(const char *text, const char *what, char to[GA_ROUTE_SIZE],
                                 ga_error *error)
{
    if (!text)
        return GA_OK;
    text += strspn(text, " ");
    if (strlen(text) >= GA_ROUTE_SIZE)
        return ga_fail(error, GA_BAD_INPUT, "The %s is longer than %d bytes.", what,
                       GA_ROUTE_SIZE - 1);
    if (text[0] == '-')
        return ga_fail(error, GA_BAD_INPUT, "The %s cannot begin with a minus sign.", what);
    for (const char *at = text; *at; at += ga_printable_length(at))
        if (*at == '\n' || ga_printable_length(at) == 0)
            return ga_fail(error, GA_BAD_INPUT, "The %s must be one line of plain text.", what);
    ga_print(to, GA_ROUTE_SIZE, "%s", text);
    return GA_OK;
}

ga_status ga_route_copy(const ga_route *route, char worker[GA_ROUTE_SIZE],
                        char launcher[GA_ROUTE_SIZE], ga_error *error)
{
    GA_TRY(copy_route_text(route->worker, "worker's path", worker, error));
    return copy_route_text(route->launcher, "launcher", launcher, error);
}

ga_status ga_session_route(ga_session *session, const ga_route *route, ga_error *error)
{
    ga_route known = GA_ROUTE_INIT;
    char unused[2][GA_ROUTE_SIZE];
    ga_options_copy(&known, route);
    GA_TRY(ga_route_copy(&known, unused[0], unused[1], error));
    ga_route_copy(&known, session->worker, session->launcher, NULL);
    known.worker = known.worker ? session->worker : NULL;
    known.launcher = known.launcher ? session->launcher : NULL;
    session->route = known;
    session->preferred[0] = '\0';
    for (ga_link *link = session->links; link; link = link->next)
        link->has_route = false;
    return GA_OK;
}

/* The local CPU gives the references, so it is always started directly. */
static ga_status choose_route(const ga_session *session, ga_link *link, ga_error *error)
{
    ga_device saved = {0};
    if (strcmp(link->id, "cpu") != 0) {
        const ga_status status = ga_saved_device_find(link->id, &saved, error);
        if (status != GA_OK && link->address.host[0])
            return status;
        GA_TRY(ga_route_copy(&session->route, saved.worker, saved.launcher, error));
    }
    ga_link_route(link, saved.worker, saved.launcher, session->route.may_prompt);
    return GA_OK;
}

ga_status ga_session_link(ga_session *session, const char *device, ga_link **link, ga_error *error)
{
    ga_address address;
    GA_TRY(ga_address_parse(device, &address, error));
    GA_TRY(link_to(session, &address, link, error));
    return (*link)->has_route ? GA_OK : choose_route(session, *link, error);
}

ga_status ga_session_compiler_link(ga_session *session, ga_link **link, ga_error *error)
{
    static const ga_address address = {.id = GA_COMPILER_ID, .backend = "cuda", .index = "-1"};
    return link_to(session, &address, link, error);
}

void ga_session_warm_up(ga_session *session, const char *device)
{
    ga_link *link = NULL;
    if (ga_session_link(session, device ? device : "cuda:0", &link, NULL) != GA_OK)
        return;
    /* A GPU that nobody has named is not worth a place in a queue, and a question from ssh would be
     * lost among what the caller prints meanwhile. */
    const bool may_ask = link->address.host[0] && link->stream.may_prompt;
    if (!link->is_streamed || (device && !may_ask))
        ga_link_start(link, NULL);
}

bool ga_session_is_connected(const ga_session *session, const char *id)
{
    ga_link *link = find_link(session, id);
    return link && !ga_process_reap(&link->process, 0, NULL, 0);
}

void ga_session_disconnect(ga_session *session, const char *device)
{
    ga_address address;
    ga_link *link =
        ga_address_parse(device, &address, NULL) == GA_OK ? find_link(session, address.id) : NULL;
    if (!link)
        return;
    ga_link_end(link);
    link->has_route = false;
}
