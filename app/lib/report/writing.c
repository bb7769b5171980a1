#include "report/writing.h"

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

static void put_printable(FILE *out, const char *text, const char *as_entities)
{
    while (*text) {
        const size_t length = ga_printable_length(text);
        if (length == 0)
            ga_put(out, "\\x%02X", (unsigned char)*text);
        else if (strchr(as_entities, *text))
            ga_put(out, "&#%d;", *text);
        else
            (void)fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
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
            put_printable(out, va_arg(arguments, const char *), "&<>\"'");
    }
    va_end(arguments);
}
