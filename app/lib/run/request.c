/* A request's defaults, and its options from text and back. */
#include "run/request.h"

#include "core/array.h"
#include "core/error.h"
#include "wire/fields.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LIST_SIZE = GA_MOST_LISTED * 256 };

void ga_request_init(ga_request_store *s, ga_command command)
{
    *s = (ga_request_store){.request = {.command = command,
                                        .job = &s->job,
                                        .run = &s->run,
                                        .read = &s->read,
                                        .route = &s->route,
                                        .sweep = &s->sweep,
                                        .kernel = &s->kernel},
                            .job = GA_JOB_SPEC_INIT,
                            .run = GA_RUN_OPTIONS_INIT,
                            .read = GA_READ_OPTIONS_INIT,
                            .route = GA_ROUTE_INIT,
                            .sweep = GA_SWEEP_SPEC_INIT,
                            .kernel = GA_KERNEL_SPEC_INIT};
    s->run.measure_ms = command == GA_COMMAND_COMPARE ? GA_DEFAULT_MEASURE_MS : 0;
    s->sweep.devices = s->devices;
    s->sweep.dtypes = s->dtypes;
}

ga_status ga_request_create(ga_command command, ga_request **request, ga_error *error)
{
    ga_request_store *store = malloc(sizeof *store);
    *request = (ga_request *)store;
    if (!store)
        return ga_fail_memory(error, sizeof *store);
    ga_request_init(store, command);
    return GA_OK;
}

void ga_request_free(ga_request *request)
{
    ga_request_store *store = (ga_request_store *)request;
    if (store)
        ga_list_free(store->texts, store->text_count);
    free(store);
}

void ga_request_choose_devices(ga_request *request, const ga_device_list *list)
{
    ga_run_options *run = request->run;
    /* A variant that was asked for takes the place of the naive one. */
    const bool wants_pair = request->command == GA_COMMAND_COMPARE && !run->variant;
    if (!request->first_device)
        request->first_device = list->pair[0];
    if (!run->device)
        run->device = wants_pair ? list->pair[1] : list->preferred;
}

static size_t offset_of(const ga_option_row *row, ga_command command)
{
    if (command == GA_COMMAND_KERNEL && row->in_kernel)
        return row->in_kernel;
    return command == GA_COMMAND_SWEEP && row->in_sweep ? row->in_sweep : row->offset;
}

/* Reads digits, and returns what follows them; NULL if there are none or they are out of range. */
static const char *read_digits(const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    const bool fits = errno == 0 && *value >= least && *value <= most;
    return text[0] >= '0' && text[0] <= '9' && fits ? end : NULL;
}

static bool is_whole(const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    const char *end = read_digits(text, least, most, value);
    return end && *end == '\0';
}

static bool read_whole(const ga_option_row *row, const char *text, void *at)
{
    uint64_t value = 0;
    if (row->prefix && strstr(text, row->prefix) == text)
        text += strlen(row->prefix);
    if (!is_whole(text, row->least, row->most, &value))
        return false;
    if (row->size == sizeof(int32_t))
        *(int32_t *)at = (int32_t)value;
    else
        *(uint64_t *)at = value;
    return true;
}

static bool read_block(const char *text, int32_t block[2])
{
    uint64_t x = 0;
    uint64_t y = 1;
    const char *end = read_digits(text, 1, INT32_MAX, &x);
    if (!end || (*end && !(strchr("xX", *end) && is_whole(end + 1, 1, INT32_MAX, &y))))
        return false;
    memcpy(block, (int32_t[]){(int32_t)x, (int32_t)y}, 2 * sizeof *block);
    return true;
}

static bool read_sizes(const char *text, ga_sweep_spec *sweep)
{
    uint64_t from = 0;
    uint64_t to = 0;
    const char *end = read_digits(text, 1, INT64_MAX, &from);
    if (!end || *end != ':' || !is_whole(end + 1, from, INT64_MAX, &to))
        return false;
    sweep->from = (int64_t)from;
    sweep->to = (int64_t)to;
    return true;
}

static bool read_bytes(const char *text, int64_t *memory)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double bytes = strtod(text, &end);
    for (int i = 0; units[i]; i++) {
        if (strncasecmp(end, &units[i], 1) == 0) {
            bytes = ldexp(bytes, 10 * (i + 1));
            end += end[1] == 'i' ? 2 : 1;
            break;
        }
    }
    if (!(bytes >= 1 && bytes < 0x1p62) || (*end != '\0' && strcasecmp(end, "B") != 0))
        return false;
    *memory = (int64_t)bytes;
    return true;
}

