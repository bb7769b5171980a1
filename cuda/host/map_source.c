/* Writes the CUDA source of a fused element-wise kernel. Shapes and constants stay arguments, so
 * one compiled kernel serves every size. */
#include "host/map.h"

#define WRITE(...) ga_append(source, GA_SOURCE_SIZE, __VA_ARGS__)

static const char *const type_names[] = {[GA_FLOAT32] = "float",
                                         [GA_FLOAT64] = "double",
                                         [GA_INT32] = "int",
                                         [GA_COMPLEX64] = "Complex<float>",
                                         [GA_COMPLEX128] = "Complex<double>"};

int ga_map_width(const ga_step *step)
{
    int64_t widest = (int64_t)ga_dtype_size(step->out.dtype);
    for (int32_t i = 0; i < step->input_count; i++)
        widest = ga_max(widest, (int64_t)ga_dtype_size(step->in[i].dtype));
    return (int)(16 / widest);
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
    else if (ga_op_is_binary(code.op))
        WRITE(" = alu.%s(v%d, v%d);\n", ga_op_name(code.op), code.a, code.b);
    else
        WRITE(" = alu.%s(v%d);\n", ga_op_name(code.op), code.a);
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
