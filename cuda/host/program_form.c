/* Choosing how threads walk over a step's cells. The aim is always the same: neighbouring threads
 * touch neighbouring memory, and each has about 64 bytes of loads in flight. */
#include "host/program.h"

#include "expr/fusion.h"

#include <stdlib.h>
#include <string.h>

enum {
    THREADS = GA_MAP_THREADS,
    PACK_BYTES = 16,
    SECTOR_BYTES = 32,
    THREAD_BYTES = 64,
    MOST_THREAD_BYTES = 128, /* half of its registers */
    WARP = 32,
    LARGEST_CLUSTER = 8,
    MANY_CELLS = 1 << 20, /* enough to fill a device with several lines for each thread */
    LONG_ROW_BYTES = 2 << 20,
    FARTHEST_SHIFT = 8,
    TILE_BYTES = 16 << 10,
    SHARED_BYTES = 40 << 10
};

typedef struct planner {
    ga_program_launch *launch;
    ga_kernel_form *form;
    ga_card card;
    int64_t rows, cols;
    int count; /* of the tensors that are walked over: the inputs, and an output of their shape */
    ga_tensor tensors[GA_MAX_OPERANDS + 1];
    int64_t stored_size; /* bytes of the widest cell among those */
    int64_t size;        /* the same, or a register's if that is more */
} planner;

