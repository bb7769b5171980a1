/* Fourier transforms through cuFFT. Real input takes the real transform, and the other half of its
 * spectrum is mirrored afterwards. cuFFT is quick along rows, but not down long columns, so those
 * are shortened or transposed first; fft_route.c says when. */
#include "host/fft.h"

#include "host/fft_route.h"

#include <cufft.h>
#include <stdlib.h>
#include <string.h>

enum { PLANS = 32, ALIGNMENT = 256 };

/* cuFFT's description of where the lines lie, in cells. */
typedef struct layout {
    long long extents[2], stride, distance;
} layout;

typedef struct problem {
    long long type, rank, sizes[2], count; /* the rank is 0 in an unused entry */
    layout in, out;
} problem;

typedef struct plan {
    problem problem;
    cufftHandle handle;
    size_t work_bytes;
} plan;

typedef struct ga_fft_plans {
    plan entries[PLANS];
    int next;
} ga_fft_plans;

/* A step is gone through twice: to make its plans and measure its workspace, and to run. */
typedef struct job {
    ga_context *context;
    const ga_task *task;
    ga_fft_route route;
    bool runs;
    bool goes_back; /* not for real input: ga_fft_complete conjugates its forward transform */
    int64_t used_bytes, needed_bytes; /* of the workspace */
} job;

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

static cufftResult make_plan(plan *made)
{
    problem p = made->problem;
    cufftResult code = cufftCreate(&made->handle);
    if (code != CUFFT_SUCCESS)
        return code;
    code = cufftSetAutoAllocation(made->handle, 0);
    if (code == CUFFT_SUCCESS)
        code = cufftMakePlanMany64(made->handle, (int)p.rank, p.sizes, p.in.extents, p.in.stride,
                                   p.in.distance, p.out.extents, p.out.stride, p.out.distance,
                                   (cufftType)p.type, p.count, &made->work_bytes);
    if (code != CUFFT_SUCCESS)
        cufftDestroy(made->handle);
    return code;
}

static ga_status find_plan(const job *j, const problem *wanted, const plan **found)
{
    if (!j->context->fft_plans)
        j->context->fft_plans = calloc(1, sizeof(ga_fft_plans));
    ga_fft_plans *plans = j->context->fft_plans;
    if (!plans)
        return ga_fail_memory(j->task->error, sizeof *plans);
    for (*found = plans->entries; *found < plans->entries + PLANS; ++*found)
        if (memcmp(&(*found)->problem, wanted, sizeof *wanted) == 0)
            return GA_OK;
    plan made = {.problem = *wanted};
    GA_TRY(check(make_plan(&made), j->task));
    plan *slot = &plans->entries[plans->next];
    plans->next = (plans->next + 1) % PLANS;
    if (slot->problem.rank > 0)
        cufftDestroy(slot->handle);
    *slot = made;
    *found = slot;
    return GA_OK;
}

/* Of the rows, or with `is_2d` of the whole. */
static layout layout_of(const ga_tensor *t, bool is_2d)
{
    return is_2d ? (layout){{t->rows, t->row_stride}, 1, t->rows * t->row_stride}
                 : (layout){{t->cols, 0}, t->col_stride, t->row_stride};
}

static problem problem_of(ga_tensor in, ga_tensor out, int axes)
{
    if (axes == GA_DOWN) {
        in = ga_tensor_transposed(in);
        out = ga_tensor_transposed(out);
    }
    const bool is_single = ga_computes_in_single(in.dtype);
    const cufftType type = !ga_dtype_is_complex(in.dtype)    ? (is_single ? CUFFT_R2C : CUFFT_D2Z)
                           : !ga_dtype_is_complex(out.dtype) ? (is_single ? CUFFT_C2R : CUFFT_Z2D)
                                                             : (is_single ? CUFFT_C2C : CUFFT_Z2Z);
    const int64_t length = ga_max(in.cols, out.cols);
    return axes == GA_BOTH
               ? (problem){type,
                           2,
                           {in.rows, length},
                           1,
                           layout_of(&in, true),
                           layout_of(&out, true)}
               : (problem){
                     type, 1, {length, 0}, in.rows, layout_of(&in, false), layout_of(&out, false)};
}

static cufftResult execute(const plan *p, void *in, void *out, int direction)
{
    switch ((cufftType)p->problem.type) {
    case CUFFT_R2C:
        return cufftExecR2C(p->handle, in, out);
    case CUFFT_D2Z:
        return cufftExecD2Z(p->handle, in, out);
    case CUFFT_C2R:
        return cufftExecC2R(p->handle, in, out);
    case CUFFT_Z2D:
        return cufftExecZ2D(p->handle, in, out);
    case CUFFT_C2C:
        return cufftExecC2C(p->handle, in, out, direction);
    case CUFFT_Z2Z:
        return cufftExecZ2Z(p->handle, in, out, direction);
    }
    return CUFFT_INVALID_TYPE;
}

