#ifndef GA_REPORT_SHELL_H
#define GA_REPORT_SHELL_H

#include <stdio.h>

/* Writes `word` so that a POSIX shell reads it back as one word with the same bytes. What is
 * written is printable UTF-8, so it survives a web page and the clipboard. */
void ga_put_shell_word(FILE *out, const char *word);

#endif
