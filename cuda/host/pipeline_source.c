#include "host/pipeline.h"

#define WRITE(...) GA_WRITE(&w->source, __VA_ARGS__)

enum { TURNS = 4 }; /* whose rows are loaded together */

typedef struct writer {
    const ga_pipeline_kernel *kernel;
    const ga_pipeline_form *form;
    ga_source source;
    int stage_slots[GA_MOST_STAGES], piece_slots[GA_MOST_PIECES], slots;
} writer;

void ga_pipeline_kernel_of(const ga_pipeline *pipeline, ga_pipeline_kernel *kernel)
{
    const ga_pipeline_form *form = &pipeline->form;
    int16_t width = 4;
    for (int i = 0; i < form->stage_count; i++)
        width = (int16_t)ga_min(width, 16 / (int64_t)ga_dtype_size(form->stages[i].dtype));
    *kernel = (ga_pipeline_kernel){*form, width, (int16_t)(ga_ceil_div(form->reach, width) * width),
                                   pipeline->cols % width == 0};
    for (int i = 0; i < form->stage_count; i++)
        if (form->stages[i].is_loaded || form->stages[i].is_stored)
            kernel->is_aligned = kernel->is_aligned && pipeline->matrices[i].cols % width == 0;
}

static bool has_slot(ga_piped_instruction in)
{
    return in.code.op == GA_OP_CONSTANT || (in.code.op == GA_OP_LOAD && !in.is_near);
}

static void number_slots(writer *w)
{
    const ga_pipeline_form *form = w->form;
    for (int i = 0; i < form->stage_count; i++) {
        w->stage_slots[i] = w->slots;
        w->slots += form->stages[i].is_loaded || form->stages[i].is_stored;
    }
    for (int i = 0; i < form->piece_count; i++) {
        w->piece_slots[i] = w->slots++;
        for (int at = 0; at < form->pieces[i].count; at++)
            w->slots += has_slot(form->code[form->pieces[i].first + at]);
    }
}

static void write_piece(writer *w, const ga_piece *piece)
{
    const ga_pipeline_form *form = w->form;
    const ga_piped_instruction *code = form->code + piece->first;
    int slot = w->piece_slots[piece - form->pieces];
    WRITE("    if (const Window window = constant<Window>(slot[%d]).cells[0]; %s) {\n", slot,
          piece->fills ? "true" : "strip.meets(window, row)");
    for (int i = 0; i < piece->count; i++) {
        const ga_piped_instruction in = code[i];
        const char *type = ga_cell_type_name(in.code.dtype);
        slot += has_slot(in);
        if (in.is_near)
            WRITE("    const auto v%d = s%d.shifted<%d, %d>();\n", i, in.code.a,
                  form->stages[piece->stage].lag - in.down - form->stages[in.code.a].lag,
                  in.across);
        else if (in.code.op == GA_OP_LOAD)
            WRITE("    const auto v%d = strip.gather<%s>(slot[%d], window, row);\n", i, type, slot);
        else if (in.code.op == GA_OP_CONSTANT)
            WRITE("    const auto v%d = constant<%s>(slot[%d]);\n", i, type, slot);
        else
            WRITE("    Values<%s, n> v%d;\n", type, i);
    }
    WRITE("#pragma unroll\n    for (int i = 0; i < n; i++) {\n");
    for (int i = 0; i < piece->count; i++)
        if (ga_ops[code[i].code.op].arguments > 0)
            ga_write_operation(&w->source, code[i].code, i, code[code[i].code.a].code.dtype);
    WRITE("      if (%s) out.cells[i] = v%d.of(i, n);\n    }}\n",
          piece->fills ? "true" : "strip.has(window, i)", piece->count - 1);
}

static void write_stage(writer *w, int number)
{
    const ga_pipeline_form *form = w->form;
    const ga_stage *stage = &form->stages[number];
    WRITE("   {\n    const int row = strip.wrapped(turn + t - %d);\n    Values<%s, n> out{};\n",
          stage->lag, ga_cell_type_name(stage->dtype));
    for (int fills = 1; fills >= 0; fills--)
        for (const ga_piece *p = form->pieces; p < form->pieces + form->piece_count; p++)
            if (p->stage == number && p->fills == fills)
                write_piece(w, p);
    if (stage->is_stored)
        WRITE("    strip.store(slot[%d], turn + t - %d, out);\n", w->stage_slots[number],
              stage->lag);
    WRITE("    s%d.push(out);\n   }\n", number);
}

void ga_pipeline_source(const void *kernel, char source[GA_SOURCE_SIZE])
{
    writer *w = &(writer){.kernel = kernel, .source = {source, source + GA_SOURCE_SIZE}};
    const ga_pipeline_form *form = w->form = &w->kernel->form;
    number_slots(w);
    WRITE("#include \"fused/pipeline.cuh\"\n"
          "using namespace ga;\n"
          "extern \"C\" __global__ __launch_bounds__(32)\n"
          "void entry(const MapArguments<%d> arguments) {\n"
          "  constexpr int n = %d, turns = %d;\n"
          "  const ga_map_slot *slot = arguments.slots;\n"
          "  const Strip<n, %d, %d> strip(arguments.header);\n"
          "  Alu alu;\n",
          w->slots, w->kernel->width, TURNS, w->kernel->margin, w->kernel->is_aligned);
    for (int i = 0; i < form->stage_count; i++)
        WRITE("  Rows<%s, n, %d> s%d{};\n", ga_cell_type_name(form->stages[i].dtype),
              form->stages[i].depth, i);
    WRITE("#pragma unroll 1\n"
          "  for (int turn = strip.top + %d; turn < strip.bottom + %d; turn += turns) {\n",
          form->first_turn, form->last_lag);
    for (int i = 0; i < form->stage_count; i++) {
        const char *type = ga_cell_type_name(form->stages[i].dtype);
        if (form->stages[i].is_loaded)
            WRITE("  Values<%s, n> in%d[turns];\n"
                  "#pragma unroll\n"
                  "  for (int t = 0; t < turns; t++)\n"
                  "    in%d[t] = strip.load<%s>(slot[%d], turn + t - %d);\n",
                  type, i, i, type, w->stage_slots[i], form->stages[i].lag);
    }
    WRITE("#pragma unroll\n  for (int t = 0; t < turns; t++) {\n");
    for (int i = 0; i < form->stage_count; i++) {
        if (form->stages[i].is_loaded)
            WRITE("   s%d.push(in%d[t]);\n", i, i);
        else
            write_stage(w, i);
    }
    WRITE("  }}\n}\n");
}