static void *free_space(const job *j)
{
    return j->runs ? (char *)j->task->workspace + j->used_bytes : NULL;
}

static ga_status transform(job *j, ga_tensor in, ga_tensor out, int axes)
{
    problem wanted = problem_of(in, out, axes);
    wanted.count *= ga_max(j->task->step->pages, 1);
    const plan *p = NULL;
    GA_TRY(find_plan(j, &wanted, &p));
    j->needed_bytes = ga_max(j->needed_bytes, j->used_bytes + (int64_t)p->work_bytes);
    if (!j->runs)
        return GA_OK;
    if (p->work_bytes > 0)
        GA_TRY(check(cufftSetWorkArea(p->handle, free_space(j)), j->task));
    GA_TRY(check(cufftSetStream(p->handle, j->context->stream), j->task));
    return check(execute(p, in.data, out.data, j->goes_back ? CUFFT_INVERSE : CUFFT_FORWARD),
                 j->task);
}

/* Room in the workspace for the cells of `like`, row by row. */
static ga_tensor reserve(job *j, ga_tensor like)
{
    const ga_tensor room =
        ga_tensor_dense((ga_shape){like.rows, like.cols, like.dtype}, free_space(j));
    j->used_bytes += ga_ceil_div(ga_tensor_bytes(&room), ALIGNMENT) * ALIGNMENT;
    j->needed_bytes = ga_max(j->needed_bytes, j->used_bytes);
    return room;
}

static ga_tensor reserve_by_columns(job *j, ga_tensor like)
{
    return ga_tensor_transposed(reserve(j, ga_tensor_transposed(like)));
}

/* From cells that lie row by row to the same column by column. */
static void transpose(const job *j, ga_tensor from, void *to)
{
    if (j->runs)
        ga_transpose_cells(j->context, to, from.data, from.rows, from.cols, from.row_stride,
                           from.dtype, false);
}

/* cuFFT wants real input aligned as a complex number, which some rows of a matrix are not. */
static ga_tensor aligned(job *j, ga_tensor in)
{
    if (ga_dtype_is_complex(in.dtype) || in.offset % 2 == 0)
        return in;
    const ga_tensor copy = reserve(j, in);
    if (j->runs)
        cudaMemcpyAsync(copy.data, in.data, (size_t)ga_tensor_bytes(&in), cudaMemcpyDeviceToDevice,
                        j->context->stream);
    return copy;
}

/* The passes go to and fro between the result and the workspace. */
static ga_status transform_in_passes(job *j, ga_tensor in, ga_tensor out)
{
    const ga_tensor spare = j->route.passes > 1 ? reserve(j, out) : out;
    for (int pass = 0; pass < j->route.passes; pass++) {
        void *to = pass % 2 ? spare.data : out.data;
        const int radix = ga_fft_pass_radix(in.rows);
        if (j->runs)
            ga_fft_pass(j->context, &in, to, j->goes_back);
        in = ga_tensor_dense((ga_shape){in.rows / radix, in.cols * radix, in.dtype}, to);
    }
    return transform(j, in, ga_tensor_dense((ga_shape){in.rows, in.cols, in.dtype}, out.data),
                     GA_DOWN);
}

/* `*out` is where the result is wanted, and becomes where it is: that or the workspace, column by
 * column. Either side may lie column by column already. */
static ga_status transform_columns(job *j, ga_tensor in, ga_tensor *out)
{
    if (j->route.passes > 0)
        return transform_in_passes(j, in, *out);
    const bool transposes_in = j->route.transposes_in && in.row_stride > 1;
    const bool transposes_out = j->route.transposes_out && out->row_stride > 1;
    if (transposes_in) {
        const ga_tensor columns = reserve_by_columns(j, in);
        transpose(j, in, columns.data);
        in = columns;
    } else {
        in = aligned(j, in);
    }
    if (transposes_out)
        *out = transposes_in && in.dtype == out->dtype ? in : reserve_by_columns(j, *out);
    return transform(j, in, *out, GA_DOWN);
}

static void convert(const job *j, ga_tensor from, ga_tensor to)
{
    if (j->runs)
        ga_fft_convert(j->context, &from, &to);
}

static void complete(const job *j, ga_tensor computed, ga_tensor out, int mirrored_axes,
                     int64_t divisor)
{
    if (j->runs)
        ga_fft_complete(j->context, &computed, &out, mirrored_axes, divisor);
}

