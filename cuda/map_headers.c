/* The text of the headers that fused kernels include, built into the worker for NVRTC. */
#if 0 /* qmake still sees this, and rebuilds the file when one of them changes */
#include "map_kernels.cuh"
#endif

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n"                            \
            ".incbin \"" file "\"\n.byte 0\n.popsection")

EMBED(ga_scalar_text, "scalar.cuh");
EMBED(ga_map_arguments_text, "map_arguments.h");
EMBED(ga_map_kernels_text, "map_kernels.cuh");