static int64_t power_of_two_for(int64_t count, int64_t most)
{
    int64_t power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

static ga_operand_form *form_of(const planner *p, int tensor)
{
    return tensor < p->form->input_count ? &p->form->in[tensor] : &p->form->out;
}

static void turn(planner *p)
{
    const int64_t rows = p->rows;
    p->rows = p->cols;
    p->cols = rows;
    for (int i = 0; i < p->count; i++)
        p->tensors[i] = ga_tensor_transposed(p->tensors[i]);
}

/* Whether it is as large as the result, unlike a row or a column that is repeated. */
static bool is_full(const ga_tensor *t)
{
    return t->run > 0
               ? t->col_stride != 0 || t->axis == GA_ACROSS
               : (t->rows == 1 || t->row_stride != 0) && (t->cols == 1 || t->col_stride != 0);
}

static int count_full_inputs(const planner *p)
{
    int count = 0;
    for (int i = 0; i < p->form->input_count; i++)
        count += is_full(&p->tensors[i]);
    return count;
}

/* Buffers start aligned, so the offset tells even before a step is bound to memory. */
static ga_access access_of(const planner *p, const ga_tensor *t, int64_t width, bool is_flat)
{
    const bool wraps = is_flat && p->rows > 1 && p->cols % width != 0;
    const int64_t row_stride = p->rows == 1 ? 0 : t->row_stride;
    if (t->run > 0) {
        const int64_t run = t->axis == GA_DOWN ? 0 : t->run;
        const bool has_packs =
            t->col_stride == 1 && !wraps && (t->offset | row_stride | t->jump | run) % width == 0;
        return (has_packs ? GA_ACCESS_PACKS : GA_ACCESS_CELLS) |
               (t->axis == GA_DOWN ? GA_JUMPS_DOWN : GA_JUMPS_ACROSS);
    }
    if (t->col_stride == 0 && row_stride == 0)
        return GA_ACCESS_ONCE;
    if (t->col_stride == 0)
        return wraps ? GA_ACCESS_CELLS : GA_ACCESS_ROWS;
    if (t->offset % width != 0 || t->col_stride != 1)
        return GA_ACCESS_CELLS;
    if (is_flat && ga_tensor_is_dense(t))
        return GA_ACCESS_FLAT;
    return !wraps && row_stride % width == 0 ? GA_ACCESS_PACKS : GA_ACCESS_CELLS;
}

/* Takes the widest packs that all the large tensors allow. In a flat walk they may cross rows. */
static void choose_access(const planner *p, int64_t width, bool is_flat)
{
    for (; width > 1; width /= 2) {
        bool suits = is_flat ? p->rows * p->cols >= width : p->cols % width == 0;
        for (int i = 0; i < p->count; i++)
            suits &=
                !is_full(&p->tensors[i]) ||
                access_of(p, &p->tensors[i], width, is_flat) % GA_JUMPS_DOWN != GA_ACCESS_CELLS;
        if (suits)
            break;
    }
    p->form->width = (int32_t)width;
    p->form->wraps = is_flat && p->cols % width != 0;
    for (int i = 0; i < p->count; i++)
        form_of(p, i)->access = (uint8_t)access_of(p, &p->tensors[i], width, is_flat);
}

/* Packs for each thread, so that `bytes` of all the large inputs together are in flight. */
static int32_t packs_for(const planner *p, int64_t bytes)
{
    const int64_t each = ga_max(1, count_full_inputs(p)) * p->form->width * p->size;
    return (int32_t)power_of_two_for(bytes / each, 16);
}

/* Whether a row is read for several rows of the result, and is too long to stay in the cache while
 * the rest of such a row goes by. */
static bool rereads_long_rows(const planner *p)
{
    bool rereads = false;
    for (int i = 0; i < p->form->input_count; i++) {
        const ga_tensor *t = &p->tensors[i];
        rereads |= t->row_stride == 0 && t->col_stride != 0;
        for (int other = 0; other < i; other++)
            rereads |=
                t->buffer == p->tensors[other].buffer && t->offset != p->tensors[other].offset;
    }
    return rereads && p->rows > 1 && p->rows < 1 << 15 && p->cols * p->size >= LONG_ROW_BYTES;
}

static void plan_cells(planner *p)
{
    p->size = p->stored_size; /* nothing is kept, so small cells may fill whole packs */
    choose_access(p, PACK_BYTES / p->size, true);
    p->form->walk = GA_WALK_CELLS;
    const int64_t bytes = count_full_inputs(p) > 0 ? PACK_BYTES : 2 * PACK_BYTES;
    p->form->packs = (int32_t)(bytes / (p->form->width * p->size));
    p->form->is_down = rereads_long_rows(p);
    const int64_t blocks =
        ga_ceil_div(p->rows * p->cols / p->form->width, (int64_t)THREADS * p->form->packs);
    p->launch->arguments.header.parts = (int)blocks;
    p->launch->blocks = p->form->is_down ? ga_ceil_div(blocks, p->rows) * p->rows : blocks;
}

/* ---- Tiles ----------------------------------------------------------------------------------- */

static ga_map_slot *stage_slot(const planner *p)
{
    const ga_kernel_form *form = p->form;
    return &p->launch->arguments
                .slots[1 + form->input_count + form->constant_count + form->stage_count];
}

static bool is_shift_of(const ga_tensor *a, const ga_tensor *b, int64_t pitch)
{
    return a->buffer == b->buffer && a->offset != b->offset && a->row_stride == b->row_stride &&
           a->col_stride == 1 && a->run == 0 &&
           llabs(a->offset / pitch - b->offset / pitch) <= FARTHEST_SHIFT / 2 &&
           llabs(a->offset % pitch - b->offset % pitch) <= FARTHEST_SHIFT / 2;
}

/* Stages input `first` with the later ones that are it shifted, if they are enough to gain by it.
 */
static void stage_shifts(const planner *p, int first)
{
    const ga_tensor *t = &p->tensors[first];
    const int64_t pitch = p->rows > 1 ? t->row_stride : INT64_MAX;
    int members[GA_MAX_OPERANDS] = {first};
    int count = 1;
    for (int i = first + 1; i < p->form->input_count; i++)
        if (p->form->in[i].access != GA_ACCESS_STAGED && is_shift_of(&p->tensors[i], t, pitch))
            members[count++] = i;
    if (count < 3)
        return;
    int64_t top = INT64_MAX;
    int64_t left = INT64_MAX;
    int64_t last = 0;
    for (int i = 0; i < count; i++) {
        const int64_t offset = p->tensors[members[i]].offset;
        top = ga_min(top, offset / pitch);
        left = ga_min(left, offset % pitch);
        last = ga_max(last, offset + (p->rows - 1) * t->row_stride + p->cols - 1);
    }
    ga_stage_form *stage = &p->form->stages[p->form->stage_count];
    *stage = (ga_stage_form){.dtype = (uint8_t)t->dtype};
    for (int i = 0; i < count; i++) {
        const int64_t offset = p->tensors[members[i]].offset;
        ga_operand_form *in = &p->form->in[members[i]];
        *in = (ga_operand_form){in->dtype, GA_ACCESS_STAGED, (uint8_t)p->form->stage_count,
                                (uint8_t)(offset / pitch - top), (uint8_t)(offset % pitch - left)};
        stage->more_rows = (uint8_t)ga_max(stage->more_rows, in->down);
        stage->more_cols = (uint8_t)ga_max(stage->more_cols, in->across);
    }
    const ga_operand_form *own = &p->form->in[first];
    const ga_tensor corner = ga_tensor_window(*t, -own->down, -own->across, 1, 1);
    *stage_slot(p) = (ga_map_slot){corner.data, t->row_stride, 1, last - corner.offset};
    p->form->stage_count++;
}

static void stage_transposed(const planner *p, int input)
{
    const ga_tensor *t = &p->tensors[input];
    ga_kernel_form *form = p->form;
    for (int i = 0; i < form->input_count; i++)
        form->is_mirrored |= p->tensors[i].buffer == t->buffer && p->tensors[i].col_stride == 1;
    form->in[input].access = GA_ACCESS_STAGED;
    form->in[input].stage = (uint8_t)form->stage_count;
    *stage_slot(p) = (ga_map_slot){t->data, t->row_stride, t->col_stride, 0};
    form->stages[form->stage_count++] = (ga_stage_form){(uint8_t)t->dtype, 0, 0, true};
}

/* About how many bytes go through a multiprocessor for all the tiles, or 0 if their stages do not
 * fit. Each run of cells costs a sector more, and a thread without a cell costs a little too. */
static double cost_of_tiles(const planner *p, int64_t rows, int64_t cols)
{
    const int64_t height = ga_min(rows, p->rows);
    const int64_t width = ga_min(cols, p->cols);
    int64_t shared = 0;
    int64_t moved = height * (width * p->size + (width < p->cols ? SECTOR_BYTES : 0)) + rows * cols;
    for (const ga_stage_form *s = p->form->stages; s < p->form->stages + p->form->stage_count;
         s++) {
        const int64_t size = (int64_t)ga_dtype_size(s->dtype);
        const int64_t runs =
            s->is_transposed ? (height < p->rows) * width : (width < p->cols) * height;
        shared += (rows + s->more_rows) * (cols + s->more_cols) * size;
        moved += (height + s->more_rows) * (width + s->more_cols) * size + runs * SECTOR_BYTES;
    }
    const double tiles = (double)(ga_ceil_div(p->rows, rows) * ga_ceil_div(p->cols, cols));
    return shared <= SHARED_BYTES ? tiles * (double)moved : 0;
}

/* Takes the cheapest tile of that many cells, if any fits. A mirrored walk needs a square one. */
static bool choose_tile(const planner *p, int64_t cells)
{
    double least = 0;
    for (int64_t rows = 1; rows <= cells; rows *= 2) {
        const double cost =
            p->form->is_mirrored && rows * rows != cells ? 0 : cost_of_tiles(p, rows, cells / rows);
        if (cost > 0 && (least == 0 || cost < least)) {
            least = cost;
            p->form->tile_rows = (int32_t)rows;
            p->form->tile_cols = (int32_t)(cells / rows);
        }
    }
    return least > 0;
}

static bool plan_tiles(planner *p)
{
    ga_kernel_form *form = p->form;
    bool has_transposed = false;
    choose_access(p, 1, false);
    for (int i = 0; i < form->input_count && form->stage_count < GA_MAX_STAGES; i++) {
        const ga_tensor *t = &p->tensors[i];
        if (!is_full(t) || t->run > 0 || form->in[i].access == GA_ACCESS_STAGED)
            continue;
        if (t->col_stride == 1 && (p->rows == 1 || t->row_stride >= p->cols)) {
            stage_shifts(p, i);
        } else if (llabs(t->row_stride) == 1 && llabs(t->col_stride) > 1 && p->rows > 1) {
            stage_transposed(p, i);
            has_transposed = true;
        }
    }
    form->is_mirrored &= p->rows == p->cols;
    /* A thread holds its cells of every input at once. Small matrices need small tiles to fill the
     * device. */
    const int64_t most =
        has_transposed ? 4 * TILE_BYTES / (p->size * count_full_inputs(p)) : TILE_BYTES / p->size;
    int64_t cells = p->rows * p->cols < 2 * (int64_t)MANY_CELLS
                        ? 1024
                        : ga_max(1024, power_of_two_for(most / 2 + 1, 4096));
    while (form->stage_count > 0 && cells >= THREADS && !choose_tile(p, cells))
        cells /= 2;
    if (form->tile_rows == 0) {
        form->stage_count = form->is_mirrored = 0;
        return false;
    }
    form->walk = GA_WALK_TILES;
    form->is_low = p->rows < form->tile_rows;
    form->is_narrow = p->cols < form->tile_cols;
    p->launch->blocks =
        ga_ceil_div(p->rows, form->tile_rows) * ga_ceil_div(p->cols, form->tile_cols);
    return true;
}

/* ---- Lines ----------------------------------------------------------------------------------- */

/* Threads that share a line take more of it as they get more, since merging them costs more. While
 * they cover less than a sector at a time, they take few packs each, or a warp's access would touch
 * many cache lines. */
static int64_t lanes_for(int64_t packs, int64_t pack_bytes, bool is_down)
{
    const int64_t block_lanes = is_down ? THREADS / WARP : THREADS;
    int64_t lanes = 1;
    for (;; lanes *= 2) {
        const int64_t most = !is_down && lanes * pack_bytes < SECTOR_BYTES
                                 ? ga_min(4 * pack_bytes, SECTOR_BYTES)
                             : lanes < block_lanes ? THREAD_BYTES
                                                   : MOST_THREAD_BYTES;
        if (ga_ceil_div(packs, lanes) * pack_bytes <= most)
            return lanes;
    }
}

static int64_t most_threads_for_lines(ga_card card)
{
    return card.has_clusters ? LARGEST_CLUSTER * 2 * THREADS : 4 * THREADS;
}

/* A warp reads 32 columns side by side, or 16 where fusion has found them aligned. */
ga_fusion ga_fusion_for(ga_card card)
{
    const int64_t bytes = most_threads_for_lines(card) * MOST_THREAD_BYTES;
    return (ga_fusion){.into_reductions = true,
                       .transposes = true,
                       .recomputes = true,
                       .joins = true,
                       .views = true,
                       .variances = !card.has_slow_float64,
                       .longest_row_bytes = bytes,
                       .longest_column_bytes = bytes / WARP,
                       /* A pipeline computes some cells twice, which slow float64 cannot afford. */
                       .piped_dtypes =
                           1U << GA_FLOAT32 | (card.has_slow_float64 ? 0 : 1U << GA_FLOAT64)};
}

static void plan_lines(planner *p, bool is_down)
{
    ga_kernel_form *form = p->form;
    if (is_down)
        turn(p);
    choose_access(p, is_down ? 1 : PACK_BYTES / p->size, false);
    const int64_t pack_bytes = form->width * p->size;
    const int64_t packs = p->cols / form->width;
    const int64_t most_threads = most_threads_for_lines(p->card);
    const int64_t lanes =
        ga_min(lanes_for(packs, pack_bytes, is_down), most_threads / (is_down ? WARP / 2 : 1));
    const int64_t threads = ga_min(ga_max(THREADS, lanes * (is_down ? WARP : 1)), most_threads);
    form->walk = GA_WALK_LINES;
    form->is_down = is_down;
    const bool is_shared = p->card.has_clusters && threads > 2 * (int64_t)THREADS;
    form->cluster = is_shared ? (int32_t)ga_min(threads / THREADS, LARGEST_CLUSTER) : 1;
    form->threads = (int32_t)(threads / form->cluster);
    form->lanes = (int32_t)(lanes / form->cluster);
    form->packs = (int32_t)ga_ceil_div(packs, lanes);
    const int64_t bytes = form->packs * pack_bytes * ga_max(1, count_full_inputs(p));
    form->lines = p->rows * p->cols < MANY_CELLS ? 1 : (int32_t)ga_max(1, ga_min(4, 40 / bytes));
    p->launch->blocks = ga_ceil_div(p->rows, threads / lanes * form->lines) * form->cluster;
    p->launch->arguments.header.divisor = (double)p->cols;
}

/* ---- Reductions of long lines ---------------------------------------------------------------- */

/* As many as fill the device once, if there is that much work. */
static int parts_for(const planner *p, int64_t groups, int64_t loads_per_thread)
{
    /* Columns leave many partial results, so fewer blocks finish sooner. */
    const int blocks = GA_BLOCKS_PER_SM - (p->form->walk == GA_WALK_REDUCE_COLUMNS);
    const int64_t wave = (int64_t)p->card.multiprocessors * blocks;
    const int64_t rounds = loads_per_thread / p->form->packs;
    return rounds <= 4 ? 1 : (int)ga_max(1, ga_min(wave / groups, rounds));
}

static void plan_rows(planner *p, bool is_whole)
{
    ga_map_header *header = &p->launch->arguments.header;
    p->size = p->stored_size;
    choose_access(p, PACK_BYTES / p->size, true);
    p->form->walk = is_whole ? GA_WALK_REDUCE_ALL : GA_WALK_REDUCE_ROWS;
    p->form->packs = packs_for(p, THREAD_BYTES);
    const int64_t lines = is_whole ? 1 : p->rows;
    const int64_t packs = p->rows * p->cols / lines / p->form->width;
    header->span = is_whole ? THREADS : (int)power_of_two_for(packs / p->form->packs, THREADS);
    header->parts = header->span == THREADS ? parts_for(p, lines, packs / THREADS) : 1;
    p->launch->blocks = ga_ceil_div(lines, THREADS / header->span) * header->parts;
}

/* A small matrix in strips of a warp's width would leave most multiprocessors idle. */
static bool has_few_columns(const planner *p)
{
    return p->rows * p->cols < MANY_CELLS && p->rows > 2 * (int64_t)WARP &&
           p->cols < (int64_t)WARP * p->card.multiprocessors;
}

static void plan_columns(planner *p)
{
    ga_map_header *header = &p->launch->arguments.header;
    const ga_dtype reduced = p->form->code[p->form->count - 1].dtype;
    choose_access(p, PACK_BYTES / ga_max(p->size, (int64_t)ga_dtype_size(reduced)), false);
    p->form->walk = GA_WALK_REDUCE_COLUMNS;
    p->form->packs = packs_for(p, THREAD_BYTES);
    /* One block merges a strip's partial results, which must also fit its scratch. */
    int64_t widest = (GA_SCRATCH_PER_BLOCK - 16) / GA_LARGEST_TOTAL / (p->cols < THREADS ? 2 : 1);
    if (has_few_columns(p))
        widest = ga_min(widest, ga_max(SECTOR_BYTES / p->size, p->cols / p->card.multiprocessors));
    const int64_t packs = p->cols / p->form->width;
    const int64_t strips = ga_ceil_div(p->cols, widest);
    /* Strips of equal width, and of whole sectors if the rows are aligned. */
    const int64_t unit = p->form->width > 1 && strips > 1 ? 2 : 1;
    header->span = (int)(ga_ceil_div(packs, strips * unit) * unit);
    header->parts = parts_for(p, strips, p->rows / (THREADS / header->span));
    p->launch->blocks = strips * header->parts;
}

/* A reduction of short lines is a program of lines that ends in it. */
static void reduce_as_lines(planner *p, const ga_step *step, bool is_down)
{
    ga_kernel_form *form = p->form;
    const uint8_t last = (uint8_t)(form->count - 1);
    form->code[form->count++] =
        (ga_instruction){GA_OP_REDUCE, step->out.dtype, last, last, step->reduction, form->is_mean};
    form->reduction = form->is_mean = 0;
    p->tensors[p->count++] = ga_tensor_expand(step->out, p->rows, p->cols);
    plan_lines(p, is_down);
    p->launch->arguments.header.divisor = step->divisor;
}

static void plan_reduction(planner *p, const ga_step *step)
{
    const bool is_whole = step->out.rows * step->out.cols == 1;
    const bool is_down = step->out.cols > 1; /* even if there is only one row */
    /* Those that ordinary blocks hold. */
    const int64_t longest_row =
        (int64_t)THREADS * MOST_THREAD_BYTES * (p->card.has_clusters ? 4 : 1);
    const bool has_many = p->rows * p->cols >= GA_FEW_CELLS_TO_COMPILE || step->program.count > 0;
    if (is_whole && p->cols == 1)
        turn(p);
    const bool is_short =
        is_down ? p->rows <= 256 && !has_few_columns(p) : p->cols * p->size <= longest_row;
    if (!is_whole && has_many && is_short)
        reduce_as_lines(p, step, is_down);
    else if (is_down)
        plan_columns(p);
    else
        plan_rows(p, is_whole);
}

/* ---- The whole launch ------------------------------------------------------------------------ */

static void copy_program(const ga_step *step, planner *p)
{
    const ga_map_program *program = &step->program;
    ga_kernel_form *form = p->form;
    form->count = (int32_t)ga_max(program->count, 1);
    form->input_count = step->input_count;
    form->constant_count = program->constant_count;
    form->code[0] = (ga_instruction){.op = GA_OP_LOAD, .dtype = step->in[0].dtype};
    memcpy(form->code, program->code, (size_t)program->count * sizeof *form->code);
    for (const ga_instruction *code = form->code; code < form->code + form->count; code++) {
        if (code->op != GA_OP_CONSTANT)
            continue;
        ga_scalar cell = {0, 0};
        ga_cell_store(&cell, code->dtype, 0, program->constants[code->a]);
        memcpy(&p->launch->arguments.slots[1 + step->input_count + code->a], &cell, sizeof cell);
    }
}

static void take_tensors(const ga_step *step, planner *p)
{
    const ga_tensor *walked = step->input_count > 0 ? &step->in[0] : &step->out;
    p->rows = walked->rows;
    p->cols = walked->cols;
    for (int i = 0; i < step->input_count; i++)
        p->tensors[p->count++] = step->in[i];
    if (step->kind != GA_STEP_REDUCE)
        p->tensors[p->count++] = ga_tensor_expand(step->out, p->rows, p->cols);
    p->form->out.dtype = (uint8_t)step->out.dtype;
    p->form->is_large = p->rows * p->cols >= 1 << 30;
    for (int i = 0; i < p->count; i++) {
        const ga_tensor *t = &p->tensors[i];
        form_of(p, i)->dtype = (uint8_t)t->dtype;
        p->stored_size = ga_max(p->stored_size, (int64_t)ga_dtype_size(t->dtype));
        p->form->is_large |= (t->rows + FARTHEST_SHIFT) * llabs(t->row_stride) * (t->rows > 1) +
                                 t->cols * llabs(t->col_stride) >=
                             1 << 30;
    }
    p->size = ga_max(p->stored_size, GA_LEAST_HELD_BYTES);
}

/* Granlund and Montgomery's division by a constant, for dividends below 2³¹. */
static unsigned magic_for(int64_t divisor, unsigned *shift)
{
    while ((int64_t)1 << *shift < divisor)
        ++*shift;
    return (unsigned)(((((int64_t)1 << *shift) - divisor) << 32) / divisor + 1);
}

static void fill_slot(const ga_tensor *t, ga_map_slot *slot)
{
    ga_jumping_slot jumping = {t->data, (int)t->row_stride, (int)t->col_stride, (int)t->jump, 0, 0};
    *slot = (ga_map_slot){t->data, t->row_stride, t->col_stride, 0};
    if (t->run == 0)
        return;
    jumping.magic = magic_for(t->run, &jumping.shift);
    memcpy(slot, &jumping, sizeof jumping);
}

static void fill_header(const planner *p, ga_map_header *header)
{
    header->rows = p->rows;
    header->cols = p->cols;
    if (!p->form->is_large)
        header->magic = magic_for(p->cols, &header->shift);
    header->reciprocal = 1 / header->divisor;
    header->divisor_pair[0] = (float)ga_round_float32(header->divisor);
    header->divisor_pair[1] = (float)(header->divisor - header->divisor_pair[0]);
}

void ga_plan_launch(const ga_step *step, bool is_naive, ga_card card, ga_program_launch *launch)
{
    memset(launch, 0, sizeof *launch);
    ga_kernel_form *form = &launch->form;
    ga_map_header *header = &launch->arguments.header;
    planner p = {.launch = launch, .form = form, .card = card, .stored_size = 1};
    form->threads = THREADS;
    form->width = form->packs = 1;
    form->has_slow_float64 = card.has_slow_float64;
    copy_program(step, &p);
    take_tensors(step, &p);
    launch->arguments.slots[0].data = step->out.data;
    if (step->kind == GA_STEP_REDUCE) {
        form->reduction = (int32_t)step->reduction;
        form->is_mean = step->divisor != 1;
        *header = (ga_map_header){
            .divisor = step->divisor, .out_rows = step->out.rows, .out_cols = step->out.cols};
    }
    if (is_naive) {
        form->walk = step->kind == GA_STEP_REDUCE ? GA_WALK_REDUCE_NAIVE : GA_WALK_NAIVE;
        form->threads = 1024;
    } else if (step->kind == GA_STEP_REDUCE) {
        plan_reduction(&p, step);
    } else if (step->kind == GA_STEP_LINES) {
        plan_lines(&p, step->axes == GA_DOWN);
    } else {
        if (p.cols == 1) /* a column is walked as a row, so that its threads get whole packs */
            turn(&p);
        if (!plan_tiles(&p))
            plan_cells(&p);
    }
    for (int i = 0; i < p.count; i++)
        fill_slot(&p.tensors[i], &launch->arguments.slots[i < form->input_count ? 1 + i : 0]);
    fill_header(&p, header);
}

/* The parts of a streamed reduction are float64, and its time goes to the transfers. */
int ga_fold_flags(const ga_kernel_form *form, bool is_mean, ga_dtype out)
{
    return (is_mean ? GA_FOLD_MEAN : 0) |
           (form->has_slow_float64 && ga_computes_in_single(out) ? GA_FOLD_FLOAT32 : 0);
}
