/* Bytes to UTF-8. */
#ifndef GA_IO_TEXT_ENCODING_H
#define GA_IO_TEXT_ENCODING_H

#include "io/source.h"

/* Gives the file's text without its byte-order mark, and refuses binary files. UTF-16 and UTF-32
 * are converted into `*copy`, which the caller frees, also on failure. 8-bit text stays where it
 * is: numbers look the same in every such encoding, so only labels need ga_text_to_utf8. */
ga_status ga_text_decode(const ga_source *source, ga_span *text, char **copy, ga_error *error);

bool ga_text_is_utf8(ga_span text);
/* A new string; text that is not UTF-8 is taken as Windows-1252. NULL when memory runs out. */
char *ga_text_to_utf8(ga_span text);

enum { GA_EXCERPT_SIZE = 64 };
/* The start of `text`, fit for a message. */
const char *ga_text_excerpt(ga_span text, char excerpt[GA_EXCERPT_SIZE]);

#endif
