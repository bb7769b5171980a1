/* A launch takes longer than a step on a few cells, so a script's small steps wait in a batch. One
 * block then interprets them in turn, which also spares them a compiler. */
#ifndef GA_CUDA_HOST_BATCH_H
#define GA_CUDA_HOST_BATCH_H

#include "runtime/backend.h"

GA_BEGIN_C

enum { GA_BATCH_CELLS = 4096, GA_BATCH_STEPS = 24, GA_BATCH_CODE = 144 };

/* As ga_instruction, with its tensor or its constant. */
typedef struct ga_batch_instruction {
    union {
        void *data;
        double constant;
    };
    int32_t strides[3];
    uint8_t op, dtype, a, b;
} ga_batch_instruction;

/* It walks over pages of rows of cells, and its last instruction stores the result. With `lines`,
 * the cells are first reduced in that many equal runs, and the result is dense.
 *
 * One that `convolves` has only the image, the kernel and the result. For strides, the first two
 * have their rows and columns, and then the top or the left of expr/convolution.h. */
typedef struct ga_batch_step {
    double divisor;
    uint16_t cells, rows, cols, lines;
    uint8_t first, count, reduction, convolves;
} ga_batch_step;

/* It is the kernel's parameter, which has at most 4 KiB. */
typedef struct ga_batch {
    int32_t step_count, code_count, most_cells;
    ga_batch_step steps[GA_BATCH_STEPS];
    ga_batch_instruction code[GA_BATCH_CODE];
} ga_batch;

/* batch.c */
bool ga_batch_takes(const ga_task *task);
ga_status ga_batch_add(ga_context *context, const ga_task *task);
/* Adds a copy of whole 32-bit words, if that saves a transfer. `to` may be pinned host memory. */
bool ga_batch_add_copy(ga_context *context, void *to, void *from, int64_t bytes);

/* batch.cu. Whatever else uses the stream must first launch what is waiting. */
void ga_batch_launch(ga_context *context);

GA_END_C
#endif
