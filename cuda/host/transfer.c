/* Moving cells between host and device. Pinned memory goes straight by DMA. Anything else is staged
 * by several threads, each through a small pinned buffer: the driver's own staging uses one. */
#include "host/context.h"
#include "platform/memory.h"

#include <omp.h>
#include <string.h>

enum {
    PIECE_BYTES = 1 << 20,
    DIRECT_BYTES = 64 << 10,      /* the driver moves this little faster than we can */
    SHORTEST_DIRECT_ROW = 1 << 10 /* bytes; DMA is slow on shorter ones */
};

cudaError_t ga_stagers_create(ga_context *context)
{
    context->stager_count = (int)ga_min(omp_get_max_threads(), GA_MAX_STAGERS);
    const size_t bytes = (size_t)context->stager_count * PIECE_BYTES;
    char *buffers = NULL;
    context->has_pinned_stagers = cudaMallocHost((void **)&buffers, bytes) == cudaSuccess;
    if (!context->has_pinned_stagers) {
        cudaGetLastError(); /* WSL2 may have no pinned memory left; other memory is only slower */
        buffers = ga_pages_alloc(bytes);
    }
    if (!buffers)
        return cudaErrorMemoryAllocation;
    for (int i = 0; i < context->stager_count; i++) {
        context->stagers[i].buffer = buffers + (ptrdiff_t)i * PIECE_BYTES;
        cudaEventCreateWithFlags(&context->stagers[i].is_free, cudaEventDisableTiming);
    }
    return cudaGetLastError();
}

static cudaError_t stage_piece(const ga_context *context, const ga_stager *stager,
                               const ga_tensor *host, char *device, int64_t start, int64_t bytes)
{
    const int64_t size = (int64_t)ga_dtype_size(host->dtype);
    const bool is_upload = context->phase == GA_UPLOAD;
    cudaEventSynchronize(stager->is_free);
    if (!is_upload) {
        cudaMemcpyAsync(stager->buffer, device + start, (size_t)bytes, cudaMemcpyDeviceToHost,
                        context->stream);
        cudaEventRecord(stager->is_free, context->stream);
    }
    if (ga_tensor_is_dense(host))
        ga_memory_prefault((char *)host->data + start, (size_t)bytes, !is_upload);
    if (!is_upload)
        cudaEventSynchronize(stager->is_free);
    ga_tensor_copy(context->phase, host, start / size, bytes / size, stager->buffer);
    if (is_upload) {
        cudaMemcpyAsync(device + start, stager->buffer, (size_t)bytes, cudaMemcpyHostToDevice,
                        context->stream);
        cudaEventRecord(stager->is_free, context->stream);
    }
    return cudaGetLastError();
}

static cudaError_t stage(const ga_context *context, const ga_tensor *host, char *device,
                         int64_t bytes)
{
    int failure = cudaSuccess;
#pragma omp parallel num_threads(context->stager_count) if (bytes > PIECE_BYTES)                   \
    reduction(max                                                                                  \
              : failure)
    {
        const ga_stager *stager = &context->stagers[omp_get_thread_num()];
        failure = (int)cudaSetDevice(context->index);
#pragma omp for schedule(dynamic) nowait
        for (int64_t start = 0; start < bytes; start += PIECE_BYTES)
            if (failure == cudaSuccess)
                failure = (int)stage_piece(context, stager, host, device, start,
                                           ga_min(PIECE_BYTES, bytes - start));
    }
    return (cudaError_t)failure;
}

static bool is_pinned(const void *host)
{
    struct cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, host) == cudaSuccess &&
           attributes.type == cudaMemoryTypeHost;
}

static cudaError_t copy(const ga_context *context, const ga_tensor *host, void *device)
{
    const size_t size = ga_dtype_size(host->dtype);
    const size_t row_bytes = (size_t)host->cols * size;
    const size_t pitch = (size_t)host->row_stride * size;
    const size_t bytes = (size_t)host->rows * row_bytes;
    const bool is_upload = context->phase == GA_UPLOAD;
    void *to = is_upload ? device : host->data;
    const void *from = is_upload ? host->data : device;
    const enum cudaMemcpyKind kind = is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (ga_tensor_is_dense(host) && (bytes <= DIRECT_BYTES || is_pinned(host->data)))
        return cudaMemcpyAsync(to, from, bytes, kind, context->stream);
    if (host->col_stride == 1 && row_bytes >= SHORTEST_DIRECT_ROW && pitch <= INT32_MAX &&
        pitch >= row_bytes && is_pinned(host->data))
        return cudaMemcpy2DAsync(to, is_upload ? row_bytes : pitch, from,
                                 is_upload ? pitch : row_bytes, row_bytes, (size_t)host->rows, kind,
                                 context->stream);
    return stage(context, host, device, (int64_t)bytes);
}

ga_status ga_cuda_copy(ga_context *context, const ga_tensor *host, void *device, ga_error *error)
{
    return ga_cuda_check(copy(context, host, device),
                         context->phase == GA_UPLOAD ? "the upload" : "the kernel or its download",
                         error);
}

/* A few cells come down soonest into pinned memory. */
ga_status ga_cuda_move(ga_context *context, ga_phase direction, void *host, void *device,
                       int64_t bytes, ga_error *error)
{
    const ga_phase open = context->phase;
    const bool is_few = bytes <= DIRECT_BYTES;
    char *const through = is_few && direction == GA_DOWNLOAD ? context->stagers[0].buffer : host;
    const ga_tensor cells = ga_tensor_dense((ga_shape){1, bytes, GA_UINT8}, through);
    const bool is_batched = through != host && context->has_pinned_stagers &&
                            ga_batch_add_copy(context, through, device, bytes);
    ga_batch_launch(context);
    context->phase = direction;
    cudaError_t code = is_batched ? cudaSuccess : copy(context, &cells, device);
    context->phase = open;
    if (code == cudaSuccess && (direction == GA_DOWNLOAD || !is_few))
        code = cudaStreamSynchronize(context->stream);
    if (through != host)
        memcpy(host, through, (size_t)bytes);
    return ga_cuda_check(code, "the script", error);
}
