#include "report/writing.h"

#include "platform/file.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

ga_status ga_memory_text_open(ga_memory_text *memory, ga_error *error)
{
    *memory = (ga_memory_text){0};
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream ? GA_OK : ga_fail_memory(error, BUFSIZ);
}

ga_status ga_memory_text_close(ga_memory_text *memory, ga_status status, char **text,
                               ga_error *error)
{
    const bool is_whole = !ferror(memory->stream);
    if ((fclose(memory->stream) != 0 || !is_whole) && status == GA_OK)
        status = ga_fail_memory(error, 2 * memory->size);
    if (status != GA_OK)
        free(memory->text);
    *text = status == GA_OK ? memory->text : NULL;
    return status;
}

void ga_put(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(out, format, arguments);
    va_end(arguments);
}

#define MARKUP "&<>\"'"

static void put_bytes(FILE *out, const char *text, const char *end, const char *as_entities,
                      const char *kept)
{
    while (text < end) {
        const size_t length = strchr(kept, *text) ? 1 : ga_printable_length(text);
        if (length == 0)
            ga_put(out, "\\x%02X", (unsigned char)*text);
        else if (strchr(as_entities, *text))
            ga_put(out, "&#%d;", *text);
        else
            (void)fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
}

static void put_printable(FILE *out, const char *text, const char *as_entities)
{
    put_bytes(out, text, text + strlen(text), as_entities, "");
}

void ga_html_source(FILE *out, const char *text, size_t bytes)
{
    put_bytes(out, text, text + bytes, MARKUP, "\t\r");
}

char *ga_printable(const char *text)
{
    ga_memory_text memory;
    char *printable = NULL;
    if (ga_memory_text_open(&memory, NULL) == GA_OK) {
        put_printable(memory.stream, text, "");
        (void)ga_memory_text_close(&memory, GA_OK, &printable, NULL);
    }
    return printable;
}

void ga_html(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%')
            (void)fputc(*at, out);
        else if (*at == 'd')
            ga_put(out, "%d", va_arg(arguments, int));
        else
            put_printable(out, va_arg(arguments, const char *), MARKUP);
    }
    va_end(arguments);
}

static void put_quoted(FILE *out, const char *text, size_t size)
{
    /* Double quotes keep a transpose readable: "A' * A". */
    if (memchr(text, '\'', size) && strcspn(text, "\"$`\\!") >= size) {
        ga_put(out, "\"%.*s\"", (int)size, text);
        return;
    }
    ga_put(out, "'");
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\'')
            ga_put(out, "'\\''");
        else
            ga_put(out, "%c", text[i]);
    }
    ga_put(out, "'");
}

void ga_put_shell_word(FILE *out, const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,/:@";
    if (word[strspn(word, plain)] == '\0') {
        ga_put(out, "%s", *word ? word : "''");
        return;
    }
    while (*word) {
        size_t size = 0;
        while (ga_printable_length(word + size) > 0)
            size += ga_printable_length(word + size);
        if (size > 0)
            put_quoted(out, word, size);
        word += size;
        if (*word == '\0')
            break;
        ga_put(out, "\"$(printf '");
        for (; *word && ga_printable_length(word) == 0; word++)
            ga_put(out, "\\%03o", (unsigned char)*word);
        ga_put(out, "')\"");
    }
}

#define SCRIPT_FILE "\"$inputs/script.m\""

void ga_put_script_file(FILE *out, const char *script)
{
    ga_put(out, GA_MAKE_FOLDER "printf %%s ");
    ga_put_shell_word(out, script);
    ga_put(out, " > " SCRIPT_FILE " &&\n");
}

void ga_put_script_path(FILE *out, const char *path)
{
    ga_put(out, "%s", !path ? SCRIPT_FILE : path[0] == '-' ? "./" : "");
    if (path)
        ga_put_shell_word(out, path);
}

static void put_option(void *out, const char *flag, const char *value)
{
    ga_put(out, " %s", flag);
    if (!value)
        return;
    ga_put(out, "%c", value[0] == '-' ? '=' : ' '); /* or it could be taken for --help */
    ga_put_shell_word(out, value);
}

void ga_put_options(FILE *out, const ga_request_store *request)
{
    ga_request_list(request, put_option, out);
}

ga_status ga_write_text(const char *path, char *text, ga_error *error)
{
    const int cause = text ? ga_file_replace(path, text, strlen(text)) : ga_draft_check(path);
    free(text);
    return cause == 0
               ? GA_OK
               : ga_fail(error, GA_FILE_ERROR, "Cannot write %s: %s.", path, strerror(cause));
}
