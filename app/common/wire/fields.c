/* The fields of a run. Keys, paths and words are released: one may be added, but never renamed. */
#include "wire/field_rows.h"

#include <strings.h>

// clang-format off
const char *const ga_check_words[] = {
    [GA_CHECK_AUTO] = "auto", [GA_CHECK_FULL] = "full", [GA_CHECK_SAMPLE] = "sample"};
static const char *const limits[] = {
    [GA_LIMIT_UNKNOWN] = "unknown", [GA_LIMIT_BANDWIDTH] = "bandwidth", [GA_LIMIT_ARITHMETIC] = "arithmetic"};
static const char *const verdicts[] = {
    [GA_IDENTICAL] = "identical", [GA_ROUNDING] = "rounding", [GA_IMPRECISE] = "imprecise",
    [GA_WRONG] = "wrong", [GA_UNDECIDED] = "undecided"};
static const char *const causes[] = {
    [GA_CAUSE_NONE] = "none", [GA_CAUSE_TRANSPOSED] = "transposed", [GA_CAUSE_SCALED] = "scaled",
    [GA_CAUSE_UNWRITTEN] = "unwritten", [GA_CAUSE_SHIFTED] = "shifted", [GA_CAUSE_NAN] = "nan",
    [GA_CAUSE_TF32] = "tf32", [GA_CAUSE_FLOAT32] = "float32",
    [GA_CAUSE_RESIZE_GRID] = "resize-grid", [GA_CAUSE_OUT_OF_BOUNDS] = "out-of-bounds",
    [GA_CAUSE_INPUT_CHANGED] = "input-changed", [GA_CAUSE_BLOCK] = "block",
    [GA_CAUSE_STRIPE] = "stripe", [GA_CAUSE_DROPPED_TERMS] = "dropped-terms",
    [GA_CAUSE_CONJUGATE] = "conjugate", [GA_CAUSE_FFT_SIGN] = "fft-sign",
    [GA_CAUSE_FLOAT16] = "float16", [GA_CAUSE_BFLOAT16] = "bfloat16",
    [GA_CAUSE_IN_ORDER] = "in-order", [GA_CAUSE_FLUSH_TO_ZERO] = "flush-to-zero",
    [GA_CAUSE_FAST_MATH] = "fast-math", [GA_CAUSE_NORM_WISE] = "norm-wise",
    [GA_CAUSE_PRINTED_INPUTS] = "printed-inputs", [GA_CAUSE_OVERFLOW] = "overflow",
    [GA_CAUSE_KERNEL_FLIP] = "kernel-flip",
    [GA_CAUSE_HALF_ACCUMULATOR] = "half-accumulator", [GA_CAUSE_RACE] = "race",
    [GA_CAUSE_UNINITIALISED] = "uninitialised", [GA_CAUSE_BARRIER] = "barrier",
    [GA_CAUSE_MISALIGNED] = "misaligned", [GA_CAUSE_CUDA_ERROR] = "cuda-error",
    [GA_CAUSE_LATER_LAUNCH] = "later-launch", [GA_CAUSE_SHAPE] = "shape",
    [GA_CAUSE_VALUES] = "values", [GA_CAUSE_TOO_FAST] = "too-fast",
    [GA_CAUSE_NO_KERNEL] = "no-kernel"};
// clang-format on

#define SENT .is_sent = true
#define SHOWN(where, how) .path = (where), .showing = (how)

#define OWNER ga_time
static const ga_key time_keys[] = {
    {ONE("median_ms", median, AMOUNT), .most = VAST, SENT, .path = "ms.*"},
    {ONE("q1_ms", q1, AMOUNT), .most = VAST, SENT, .path = "spread.*.q1"},
    {ONE("q3_ms", q3, AMOUNT), .most = VAST, SENT, .path = "spread.*.q3"},
    {ONE("samples", samples, INTEGER), .most = GA_MAX_SAMPLES, SENT, .path = "spread.*.samples"},
};
static const ga_schema time_schema = SCHEMA(time_keys, false);
#undef OWNER

#define OWNER ga_run_variable
static const ga_key variable_keys[] = {
    {ONE("name", name, CHARS), .is_needed = true},
    {ONE("cells", matrix, CELLS)},
    {ONE("output", is_output, FLAG)},
    {ONE("plotted", is_plotted, FLAG)},
    {ONE("clock", is_clock, FLAG)},
};
static const ga_schema variable_schema = SCHEMA(variable_keys, false);
#undef OWNER

