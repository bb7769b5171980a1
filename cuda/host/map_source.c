/* Writes the CUDA source of a fused element-wise kernel. Shapes and constants stay arguments, so
 * one compiled kernel serves every size. */
#include "host/map.h"

#define WRITE(...) ga_append(source, GA_SOURCE_SIZE, __VA_ARGS__)

#define TYPE_NAME(id, name, matlab_class, Part, parts, round, Cell, ...) [id] = #Cell,
static const char *const type_names[GA_DTYPE_COUNT] = {GA_DTYPE_ROWS(TYPE_NAME)};

int ga_map_width(const ga_step *step)
{
    int64_t widest = (int64_t)ga_dtype_size(step->out.dtype);
    for (int32_t i = 0; i < step->input_count; i++)
        widest = ga_max(widest, (int64_t)ga_dtype_size(step->in[i].dtype));
    return (int)(16 / widest);
}

static void write_operation(const ga_map_program *program, int32_t i, char *source)
{
    const ga_instruction code = program->code[i];
    const ga_dtype_info *from = ga_type(program->code[code.a].dtype);
    const ga_op_info *op = &ga_ops[code.op];
    WRITE(";\n      { OPERANDS(v%d, v%d);%s v%d = %s; }\n", code.a, code.b,
          from->is_complex ? " PARTS;" : "", i,
          from->is_complex || from->is_integer ? op->other_in_cuda : op->real_in_cuda);
}

static void write_instruction(const ga_step *step, int32_t i, char *source)
{
    const ga_instruction code = step->program.code[i];
    const char *type = type_names[code.dtype];
    WRITE("      %s v%d", type, i);
    if (code.op == GA_OP_LOAD)
        WRITE(" = in%d.cells[i];\n", code.a);
    else if (code.op == GA_OP_CONSTANT)
        WRITE(" = constant<%s>(slot[%d]);\n", type, 1 + step->input_count + code.a);
    else if (code.op == GA_OP_CAST)
        WRITE("; alu.cast(v%d, v%d);\n", i, code.a);
    else
        write_operation(&step->program, i, source);
}

void ga_map_source(const ga_step *step, ga_map_kind kind, char source[GA_SOURCE_SIZE])
{
    const ga_map_program *program = &step->program;
    source[0] = '\0';
    WRITE("#include \"map_kernels.cuh\"\n"
          "using namespace ga;\n"
          "struct Body {\n"
          "  static constexpr int slots = %d, width = %d;\n"
          "  template <class Cursor>\n"
          "  static __device__ void run(const ga_map_slot *slot, Cursor cursor, Alu &alu) {\n",
          1 + step->input_count + program->constant_count, ga_map_width(step));
    for (int32_t i = 0; i < step->input_count; i++)
        WRITE("    const auto in%d = cursor.template load<%s>(slot[%d]);\n", i,
              type_names[step->in[i].dtype], 1 + i);
    WRITE("    Pack<%s, Cursor::width> out;\n"
          "#pragma unroll\n"
          "    for (int i = 0; i < Cursor::width; i++) {\n",
          type_names[step->out.dtype]);
    for (int32_t i = 0; i < program->count; i++)
        write_instruction(step, i, source);
    WRITE("      out.cells[i] = v%d;\n"
          "    }\n"
          "    cursor.store(slot[0], out);\n"
          "  }\n"
          "};\n"
          "extern \"C\" __global__ __launch_bounds__(%d)\n"
          "void entry(const MapArguments<Body::slots> arguments) {\n"
          "  map<Body, ga_map_kind(%d)>(arguments);\n"
          "}\n",
          program->count - 1, kind == GA_MAP_NAIVE ? 1024 : GA_MAP_THREADS, (int)kind);
}
