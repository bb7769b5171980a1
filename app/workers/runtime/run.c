/* Chooses a job's route, runs it once, and repeats it for timings if asked to. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/samples.h"
#include "platform/threads.h"
#include "runtime/tiling.h"

#include <string.h>

enum {
    OVERLAP_TILE_BYTES = 24 << 20,
    STREAM_TILE_BYTES = 256 << 20,
    DEVICE_RESERVE_BYTES = 192 << 20, /* for the libraries' and the driver's own allocations */
    PREFAULT_BYTES = 2 << 20
};
/* A first pass that takes more than this many budgets is not repeated. */
#define TOO_LONG_TO_REPEAT 6.0
/* Above this many operations per byte, a rate is given in FLOP/s. */
#define COMPUTE_BOUND_INTENSITY 8.0

ga_task ga_runner_task(ga_runner *runner, const ga_step *step, void *workspace)
{
    const ga_settings *settings = runner->settings;
    return (ga_task){step,
                     settings->variant,
                     {settings->block[0], settings->block[1]},
                     workspace,
                     &runner->outcome,
                     runner->error,
                     .is_panel = runner->overlaps};
}

static ga_status make_plan(ga_runner *runner, const ga_fusion *fusion)
{
    ga_plan_free(&runner->plan);
    return ga_plan_create(runner->graph, runner->settings->variant == GA_NAIVE ? NULL : fusion,
                          &runner->plan, runner->error);
}

static ga_status prepare_steps(ga_runner *runner, int64_t *workspace)
{
    for (int32_t i = 0; i < runner->plan.step_count; i++) {
        const ga_task task = ga_runner_task(runner, &runner->plan.steps[i], NULL);
        int64_t bytes = 0;
        GA_TRY(runner->backend->prepare(runner->context, &task, &bytes));
        *workspace = ga_max(*workspace, bytes);
    }
    return GA_OK;
}

/* Asks the device only if the job needs more than the pool holds, since asking is slow. */
static int64_t find_budget(const ga_runner *runner, int64_t needed)
{
    int64_t budget = ga_pool_bytes(runner->pool);
    if (needed > budget) {
        const int64_t unused = runner->backend->free_memory(runner->context);
        budget += unused - ga_min(DEVICE_RESERVE_BYTES, unused / 2);
    }
    return runner->settings->memory > 0 ? ga_min(budget, runner->settings->memory) : budget;
}

/* One element-wise step or product on pinned matrices is quickest in tiles: the result then comes
 * down while the inputs are still going up. A symmetric product would lose more than it gained. */
static bool gains_from_overlap(const ga_runner *runner, bool is_pinned)
{
    const ga_step *step = &runner->plan.steps[0];
    if (!is_pinned || runner->plan.step_count != 1 || runner->settings->variant == GA_NAIVE ||
        runner->settings->measure_ms > 0)
        return false;
    if (step->kind == GA_STEP_PRODUCT)
        return step->out.rows * step->out.cols >= 4 * GA_PANEL_CELLS &&
               !ga_product_is_symmetric(step);
    if (step->kind != GA_STEP_MAP)
        return false;
    for (int32_t i = 0; i < step->input_count; i++)
        if (!ga_tensor_is_dense(&step->in[i]))
            return false;
    return ga_step_bytes(step) > (double)GA_LANES * OVERLAP_TILE_BYTES;
}

static ga_status set_up_tiled(ga_runner *runner)
{
    runner->is_tiled = true;
    GA_TRY(make_plan(runner, &(ga_fusion){0})); /* whose steps can be cut */
    GA_TRY(ga_tiled_check(runner));
    GA_TRY(ga_layout_create(runner, false, 0));
    GA_TRY(ga_require_memory((double)runner->layout.bytes, "Keeping the intermediate results",
                             runner->error));
    for (int32_t i = 0; i < runner->layout.count - 1; i++) {
        ga_block *block = &runner->layout.blocks[i];
        block->data = ga_pages_alloc((size_t)block->bytes);
        if (!block->data)
            return ga_fail_memory(runner->error, block->bytes);
    }
    return GA_OK;
}

static ga_status set_up_whole(ga_runner *runner)
{
    const ga_memory_layout *layout = &runner->layout;
    GA_TRY(ga_pool_reserve(runner->pool, layout->blocks, layout->count, runner->error));
    for (int32_t i = 0; runner->settings->poison && i < layout->count; i++)
        if (layout->blocks[i].data)
            runner->backend->poison(runner->context, layout->blocks[i].data,
                                    layout->blocks[i].bytes);
    return GA_OK;
}

