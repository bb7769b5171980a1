/* cuSOLVER itself, loaded when first needed. */
#ifndef GA_CUDA_HOST_CUSOLVER_H
#define GA_CUDA_HOST_CUSOLVER_H

#include "host/context.h"
#include "host/loader.h"

#include <cusolverDn.h>

#define GA_WITH_SIZE(LISTED, name)                                                                 \
    LISTED(cusolverDn##name##_bufferSize)                                                          \
    LISTED(cusolverDn##name)
#define GA_CUSOLVER_FUNCTIONS(LISTED)                                                              \
    LISTED(cusolverDnCreate)                                                                       \
    LISTED(cusolverDnSetStream)                                                                    \
    LISTED(cusolverDnCreateParams)                                                                 \
    LISTED(cusolverDnXgetrs)                                                                       \
    GA_WITH_SIZE(LISTED, Xgetrf)                                                                   \
    GA_WITH_SIZE(LISTED, Xpotrf)                                                                   \
    GA_WITH_SIZE(LISTED, Xgeqrf)                                                                   \
    GA_WITH_SIZE(LISTED, Xsyevd)                                                                   \
    GA_WITH_SIZE(LISTED, Xgesvd)                                                                   \
    GA_WITH_SIZE(LISTED, Xgesvdp)                                                                  \
    GA_WITH_SIZE(LISTED, Sorgqr)                                                                   \
    GA_WITH_SIZE(LISTED, Dorgqr)                                                                   \
    GA_WITH_SIZE(LISTED, Cungqr)                                                                   \
    GA_WITH_SIZE(LISTED, Zungqr)                                                                   \
    GA_WITH_SIZE(LISTED, Sormqr)                                                                   \
    GA_WITH_SIZE(LISTED, Dormqr)                                                                   \
    GA_WITH_SIZE(LISTED, Cunmqr)                                                                   \
    GA_WITH_SIZE(LISTED, Zunmqr)

/* Headers before CUDA 12.6 lack geev, so it is declared here. */
#define GA_GEEV_PARAMETERS                                                                         \
    cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t, int64_t,         \
        cudaDataType, void *, int64_t, cudaDataType, void *, cudaDataType, void *, int64_t,        \
        cudaDataType, void *, int64_t, cudaDataType

typedef struct ga_cusolver {
    struct {
        GA_CUSOLVER_FUNCTIONS(GA_POINTER_TO)
    } api;
    struct {
        cusolverStatus_t (*cusolverDnXgeev_bufferSize)(GA_GEEV_PARAMETERS, size_t *, size_t *);
        cusolverStatus_t (*cusolverDnXgeev)(GA_GEEV_PARAMETERS, void *, size_t, void *, size_t,
                                            int *);
    } later; /* NULL where the library lacks them */
    cusolverDnHandle_t handle;
    cusolverDnParams_t parameters;
    void *host_work; /* must outlive the calls, which return early */
    size_t host_bytes;
} ga_cusolver;

/* solver.c */
ga_status ga_cusolver_check(cusolverStatus_t code, ga_error *error);
ga_status ga_cusolver_start(ga_context *context, ga_error *error); /* unless it has been */
ga_status ga_cusolver_reserve(ga_cusolver *solver, size_t host_bytes, ga_error *error);

#endif
