// The text of the headers that fused kernels include, built into the worker for NVRTC.
#include "map_kernels.cuh" // so that a change to any of them rebuilds this file

#define EMBED(symbol, file)                                                                        \
    asm(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n.incbin \"" file "\"\n"          \
        ".byte 0\n.popsection")

#ifndef __CUDA_ARCH__
EMBED(ga_scalar_text, "scalar.cuh");
EMBED(ga_map_arguments_text, "map_arguments.h");
EMBED(ga_map_kernels_text, "map_kernels.cuh");
#endif
