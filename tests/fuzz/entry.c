/* libFuzzer's entry. scripts/fuzz names the target. */
#include "targets.h"

#include <stdint.h>

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_text
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes,
                           size_t size); // NOLINT(readability-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FUZZ_TARGET((const char *)bytes, size);
    return 0;
}
