/* Text that came from a user or a file, made safe to show. */
#ifndef GA_CORE_PRINTABLE_H
#define GA_CORE_PRINTABLE_H

#include <stddef.h>

/* The bytes of the character at `at`; 0 if it is not UTF-8, is a control other than the line feed,
 * or changes the direction of the text around it. */
size_t ga_printable_length(const char *at);
/* Copies as much as fits, with every other byte but a tab spelled as \xNN. */
void ga_copy_printable(char *to, size_t size, const char *text);

#endif
