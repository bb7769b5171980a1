#include "core/format.h"
#include "io/text/encoding.h"
#include "lab/source/program.h"
#include "platform/file.h"

#include <stdlib.h>

static ga_status decode(const ga_source *source, char **text, ga_error *error)
{
    if (ga_span_size(source->content) > GA_MAX_SOURCE_BYTES)
        return ga_refuse(source, error, "A kernel's source can have at most %s.",
                         ga_bytes_text(GA_MAX_SOURCE_BYTES));
    ga_span decoded;
    char *copy = NULL;
    const bool is_text =
        ga_text_decode(source, GA_MAX_SOURCE_BYTES, &decoded, &copy, NULL) == GA_OK &&
        !ga_span_has(decoded, '\0');
    *text = is_text ? ga_text_to_utf8(decoded, GA_ENCODING_DETECT) : NULL;
    free(copy);
    if (!is_text)
        return ga_refuse(source, error, "This is not text, so it is no CUDA source.");
    return *text ? GA_OK : ga_fail_memory(error, ga_span_size(source->content));
}

ga_status ga_source_text_read(const char *path, char **text, ga_error *error)
{
    *text = NULL;
    ga_file_content file;
    ga_source source = {.name = path};
    const int cause = ga_source_load(&source, &file);
    if (cause != 0)
        return ga_fail(error, GA_FILE_ERROR, "Cannot read %s: %s.", path, strerror(cause));

    const ga_status status = decode(&source, text, error);
    ga_file_unload(&file);
    return status;
}
