/* The lines from which a text file's form is worked out, so that this takes no longer for a file
 * of gigabytes than for a small one. */
#ifndef GA_IO_TEXT_SAMPLE_H
#define GA_IO_TEXT_SAMPLE_H

#include "io/source.h"

enum { GA_SAMPLE_HEAD_LINES = 500, GA_SAMPLE_LINES = GA_SAMPLE_HEAD_LINES + 8 };

typedef struct ga_text_line {
    ga_span text;
    int64_t number; /* from 1 */
} ga_text_line;

typedef struct ga_text_sample {
    ga_text_line body; /* all that follows the lines which the options skip, and a sep= line */
    char line_end;
    char declared_separator; /* from a sep= line, or 0 */
    bool is_full;            /* more text would not have added to it */
    int count;
    ga_text_line lines[GA_SAMPLE_LINES]; /* neither blank nor comments */
} ga_text_sample;

void ga_sample_take(ga_span text, int64_t skip_lines, ga_text_sample *sample);
/* Adds a line from further down. False if the sample has it already, or is full. */
bool ga_sample_add(ga_text_sample *sample, ga_text_line line);

/* Whether that line is right below the one before it in the sample. */
static inline bool ga_sample_follows(const ga_text_sample *sample, int index)
{
    return index > 0 && sample->lines[index - 1].number == sample->lines[index].number - 1;
}

#endif
