#include "report/shell.h"

#include "report/writing.h"

#include <string.h>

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
