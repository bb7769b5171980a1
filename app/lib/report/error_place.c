/* Showing where in an expression or a script an error lies. */
#include "core/format.h"

#include <string.h>

enum { CONTEXT_CHARACTERS = 40 };

static void point_at(const char *margin, const char *text, size_t bytes, const ga_error *error,
                     char place[GA_PLACE_SIZE])
{
    const int64_t context = error->line > 0 ? 2 * CONTEXT_CHARACTERS : CONTEXT_CHARACTERS;
    const int64_t column = error->column;
    const int64_t first = column > context ? column - context : 1;
    const int64_t most = error->length < context ? error->length : context;
    int64_t character = 0;
    ga_print(place, GA_PLACE_SIZE, "%s%s", margin, first > 1 ? " …" : "  ");
    size_t used = strlen(place);
    for (const char *at = text; at < text + bytes && used + 1 < GA_PLACE_SIZE; at++) {
        character += (*at & 0xC0) != 0x80;
        if (character >= first && character < column + most + context)
            place[used++] = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    }
    ga_print(place + used, GA_PLACE_SIZE - used, "\n%*s",
             (int)strlen(margin) + 2 + (int)(column - first), "");
    for (int64_t i = 0; i == 0 || (i < most && column + i <= character); i++)
        ga_append(place, GA_PLACE_SIZE, "^");
}

bool ga_format_error_place(const ga_error *error, const char *text, char place[GA_PLACE_SIZE])
{
    place[0] = '\0';
    /* A fault in a file of numbers has a line and a column too, but no length. */
    if (!text || error->column < 1 || error->length < 1)
        return false;
    ga_listed_line line = {0};
    while (line.line < error->line && ga_listing_next(text, NULL, NULL, NULL, &line)) {
    }
    if (error->line == 0)
        point_at("", text, strlen(text), error, place);
    else if (line.line == error->line)
        point_at(ga_text("%5d", line.line), line.text, line.bytes, error, place);
    return place[0];
}
