#include "cli/cli.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CONTEXT_CHARACTERS = 40 };

static double seconds(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void console_clear_progress(console *c)
{
    if (c->shows_progress)
        (void)fputs("\r\033[K", stderr);
    c->shows_progress = false;
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Without a terminal, only a wait that may last for hours is worth a line. */
static bool log_progress(void *user, const char *stage, double fraction)
{
    (void)fraction;
    console *c = user;
    if (c->has_told_of_queue || !begins_with(stage, GA_STAGE_QUEUED) || seconds() - c->started < 1)
        return true;
    c->has_told_of_queue = true;
    (void)fprintf(stderr, "%s…\n", stage);
    return true;
}

static bool show_progress(void *user, const char *stage, double fraction)
{
    console *c = user;
    if (begins_with(stage, GA_STAGE_CONNECTING)) /* ssh may be asking for a password */
        console_clear_progress(c);
    if (seconds() - c->started < 1 || begins_with(stage, GA_STAGE_CONNECTING))
        return true;
    c->shows_progress = true;
    if (fraction < 0)
        (void)fprintf(stderr, "\r%s…\033[K", stage);
    else
        (void)fprintf(stderr, "\r%s: %.0f%%\033[K", stage, 100 * fraction);
    return true;
}

static void show_note(void *user, const char *sentence)
{
    console *c = user;
    console_clear_progress(c);
    (void)fprintf(stderr, "note: %s\n", sentence);
    json_array_append_new(c->notes, json_string(sentence));
}

void console_open(console *c)
{
    *c = (console){.observer = {isatty(STDERR_FILENO) ? show_progress : log_progress, show_note, c},
                   .notes = json_array(),
                   .started = seconds()};
}

/* Prints the part of the expression around the fault, and marks the fault beneath it. */
static void point_at(const char *expression, int64_t column, int64_t length)
{
    const int64_t first = column > CONTEXT_CHARACTERS ? column - CONTEXT_CHARACTERS : 1;
    const int64_t marked = length < CONTEXT_CHARACTERS ? length : CONTEXT_CHARACTERS;
    int64_t character = 0;
    (void)fputs(first > 1 ? " …" : "  ", stderr);
    for (const char *at = expression; *at; at++) {
        character += (*at & 0xC0) != 0x80;
        if (character >= first && character < column + marked + CONTEXT_CHARACTERS)
            (void)fputc((unsigned char)*at < ' ' ? ' ' : *at, stderr);
    }
    (void)fprintf(stderr, "\n  %*s", (int)(column - first), "");
    for (int64_t i = 0; i < marked; i++)
        (void)fputc('^', stderr);
    (void)fputc('\n', stderr);
}

void console_report_error(console *c, const char *expression)
{
    console_clear_progress(c);
    (void)fprintf(stderr, "error: %s\n", c->error.message);
    if (expression && c->error.line == 0 && c->error.column > 0 && c->error.length > 0)
        point_at(expression, c->error.column, c->error.length);
}

void console_print_json(console *c, json_t *value)
{
    json_object_set(value, "notes", c->notes);
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
}
