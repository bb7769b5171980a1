/* A script's text beside its lines' times and verdicts, for each front end to lay out. */
#include "gpuarith.h"

#include <string.h>

static const ga_line_time *time_of(const ga_run_record *run, int32_t line)
{
    for (size_t i = 0; run && i < run->line_count; i++)
        if (run->lines[i].line == line)
            return &run->lines[i];
    return NULL;
}

static const ga_line_verdict *verdict_of(const ga_comparison *c, int32_t line)
{
    for (size_t i = 0; c && i < c->line_count; i++)
        if (c->lines[i].line == line)
            return &c->lines[i];
    return NULL;
}

bool ga_listing_next(const char *script, const ga_run_record *first, const ga_run_record *second,
                     const ga_comparison *comparison, ga_listed_line *line)
{
    const char *text = line->text ? line->text + strcspn(line->text, "\n") : script;
    text += line->text && *text;
    if (!*text)
        return false;
    const int32_t number = line->line + 1;
    size_t bytes = strcspn(text, "\n");
    while (bytes > 0 && strchr(" \t\r", text[bytes - 1]))
        bytes--;
    *line = (ga_listed_line){number,
                             text,
                             bytes,
                             bytes > 0 && !strchr("%#", text[strspn(text, " \t")]),
                             {time_of(first, number), time_of(second, number)},
                             verdict_of(comparison, number)};
    return true;
}
