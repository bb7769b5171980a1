#include "expr/pipeline.h"

#include "core/matrix.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_SIDE = 65, /* so that nothing wraps round twice; a smaller square goes in a batch */
    NEAR = 8,           /* cells, between two sizes and in the reach of a whole pipeline */
    MOST_TURNS = 32,    /* beyond one for each row */
    MOST_ROWS = 40,     /* that are kept in registers, or on their way there */
    ROWS_ON_WAY = 4,    /* of a stage that is loaded */
    MOST_STEPS = 128
};

/* Some of a step's work: the instruction `result` of its program or, for a join, a copy of `from`.
 */
typedef struct part {
    const ga_step *step;
    ga_tensor to;
    const ga_tensor *whole, *from;
    int result;
} part;

typedef struct finder {
    const ga_plan *plan;
    uint32_t dtypes;
    int32_t first, end; /* of the steps */
    ga_pipeline *own;
    int part_count, slots;
    part parts[MOST_STEPS + GA_MAX_OPERANDS];
} finder;

bool ga_may_be_piped(uint32_t dtypes, ga_shape shape)
{
    return dtypes >> shape.dtype & 1 && ga_min(shape.rows, shape.cols) >= SHORTEST_SIDE &&
           ga_max(shape.rows, shape.cols) < INT32_MAX / 2;
}

/* ---- Where things lie ------------------------------------------------------------------------ */

static ga_shape shape_of(const finder *f, const ga_tensor *tensor)
{
    return f->plan->buffers[tensor->buffer].shape;
}

/* False unless the tensor is a plain window of a matrix that suits the pipeline. */
static bool locate(const finder *f, const ga_tensor *tensor, ga_window *window)
{
    const ga_shape shape = shape_of(f, tensor);
    const ga_shape usual = shape_of(f, &f->plan->steps[f->first].out);
    if (!ga_may_be_piped(f->dtypes, shape) || llabs(shape.rows - usual.rows) > NEAR ||
        llabs(shape.cols - usual.cols) > NEAR)
        return false;
    *window =
        (ga_window){(int32_t)(tensor->offset / shape.cols), (int32_t)(tensor->offset % shape.cols),
                    (int32_t)tensor->rows, (int32_t)tensor->cols};
    return tensor->run == 0 && (tensor->rows == 1 || tensor->row_stride == shape.cols) &&
           (tensor->cols == 1 || tensor->col_stride == 1) &&
           window->col + tensor->cols <= shape.cols;
}

static int32_t shortest_way(int32_t distance, int32_t size)
{
    return distance > size / 2    ? distance - size
           : distance < -size / 2 ? distance + size
                                  : distance;
}

static bool is_near(const finder *f, const ga_tensor *from, const ga_tensor *to,
                    ga_piped_instruction *load)
{
    ga_window source;
    ga_window target;
    if (!locate(f, from, &source) || !locate(f, to, &target))
        return false;
    const int32_t down = shortest_way(source.row - target.row, f->own->rows);
    const int32_t across = shortest_way(source.col - target.col, f->own->cols);
    if (abs(down) > NEAR || abs(across) > NEAR)
        return false;
    load->down = (int8_t)down;
    load->across = (int8_t)across;
    load->is_near = true;
    return true;
}

/* ---- From steps to parts --------------------------------------------------------------------- */

static bool add_parts(finder *f, const ga_step *step)
{
    const int before = f->part_count;
    const ga_map_program *program = &step->program;
    ga_window unused;
    if (before >= MOST_STEPS || (step->kind != GA_STEP_MAP && step->kind != GA_STEP_JOIN))
        return false;
    for (int32_t i = 0; step->kind == GA_STEP_JOIN && i < step->input_count; i++)
        f->parts[f->part_count++] =
            (part){step,
                   ga_tensor_window(step->out, step->corners_of[i].row, step->corners_of[i].col,
                                    step->in[i].rows, step->in[i].cols),
                   &step->out, &step->in[i], 0};
    bool suits = true;
    for (int32_t i = 0; i < program->count; i++) {
        const ga_instruction code = program->code[i];
        suits &= f->dtypes >> code.dtype & 1;
        if (code.op == GA_OP_STORE)
            f->parts[f->part_count++] =
                (part){step, step->in[code.b], &step->in[code.b], 0, code.a};
        else if (i == program->count - 1)
            f->parts[f->part_count++] = (part){step, step->out, &step->out, NULL, i};
    }
    for (int i = before; i < f->part_count; i++)
        suits &= locate(f, &f->parts[i].to, &unused);
    f->part_count = suits ? f->part_count : before;
    return suits;
}

