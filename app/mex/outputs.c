/* Results as arrays, and records as structs whose fields are named as in the JSON. */
#include "mex/call.h"

#include <string.h>

static mxArray *new_structs(size_t count)
{
    return mxCreateStructMatrix((mwSize)count, 1, 0, NULL);
}

/* One element of a struct array, whose fields are added as they are first set. */
typedef struct element {
    mxArray *array;
    size_t index;
} element;

static void set(element e, const char *name, mxArray *value)
{
    const int known = mxGetFieldNumber(e.array, name);
    mxSetFieldByNumber(e.array, (mwIndex)e.index, known < 0 ? mxAddField(e.array, name) : known,
                       value);
}

static void set_number(element e, const char *name, double number)
{
    set(e, name, mxCreateDoubleScalar(number));
}

static void set_text(element e, const char *name, const char *text)
{
    set(e, name, mxCreateString(text ? text : ""));
}

static void set_flag(element e, const char *name, bool flag)
{
    set(e, name, mxCreateLogicalScalar(flag));
}

static element add_struct(element e, const char *name)
{
    const element inner = {new_structs(1), 0};
    set(e, name, inner.array);
    return inner;
}

static void set_notes(element e, const messages *said)
{
    mxArray *notes = mxCreateCellMatrix((mwSize)said->note_count, 1);
    for (size_t i = 0; i < said->note_count; i++)
        mxSetCell(notes, (mwIndex)i, mxCreateString(said->notes[i].sentence));
    set(e, "notes", notes);
}

/* Returns its `ms`. */
static element describe_run(element e, const ga_run_record *r)
{
    set_text(e, "device", r->device);
    set_text(e, "device_name", r->device_name);
    set_flag(e, "gpu", r->is_gpu);
    set_text(e, "variant", r->variant);
    set_text(e, "dtype", ga_dtype_name(ga_matrix_dtype(r->result)));
    set_number(e, "threads", r->threads);
    set_number(e, "tiles", (double)r->tiles);
    set_number(e, "bytes", r->bytes);
    set_number(e, "flops", r->flops);
    set_number(e, "samples", (double)r->kernel.samples);
    const element ms = add_struct(e, "ms");
    set_number(ms, "setup", r->setup_ms);
    set_number(ms, "upload", r->upload.median);
    set_number(ms, "kernel", r->kernel.median);
    set_number(ms, "download", r->download.median);
    set_number(ms, "network", r->network.median);
    set_number(ms, "total", r->total.median);
    return ms;
}

static void deliver_run(const answer *a, const messages *said, int count, mxArray *outputs[])
{
    const double start = now_ms();
    outputs[0] = array_from_matrix(a->record->result);
    const double convert_ms = a->convert_ms + now_ms() - start;
    if (count < 2)
        return;
    const element info = {outputs[1] = new_structs(1), 0};
    set_text(info, "name", a->name);
    set_number(describe_run(info, a->record), "convert", convert_ms);
    set_notes(info, said);
}

static mxArray *describe_sides(const ga_comparison *c)
{
    const size_t count = c->runs[1]->device[0] ? 2 : 1; /* a given result has no run */
    mxArray *runs = new_structs(count);
    for (size_t i = 0; i < count; i++) {
        const element run = {runs, i};
        describe_run(run, c->runs[i]);
        set_text(run, "verdict", ga_verdict_name(c->verdicts[i]));
        set_number(run, "max_error", c->max_error[i]);
        set_number(run, "wrong_cells", (double)c->wrong_cells[i]);
        set_number(run, "right_digits", c->right_digits[i]);
    }
    return runs;
}

static void print_sentence(const char *sentence)
{
    if (sentence[0])
        mexPrintf("%s\n", sentence);
}

static void set_step(element report, const ga_comparison *c, const char *expression)
{
    size_t bytes = 0;
    const char *start = ga_comparison_step(c, expression, &bytes);
    if (!start) {
        set(report, "step", mxCreateDoubleMatrix(0, 0, mxREAL));
        return;
    }
    char *text = mxCalloc(bytes + 1, 1);
    memcpy(text, start, bytes);
    const element step = add_struct(report, "step");
    set_number(step, "column", (double)c->step_column);
    set_number(step, "length", (double)c->step_length);
    set_text(step, "text", text);
    mxFree(text);
}

static void deliver_comparison(const ga_comparison *c, const char *expression, const messages *said,
                               int count, mxArray *outputs[])
{
    if (count == 0) {
        print_sentence(c->sentence);
        print_sentence(c->is_sampled ? c->coverage : "");
        print_sentence(c->speed);
        print_sentence(strcmp(c->worth, c->speed) != 0 ? c->worth : "");
        return;
    }
    const element report = {outputs[0] = new_structs(1), 0};
    set_text(report, "verdict", ga_verdict_name(c->verdict));
    set_text(report, "cause", ga_cause_name(c->cause));
    set_text(report, "sentence", c->sentence);
    set_text(report, "speed", c->speed);
    set_text(report, "worth", c->worth);
    set_flag(report, "sampled", c->is_sampled);
    set_text(report, "coverage", c->coverage);
    set_number(report, "digits", c->digits);
    set_number(report, "right_digits", c->right_digits[ga_comparison_verdict_side(c)]);
    set_flag(report, "cancels", c->cancels);
    set_number(report, "undecided_cells", (double)c->undecided_cells);
    set_step(report, c, expression);
    const element worst = add_struct(report, "worst");
    set_number(worst, "row", (double)c->worst_row + 1);
    set_number(worst, "col", (double)c->worst_col + 1);
    set_number(report, "differing_cells", (double)c->differing_cells);
    set_number(report, "max_difference", c->max_difference);
    set(report, "runs", describe_sides(c));
    set_notes(report, said);
    for (int i = 1; i < count; i++)
        outputs[i] = array_from_matrix(c->runs[i - 1]->result);
}

static void print_devices(const ga_device_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const ga_device *d = list->devices[i];
        char memory[GA_TEXT_SIZE];
        mexPrintf("%-7s %s, %s%s\n", d->id, d->name,
                  ga_format_bytes((double)d->memory_total, memory),
                  strcmp(d->id, list->preferred) == 0 ? " (the default)" : "");
    }
    if (list->no_gpu_reason)
        mexPrintf("No usable GPU. %s\n", list->no_gpu_reason);
}

static void deliver_devices(const ga_device_list *list, int count, mxArray *outputs[])
{
    if (count == 0) {
        print_devices(list);
        return;
    }
    outputs[0] = new_structs(list->count);
    for (size_t i = 0; i < list->count; i++) {
        const ga_device *d = list->devices[i];
        const element device = {outputs[0], i};
        set_text(device, "id", d->id);
        set_text(device, "name", d->name);
        set_flag(device, "gpu", d->is_gpu);
        set_flag(device, "default", strcmp(d->id, list->preferred) == 0);
        set_number(device, "memory_total", (double)d->memory_total);
        set_number(device, "memory_free", (double)d->memory_free);
        set_text(device, "variants", d->variants);
    }
    if (count > 1)
        outputs[1] = mxCreateString(list->no_gpu_reason ? list->no_gpu_reason : "");
}

void deliver(const request *r, const answer *a, const messages *said, int count, mxArray *outputs[])
{
    if (a->record)
        deliver_run(a, said, count, outputs);
    else if (a->comparison)
        deliver_comparison(a->comparison, r->expression, said, count, outputs);
    else
        deliver_devices(a->devices, count, outputs);
}