#define OWNER ga_line_time
static const ga_key line_time_keys[] = {
    {ONE("line", line, INTEGER), .most = INT32_MAX, .is_needed = true, .path = "line"},
    {ONE("runs", runs, INTEGER), .most = VAST, .path = "runs"},
    {ONE("steps", steps, INTEGER), .most = VAST, .path = "steps"},
    {ONE("waits", waits, INTEGER), .most = VAST, .path = "waits"},
    {ONE("ms", ms, AMOUNT), .most = VAST, .path = "ms"},
};
static const ga_schema line_time_schema = SCHEMA(line_time_keys, false);
#undef OWNER

#define OWNER ga_launch_time
static const ga_key launch_time_keys[] = {
    {ONE("name", name, CHARS), .is_needed = true},
    {ARRAY("grid", grid, INTEGER, 3), .most = INT32_MAX},
    {ARRAY("block", block, INTEGER, 3), .most = INT32_MAX},
    {ONE("registers", registers, INTEGER), .most = INT32_MAX},
    {ONE("shared_bytes", shared_bytes, INTEGER), .most = INT32_MAX},
    {ONE("bytes", bytes, INTEGER), .most = VAST},
    {ONE("count", count, INTEGER), .most = VAST},
    {ONE("ms", ms, AMOUNT), .most = VAST},
};
static const ga_schema launch_time_schema = SCHEMA(launch_time_keys, false);
#undef OWNER

#define OWNER ga_run_record
#define TIME(member) ONE(#member, member, STRUCT), .schema = &time_schema, .path = #member
static const ga_key record_keys[] = {
    {ONE("label", label, CHARS), .is_needed = true},
    {ONE("result", result, CELLS)},
    {ONE("device", device, CHARS), .path = "device"},
    {ONE("device_name", device_name, CHARS), SENT, .path = "device_name"},
    {ONE("variant", variant, CHARS), SENT, .path = "variant"},
    {ONE("gpu", is_gpu, FLAG), SENT, .path = "gpu"},
    {ONE("threads", threads, INTEGER), .most = INT32_MAX, SENT, .path = "threads"},
    {ARRAY("grid", grid, INTEGER, 2), .most = INT32_MAX, SENT, .is_paired = true,
     SHOWN("grid", GA_OPTIONAL)},
    {ARRAY("block", block, INTEGER, 2), .most = INT32_MAX, SHOWN("block", GA_OPTIONAL)},
    {ONE("tiles", tiles, INTEGER), .most = VAST, SENT, .path = "tiles"},
    {ONE("setup_ms", setup_ms, AMOUNT), .most = VAST, SENT, .path = "ms.setup"},
    {TIME(upload), SENT},
    {TIME(kernel), SENT},
    {TIME(download), SENT},
    {TIME(total), SENT},
    {ONE("first_ms", first_ms, AMOUNT), .most = VAST, SENT, .path = "ms.first"},
    {TIME(network)},
    {ONE("send_ms", send_ms, AMOUNT), .most = VAST, .path = "ms.send"},
    {ONE("sent_bytes", sent_bytes, AMOUNT), .most = VAST, SHOWN("sent_bytes", GA_WHOLE)},
    {ONE("bytes", bytes, AMOUNT), .most = VAST, SENT, SHOWN("bytes", GA_WHOLE)},
    {ONE("flops", flops, AMOUNT), .most = VAST, SENT, SHOWN("flops", GA_WHOLE)},
    {ONE("compute_bound", is_compute_bound, FLAG), SENT},
    /* After the keys that count them. */
    {SAMPLES("kernel_samples_ms", kernel_ms, kernel.samples), SENT, .path = "samples_ms.kernel"},
    {SAMPLES("total_samples_ms", total_ms, total.samples), .path = "samples_ms.total"},
    {ONE("peak_gb_per_s", peak_gb_per_s, AMOUNT), .most = VAST, SENT,
     SHOWN("peak.gb_per_s", GA_OPTIONAL)},
    {ONE("peak_gflop_per_s", peak_gflop_per_s, AMOUNT), .most = VAST, SENT,
     SHOWN("peak.gflop_per_s", GA_OPTIONAL)},
    {ONE("peak_arithmetic", peak_arithmetic, CHARS), SENT, SHOWN("peak.arithmetic", GA_OPTIONAL)},
    {ONE("limit", limit, WORD), WORDS(limits), SHOWN("limit", GA_OPTIONAL)},
    {ONE("share", share, AMOUNT), .most = VAST, SHOWN("share", GA_OPTIONAL)},
    {ONE("share_sentence", share_sentence, CHARS), SHOWN("share_sentence", GA_OPTIONAL)},
    {ONE("share_remark", share_remark, CHARS), SHOWN("share_remark", GA_OPTIONAL)},
    {ONE("result_name", result_name, CHARS), SHOWN("name", GA_OF_SCRIPT)},
    {LIST("variables", variables, STRUCT, variable_count), .schema = &variable_schema},
    {LIST("lines", lines, STRUCT, line_count), .schema = &line_time_schema,
     SHOWN("lines", GA_OF_SCRIPT)},
    {ONE("printed", printed, TEXT), SHOWN("printed", GA_OF_SCRIPT)},
    {LIST("launches", launches, STRUCT, launch_count), .schema = &launch_time_schema},
};
const ga_schema ga_record_schema = SCHEMA(record_keys, false);
#undef OWNER