static bool read_character(const char *text, const char *allowed, char *character)
{
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        text = "\t";
    else if (strcmp(text, "space") == 0)
        text = " ";
    *character = text[0];
    return strlen(text) == 1 && (!allowed || strchr(allowed, text[0]));
}

/* Cuts a list at its commas. Gives 0 if an item is empty, or there are too many. */
static size_t split(char *list, const char *items[GA_MOST_LISTED])
{
    size_t count = 0;
    for (; list; count++)
        if (count == GA_MOST_LISTED || !*(items[count] = strsep(&list, ",")))
            return 0;
    return count;
}

static bool read_dtypes(char *text, ga_request_store *s)
{
    const char *names[GA_MOST_LISTED] = {0};
    s->sweep.dtype_count = split(text, names);
    for (size_t i = 0; i < s->sweep.dtype_count; i++)
        if (ga_dtype_parse(names[i], &s->dtypes[i], NULL) != GA_OK)
            return false;
    return s->sweep.dtype_count > 0;
}

/* Adds them to the list that `names` has. */
static bool read_names(ga_request_store *s, const char *text, const char **names)
{
    const size_t size = (*names ? strlen(*names) + 1 : 0) + strlen(text) + 1;
    char *all = text[strspn(text, ", ")] && !strpbrk(text, "./")
                    ? ga_list_add(&s->texts, &s->text_count, size)
                    : NULL;
    if (all) {
        ga_print(all, size, "%s%s%s", *names ? *names : "", *names ? "," : "", text);
        *names = all;
    }
    return all;
}

static const char *const **items_of(const ga_request_store *s, const ga_option_row *row)
{
    return (const char *const **)((const char *)s + row->items_offset);
}

static bool add_item(ga_request_store *s, const ga_option_row *row, const char *text, size_t *count)
{
    if (*count == GA_MOST_LISTED || !text[0] ||
        (row->characters && !strpbrk(text, row->characters)))
        return false;
    for (size_t i = 0; i < *count; i++) /* the caller may have assigned those */
        s->lists[row->list][i] = (*items_of(s, row))[i];
    s->lists[row->list][(*count)++] = text;
    *items_of(s, row) = s->lists[row->list];
    return true;
}

static bool read_value(ga_request_store *s, const ga_option_row *row, char *text)
{
    void *at = (char *)s + offset_of(row, s->request.command);
    uint64_t ms = 0;
    switch (row->option.kind) {
    case GA_OPTION_FLAG:
        return *(bool *)at = true;
    case GA_OPTION_TEXT:
        return strlen(*(const char **)at = text) >= row->least;
    case GA_OPTION_WORD:
        return (*(int *)at = ga_word_find(row->words, row->word_count, text)) >= 0;
    case GA_OPTION_CHARACTER:
        return read_character(text, row->characters, at);
    case GA_OPTION_DTYPE:
        return ga_dtype_parse(text, at, NULL) == GA_OK;
    case GA_OPTION_WHOLE:
        return read_whole(row, text, at);
    case GA_OPTION_MS:
        return is_whole(text, row->least, INT32_MAX, &ms) && (*(double *)at = (double)ms) >= 0;
    case GA_OPTION_BYTES:
        return read_bytes(text, at);
    case GA_OPTION_BLOCK:
        return read_block(text, at);
    case GA_OPTION_SIZES:
        return read_sizes(text, &s->sweep);
    case GA_OPTION_DEVICE_PAIR:
        if (split(text, s->devices) != 2)
            return false;
        s->request.first_device = s->devices[0];
        s->run.device = s->devices[1];
        return true;
    case GA_OPTION_DEVICES:
        return (s->sweep.device_count = split(text, s->devices)) > 0;
    case GA_OPTION_DTYPES:
        return read_dtypes(text, s);
    case GA_OPTION_LIST:
        return add_item(s, row, text, at);
    case GA_OPTION_NAMES:
        return read_names(s, text, at);
    }
    return false;
}

