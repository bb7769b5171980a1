/* Fourier transforms through cuFFT. Real input takes the real transform, which writes its half of
 * the spectrum straight into the full result. */
#include "host/fft.h"

#include <cufft.h>
#include <stdlib.h>

enum { PLANS = 8, ALIGNMENT = 256 };

typedef struct plan {
    cufftHandle handle;
    ga_shape input; /* 0×0 in an unused entry */
    int axes;
    size_t work_bytes;
} plan;

typedef struct ga_fft_plans {
    plan entries[PLANS];
    int next;
} ga_fft_plans;

static ga_status check(cufftResult code, const ga_task *task)
{
    const ga_tensor *out = &task->step->out;
    if (code == CUFFT_SUCCESS)
        return GA_OK;
    cudaGetLastError();
    char size[GA_TEXT_SIZE];
    if (code == CUFFT_ALLOC_FAILED)
        return ga_fail(task->error, GA_NO_MEMORY,
                       "The FFT needs more device memory than is free: at least %s.",
                       ga_format_bytes(ga_step_bytes(task->step), size));
    if (code == CUFFT_INVALID_SIZE || code == CUFFT_NOT_SUPPORTED)
        return ga_fail(task->error, GA_BAD_INPUT,
                       "cuFFT cannot transform %lld×%lld. Huge sizes need small prime factors.",
                       (long long)out->rows, (long long)out->cols);
    return ga_fail(task->error, GA_DEVICE_FAILED, "cuFFT failed with error %d.", (int)code);
}

static cufftResult make_plan(const ga_step *step, plan *made)
{
    static const cufftType types[GA_DTYPE_COUNT] = {[GA_FLOAT32] = CUFFT_R2C,
                                                    [GA_FLOAT64] = CUFFT_D2Z,
                                                    [GA_COMPLEX64] = CUFFT_C2C,
                                                    [GA_COMPLEX128] = CUFFT_Z2Z};
    const long long rows = step->out.rows;
    const long long cols = step->out.cols;
    long long sizes[] = {step->axes == GA_ACROSS ? cols : rows, cols};
    const bool is_down = step->axes == GA_DOWN && cols > 1;
    const long long stride = is_down ? cols : 1;
    const long long count = step->axes == GA_BOTH ? 1 : rows * cols / sizes[0];
    const long long distance = is_down ? 1 : rows * cols / count;
    cufftResult code = cufftCreate(&made->handle);
    if (code != CUFFT_SUCCESS)
        return code;
    code = cufftSetAutoAllocation(made->handle, 0);
    if (code == CUFFT_SUCCESS)
        code = cufftMakePlanMany64(made->handle, step->axes == GA_BOTH ? 2 : 1, sizes, sizes,
                                   stride, distance, sizes, stride, distance,
                                   types[step->in[0].dtype], count, &made->work_bytes);
    if (code != CUFFT_SUCCESS)
        cufftDestroy(made->handle);
    return code;
}

static ga_status find_plan(ga_context *context, const ga_task *task, const plan **found)
{
    const ga_tensor *in = &task->step->in[0];
    if (!context->fft_plans)
        context->fft_plans = calloc(1, sizeof *context->fft_plans);
    ga_fft_plans *plans = context->fft_plans;
    if (!plans)
        return ga_fail_memory(task->error, sizeof *plans);
    for (const plan *p = plans->entries; p < plans->entries + PLANS; p++) {
        *found = p;
        if (p->input.rows == in->rows && p->input.cols == in->cols && p->input.dtype == in->dtype &&
            p->axes == task->step->axes)
            return GA_OK;
    }
    plan made = {.input = {in->rows, in->cols, in->dtype}, .axes = task->step->axes};
    GA_TRY(check(make_plan(task->step, &made), task));
    plan *slot = &plans->entries[plans->next];
    plans->next = (plans->next + 1) % PLANS;
    if (slot->input.rows > 0)
        cufftDestroy(slot->handle);
    *slot = made;
    *found = slot;
    return GA_OK;
}

/* cuFFT wants real input aligned as a complex number, which some rows of a matrix are not. */
static int64_t copied_bytes(const ga_tensor *in)
{
    const bool is_aligned = ga_dtype_is_complex(in->dtype) || in->offset % 2 == 0;
    return is_aligned ? 0 : ga_ceil_div(ga_tensor_bytes(in), ALIGNMENT) * ALIGNMENT;
}

ga_status ga_cuda_fft_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const plan *p = NULL;
    GA_TRY(find_plan(context, task, &p));
    *workspace = copied_bytes(&task->step->in[0]) + (int64_t)p->work_bytes;
    return GA_OK;
}

static cufftResult transform(cufftHandle handle, const ga_step *step, void *in)
{
    const int direction = step->inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    switch (step->in[0].dtype) {
    case GA_FLOAT32:
        return cufftExecR2C(handle, in, step->out.data);
    case GA_FLOAT64:
        return cufftExecD2Z(handle, in, step->out.data);
    case GA_COMPLEX64:
        return cufftExecC2C(handle, in, step->out.data, direction);
    case GA_COMPLEX128:
        return cufftExecZ2Z(handle, in, step->out.data, direction);
    case GA_INT32:
    case GA_DTYPE_AUTO:
        break;
    }
    return CUFFT_INVALID_TYPE;
}

ga_status ga_cuda_fft(ga_context *context, const ga_task *task)
{
    const ga_tensor *in = &task->step->in[0];
    const int64_t copied = copied_bytes(in);
    const plan *p = NULL;
    GA_TRY(find_plan(context, task, &p));
    if (copied > 0)
        cudaMemcpyAsync(task->workspace, in->data, (size_t)ga_tensor_bytes(in),
                        cudaMemcpyDeviceToDevice, context->stream);
    if (p->work_bytes > 0)
        GA_TRY(check(cufftSetWorkArea(p->handle, (char *)task->workspace + copied), task));
    GA_TRY(check(cufftSetStream(p->handle, context->stream), task));
    GA_TRY(check(transform(p->handle, task->step, copied > 0 ? task->workspace : in->data), task));
    ga_fft_complete(context, task->step);
    return ga_report_launch(task, GA_CUFFT, NULL);
}
