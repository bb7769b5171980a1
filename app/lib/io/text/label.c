#include "io/text/label.h"

#include "io/text/encoding.h"

/* A spreadsheet would run such a label as a formula, unless an apostrophe comes before it. */
static bool begins_like_formula(const char *label)
{
    label += strspn(label, "'");
    return *label && strchr("=+-@\t\r", *label);
}

char *ga_label_read(ga_field field, ga_encoding encoding)
{
    char *label = ga_text_to_utf8(field.text, encoding);
    if (!label)
        return NULL;
    const char *from = label + (*label == '\'' && begins_like_formula(label));
    char *to = label;
    while (*from) {
        from += field.is_quoted && from[0] == '"' && from[1] == '"';
        *to++ = *from++;
    }
    *to = '\0';
    return label;
}

size_t ga_label_quote(const char *label, char *text)
{
    char *end = text;
    *end++ = '"';
    if (begins_like_formula(label))
        *end++ = '\'';
    for (; *label; label++) {
        if (*label == '"')
            *end++ = '"';
        *end++ = *label;
    }
    *end++ = '"';
    return (size_t)(end - text);
}

size_t ga_label_quoted_size(const char *label)
{
    return 2 * strlen(label) + 3;
}
