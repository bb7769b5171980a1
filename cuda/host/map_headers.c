/* The text of the headers that fused kernels include, built into the worker for NVRTC. */
#include "core/embed.h"

#if 0
#include "map_kernels.cuh"
#endif

GA_EMBED(ga_scalar_text, "scalar.cuh");
GA_EMBED(ga_map_arguments_text, "map_arguments.h");
GA_EMBED(ga_map_kernels_text, "map_kernels.cuh");
