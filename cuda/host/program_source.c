/* Writes the CUDA source of a kernel's form: a Body for its program, and its walk. */
#include "host/program.h"
#include "ops/generic_math.h"

#define WRITE(...) GA_WRITE(&w->source, __VA_ARGS__)

#define TYPE_NAME(id, name, matlab_class, Part, parts, round, Cell, ...) [id] = #Cell,
static const char *const type_names[GA_DTYPE_COUNT] = {GA_DTYPE_ROWS(TYPE_NAME)};
#define FOLD_NAME(id, kind, merge, result, start, step, finish, Fold) [GA_REDUCE_##id] = #Fold,
static const char *const fold_names[GA_REDUCTION_COUNT] = {GA_REDUCTION_ROWS(FOLD_NAME)};

typedef struct writer {
    const ga_kernel_form *form;
    ga_source source;
    /* Whether each instruction has a value for each cell, or else only for each line. */
    bool is_per_cell[GA_MAX_INSTRUCTIONS + 1];
} writer;

static const char *count_of(bool is_per_cell)
{
    return is_per_cell ? "Cursor::cells" : "Cursor::lines";
}

static bool is_one_per_line(const writer *w, const ga_operand_form *operand)
{
    return w->form->walk == GA_WALK_LINES &&
           (operand->access == GA_ACCESS_ROWS || operand->access == GA_ACCESS_ONCE);
}

static void write_fold(writer *w, int reduction, bool is_mean, ga_dtype in, ga_dtype out)
{
    const bool is_short =
        ga_dtype_is_half(in) && ga_dtype_is_half(out) && w->form->walk == GA_WALK_LINES;
    WRITE("%s<%s, %d>, %s", fold_names[reduction],
          type_names[ga_dtype_is_half(in) ? GA_FLOAT32 : in],
          ga_fold_flags(w->form, is_mean, out) | (is_short ? GA_FOLD_SHORT : 0), type_names[out]);
}

static void write_inputs(writer *w)
{
    const ga_kernel_form *form = w->form;
    for (int i = 0; i < form->stage_count; i++) {
        const ga_stage_form *s = &form->stages[i];
        WRITE("    __shared__ Stage<%s, %d, %d, %d, %d, %d> stage%d;\n"
              "    const auto fetched%d = stage%d.fetch(slot[%d], cursor);\n",
              type_names[s->dtype], form->tile_rows, form->tile_cols, s->more_rows, s->more_cols,
              s->is_transposed, i, i, i, 1 + form->input_count + form->constant_count + i);
    }
    for (int i = 0; i < form->input_count; i++) {
        const ga_operand_form *in = &form->in[i];
        WRITE("    const auto in%d = ", i);
        if (in->access == GA_ACCESS_STAGED)
            WRITE("stage%d.window(%d, %d);\n", in->stage, in->down, in->across);
        else if (is_one_per_line(w, in))
            WRITE("cursor.template load_lines<%s>(slot[%d]);\n", type_names[in->dtype], 1 + i);
        else
            WRITE("cursor.template load<%s, ga_access(%d)>(slot[%d]);\n", type_names[in->dtype],
                  in->access, 1 + i);
    }
    for (int i = 0; i < form->stage_count; i++)
        WRITE("    stage%d.put(fetched%d);\n", i, i);
    if (form->stage_count > 0)
        WRITE("    __syncthreads();\n");
}

static void declare_value(writer *w, int i)
{
    const ga_kernel_form *form = w->form;
    const ga_instruction code = form->code[i];
    const char *type = type_names[code.dtype];
    if (code.op == GA_OP_LOAD) {
        w->is_per_cell[i] = !is_one_per_line(w, &form->in[code.a]);
        WRITE("    const auto &v%d = in%d;\n", i, code.a);
    } else if (code.op == GA_OP_CONSTANT) {
        w->is_per_cell[i] = form->walk != GA_WALK_LINES;
        WRITE("    const auto v%d = constant<%s>(slot[%d]);\n", i, type,
              1 + form->input_count + code.a);
    } else if (code.op != GA_OP_STORE) {
        w->is_per_cell[i] =
            code.op != GA_OP_REDUCE && (w->is_per_cell[code.a] || w->is_per_cell[code.b]);
        WRITE("    Values<%s, %s> v%d;\n", type, count_of(w->is_per_cell[i]), i);
    }
}

