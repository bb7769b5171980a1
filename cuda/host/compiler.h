/* CUDA source to machine code, through NVRTC. Needs the toolkit's library but no GPU. */
#ifndef GA_CUDA_HOST_COMPILER_H
#define GA_CUDA_HOST_COMPILER_H

#include "core/error.h"
#include "wire/user_kernel.h"

typedef struct ga_code {
    char *bytes; /* to be freed */
    size_t size;
} ga_code;

enum { GA_HEADER_COUNT = 13 };
/* The headers that a source may include. */
extern const char *const ga_header_texts[GA_HEADER_COUNT], *const ga_header_names[GA_HEADER_COUNT];

/* `architecture` is 90 for compute capability 9.0. Gives PTX for one that NVRTC does not know. */
ga_status ga_compile(const char *source, int architecture, ga_code *code, ga_error *error);
/* With nvcc's defaults and the toolkit's headers. Errors in the source are no failure. The caller
 * frees the texts and the code, which are NULL or filled whatever the outcome. */
ga_status ga_compile_for_user(const ga_user_source *source, const char *const *given, int count,
                              ga_compilation *compilation, ga_code *code, ga_error *error);
/* What a user's code is compiled for: "86", or "90a" with the instructions of that chip alone. */
ga_status ga_user_target(int architecture, char target[GA_TEXT_SIZE], ga_error *error);

#endif