#define OWNER ga_roof_point
static const ga_key point_keys[] = {
    {ONE("flop_per_byte", flop_per_byte, AMOUNT), .most = VAST},
    {ONE("gflop_per_s", gflop_per_s, AMOUNT), .most = VAST},
};
static const ga_schema point_schema = SCHEMA(point_keys, false);
#undef OWNER

#define OWNER ga_roofline
static const ga_key roofline_keys[] = {
    {ONE("low", low, STRUCT), .schema = &point_schema},
    {ONE("high", high, STRUCT), .schema = &point_schema},
    {ARRAY("first_roof", roofs[0], STRUCT, 3), .schema = &point_schema},
    {ARRAY("second_roof", roofs[1], STRUCT, 3), .schema = &point_schema},
    {ARRAY("sides", runs, STRUCT, 2), .schema = &point_schema},
    {ONE("one_roof", is_one_roof, FLAG)},
};
static const ga_schema roofline_schema = SCHEMA(roofline_keys, false);
#undef OWNER

#define OWNER ga_output_verdict
static const ga_key output_keys[] = {
    {ONE("name", name, CHARS), .is_needed = true, .path = "name"},
    {ONE("verdict", verdict, WORD), WORDS(verdicts), .is_needed = true, .path = "verdict"},
    {ONE("cause", cause, WORD), WORDS(causes), SHOWN("cause", GA_OPTIONAL)},
    {ONE("digits", digits, INTEGER), .most = INT32_MAX, .path = "digits"},
    {ONE("sentence", sentence, CHARS), .path = "sentence"},
};
static const ga_schema output_schema = SCHEMA(output_keys, false);
#undef OWNER

#define OWNER ga_line_verdict
static const ga_key line_verdict_keys[] = {
    {ONE("line", line, INTEGER), .most = INT32_MAX, .is_needed = true, .path = "line"},
    {ONE("verdict", verdict, WORD), WORDS(verdicts), .is_needed = true, .path = "verdict"},
    {ONE("cause", cause, WORD), WORDS(causes), SHOWN("cause", GA_OPTIONAL)},
    {ONE("pass", pass, INTEGER), .most = VAST, SHOWN("pass", GA_OPTIONAL)},
    {ONE("checks", checks, INTEGER), .most = VAST, .path = "checks"},
    {ONE("sentence", sentence, CHARS), .path = "sentence"},
};
static const ga_schema line_verdict_schema = SCHEMA(line_verdict_keys, false);
#undef OWNER