const char *ga_cell_type_name(int dtype)
{
    return type_names[dtype];
}

void ga_write_operation(ga_source *source, ga_instruction code, int number, int operand_dtype)
{
    const ga_dtype_info *from = ga_type(operand_dtype);
    const ga_op_info *op = &ga_ops[code.op];
    GA_WRITE(source, "      { OPERANDS(v%d.of(i, n), v%d.of(i, n)); ", code.a, code.b);
    if (code.op == GA_OP_CAST)
        GA_WRITE(source, "alu.cast(v%d.cells[i], x); }\n", number);
    else
        GA_WRITE(source, "%sv%d.cells[i] = %s; }\n", from->is_complex ? "PARTS; " : "", number,
                 from->is_complex || from->is_integer ? op->other_in_cuda : op->real_in_cuda);
}

/* An int64 with a float64. */
static void write_mixed(writer *w, ga_instruction code, int number)
{
#define MIXED_NAME(id, name) [GA_OP_##id] = #name,
    static const char *const names[GA_OP_COUNT] = {GA_MIXED_ROWS(MIXED_NAME)};
    const bool turned = w->form->code[code.a].dtype != GA_INT64;
    WRITE("      alu.cast(v%d.cells[i], ga_mixed_%s(v%d.of(i, n), v%d.of(i, n), %d));\n", number,
          names[code.op], turned ? code.b : code.a, turned ? code.a : code.b, turned);
}

static void open_loop(writer *w, bool is_per_cell)
{
    WRITE("#pragma unroll\n    for (int i = 0; i < %s; i++) {\n      constexpr int n = %s;\n",
          count_of(is_per_cell), count_of(is_per_cell));
}

static void write_result(writer *w, const char *name, int value, bool is_per_cell)
{
    WRITE("    Values<%s, %s> %s;\n", type_names[w->form->code[value].dtype], count_of(is_per_cell),
          name);
    open_loop(w, is_per_cell);
    WRITE("      %s.cells[i] = v%d.of(i, n);\n    }\n", name, value);
}

static void write_stores(writer *w)
{
    const ga_kernel_form *form = w->form;
    for (const ga_instruction *code = form->code; code < form->code + form->count; code++) {
        if (code->op != GA_OP_STORE)
            continue;
        WRITE("    {\n");
        write_result(w, "stored", code->a, true);
        WRITE("    cursor.template store<ga_access(%d)>(slot[%d], stored);\n    }\n",
              form->in[code->b].access, 1 + code->b);
    }
}

/* Operations in a row share a loop, so that few of a cell's values are live at a time. */
static void write_program(writer *w)
{
    const ga_kernel_form *form = w->form;
    int open = -1; /* the instruction that opened the present loop */
    for (int i = 0; i < form->count; i++)
        declare_value(w, i);
    for (int i = 0; i < form->count; i++) {
        const ga_instruction code = form->code[i];
        if (ga_ops[code.op].arguments == 0)
            continue;
        if (open >= 0 && (code.op == GA_OP_REDUCE || w->is_per_cell[open] != w->is_per_cell[i])) {
            WRITE("    }\n");
            open = -1;
        }
        if (code.op == GA_OP_REDUCE) {
            WRITE("    v%d = cursor.template reduce<", i);
            write_fold(w, code.reduction, code.is_mean, form->code[code.a].dtype, code.dtype);
            WRITE(">(v%d, alu);\n", code.a);
            continue;
        }
        if (open < 0)
            open_loop(w, w->is_per_cell[open = i]);
        if (code.dtype == GA_INT64 && form->code[code.a].dtype != form->code[code.b].dtype)
            write_mixed(w, code, i);
        else
            ga_write_operation(&w->source, code, i, form->code[code.a].dtype);
    }
    WRITE("%s", open >= 0 ? "    }\n" : "");
    write_stores(w);
    write_result(w, "out", form->count - 1, !is_one_per_line(w, &form->out));
    WRITE("    return out;\n");
}

