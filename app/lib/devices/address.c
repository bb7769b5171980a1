#include "devices/address.h"

#include "core/error.h"
#include "core/printable.h"

#include <stdlib.h>
#include <string.h>

#define SCHEME "ssh://"
#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "._-"

/* Room for "@variant" in every text that holds an id. */
enum { LONGEST_ID = GA_ID_SIZE - 16 };

static const char has_password[] = "It cannot hold a password: ssh uses your keys, or asks";

static bool is_remote(const char *device)
{
    return strncmp(device, SCHEME, strlen(SCHEME)) == 0;
}

size_t ga_device_id_length(const char *device)
{
    const char *path = is_remote(device) ? strchrnul(device + strlen(SCHEME), '/') : device;
    return (size_t)(strchrnul(path, '@') - device);
}

static bool is_made_of(const char *text, const char *characters)
{
    return text[0] && text[0] != '-' && text[strspn(text, characters)] == '\0';
}

static bool read_device(const char *name, ga_address *address)
{
    const bool is_cuda = strncmp(name, "cuda:", 5) == 0;
    const char *index = is_cuda ? name + 5 : "0";
    address->backend = is_cuda ? "cuda" : "cpu";
    GA_PRINT(address->index, "%s", index);
    return is_cuda ? is_made_of(index, DIGITS) && strlen(index) <= 4 : strcmp(name, "cpu") == 0;
}

static bool read_port(const char *port, ga_address *address)
{
    const long number = is_made_of(port, DIGITS) && strlen(port) <= 5 ? strtol(port, NULL, 10) : 0;
    GA_PRINT(address->port, "%ld", number);
    return number >= 1 && number <= UINT16_MAX;
}

/* Cuts "[user@]host[:port]" apart. Returns what is wrong with it, or NULL. */
static const char *read_login(char *login, ga_address *address)
{
    char *at = strrchr(login, '@');
    char *host = at ? at + 1 : login;
    if (at) {
        *at = '\0';
        GA_PRINT(address->user, "%s", login);
    }
    if (at && strchr(login, ':'))
        return has_password;
    if (at && !is_made_of(login, NAME_CHARACTERS "@"))
        return "A user name has letters, digits and . _ - @, and does not begin with -";
    char *bracket = host[0] == '[' ? strchr(host, ']') : NULL;
    char *rest = bracket ? bracket + 1 : strchrnul(host, ':');
    if (*rest && (*rest != ':' || !read_port(rest + 1, address)))
        return "A port is a number from 1 to 65535";
    *(bracket ? bracket : rest) = '\0';
    GA_PRINT(address->host, "%s", bracket ? host + 1 : host);
    return is_made_of(address->host, bracket ? DIGITS "abcdefABCDEF:." : NAME_CHARACTERS)
               ? NULL
               : "A host name has letters, digits and . _ -, and does not begin with -";
}

static const char *read_remote(ga_address *address)
{
    char login[GA_ID_SIZE];
    GA_PRINT(login, "%s", address->id + strlen(SCHEME));
    char *slash = strchr(login, '/');
    if (!slash || !read_device(slash + 1, address))
        return "The host is followed by /cuda:0, /cuda:1 and so on, or by /cpu";
    *slash = '\0';
    return read_login(login, address);
}

ga_status ga_address_parse(const char *device, ga_address *address, ga_error *error)
{
    const size_t length = ga_device_id_length(device);
    *address = (ga_address){0};
    GA_PRINT(address->id, "%.*s", (int)length, device);
    const char *fault = "Devices are named cpu, cuda:0, cuda:1 and so on, or "
                        "ssh://[user@]host[:port]/cuda:0";
    if (length > LONGEST_ID)
        fault = "It is too long; give the host a short name in your ssh config";
    else if (is_remote(device))
        fault = read_remote(address);
    else if (read_device(address->id, address))
        fault = NULL;
    if (!fault)
        return GA_OK;
    char shown[2 * GA_ID_SIZE];
    ga_copy_printable(shown, sizeof shown, fault == has_password ? SCHEME "…" : device);
    return ga_fail(error, GA_BAD_INPUT, "'%s' is not a device. %s.", shown, fault);
}

ga_status ga_device_id_check(const char *device, ga_error *error)
{
    ga_address address;
    return ga_address_parse(device ? device : "", &address, error);
}
