/* Reads a .m file, in whatever encoding and with whatever line ends an editor gave it. */
#include "io/text/encoding.h"
#include "platform/file.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_BYTES = 1 << 20 }; /* what a workspace keeps of a text */

bool ga_is_script_path(const char *argument)
{
    const char *extension = strrchr(argument, '.');
    return extension && strcasecmp(extension, ".m") == 0 &&
           (!strpbrk(argument, "=;%\n") || ga_file_exists(argument));
}

static void unify_line_ends(char *text)
{
    char *to = text;
    for (const char *at = text; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            *to++ = (char)(*at == '\r' ? '\n' : *at);
    *to = '\0';
}

static ga_status decode(const ga_source *source, char **text, ga_error *error)
{
    ga_span span = source->content;
    char *copy = NULL;
    if (ga_span_size(span) > MOST_BYTES)
        return ga_refuse(source, error, "The file is too long to be a script.");
    ga_status status = GA_OK;
    if (span.begin == span.end)
        *text = strdup("");
    else if (ga_text_decode(source, MOST_BYTES, &span, &copy, NULL) != GA_OK ||
             ga_span_has(span, '\0'))
        status = ga_refuse(source, error, "The file is not text, so it is no script.");
    else
        *text = ga_text_to_utf8(span, GA_ENCODING_DETECT);
    free(copy);
    if (*text)
        unify_line_ends(*text);
    return *text || status != GA_OK ? status : ga_fail_memory(error, MOST_BYTES);
}

ga_status ga_read_script(const char *path, char **text, ga_error *error)
{
    *text = NULL;
    ga_file_content file;
    ga_source source = {.name = path, .options = GA_READ_OPTIONS_INIT};
    const int cause = ga_source_load(&source, &file);
    if (cause != 0)
        return ga_fail(error, GA_FILE_ERROR, "Cannot read %s: %s.", path, strerror(cause));
    const ga_status status = ga_source_close(&source, &file, decode(&source, text, error), error);
    if (status != GA_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
