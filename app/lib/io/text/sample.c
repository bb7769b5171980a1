#include "io/text/sample.h"

#include "io/text/split.h"

enum { ENOUGH_BYTES = 256 << 10, ENOUGH_LONG_LINES = 6 };

/* Excel's way to name the separator: a first line of sep=; or "sep=;". */
static char declared_separator(ga_span line)
{
    ga_span_take(&line, "\"");
    const bool declares = ga_span_take(&line, "sep=") || ga_span_take(&line, "SEP=");
    if (!declares || line.begin == line.end || !strchr(",;\t|: ", *line.begin))
        return 0;
    return *line.begin;
}

void ga_sample_take(ga_span text, int64_t skip_lines, ga_text_sample *sample)
{
    *sample = (ga_text_sample){.line_end = ga_find_line_end(text)};
    int64_t number = 1;
    for (; number <= skip_lines && text.begin < text.end; number++)
        ga_take_line(&text, sample->line_end);
    sample->body = (ga_text_line){text, number};

    for (int64_t bytes = 0; text.begin < text.end && !sample->is_full; number++) {
        const ga_span line = ga_take_line(&text, sample->line_end);
        if (number == sample->body.number && declared_separator(line)) {
            sample->declared_separator = declared_separator(line);
            sample->body = (ga_text_line){text, number + 1};
        } else if (ga_classify_line(line) == GA_LINE_CONTENT) {
            sample->lines[sample->count++] = (ga_text_line){line, number};
            bytes += ga_span_size(line);
        }
        sample->is_full = sample->count == GA_SAMPLE_HEAD_LINES ||
                          (bytes >= ENOUGH_BYTES && sample->count >= ENOUGH_LONG_LINES);
    }
}

bool ga_sample_add(ga_text_sample *sample, ga_text_line line)
{
    if (sample->count == GA_SAMPLE_LINES || line.number <= sample->lines[sample->count - 1].number)
        return false;
    sample->lines[sample->count++] = line;
    return true;
}