static int64_t cells_written(const finder *f, int32_t buffer, int from_part)
{
    int64_t cells = 0;
    for (const part *p = f->parts + from_part; p < f->parts + f->part_count; p++)
        cells += p->to.buffer == buffer ? p->to.rows * p->to.cols : 0;
    return cells;
}

static void take_size(const finder *f, const ga_tensor *tensor)
{
    ga_window unused;
    if (!locate(f, tensor, &unused))
        return;
    f->own->rows = (int32_t)ga_max(f->own->rows, shape_of(f, tensor).rows);
    f->own->cols = (int32_t)ga_max(f->own->cols, shape_of(f, tensor).cols);
}

/* ---- From parts to stages and pieces --------------------------------------------------------- */

static int find_stage(const finder *f, int32_t buffer)
{
    int at = 0;
    while (at < f->own->form.stage_count && f->own->matrices[at].part->buffer != buffer)
        at++;
    return at;
}

static bool add_stage(finder *f, const ga_tensor *tensor, bool is_loaded)
{
    ga_pipeline_form *form = &f->own->form;
    const ga_shape shape = shape_of(f, tensor);
    const bool is_stored = !is_loaded && (tensor->buffer <= f->plan->leaf_count ||
                                          f->plan->buffers[tensor->buffer].last_step >= f->end);
    if (form->stage_count == GA_MOST_STAGES)
        return false;
    f->own->matrices[form->stage_count].part = tensor;
    f->own->matrices[form->stage_count].rows = (int32_t)shape.rows;
    f->own->matrices[form->stage_count].cols = (int32_t)shape.cols;
    form->stages[form->stage_count++] =
        (ga_stage){0, (uint8_t)shape.dtype, 1, is_loaded, is_stored};
    f->slots += is_loaded || is_stored;
    f->own->bytes += is_loaded || is_stored ? ga_shape_bytes(shape) : 0;
    return true;
}

/* What the pipeline writes can only be read nearby, and once its stage is complete. Anything else
 * is read along its rows, unless it is narrow. */
static bool connect_load(finder *f, const part *p, const ga_tensor *from,
                         ga_piped_instruction *load)
{
    const bool is_written = cells_written(f, from->buffer, 0) > 0;
    const int stage = find_stage(f, from->buffer);
    if (!is_near(f, from, &p->to, load))
        return !is_written && from->run == 0 &&
               (llabs(from->col_stride) <= 1 || from->cols <= NEAR);
    load->code.a = (uint8_t)stage;
    return stage < f->own->form.stage_count || (!is_written && add_stage(f, from, true));
}

static void mark_needs(const part *p, bool needs[GA_MAX_INSTRUCTIONS])
{
    needs[p->result] = true;
    for (int i = p->result; !p->from && i >= 0; i--) {
        const ga_instruction code = p->step->program.code[i];
        if (needs[i] && ga_ops[code.op].arguments > 0)
            needs[code.a] = needs[code.b] = true;
    }
}

