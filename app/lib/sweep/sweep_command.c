/* The command that repeats a sweep. */
#include "report/shell.h"
#include "report/writing.h"
#include "sweep/sweep.h"

#include <inttypes.h>

static void put_options(FILE *out, const ga_sweep_store *store)
{
    const ga_sweep_spec usual = GA_SWEEP_SPEC_INIT;
    const ga_sweep_spec *spec = &store->spec;
    ga_put(out, " --sizes %" PRId64 ":%" PRId64, store->sizes[0],
           store->sizes[store->sweep.size_count - 1]);
    if (spec->steps != usual.steps)
        ga_put(out, " --steps %" PRId32, spec->steps);
    for (size_t i = 0; i < spec->device_count; i++) {
        ga_put(out, "%s", i ? "," : " --devices ");
        ga_put_shell_word(out, spec->devices[i]);
    }
    for (size_t i = 0; i < store->dtype_count && (store->dtypes[0] || store->dtype_count > 1); i++)
        ga_put(out, "%s%s", i ? "," : " --dtype ",
               ga_dtype_name(ga_member_shape((ga_sweep_case){1, store->dtypes[i]}).dtype));
    if (spec->seed != usual.seed)
        ga_put(out, " --seed %" PRIu64, spec->seed);
    if (spec->block_x > 0)
        ga_put(out, " --block %" PRId32 "x%" PRId32, spec->block_x, spec->block_y);
    if (spec->memory > 0)
        ga_put(out, " --memory %" PRId64, spec->memory);
    if (spec->measure_ms != usual.measure_ms)
        ga_put(out, " --measure %.0f", spec->measure_ms);
    if (spec->limit_ms != usual.limit_ms)
        ga_put(out, " --limit %.0f", spec->limit_ms);
}

ga_status ga_sweep_write_command(ga_sweep_store *store, ga_error *error)
{
    const char *expression = store->sweep.expression;
    const bool looks_like_option = expression[0] == '-';
    ga_memory_text memory;
    GA_TRY(ga_memory_text_open(&memory, error));
    ga_put(memory.stream, "gpuarith-cli sweep");
    if (looks_like_option)
        put_options(memory.stream, store);
    ga_put(memory.stream, "%s", looks_like_option ? " -- " : " ");
    ga_put_shell_word(memory.stream, expression);
    if (!looks_like_option)
        put_options(memory.stream, store);
    char *command = NULL;
    GA_TRY(ga_memory_text_close(&memory, GA_OK, &command, error));
    store->sweep.command = command;
    return GA_OK;
}
