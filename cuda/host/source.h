/* Writing the CUDA source of a kernel. */
#ifndef GA_CUDA_HOST_SOURCE_H
#define GA_CUDA_HOST_SOURCE_H

#include "core/error.h"
#include "expr/plan.h"

#include <string.h>

GA_BEGIN_C

enum { GA_SOURCE_SIZE = 96 << 10 };

/* Writes a kernel named "entry". */
typedef void ga_source_writer(const void *form, char source[GA_SOURCE_SIZE]);

typedef struct ga_source {
    char *end, *limit;
} ga_source;

#define GA_WRITE(source, ...)                                                                      \
    (ga_print((source)->end, (size_t)((source)->limit - (source)->end), __VA_ARGS__),              \
     (source)->end += strlen((source)->end))

const char *ga_cell_type_name(int dtype);
/* Sets cell `i` of `n` of the Values named v and `number`, from those of its operands. */
void ga_write_operation(ga_source *source, ga_instruction code, int number, int operand_dtype);

GA_END_C
#endif