static bool add_code(finder *f, const part *p, ga_piece *piece)
{
    ga_pipeline_form *form = &f->own->form;
    const ga_instruction copy = {.op = GA_OP_LOAD, .dtype = (uint8_t)p->to.dtype};
    bool needs[GA_MAX_INSTRUCTIONS] = {0};
    uint8_t numbers[GA_MAX_INSTRUCTIONS] = {0};
    mark_needs(p, needs);
    for (int i = 0; i <= p->result; i++) {
        const ga_instruction code = p->from ? copy : p->step->program.code[i];
        if (!needs[i])
            continue;
        if (form->code_count == GA_MOST_PIPED_CODE)
            return false;
        const void **operand = &f->own->operands[form->code_count];
        ga_piped_instruction *own = &form->code[form->code_count++];
        *own = (ga_piped_instruction){.code = {.op = code.op, .dtype = code.dtype}};
        numbers[i] = (uint8_t)piece->count++;
        *operand = NULL;
        if (code.op == GA_OP_CONSTANT) {
            *operand = &p->step->program.constants[code.a];
        } else if (code.op == GA_OP_LOAD) {
            const ga_tensor *from = p->from ? p->from : &p->step->in[code.a];
            if (!connect_load(f, p, from, own))
                return false;
            *operand = own->is_near ? NULL : from;
        } else {
            own->code.a = numbers[code.a];
            own->code.b = numbers[code.b];
        }
        f->slots += *operand != NULL;
    }
    return true;
}

/* The first copy from a stage fills its own stage, and stands for all that are like it. */
static bool add_piece(finder *f, const part *p, int first_piece)
{
    ga_pipeline_form *form = &f->own->form;
    ga_piece piece = {form->code_count, 0, 0, false};
    if (form->piece_count == GA_MOST_PIECES || !add_code(f, p, &piece))
        return false;
    const bool is_copy = piece.count == 1 && form->code[piece.first].is_near;
    piece.fills = is_copy || p->to.rows * p->to.cols == ga_shape_cells(shape_of(f, &p->to));
    for (const ga_piece *other = form->pieces + first_piece;
         other < form->pieces + form->piece_count; other++) {
        if (other->fills && is_copy &&
            !memcmp(&form->code[other->first], &form->code[piece.first], sizeof *form->code)) {
            form->code[--form->code_count] = (ga_piped_instruction){0};
            return true;
        }
        piece.fills = piece.fills && !other->fills;
    }
    f->slots++;
    locate(f, &p->to, &f->own->windows[form->piece_count]);
    form->pieces[form->piece_count++] = piece;
    return true;
}

/* A stage comes with its last part. Its parts must write each of its cells once. */
static bool add_stages(finder *f)
{
    ga_pipeline_form *form = &f->own->form;
    for (int last = 0; last < f->part_count; last++) {
        const ga_tensor *whole = f->parts[last].whole;
        const int first_piece = form->piece_count;
        if (cells_written(f, whole->buffer, last + 1) > 0)
            continue;
        if (cells_written(f, whole->buffer, 0) != ga_shape_cells(shape_of(f, whole)))
            return false;
        for (const part *p = f->parts; p <= f->parts + last; p++)
            if (p->to.buffer == whole->buffer && !add_piece(f, p, first_piece))
                return false;
        for (int i = first_piece; i < form->piece_count; i++)
            form->pieces[i].stage = form->stage_count;
        if (!add_stage(f, whole, false))
            return false;
    }
    return f->slots <= GA_MOST_SLOTS;
}

/* ---- Timing ---------------------------------------------------------------------------------- */

typedef struct need {
    bool is_needed;
    int lag, top, left, right; /* the last three: how far from a result's cell it is read */
} need;