/* To or from half a spectrum by way of the whole one. */
static ga_status through_whole(job *j, ga_tensor in, ga_tensor out, int axes)
{
    ga_tensor whole = j->goes_back ? out : in;
    whole.dtype = ga_dtype_complex(whole.dtype);
    whole = reserve(j, whole);
    if (j->goes_back)
        complete(j, in, whole, axes, 1);
    else
        convert(j, in, whole);
    GA_TRY(transform(j, whole, whole, axes));
    const ga_tensor half = ga_tensor_window(whole, 0, 0, out.rows, out.cols);
    if (j->goes_back)
        convert(j, whole, out);
    else if (axes == GA_DOWN)
        complete(j, ga_tensor_transposed(half), ga_tensor_transposed(out), 0, 1);
    else
        complete(j, half, out, 0, 1);
    return GA_OK;
}

static ga_status from_half(job *j, ga_tensor in, ga_tensor out, int axes)
{
    const bool splits = j->route.splits;
    if (axes != GA_DOWN && !splits)
        return transform(j, in, out, axes);
    const ga_tensor wanted = splits ? in : out;
    ga_tensor result = wanted;
    GA_TRY(transform_columns(j, in, &result));
    if (result.row_stride != wanted.row_stride)
        transpose(j, ga_tensor_transposed(result), wanted.data);
    return splits ? transform(j, in, out, GA_ACROSS) : GA_OK;
}

static ga_status to_spectrum(job *j, ga_tensor in, ga_tensor out, int axes)
{
    const ga_step *step = j->task->step;
    if (j->route.widens) {
        convert(j, in, out);
        in = out;
    }
    const bool is_real = !ga_dtype_is_complex(in.dtype);
    const bool splits = j->route.splits;
    ga_tensor computed = out;
    if (is_real && axes == GA_DOWN)
        computed.rows = in.rows / 2 + 1;
    else if (is_real)
        computed.cols = in.cols / 2 + 1;
    if (j->route.is_compact)
        computed = reserve(j, computed);
    if (axes != GA_DOWN)
        GA_TRY(transform(j, aligned(j, in), computed, splits ? GA_ACROSS : axes));
    if (axes == GA_DOWN || splits)
        GA_TRY(transform_columns(j, splits ? computed : in, &computed));
    const int64_t length = (axes & GA_DOWN ? in.rows : 1) * (axes & GA_ACROSS ? in.cols : 1);
    complete(j, computed, out, is_real && !step->half ? axes : 0, step->inverse ? length : 1);
    return GA_OK;
}

static ga_tensor as_row(ga_tensor t)
{
    t.cols = t.row_stride = t.rows * t.cols;
    t.rows = t.col_stride = 1;
    return t;
}

/* They are complex, and both of their axes are transformed. */
static ga_status transform_pages(job *j)
{
    const ga_step *step = j->task->step;
    ga_tensor all = step->out;
    all.rows *= step->pages;
    j->goes_back = step->inverse;
    GA_TRY(transform(j, step->in[0], step->out, GA_BOTH));
    if (step->inverse)
        complete(j, all, all, 0, step->out.rows * step->out.cols);
    return GA_OK;
}

static ga_status go_through(job *j)
{
    const ga_step *step = j->task->step;
    if (step->pages > 1)
        return transform_pages(j);
    const bool is_from_half = step->half && step->inverse;
    ga_tensor in = step->in[0];
    ga_tensor out = step->out;
    int axes = step->axes;
    if ((is_from_half ? out : in).cols == 1) {
        in = as_row(in);
        out = as_row(out);
        axes = GA_ACROSS;
    } else if (step->half && axes == GA_DOWN) {
        ga_tensor *half = is_from_half ? &in : &out;
        *half = ga_tensor_transposed(*half);
    }
    j->route = ga_fft_route_of(step);
    j->goes_back = step->inverse && (j->route.widens || ga_dtype_is_complex(in.dtype));
    if (step->half && j->route.widens)
        return through_whole(j, in, out, axes);
    return is_from_half ? from_half(j, in, out, axes) : to_spectrum(j, in, out, axes);
}

ga_status ga_cuda_fft_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    job j = {.context = context, .task = task};
    GA_TRY(go_through(&j));
    *workspace = j.needed_bytes;
    return GA_OK;
}

ga_status ga_cuda_fft(ga_context *context, const ga_task *task)
{
    job j = {.context = context, .task = task, .runs = true};
    GA_TRY(go_through(&j));
    return ga_report_launch(task, GA_CUFFT, NULL);
}