static ga_status set_up(ga_runner *runner)
{
    const ga_settings *settings = runner->settings;
    const bool is_gpu = runner->backend->is_gpu;
    int64_t workspace = 0;
    const ga_fusion fusion = runner->backend->fusion(runner->context);
    GA_TRY(make_plan(runner, &fusion));
    GA_TRY(prepare_steps(runner, &workspace));
    /* A budget covers the inputs and the result on the CPU too. */
    GA_TRY(ga_layout_create(runner, is_gpu || settings->memory > 0, workspace));
    if (!is_gpu && (settings->memory == 0 || runner->layout.bytes <= settings->memory)) {
        GA_TRY(ga_layout_create(runner, false, workspace));
        const int64_t more = runner->layout.bytes - ga_pool_bytes(runner->pool);
        if (more > 0)
            GA_TRY(
                ga_require_memory((double)more, "Keeping the intermediate results", runner->error));
        return set_up_whole(runner);
    }
    const bool overlaps = gains_from_overlap(runner, ga_mappings_pin(runner->mappings, false));
    runner->tile_limit = overlaps ? OVERLAP_TILE_BYTES : STREAM_TILE_BYTES;
    runner->budget = find_budget(runner, runner->layout.bytes);
    const bool fits = runner->layout.bytes <= runner->budget;
    runner->overlaps = overlaps && fits;
    return overlaps || !fits ? set_up_tiled(runner) : set_up_whole(runner);
}

typedef struct prefault {
    char *cells;
    int64_t bytes;
    bool for_writing;
} prefault;

static void prefault_piece(void *context, int64_t piece)
{
    const prefault *work = context;
    const int64_t start = piece * PREFAULT_BYTES;
    ga_memory_prefault(work->cells + start, (size_t)ga_min(PREFAULT_BYTES, work->bytes - start),
                       work->for_writing);
}

/* Keeps the page faults of newly mapped matrices out of the CPU's kernel time. */
static void touch_new_matrices(const ga_runner *runner)
{
    for (int32_t i = 0; !runner->backend->is_gpu && i <= runner->plan.leaf_count; i++) {
        prefault work = {runner->host[i], runner->plan.buffers[i].bytes,
                         i == runner->plan.leaf_count};
        if (ga_mappings_is_new(runner->mappings, work.cells))
            ga_parallel_for(ga_ceil_div(work.bytes, PREFAULT_BYTES), prefault_piece, NULL, &work);
    }
}

static ga_status pass(ga_runner *runner, bool with_transfers, bool cold_cache)
{
    runner->outcome = (ga_outcome){0};
    return runner->is_tiled ? ga_tiled_pass(runner)
                            : ga_whole_pass(runner, with_transfers, cold_cache);
}

static ga_status sample(ga_runner *runner, bool with_transfers, double budget_ms,
                        ga_run_record *record)
{
    ga_samples samples[GA_PHASE_COUNT];
    for (int phase = 0; phase < GA_PHASE_COUNT; phase++)
        ga_samples_start(&samples[phase], budget_ms);
    while (!ga_samples_suffice(&samples[with_transfers ? GA_UPLOAD : GA_KERNEL])) {
        ga_progress(runner->observer, "Timing", -1);
        GA_TRY(pass(runner, with_transfers, true));
        for (int phase = 0; phase < GA_PHASE_COUNT; phase++)
            ga_samples_add(&samples[phase], runner->outcome.ms[phase]);
    }
    record->kernel = ga_samples_keep(&samples[GA_KERNEL], record->kernel_ms);
    if (with_transfers) {
        record->upload = ga_samples_summary(&samples[GA_UPLOAD]);
        record->download = ga_samples_summary(&samples[GA_DOWNLOAD]);
    }
    return GA_OK;
}

/* The client spends the last third of the budget on whole round trips. */
static ga_status measure(ga_runner *runner, ga_run_record *record)
{
    const double third = runner->settings->measure_ms / 3;
    const double start = ga_now_ms();
    ga_mappings_pin(runner->mappings, true);
    record->setup_ms += ga_now_ms() - start;
    record->total.samples = 0;
    if (runner->is_tiled)
        return sample(runner, true, 2 * third, record);
    if (!runner->backend->is_gpu)
        return sample(runner, false, 2 * third, record);
    GA_TRY(sample(runner, true, third, record));
    return sample(runner, false, third, record);
}

