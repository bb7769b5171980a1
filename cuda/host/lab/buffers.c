/* The memory that a user's code gets. The runtime remembers a failed call until it is asked. */
#include "host/lab/lab.h"

#include "runtime/pool.h"

enum { LEAST_GUARD = 256 << 10, MOST_GUARD = 8 << 20 };
enum { AFTER, BEFORE, WITHIN, STRETCHES }; /* of a buffer; each has a tally of two numbers */
enum { GUARDED, ORIGINAL, KEPT, BLOCKS };

#define TALLIES_BYTES (sizeof(unsigned long long[GA_MAX_PARAMETERS][STRETCHES][2]))

static int64_t guard_of(const ga_user_buffer *buffer)
{
    return ga_min(MOST_GUARD, (ga_user_buffer_bytes(buffer) / 8 / LEAST_GUARD + 1) * LEAST_GUARD);
}

static void copy(const ga_lab_buffers *b, void *to, const void *from, int32_t index)
{
    const int64_t bytes = ga_user_buffer_bytes(&b->job->launch->buffers[index]);
    cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, b->stream);
}

ga_status ga_buffers_create(ga_lab_buffers *b)
{
    const ga_user_launch *launch = b->job->launch;
    ga_block blocks[1 + BLOCKS * GA_MAX_PARAMETERS] = {{NULL, TALLIES_BYTES}};
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        const ga_user_buffer *buffer = &launch->buffers[i];
        const int64_t bytes = ga_user_buffer_bytes(buffer);
        ga_block *own = &blocks[1 + BLOCKS * i];
        own[GUARDED].bytes = launch->is_in_host_memory ? 0 : bytes + 2 * guard_of(buffer);
        own[ORIGINAL].bytes = buffer->is_input ? bytes : 0;
        own[KEPT].bytes = buffer->is_result ? bytes : 0;
    }
    GA_TRY(ga_pool_reserve(b->job->pool, blocks, 1 + BLOCKS * launch->buffer_count, b->job->error));
    b->tallies = blocks[0].data;
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        const ga_user_buffer *buffer = &launch->buffers[i];
        const int64_t bytes = ga_user_buffer_bytes(buffer);
        const int64_t guard = guard_of(buffer);
        ga_block *own = &blocks[1 + BLOCKS * i];
        if (launch->is_in_host_memory) /* pinned, so that the GPU can fill and inspect it too */
            GA_TRY(ga_cuda_check(cudaMallocHost(&own[GUARDED].data, (size_t)(bytes + 2 * guard)),
                                 "the kernel's set-up", b->job->error));
        b->cells[i] = (char *)own[GUARDED].data + guard;
        b->originals[i] = own[ORIGINAL].data;
        b->kept[i] = own[KEPT].data;
        ga_lab_fill(b->stream, b->cells[i] - guard, guard, buffer->guard);
        ga_lab_fill(b->stream, b->cells[i] + bytes, guard, buffer->guard);
    }
    return GA_OK;
}

void ga_buffers_free(ga_lab_buffers *b)
{
    const ga_user_launch *launch = b->job->launch;
    for (int32_t i = 0; launch->is_in_host_memory && i < launch->buffer_count && b->cells[i]; i++)
        cudaFreeHost(b->cells[i] - guard_of(&launch->buffers[i]));
}

void ga_buffers_upload(const ga_lab_buffers *b)
{
    void *const *next = b->job->cells;
    for (int32_t i = 0; i < b->job->launch->buffer_count; i++)
        if (b->originals[i])
            copy(b, b->originals[i], *next++, i);
}

void ga_buffers_reset(const ga_lab_buffers *b, int64_t round)
{
    const ga_user_launch *launch = b->job->launch;
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        const ga_user_buffer *buffer = &launch->buffers[i];
        if (!buffer->is_input)
            ga_lab_fill(b->stream, b->cells[i], ga_user_buffer_bytes(buffer),
                        buffer->is_unset ? buffer->unset : 0);
        else if (round == 0 || buffer->variation == GA_UNVARIED)
            copy(b, b->cells[i], b->originals[i], i);
        else
            ga_lab_vary(b->stream, b->cells[i], b->originals[i], buffer,
                        ga_variation_key(launch->seed, round, buffer->varies_as));
    }
}

void ga_buffers_keep_results(const ga_lab_buffers *b)
{
    for (int32_t i = 0; i < b->job->launch->buffer_count; i++)
        if (b->kept[i])
            copy(b, b->kept[i], b->cells[i], i);
}

void ga_buffers_download(const ga_lab_buffers *b)
{
    const int32_t count = b->job->launch->buffer_count;
    void *const *next = b->job->cells;
    for (int32_t i = 0; i < count; i++)
        next += b->originals[i] != NULL;
    for (int32_t i = 0; i < count; i++)
        if (b->kept[i])
            copy(b, *next++, b->kept[i], i);
}

void ga_buffers_inspect(const ga_lab_buffers *b)
{
    const ga_user_launch *launch = b->job->launch;
    unsigned long long found[GA_MAX_PARAMETERS][STRETCHES][2] = {0};
    cudaMemsetAsync(b->tallies, 0, TALLIES_BYTES, b->stream);
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        const ga_user_buffer *buffer = &launch->buffers[i];
        const size_t size = ga_dtype_size(buffer->dtype);
        const int64_t guard = guard_of(buffer);
        unsigned long long(*tally)[2] =
            (unsigned long long(*)[2])b->tallies + (size_t)STRETCHES * i;
        ga_lab_count_changes(b->stream, b->cells[i] + ga_user_buffer_bytes(buffer), NULL,
                             buffer->guard, guard / (int64_t)size, size, tally[AFTER]);
        ga_lab_count_changes(b->stream, b->cells[i] - guard, NULL, buffer->guard,
                             guard / (int64_t)size, size, tally[BEFORE]);
        if (buffer->is_input && !buffer->is_result && !buffer->is_unset &&
            launch->purpose == GA_TO_CHECK)
            ga_lab_count_changes(b->stream, b->cells[i], b->originals[i], 0, buffer->cells, size,
                                 tally[WITHIN]);
    }
    cudaMemcpyAsync(found, b->tallies, TALLIES_BYTES, cudaMemcpyDeviceToHost, b->stream);
    cudaStreamSynchronize(b->stream);
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        const ga_user_buffer *buffer = &launch->buffers[i];
        const int64_t guard = guard_of(buffer) / (int64_t)ga_dtype_size(buffer->dtype);
        const int64_t after = (int64_t)found[i][AFTER][0];
        const int64_t strays = after + (int64_t)found[i][BEFORE][0];
        if (strays > 0)
            b->job->inspection->stray =
                (ga_damage){i, strays,
                            after > 0 ? buffer->cells + guard - (int64_t)found[i][AFTER][1]
                                      : -(int64_t)found[i][BEFORE][1]};
        if (found[i][WITHIN][0] > 0)
            b->job->inspection->changed = (ga_damage){i, (int64_t)found[i][WITHIN][0],
                                                      buffer->cells - (int64_t)found[i][WITHIN][1]};
    }
}
