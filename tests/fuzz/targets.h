/* The parsers, each as a function of any bytes. One aborts when its parser breaks a contract. */
#ifndef GA_TESTS_FUZZ_TARGETS_H
#define GA_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

typedef void fuzz_target(const char *bytes, size_t size);
fuzz_target fuzz_text, fuzz_npy, fuzz_mtx, fuzz_workbook, fuzz_picture, fuzz_expression,
    fuzz_protocol, fuzz_lab;

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* A message is never empty, and is UTF-8. */
void require_text(const char *text);

#endif