/* Each stage comes as late as its readers allow. False if it needs too much, or shifts nothing. */
static bool schedule(ga_pipeline_form *form)
{
    need needs[GA_MOST_STAGES];
    bool shifts = false;
    for (int i = 0; i < form->stage_count; i++)
        needs[i] = (need){form->stages[i].is_stored, 0, 0, 0, 0};
    for (const ga_piece *piece = form->pieces + form->piece_count; piece-- > form->pieces;) {
        const need own = needs[piece->stage];
        for (const ga_piped_instruction *in = form->code + piece->first;
             in < form->code + piece->first + piece->count; in++) {
            const need asked = {true, own.lag - in->down, own.top + in->down, own.left + in->across,
                                own.right + in->across};
            need *n = &needs[in->is_near ? in->code.a : 0];
            shifts |= in->down || in->across;
            if (in->is_near)
                *n = !n->is_needed
                         ? asked
                         : (need){true, (int)ga_min(n->lag, asked.lag),
                                  (int)ga_min(n->top, asked.top), (int)ga_min(n->left, asked.left),
                                  (int)ga_max(n->right, asked.right)};
        }
    }
    for (int i = 0; i < form->stage_count; i++) {
        const need n = needs[i];
        form->first_turn = (int16_t)ga_min(form->first_turn, n.top + n.lag);
        form->last_lag = (int16_t)ga_max(form->last_lag, form->stages[i].is_stored ? n.lag : 0);
        form->reach = (int16_t)ga_max(form->reach, ga_max(-n.left, n.right));
        if (abs(n.lag) > MOST_TURNS / 2)
            return false;
        form->stages[i].lag = (int8_t)n.lag;
    }
    return shifts && form->reach <= NEAR && form->last_lag - form->first_turn <= MOST_TURNS;
}

static bool keep_rows(ga_pipeline_form *form)
{
    int rows = 0;
    for (const ga_piece *piece = form->pieces; piece < form->pieces + form->piece_count; piece++) {
        for (const ga_piped_instruction *in = form->code + piece->first;
             in < form->code + piece->first + piece->count; in++) {
            ga_stage *read = &form->stages[in->code.a];
            if (in->is_near)
                read->depth = (uint8_t)ga_max(read->depth, form->stages[piece->stage].lag -
                                                               in->down - read->lag + 1);
        }
    }
    for (const ga_stage *stage = form->stages; stage < form->stages + form->stage_count; stage++)
        rows += stage->depth - 1 + (stage->is_loaded ? ROWS_ON_WAY : 0);
    return rows <= MOST_ROWS;
}

/* ---- The whole plan -------------------------------------------------------------------------- */

static bool try_steps(finder *f)
{
    const ga_step *steps = f->plan->steps;
    memset(&f->own->form, 0, sizeof f->own->form);
    f->own->step_count = f->end - f->first;
    f->own->rows = f->own->cols = f->slots = 0;
    f->own->bytes = 0;
    for (const ga_step *step = steps + f->first; step < steps + f->end; step++)
        for (int32_t i = 0; i <= step->input_count; i++)
            take_size(f, i ? &step->in[i - 1] : &step->out);
    return add_stages(f) && schedule(&f->own->form) && keep_rows(&f->own->form);
}

static bool find_longest(finder *f)
{
    f->part_count = 0;
    f->end = f->first;
    while (f->end < f->plan->step_count && add_parts(f, &f->plan->steps[f->end]))
        f->end++;
    for (; f->end > f->first + 1; f->end--) {
        while (f->part_count > 0 && f->parts[f->part_count - 1].step >= f->plan->steps + f->end)
            f->part_count--;
        if (try_steps(f))
            return true;
    }
    return false;
}

static void adopt(ga_plan *plan, const finder *f)
{
    plan->steps[f->first].pipeline = f->own;
    for (ga_buffer *b = plan->buffers; b < plan->buffers + plan->buffer_count; b++)
        if (b->last_step >= f->first && b->last_step < f->end)
            b->last_step = f->end - 1;
    for (int i = 0; i < f->own->form.stage_count; i++)
        if (!f->own->form.stages[i].is_loaded && !f->own->form.stages[i].is_stored)
            plan->buffers[f->own->matrices[i].part->buffer].bytes = 0;
}

bool ga_find_pipelines(ga_plan *plan, uint32_t dtypes)
{
    finder f;
    f.plan = plan;
    f.dtypes = dtypes;
    f.own = NULL;
    for (f.first = 0; f.first + 1 < plan->step_count; f.first++) {
        if (!ga_may_be_piped(dtypes, shape_of(&f, &plan->steps[f.first].out)))
            continue;
        if (!f.own && !(f.own = malloc(sizeof *f.own)))
            return false;
        if (find_longest(&f)) {
            adopt(plan, &f);
            f.own = NULL;
            f.first = f.end - 1;
        }
    }
    free(f.own);
    return true;
}
