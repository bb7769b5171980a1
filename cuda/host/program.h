/* Steps that run a program: element-wise steps, lines and reductions. The host chooses a kernel's
 * form from the step's shape and strides. A form leaves out the sizes and the constants, so one
 * compiled kernel serves many steps. */
#ifndef GA_CUDA_HOST_PROGRAM_H
#define GA_CUDA_HOST_PROGRAM_H

#include "fused/arguments.h"
#include "host/source.h"
#include "runtime/backend.h"

GA_BEGIN_C

typedef enum ga_walk {
    GA_WALK_NAIVE,
    GA_WALK_CELLS,
    GA_WALK_TILES,
    GA_WALK_LINES,
    GA_WALK_REDUCE_NAIVE,
    GA_WALK_REDUCE_ALL,
    GA_WALK_REDUCE_ROWS,
    GA_WALK_REDUCE_COLUMNS
} ga_walk;

enum { GA_MAX_STAGES = 4 };

typedef struct ga_operand_form {
    uint8_t dtype, access;
    uint8_t stage, down, across; /* if it is staged: which source, and how far it is shifted */
} ga_operand_form;

typedef struct ga_stage_form {
    uint8_t dtype, more_rows, more_cols, is_transposed;
} ga_stage_form;

/* All that decides a kernel's source. It is compared byte by byte. */
typedef struct ga_kernel_form {
    int32_t walk, threads;
    int32_t is_large;            /* its indices need 64 bits */
    int32_t has_slow_float64;    /* so float32 cells are computed without it */
    int32_t width, packs, wraps; /* of its cursor */
    int32_t
        is_down; /* neighbouring lines are columns, or neighbouring blocks take different rows */
    int32_t cluster, lanes, lines;                                             /* GA_WALK_LINES */
    int32_t tile_rows, tile_cols, is_low, is_narrow, is_mirrored, stage_count; /* GA_WALK_TILES */
    int32_t reduction, is_mean; /* GA_WALK_REDUCE_... */
    int32_t count, input_count, constant_count;
    ga_stage_form stages[GA_MAX_STAGES];
    ga_operand_form out, in[GA_MAX_OPERANDS];
    ga_instruction code[GA_MAX_INSTRUCTIONS + 1];
} ga_kernel_form;

/* The slots are the output, the inputs, the constants and the staged sources. */
typedef struct ga_program_launch {
    ga_kernel_form form;
    int64_t blocks; /* 0 for a naive walk, which has the user's block shape */
    struct {
        ga_map_header header; /* without the device's own pointers */
        ga_map_slot slots[1 + 2 * GA_MAX_OPERANDS + GA_MAX_STAGES];
    } arguments;
} ga_program_launch;

typedef struct ga_card {
    int multiprocessors;
    bool has_slow_float64, has_clusters, copies_async;
} ga_card;

enum { GA_FEW_CELLS_TO_COMPILE = 1 << 18 }; /* a slower built-in kernel does these sooner */

static inline bool ga_is_arithmetic(int op)
{
    return op == GA_OP_ADD || op == GA_OP_SUBTRACT || op == GA_OP_MULTIPLY || op == GA_OP_DIVIDE;
}

/* program_form.c */
ga_fusion ga_fusion_for(ga_card card);
void ga_plan_launch(const ga_step *step, bool is_naive, ga_card card, ga_program_launch *launch);
int ga_fold_flags(const ga_kernel_form *form, bool is_mean, ga_dtype out);

/* program_source.c: of a ga_kernel_form. */
ga_source_writer ga_kernel_source;

/* built_in.cu: a kernel that was built with the worker and can stand in for the form, or NULL. It
 * may change the launch to suit. */
const void *ga_built_in_kernel(ga_program_launch *launch);

GA_END_C
#endif