#define OWNER ga_comparison
static const ga_key comparison_keys[] = {
    {ONE("verdict", verdict, WORD), WORDS(verdicts), .is_needed = true, .path = "verdict"},
    {ONE("cause", cause, WORD), WORDS(causes), SHOWN("cause", GA_OPTIONAL)},
    {ARRAY("verdicts", verdicts, WORD, 2), WORDS(verdicts), .is_needed = true,
     SHOWN("verdict", GA_PER_SIDE)},
    {ONE("sentence", sentence, CHARS), .path = "sentence"},
    {ONE("headline", headline, CHARS)},
    {ONE("detail", detail, CHARS)},
    {ONE("speed", speed, CHARS), SHOWN("speed", GA_OPTIONAL)},
    {ONE("worth", worth, CHARS), SHOWN("worth", GA_OPTIONAL)},
    {ONE("worth_detail", worth_detail, CHARS), SHOWN("worth_detail", GA_OPTIONAL)},
    {ONE("break_even_steps", break_even_steps, INTEGER), .most = VAST,
     SHOWN("break_even_steps", GA_OPTIONAL)},
    {ONE("sampled", is_sampled, FLAG), .path = "sampled"},
    {ONE("coverage", coverage, CHARS), .path = "coverage"},
    {ONE("check_ms", check_ms, AMOUNT), .most = VAST, .path = "check_ms"},
    {ONE("reference", reference, CELLS)},
    {ONE("allowed", allowed, CELLS)},
    {ONE("worst_row", worst_row, INTEGER), .most = VAST, SHOWN("worst.row", GA_FROM_ONE)},
    {ONE("worst_col", worst_col, INTEGER), .most = VAST, SHOWN("worst.col", GA_FROM_ONE)},
    {ONE("differing_cells", differing_cells, INTEGER), .most = VAST,
     SHOWN("differing_cells", GA_FINDING)},
    {ONE("max_difference", max_difference, REAL), .path = "max_difference"},
    {ARRAY("wrong_cells", wrong_cells, INTEGER, 2), .most = VAST,
     SHOWN("wrong_cells", GA_PER_SIDE | GA_FINDING)},
    {ARRAY("max_errors", max_error, REAL, 2), SHOWN("max_error", GA_PER_SIDE)},
    {ONE("closer", closer, INTEGER), .least = -1, .most = 1, .is_needed = true,
     SHOWN("closer", GA_OPTIONAL)},
    {ARRAY("sides", runs, POINTER, 2), .schema = &ga_record_schema, .is_needed = true},
    {ONE("roofline", roofline, STRUCT), .schema = &roofline_schema},
    {ONE("digits", digits, INTEGER), .most = INT32_MAX, .path = "digits"},
    {ARRAY("right_digits", right_digits, INTEGER, 2), .most = INT32_MAX,
     SHOWN("right_digits", GA_PER_SIDE | GA_FINDING)},
    {ONE("cancels", cancels, FLAG), .path = "cancels"},
    {ONE("undecided_cells", undecided_cells, INTEGER), .most = VAST,
     SHOWN("undecided_cells", GA_FINDING)},
    {ONE("step_column", step_column, INTEGER), .most = VAST},
    {ONE("step_length", step_length, INTEGER), .most = VAST},
    {ONE("unjudged", is_unjudged, FLAG)},
    {LIST("outputs", outputs, STRUCT, output_count), .schema = &output_schema,
     SHOWN("outputs", GA_OF_SCRIPT)},
    {LIST("lines", lines, STRUCT, line_count), .schema = &line_verdict_schema,
     SHOWN("lines", GA_OF_SCRIPT)},
    {ONE("parting_line", parting_line, INTEGER), .most = INT32_MAX},
    {ONE("parting_pass", parting_pass, INTEGER), .most = VAST},
    {ONE("parting", parting, CHARS)},
    {ONE("losses", losses, CHARS), SHOWN("losses", GA_OF_SCRIPT | GA_OPTIONAL)},
    {ONE("pages", pages, INTEGER), .most = INT32_MAX},
    {ONE("page_rows", page_rows, INTEGER), .most = VAST},
};
const ga_schema ga_comparison_schema = SCHEMA(comparison_keys, false);

size_t ga_key_count(const ga_key *key, const void *record)
{
    if (key->form != GA_FORM_SAMPLES)
        return key->form == GA_FORM_ARRAY ? key->count : 1;
    const int64_t count = *(const int64_t *)((const char *)record + key->count_offset);
    return count < 0 ? 0 : (size_t)count < key->count ? (size_t)count : key->count;
}

int64_t ga_key_integer(const ga_key *key, const void *value)
{
    return key->size == sizeof(int32_t) ? *(const int32_t *)value : *(const int64_t *)value;
}

void ga_key_set_integer(const ga_key *key, void *value, int64_t integer)
{
    if (key->size == sizeof(int32_t))
        *(int32_t *)value = (int32_t)integer;
    else
        *(int64_t *)value = integer;
}

int ga_word_find(const char *const *words, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strcasecmp(word, words[i]) == 0)
            return (int)i;
    return -1;
}

const char *ga_verdict_name(ga_verdict verdict)
{
    return (size_t)verdict < GA_COUNT(verdicts) ? verdicts[verdict] : "unknown";
}

const char *ga_cause_name(ga_cause cause)
{
    return cause != GA_CAUSE_NONE && (size_t)cause < GA_COUNT(causes) ? causes[cause] : NULL;
}

const char *ga_limit_name(ga_limit limit)
{
    return limit != GA_LIMIT_UNKNOWN && (size_t)limit < GA_COUNT(limits) ? limits[limit] : NULL;
}
