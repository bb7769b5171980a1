#ifndef GPUARITH_SWEEP_H
#define GPUARITH_SWEEP_H

#include "gpuarith.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sweeps ---------------------------------------------------------------------------------- */

#ifdef __cplusplus
}
#endif
#endif
