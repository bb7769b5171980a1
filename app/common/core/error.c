#include "core/error.h"

#include "core/format.h"
#include "core/printable.h"
#include "platform/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Below this, asking the system costs more than the allocation does. */
#define UNCHECKED_BYTES (16.0 * 1024 * 1024)

enum { MESSAGE_SIZE = sizeof((ga_error *)NULL)->message };

static void print_list(char *text, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(text, size, format, arguments) < (int)size)
        return;
    size_t end = size - 1;
    while (end > 0 && (text[end - 1] & 0xC0) == 0x80)
        end--;
    if (end > 0 && (text[end - 1] & 0x80))
        text[end - 1] = '\0';
}

void ga_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, size, format, arguments);
    va_end(arguments);
}

void ga_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    print_list(text + used, size - used, format, arguments);
    va_end(arguments);
}

const char *ga_format_text(char text[GA_TEXT_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, GA_TEXT_SIZE, format, arguments);
    va_end(arguments);
    return text;
}

/* A message may quote any bytes. */
static void print_message(char text[MESSAGE_SIZE], const char *format, va_list arguments)
{
    char raw[MESSAGE_SIZE];
    print_list(raw, sizeof raw, format, arguments);
    ga_copy_printable(text, MESSAGE_SIZE, raw);
}

void ga_error_set(ga_error *error, ga_status status, const char *format, ...)
{
    if (!error)
        return;
    ga_error filled = {.status = status}; /* the arguments may point into `error` */
    va_list arguments;
    va_start(arguments, format);
    print_message(filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
}

void ga_error_set_memory(ga_error *error, double bytes)
{
    ga_error_set(error, GA_NO_MEMORY, "Out of memory: %s could not be allocated.",
                 ga_bytes_text(bytes));
}

ga_status ga_require_memory(double bytes, const char *purpose, ga_error *error)
{
    if (bytes <= UNCHECKED_BYTES)
        return GA_OK;
    const double available = (double)ga_memory_available();
    if (bytes <= available)
        return GA_OK;
    return ga_fail(error, GA_NO_MEMORY, "%s needs %s of memory, but only %s is free.", purpose,
                   ga_bytes_text(bytes), ga_bytes_text(available));
}

void ga_note(const ga_observer *observer, const char *format, ...)
{
    if (!observer || !observer->note)
        return;
    char sentence[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    print_message(sentence, format, arguments);
    va_end(arguments);
    observer->note(observer->user, sentence);
}

bool ga_progress(const ga_observer *observer, const char *stage, double fraction)
{
    return !observer || !observer->progress || observer->progress(observer->user, stage, fraction);
}

static bool relay_progress(void *user, const char *stage, double fraction)
{
    const ga_relay *relay = user;
    return relay->stage[0] ? ga_progress(relay->outer, relay->stage, relay->fraction)
                           : ga_progress(relay->outer, stage, fraction);
}

static void relay_new_note(void *user, const char *sentence)
{
    ga_relay *relay = user;
    if (strstr(relay->notes, sentence))
        return;
    ga_note(relay->outer, "%s", sentence);
    GA_APPEND(relay->notes, "%s", sentence);
}

const ga_observer *ga_relay_start(ga_relay *relay, const ga_observer *outer, ga_relayed_notes notes)
{
    *relay = (ga_relay){{relay_progress, notes == GA_NO_NOTES ? NULL : relay_new_note, relay},
                        .outer = outer};
    return &relay->observer;
}

void ga_options_copy(void *options, const void *given)
{
    if (!given)
        return;
    const size_t known = *(size_t *)options;
    const size_t offered = *(const size_t *)given;
    memcpy(options, given, offered < known ? offered : known);
    *(size_t *)options = known;
}
