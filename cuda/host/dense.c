/* The routines of runtime/dense.h, by cuSOLVER. */
#include "host/dense.h"

#include "host/blas.h"
#include "host/cusolver.h"

/* The work starts with the routine's `info`. From so many columns, the SVD by way of the polar
 * decomposition is the faster one. */
enum { INFO_BYTES = 256, POLAR_COLUMNS = 40 };

typedef struct room {
    bool is_measured; /* the call is only to fill in the sizes */
    size_t bytes, host_bytes;
    void *work;
    int *info;
    double perturbation; /* that the polar decomposition needed */
} room;

/* For a routine that has one form for all types. */
#define GENERIC(api, name, ...)                                                                    \
    (r->is_measured ? (api).cusolverDn##name##_bufferSize(s->handle, s->parameters, __VA_ARGS__,   \
                                                          &r->bytes, &r->host_bytes)               \
                    : (api).cusolverDn##name(s->handle, s->parameters, __VA_ARGS__, r->work,       \
                                             r->bytes, s->host_work, r->host_bytes, r->info))

static cusolverStatus_t reflect(const ga_cusolver *s, const ga_dense_call *c, room *r)
{
    const cublasOperation_t adjoint = ga_dtype_is_complex(c->dtype) ? CUBLAS_OP_C : CUBLAS_OP_T;
    const cublasOperation_t op = c->routine == GA_ORMQR ? CUBLAS_OP_N : adjoint;
    int cells = (int)(r->bytes / ga_dtype_size(c->dtype));
#define TYPED(name, ...)                                                                           \
    (r->is_measured ? s->api.cusolverDn##name##_bufferSize(s->handle, __VA_ARGS__, &cells)         \
                    : s->api.cusolverDn##name(s->handle, __VA_ARGS__, r->work, cells, r->info))
#define MATRICES c->rows, c->cols, c->count, c->a, c->rows, c->values
#define EITHER(prefix)                                                                             \
    (c->routine == GA_ORGQR                                                                        \
         ? TYPED(prefix##gqr, MATRICES)                                                            \
         : TYPED(prefix##mqr, CUBLAS_SIDE_LEFT, op, MATRICES, c->left, c->rows))
    const cusolverStatus_t code = c->dtype == GA_FLOAT32      ? EITHER(Sor)
                                  : c->dtype == GA_FLOAT64    ? EITHER(Dor)
                                  : c->dtype == GA_COMPLEX64  ? EITHER(Cun)
                                  : c->dtype == GA_COMPLEX128 ? EITHER(Zun)
                                                              : CUSOLVER_STATUS_NOT_SUPPORTED;
#undef EITHER
#undef MATRICES
#undef TYPED
    r->bytes = (size_t)cells * ga_dtype_size(c->dtype);
    return code;
}

static bool is_polar(const ga_dense_call *c)
{
    return !c->is_retry && c->cols >= POLAR_COLUMNS;
}

static cusolverStatus_t decompose(const ga_cusolver *s, const ga_dense_call *c, room *r)
{
    const cudaDataType type = ga_cuda_type(c->dtype);
    const cusolverEigMode_t mode =
        c->has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const bool is_full = c->count > c->cols;
    const signed char part = !c->has_vectors ? 'N' : is_full ? 'A' : 'S';
#define MATRICES                                                                                   \
    c->rows, c->cols, type, c->a, c->rows, ga_cuda_type(ga_dtype_real(c->dtype)), c->values, type, \
        c->left, c->rows, type, c->right, c->cols, type
    if (!is_polar(c))
        return GENERIC(s->api, Xgesvd, part, part, MATRICES);
    if (r->is_measured)
        return s->api.cusolverDnXgesvdp_bufferSize(s->handle, s->parameters, mode, !is_full,
                                                   MATRICES, &r->bytes, &r->host_bytes);
    return s->api.cusolverDnXgesvdp(s->handle, s->parameters, mode, !is_full, MATRICES, r->work,
                                    r->bytes, s->host_work, r->host_bytes, r->info,
                                    &r->perturbation);
#undef MATRICES
}

static cusolverStatus_t call_library(const ga_cusolver *s, const ga_dense_call *c, room *r)
{
    const cudaDataType type = ga_cuda_type(c->dtype);
    const cusolverEigMode_t mode =
        c->has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const int64_t m = c->rows;
    const int64_t n = c->cols;
    switch (c->routine) {
    case GA_GETRF:
        return r->is_measured
                   ? s->api.cusolverDnXgetrf_bufferSize(s->handle, s->parameters, m, n, type, c->a,
                                                        m, type, &r->bytes, &r->host_bytes)
                   : s->api.cusolverDnXgetrf(s->handle, s->parameters, m, n, type, c->a, m,
                                             c->pivots, type, r->work, r->bytes, s->host_work,
                                             r->host_bytes, r->info);
    case GA_POTRF:
        return GENERIC(s->api, Xpotrf, CUBLAS_FILL_MODE_LOWER, n, type, c->a, m, type);
    case GA_GEQRF:
        return GENERIC(s->api, Xgeqrf, m, n, type, c->a, m, type, c->values, type);
    case GA_ORGQR:
    case GA_ORMQR:
    case GA_ORMQR_ADJOINT:
        return reflect(s, c, r);
    case GA_SYEVD:
        return GENERIC(s->api, Xsyevd, mode, CUBLAS_FILL_MODE_LOWER, n, type, c->a, m,
                       ga_cuda_type(ga_dtype_real(c->dtype)), c->values, type);
    case GA_GEEV:
        return !s->later.cusolverDnXgeev
                   ? CUSOLVER_STATUS_SUCCESS
                   : GENERIC(s->later, Xgeev, CUSOLVER_EIG_MODE_NOVECTOR, mode, n, type, c->a, m,
                             type, c->values, type, NULL, m, type, c->right, m, type);
    case GA_GESVD:
        return decompose(s, c, r);
    case GA_GEQP3: /* which is our own */
        r->bytes = (size_t)n * sizeof(double);
        break;
    case GA_TRSM_ADJOINT: /* which is cuBLAS's */
        break;
    }
    return CUSOLVER_STATUS_SUCCESS;
}

static ga_status find_room(ga_context *context, const ga_dense_call *call, room *r, ga_error *error)
{
    *r = (room){.is_measured = true};
    GA_TRY(ga_cusolver_start(context, error));
    GA_TRY(ga_cusolver_check(call_library(context->cusolver, call, r), error));
    return ga_cusolver_reserve(context->cusolver, r->host_bytes, error);
}

static ga_status measure(ga_context *context, const ga_dense_call *call, int64_t *work_bytes,
                         ga_error *error)
{
    ga_dense_call retry = *call;
    room first;
    room second;
    retry.is_retry = true;
    GA_TRY(find_room(context, call, &first, error));
    GA_TRY(find_room(context, &retry, &second, error));
    *work_bytes = INFO_BYTES + ga_max((int64_t)first.bytes, (int64_t)second.bytes);
    return GA_OK;
}

/* From memory that is not pinned, a copy has read its source when it returns. */
static ga_status move(ga_context *context, ga_phase direction, void *host, void *device,
                      int64_t bytes, ga_error *error)
{
    const bool goes_up = direction == GA_UPLOAD;
    cudaError_t code =
        cudaMemcpyAsync(goes_up ? device : host, goes_up ? host : device, (size_t)bytes,
                        goes_up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, context->stream);
    if (code == cudaSuccess && !goes_up)
        code = cudaStreamSynchronize(context->stream);
    return ga_cuda_check(code, "a factorisation", error);
}

static ga_status run(ga_context *context, ga_dense_call *call, ga_error *error)
{
    const ga_dense_routine routine = call->routine;
    room r;
    GA_TRY(find_room(context, call, &r, error));
    r = (room){false, r.bytes, r.host_bytes, (char *)call->work + INFO_BYTES, call->work, 0};
    if (routine == GA_GEEV && !context->cusolver->later.cusolverDnXgeev)
        return ga_fail(error, GA_BAD_INPUT,
                       "eig of a matrix that is not symmetric needs the cuSOLVER of CUDA 12.6 or "
                       "later. If it should be symmetric, write eig((A + A') / 2).");
    if (routine == GA_GEQP3)
        ga_pivoted_qr(context->stream, call, r.work);
    if (routine == GA_TRSM_ADJOINT)
        return ga_blas_solve(context, context->stream,
                             (ga_triangle){call->a, call->dtype, call->count, call->rows, false},
                             true, call->left, call->cols, call->rows, error);
    GA_TRY(ga_cusolver_check(call_library(context->cusolver, call, &r), error));
    if (routine != GA_POTRF && routine != GA_SYEVD && routine != GA_GEEV && routine != GA_GESVD)
        return GA_OK;
    GA_TRY(move(context, GA_DOWNLOAD, &call->info, r.info, sizeof call->info, error));
    call->is_adjoint = routine == GA_GESVD && !is_polar(call);
    /* The polar method moves a nearly singular matrix, by far more than rounding does. */
    if (r.perturbation != 0)
        call->info = 1;
    return GA_OK;
}

ga_dense_device ga_cuda_dense(ga_context *context)
{
    return (ga_dense_device){context, measure, run, ga_cuda_dense_copy, ga_cuda_dense_survey, move};
}

ga_status ga_cuda_factor_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_dense_device device = ga_cuda_dense(context);
    GA_TRY(ga_blas_prepare(context, task));
    return ga_factors_prepare(&device, task, workspace);
}

ga_status ga_cuda_factor(ga_context *context, const ga_task *task)
{
    const ga_dense_device device = ga_cuda_dense(context);
    GA_TRY(ga_factors_execute(&device, task));
    return ga_report_launch(task, GA_CUSOLVER, NULL);
}