static void write_reduction(writer *w, const char *walk, const char *more)
{
    const ga_kernel_form *form = w->form;
    WRITE("%s<Body, ", walk);
    write_fold(w, form->reduction, form->is_mean, form->code[form->count - 1].dtype,
               form->out.dtype);
    WRITE("%s>", more);
}

static void write_walk(writer *w)
{
    const ga_kernel_form *form = w->form;
    switch ((ga_walk)form->walk) {
    case GA_WALK_NAIVE:
        WRITE("walk_naive<Body>");
        break;
    case GA_WALK_CELLS:
        WRITE("walk_cells<Body, %d>", form->is_down);
        break;
    case GA_WALK_TILES:
        WRITE("walk_tiles<Body, %d, %d, %d, %d, %d>", form->tile_rows, form->tile_cols,
              form->is_low, form->is_narrow, form->is_mirrored);
        break;
    case GA_WALK_LINES:
        WRITE("walk_lines<Body, %d, %d, %d, %d, %d>", form->threads, form->cluster, form->lanes,
              form->lines, form->is_down);
        break;
    case GA_WALK_REDUCE_NAIVE:
        write_reduction(w, "reduce_naive", "");
        break;
    case GA_WALK_REDUCE_ALL:
    case GA_WALK_REDUCE_ROWS:
        write_reduction(w, "reduce_rows", form->walk == GA_WALK_REDUCE_ALL ? ", true" : ", false");
        break;
    case GA_WALK_REDUCE_COLUMNS:
        write_reduction(w, "reduce_columns", "");
        break;
    }
}

void ga_kernel_source(const void *kernel, char source[GA_SOURCE_SIZE])
{
    const ga_kernel_form *form = kernel;
    writer *w = &(writer){.form = form, .source = {source, source + GA_SOURCE_SIZE}};
    const bool is_one_wave = form->walk == GA_WALK_REDUCE_ALL ||
                             form->walk == GA_WALK_REDUCE_ROWS ||
                             form->walk == GA_WALK_REDUCE_COLUMNS;
    WRITE("%s#include \"fused/walk_lines.cuh\"\n"
          "#include \"fused/walk_reduce.cuh\"\n"
          "#include \"fused/walk_tiles.cuh\"\n"
          "using namespace ga;\n"
          "struct Body {\n"
          "  using I = %s;\n"
          "  static constexpr int slots = %d, packs = %d, width = %d;\n"
          "  static constexpr bool wraps = %d;\n"
          "  static constexpr ga_access out_access = ga_access(%d);\n"
          "  template <class Cursor>\n"
          "  static __device__ __forceinline__ auto run(const ga_map_slot *slot, const Cursor "
          "&cursor, Alu &alu) {\n",
          form->has_slow_float64 ? "#define GA_SLOW_FLOAT64\n" : "",
          form->is_large ? "Index" : "int",
          1 + form->input_count + form->constant_count + form->stage_count, form->packs,
          form->width, form->wraps, form->out.access);
    write_inputs(w);
    write_program(w);
    WRITE("  }\n};\nextern \"C\" __global__ __launch_bounds__(%d", form->threads);
    if (is_one_wave || form->cluster > 1) /* 64 registers */
        WRITE(", %d", GA_BLOCKS_PER_SM * GA_MAP_THREADS / form->threads);
    WRITE(")\nvoid ");
    if (form->cluster > 1)
        WRITE("__cluster_dims__(%d, 1, 1) ", form->cluster);
    WRITE("entry(const MapArguments<Body::slots> arguments) {\n  ");
    write_walk(w);
    WRITE("(arguments);\n}\n");
}
