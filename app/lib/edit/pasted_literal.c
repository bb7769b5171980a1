/* MATLAB's [1 2; 3 4], with numbers only: arithmetic is refused, never taken for two cells. */
#include "edit/pasted.h"
#include "io/text/cell.h"
#include "io/text/encoding.h"

#include <ctype.h>

enum { MAX_NUMBER_BYTES = 400 };
static const char white[] = " \t\r\n";

const char *ga_literal_start(const char *text)
{
    text += strspn(text, white);
    const char *after_name = text;
    while (isalnum((unsigned char)*after_name) || *after_name == '_')
        after_name++;
    after_name += strspn(after_name, " ");
    if (*after_name == '=')
        text = after_name + 1 + strspn(after_name + 1, white);
    return *text == '[' ? text + 1 : NULL;
}

static bool is_continuation(const char *at)
{
    return strncmp(at, "...", 3) == 0;
}

static ga_status read_number(ga_pasted *pasted, const char **at, int64_t line, ga_error *error)
{
    ga_span word = {*at, *at};
    while (!strchr(" \t\r\n,;]%", *word.end) && !is_continuation(word.end))
        word.end++;
    *at = word.end;
    char text[MAX_NUMBER_BYTES];
    const bool fits = ga_span_size(word) < MAX_NUMBER_BYTES;
    if (fits)
        *(char *)mempcpy(text, word.begin, (size_t)ga_span_size(word)) = '\0';
    ga_scalar value;
    if (fits && ga_parse_scalar(text, &value, NULL) == GA_OK)
        return ga_pasted_add(pasted, value, word.begin, error);
    if (fits && ga_cell_parse(word, '.').is_out_of_range)
        return ga_refuse_at(&pasted->source, line, ga_pasted_column(pasted), error,
                            "'%s' is beyond float64's range.", ga_text_excerpt(word, text));
    if (word.begin == word.end)
        return ga_refuse_at(&pasted->source, line, ga_pasted_column(pasted), error,
                            "A number is missing before the comma.");
    return ga_refuse_at(&pasted->source, line, ga_pasted_column(pasted), error,
                        "'%s' is not a number. Between the brackets, write plain numbers such as "
                        "-1.5 or 1+2i, without blanks inside.",
                        ga_text_excerpt(word, text));
}

static ga_status check_end(const ga_pasted *pasted, const char *at, int64_t line, ga_error *error)
{
    if (*at != ']')
        return ga_refuse_at(&pasted->source, line, 0, error, "The closing ] is missing.");
    at += 1 + strspn(at + 1, " \t;");
    at += *at == '%' ? strcspn(at, "\r\n") : 0;
    at += strspn(at, white);
    char text[GA_EXCERPT_SIZE];
    if (*at)
        return ga_refuse_at(&pasted->source, line, 0, error,
                            "'%s' follows the closing ]. Paste the brackets alone.",
                            ga_text_excerpt((ga_span){at, at + strcspn(at, "\r\n")}, text));
    return GA_OK;
}

static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

ga_status ga_pasted_read_literal(ga_pasted *pasted, const char *start, ga_error *error)
{
    int64_t line = 1;
    for (const char *at = pasted->source.content.begin; at < start; at++)
        line += is_line_end(at);
    bool follows_number = false;
    bool continues = false;
    for (const char *at = start;;) {
        if (*at == '%' || is_continuation(at)) {
            continues = *at == '.';
            at += strcspn(at, "\r\n");
        } else if (!*at || *at == ']' || *at == ';' || is_line_end(at)) {
            if (!continues && ga_pasted_column(pasted) > 1)
                GA_TRY(ga_pasted_end_row(pasted, line, error));
            if (!*at || *at == ']')
                return check_end(pasted, at, line, error);
            follows_number &= continues;
            continues = false;
            line += is_line_end(at++);
        } else if (strchr(white, *at) || (*at == ',' && follows_number)) {
            follows_number &= *at++ != ',';
        } else {
            GA_TRY(read_number(pasted, &at, line, error));
            follows_number = true;
        }
    }
}