ga_status ga_request_set(ga_request *request, const ga_option *option, const char *value,
                         ga_error *error)
{
    if (option->kind == GA_OPTION_FLAG && value)
        return ga_fail(error, GA_BAD_INPUT, "%s takes no value.", option->flag);
    if (option->kind != GA_OPTION_FLAG && !value)
        return ga_fail(error, GA_BAD_INPUT, "%s needs %s.", option->flag, option->expects);
    const char *other = ((const ga_option_row *)option)->for_files;
    if (other && value && strpbrk(value, "./") && ga_option_find(other, request->command))
        option = ga_option_find(other, request->command);
    ga_request_store *s = (ga_request_store *)request;
    const size_t length = value ? strlen(value) : 0;
    char *copy = ga_list_add(&s->texts, &s->text_count, length + 1);
    if (!copy)
        return ga_fail_memory(error, length + 1);
    memcpy(copy, value ? value : "", length + 1);
    const ga_request_store before = *s;
    if (read_value(s, (const ga_option_row *)option, copy))
        return GA_OK;
    *s = before;
    return ga_fail(error, GA_BAD_INPUT, "%s needs %s, not '%s'.", option->flag, option->expects,
                   value);
}

#define PRINTED(...) (ga_print(text, LIST_SIZE, __VA_ARGS__), text)

/* For GA_OPTION_LIST, the one at `index`. */
static const char *value_text(const ga_request_store *s, const ga_option_row *row, size_t index,
                              char text[LIST_SIZE])
{
    const void *at = (const char *)s + offset_of(row, s->request.command);
    const int32_t *small = at;
    const int64_t *large = at;
    const char *character = at;
    text[0] = '\0';
    switch (row->option.kind) {
    case GA_OPTION_FLAG:
        return NULL;
    case GA_OPTION_TEXT:
    case GA_OPTION_NAMES:
        return *(const char *const *)at;
    case GA_OPTION_WORD:
        return (size_t)*small < row->word_count ? row->words[*small] : "";
    case GA_OPTION_CHARACTER:
        return *character == '\t' ? "tab" : *character == ' ' ? "space" : PRINTED("%c", *character);
    case GA_OPTION_DTYPE:
        return ga_dtype_name(*(const ga_dtype *)at);
    case GA_OPTION_WHOLE:
        return PRINTED("%" PRIu64, (uint64_t)(row->size == sizeof *small ? *small : *large));
    case GA_OPTION_MS:
        return PRINTED("%.0f", *(const double *)at);
    case GA_OPTION_BYTES:
        return *large % (1 << 20) ? PRINTED("%" PRId64, *large)
                                  : PRINTED("%" PRId64 "M", *large >> 20);
    case GA_OPTION_BLOCK:
        return PRINTED("%" PRId32 "x%" PRId32, small[0], small[1] > 0 ? small[1] : 1);
    case GA_OPTION_SIZES:
        return PRINTED("%" PRId64 ":%" PRId64, s->sweep.from, s->sweep.to);
    case GA_OPTION_DEVICE_PAIR:
        return PRINTED("%s,%s", s->request.first_device, s->run.device);
    case GA_OPTION_DEVICES:
        for (size_t i = 0; i < s->sweep.device_count; i++)
            ga_append(text, LIST_SIZE, "%s%s", i ? "," : "", s->sweep.devices[i]);
        return text;
    case GA_OPTION_DTYPES:
        for (size_t i = 0; i < s->sweep.dtype_count; i++)
            ga_append(text, LIST_SIZE, "%s%s", i ? "," : "", ga_dtype_name(s->sweep.dtypes[i]));
        return text;
    case GA_OPTION_LIST:
        return (*items_of(s, row))[index];
    }
    return text;
}

void ga_request_list(const ga_request_store *s, ga_option_taker *take, void *user)
{
    ga_request_store usual;
    ga_request_init(&usual, s->request.command);
    char text[LIST_SIZE];
    const ga_option *option = NULL;
    for (size_t i = 0; (option = ga_option_at(i)); i++) {
        const ga_option_row *row = (const ga_option_row *)option;
        const size_t offset = offset_of(row, s->request.command);
        if (!(option->commands & s->request.command) ||
            memcmp((const char *)s + offset, (const char *)&usual + offset, row->size) == 0)
            continue;
        const size_t count =
            option->kind == GA_OPTION_LIST ? *(const size_t *)((const char *)s + offset) : 1;
        for (size_t k = 0; k < count; k++) {
            const char *value = value_text(s, row, k, text);
            if (!value || value[0]) /* an empty text has the default's meaning */
                take(user, option->flag, value);
        }
    }
}

bool ga_next_name(const char **list, char name[GA_NAME_SIZE])
{
    const char *at = *list ? *list + strspn(*list, ", ") : "";
    const size_t length = strcspn(at, ", ");
    ga_print(name, GA_NAME_SIZE, "%.*s", (int)length, at);
    *list = at + length;
    return length > 0;
}
