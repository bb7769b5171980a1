/* Row and column labels, to and from their form in a file. */
#ifndef GA_IO_TEXT_LABEL_H
#define GA_IO_TEXT_LABEL_H

#include "io/text/split.h"

/* A new UTF-8 string, or NULL when memory runs out. */
char *ga_label_read(ga_field field, ga_encoding encoding);

/* Always quotes, which is what tells a label such as 2020 from data. Adds no terminator, and
 * returns the length, which is at most ga_label_quoted_size. */
size_t ga_label_quote(const char *label, char *text);
size_t ga_label_quoted_size(const char *label);

#endif
