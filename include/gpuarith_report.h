#ifndef GPUARITH_REPORT_H
#define GPUARITH_REPORT_H

#include "gpuarith.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reports --------------------------------------------------------------------------------- */

#ifdef __cplusplus
}
#endif
#endif