static void note_outcome(const ga_outcome *outcome, const ga_settings *settings, bool is_gpu,
                         const ga_observer *observer, const ga_run_record *record)
{
    const ga_variant asked = settings->variant;
    char figure[GA_TEXT_SIZE];
    if (outcome->saturated)
        ga_note(observer, "Some values were out of their integer type's range and saturated.");
    if (outcome->is_ill_conditioned)
        ga_note(observer,
                "The matrix is nearly singular or badly scaled, so the result may be "
                "inaccurate. Its condition number is estimated at %s.",
                ga_format_figure(1 / outcome->rcond, figure));
    if (outcome->full_rank > 0)
        ga_note(observer,
                "The system is rank deficient: its rank is %d, not %d. Of the solutions that fit "
                "best, the result is the shortest.",
                outcome->rank, outcome->full_rank);
    if (outcome->variant_needs)
        ga_note(observer, "The %s variant needs %s, so %s ran.", ga_variant_name(asked),
                outcome->variant_needs, record->variant);
    else if (asked != GA_AUTO && outcome->variants && !(outcome->variants & GA_VARIANT_BIT(asked)))
        ga_note(observer, "The %s variant does not apply to this %s, so %s ran.",
                ga_variant_name(asked), asked == GA_SPLIT ? "expression or data" : "expression",
                record->variant);
    if (settings->block[0] > 0 && asked != GA_NAIVE && is_gpu)
        ga_note(observer, "The block shape applies to the naive variant only.");
}

void ga_describe_outcome(const ga_outcome *outcome, const ga_settings *settings, bool is_gpu,
                         const ga_observer *observer, ga_run_record *record)
{
    ga_variant_list(outcome->variants, "+", record->variant, sizeof record->variant);
    if (!outcome->variants)
        GA_PRINT(record->variant, GA_HOST_VARIANT);
    record->threads = outcome->variants ? outcome->threads : !is_gpu;
    memcpy(record->grid, outcome->grid, sizeof record->grid);
    memcpy(record->block, outcome->block, sizeof record->block);
    record->upload = ga_time_of_one(outcome->ms[GA_UPLOAD]);
    record->kernel = ga_time_of_one(outcome->ms[GA_KERNEL]);
    record->kernel_ms[0] = outcome->ms[GA_KERNEL];
    record->download = ga_time_of_one(outcome->ms[GA_DOWNLOAD]);
    record->flops -= outcome->spared_flops;
    record->is_compute_bound = record->flops > COMPUTE_BOUND_INTENSITY * record->bytes;
    note_outcome(outcome, settings, is_gpu, observer, record);
}

bool ga_is_worth_repeating(const ga_run_record *record, const ga_settings *settings)
{
    return record->first_ms < TOO_LONG_TO_REPEAT * settings->measure_ms;
}

static void describe(const ga_runner *runner, ga_run_record *record)
{
    record->tiles = runner->tiles;
    for (int32_t i = 0; i < runner->plan.step_count; i++) {
        record->bytes += ga_step_bytes(&runner->plan.steps[i]);
        record->flops += ga_step_flops(&runner->plan.steps[i]);
    }
    ga_describe_outcome(&runner->outcome, runner->settings, runner->backend->is_gpu,
                        runner->observer, record);
}

static ga_status run(ga_runner *runner, ga_run_record *record)
{
    const double start = ga_now_ms();
    GA_TRY(set_up(runner));
    const double ready = ga_now_ms();
    touch_new_matrices(runner);
    GA_TRY(pass(runner, true, false));
    record->setup_ms = ready - start;
    record->first_ms = ga_now_ms() - ready;
    record->total = ga_time_of_one(record->first_ms);
    describe(runner, record);
    const double budget_ms = runner->settings->measure_ms;
    if (ga_is_worth_repeating(record, runner->settings))
        GA_TRY(measure(runner, record));
    const double timed = ga_now_ms();
    if (budget_ms > 0)
        ga_peaks_describe(runner, record);
    record->setup_ms += ga_now_ms() - timed;
    return GA_OK;
}

ga_status ga_runner_run(ga_runner *runner, ga_run_record *record)
{
    const ga_status status = run(runner, record);
    for (int32_t i = 0; runner->is_tiled && i < runner->layout.count; i++)
        ga_pages_free(runner->layout.blocks[i].data, (size_t)runner->layout.blocks[i].bytes);
    ga_layout_free(&runner->layout);
    ga_plan_free(&runner->plan);
    return status;
}
