/* Version 1 is read for good: a key or a word may be added here, but never renamed or removed. */
#include "workspace/schema.h"

#include "core/error.h"
#include "gpuarith.h"

#define MEMBER(member) (((OWNER *)NULL)->member)
#define KEY(key, member, sort)                                                                     \
    .name = (key), .kind = GA_KEY_##sort, .offset = offsetof(OWNER, member)
#define ONE(key, member, sort) KEY(key, member, sort), .size = sizeof(__typeof__(MEMBER(member)))
#define MANY(key, member, sort, how)                                                               \
    KEY(key, member, sort), .size = sizeof(__typeof__(MEMBER(member)[0])), .form = GA_FORM_##how
#define ARRAY(key, member, sort, length) MANY(key, member, sort, ARRAY), .count = (length)
#define LIST(key, member, sort, counter)                                                           \
    MANY(key, member, sort, LIST), .count_offset = offsetof(OWNER, counter)
#define SAMPLES(key, member, counter)                                                              \
    MANY(key, member, AMOUNT, SAMPLES), .count = GA_MAX_SAMPLES,                                   \
                                        .count_offset = offsetof(OWNER, counter), .most = VAST
#define SCHEMA(keys, is_sized)                                                                     \
    {                                                                                              \
        keys, GA_COUNT(keys), sizeof(OWNER), is_sized                                              \
    }

/* No count or measurement comes near it, and sums and ratios of such stay finite. */
#define VAST 1e18
#define LAST_TIME 253402300799999.0 /* the end of the year 9999 */

static const char *const dtypes[] = {"auto",      "float32",    "float64", "int32",
                                     "complex64", "complex128", NULL};
static const char *const choices[] = {"detect", "yes", "no", NULL};
static const char *const encodings[] = {"detect",       "utf-8",    "utf-16le", "utf-16be",
                                        "windows-1252", "utf-32le", "utf-32be", NULL};
static const char *const checks[] = {"auto", "full", "sample", NULL};
static const char *const limits[] = {"unknown", "bandwidth", "arithmetic", NULL};
static const char *const verdicts[] = {"identical", "rounding",  "imprecise",
                                       "wrong",     "undecided", NULL};
static const char *const causes[] = {
    "none",          "transposed", "scaled",         "unwritten",     "shifted",
    "nan",           "tf32",       "float32",        "resize-grid",   "out-of-bounds",
    "input-changed", "block",      "stripe",         "dropped-terms", "conjugate",
    "fft-sign",      "float16",    "bfloat16",       "in-order",      "flush-to-zero",
    "fast-math",     "norm-wise",  "printed-inputs", "overflow",      NULL};

#define OWNER ga_shape
static const ga_key shape_keys[] = {
    {ONE("rows", rows, INTEGER), .least = 1, .most = VAST, .is_needed = true},
    {ONE("cols", cols, INTEGER), .least = 1, .most = VAST, .is_needed = true},
    {ONE("dtype", dtype, WORD), .words = dtypes, .is_needed = true},
};
const ga_schema ga_shape_schema = SCHEMA(shape_keys, false);
#undef OWNER

#define OWNER ga_read_options
static const ga_key read_keys[] = {
    {ONE("separator", separator, LETTER)},
    {ONE("decimal", decimal, LETTER)},
    {ONE("header", header, WORD), .words = choices},
    {ONE("row_labels", row_labels, WORD), .words = choices},
    {ONE("skip_lines", skip_lines, INTEGER), .most = VAST},
    {ONE("variable", variable, TEXT)},
    {ONE("encoding", encoding, WORD), .words = encodings},
    {ONE("skip_columns", skip_columns, TEXT)},
    {ONE("encoding_name", encoding_name, TEXT)},
};
static const ga_schema read_schema = SCHEMA(read_keys, true);
#undef OWNER

#define OWNER ga_workspace_matrix
static const ga_key matrix_keys[] = {
    {ONE("name", name, TEXT), .is_needed = true},
    {ONE("shape", shape, STRUCT), .schema = &ga_shape_schema, .is_needed = true},
    {ONE("cells", matrix, CELLS)},
    {ONE("origin", origin, TEXT)},
    {ONE("disposable", is_disposable, FLAG)},
    {ONE("edited", is_edited, FLAG)},
    {ONE("expression", expression, TEXT)},
    {ONE("file", path, TEXT)},
    {ONE("file_time_ms", file_time, INTEGER), .least = -LAST_TIME, .most = LAST_TIME},
    {ONE("file_bytes", file_bytes, INTEGER), .most = VAST},
    {ONE("read", read, POINTER), .schema = &read_schema},
    {ONE("read_dtype", read_dtype, WORD), .words = dtypes},
};
static const ga_schema matrix_schema = SCHEMA(matrix_keys, true);
#undef OWNER

#define OWNER ga_kernel_spec
static const ga_key kernel_keys[] = {
    {ONE("source", source, TEXT), .is_needed = true},
    {ONE("file_name", file_name, TEXT)},
    {ONE("function", function, TEXT)},
    {ONE("fast_math", fast_math, FLAG)},
    {ONE("variant", variant, TEXT)},
    {LIST("arguments", arguments, TEXT, argument_count)},
    {ONE("block_x", block_x, INTEGER), .most = INT32_MAX},
    {ONE("block_y", block_y, INTEGER), .most = INT32_MAX},
    {ONE("grid", grid, TEXT)},
    {ONE("shared", shared, TEXT)},
    {ONE("zero_result", zero_result, FLAG)},
    {ONE("limit_ms", limit_ms, AMOUNT), .most = INT32_MAX},
};
static const ga_schema kernel_schema = SCHEMA(kernel_keys, true);
#undef OWNER

#define OWNER ga_workspace_request
static const ga_key request_keys[] = {
    {ONE("expression", expression, TEXT), .is_needed = true},
    {ONE("dtype", dtype, WORD), .words = dtypes},
    {ARRAY("devices", devices, TEXT, 2)},
    {ONE("block_x", block_x, INTEGER), .most = INT32_MAX},
    {ONE("block_y", block_y, INTEGER), .most = INT32_MAX},
    {ONE("memory_bytes", memory, INTEGER), .most = VAST},
    {ONE("seed", seed, SEED)},
    {ONE("check", check, WORD), .words = checks},
    {ONE("given_file", given_file, TEXT)},
    {ONE("kernel", kernel, POINTER), .schema = &kernel_schema},
    {ONE("kernel_file", kernel_path, TEXT)},
};
static const ga_schema request_schema = SCHEMA(request_keys, true);
#undef OWNER

#define OWNER ga_time
static const ga_key time_keys[] = {
    {ONE("median_ms", median, AMOUNT), .most = VAST},
    {ONE("q1_ms", q1, AMOUNT), .most = VAST},
    {ONE("q3_ms", q3, AMOUNT), .most = VAST},
    {ONE("samples", samples, INTEGER), .most = GA_MAX_SAMPLES},
};
static const ga_schema time_schema = SCHEMA(time_keys, false);
#undef OWNER

#define OWNER ga_run_record
static const ga_key side_keys[] = {
    {ONE("label", label, CHARS), .is_needed = true},
    {ONE("result", result, CELLS)},
    {ONE("device", device, CHARS)},
    {ONE("device_name", device_name, CHARS)},
    {ONE("variant", variant, CHARS)},
    {ONE("gpu", is_gpu, FLAG)},
    {ONE("threads", threads, INTEGER), .most = INT32_MAX},
    {ARRAY("grid", grid, INTEGER, 2), .most = INT32_MAX},
    {ARRAY("block", block, INTEGER, 2), .most = INT32_MAX},
    {ONE("tiles", tiles, INTEGER), .most = VAST},
    {ONE("setup_ms", setup_ms, AMOUNT), .most = VAST},
    {ONE("first_ms", first_ms, AMOUNT), .most = VAST},
    {ONE("upload", upload, STRUCT), .schema = &time_schema},
    {ONE("kernel", kernel, STRUCT), .schema = &time_schema},
    {ONE("download", download, STRUCT), .schema = &time_schema},
    {ONE("total", total, STRUCT), .schema = &time_schema},
    {ONE("network", network, STRUCT), .schema = &time_schema},
    {ONE("send_ms", send_ms, AMOUNT), .most = VAST},
    {ONE("sent_bytes", sent_bytes, AMOUNT), .most = VAST},
    /* After the keys that count them. */
    {SAMPLES("kernel_samples_ms", kernel_ms, kernel.samples), .is_needed = true},
    {SAMPLES("total_samples_ms", total_ms, total.samples), .is_needed = true},
    {ONE("bytes", bytes, AMOUNT), .most = VAST},
    {ONE("flops", flops, AMOUNT), .most = VAST},
    {ONE("compute_bound", is_compute_bound, FLAG)},
    {ONE("peak_gb_per_s", peak_gb_per_s, AMOUNT), .most = VAST},
    {ONE("peak_gflop_per_s", peak_gflop_per_s, AMOUNT), .most = VAST},
    {ONE("peak_arithmetic", peak_arithmetic, CHARS)},
    {ONE("limit", limit, WORD), .words = limits},
    {ONE("share", share, AMOUNT), .most = VAST},
    {ONE("share_sentence", share_sentence, CHARS)},
    {ONE("share_remark", share_remark, CHARS)},
};
static const ga_schema side_schema = SCHEMA(side_keys, false);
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

#define OWNER ga_comparison
static const ga_key comparison_keys[] = {
    {ONE("verdict", verdict, WORD), .words = verdicts, .is_needed = true},
    {ONE("cause", cause, WORD), .words = causes},
    {ARRAY("verdicts", verdicts, WORD, 2), .words = verdicts, .is_needed = true},
    {ONE("sentence", sentence, CHARS)},
    {ONE("headline", headline, CHARS)},
    {ONE("detail", detail, CHARS)},
    {ONE("speed", speed, CHARS)},
    {ONE("worth", worth, CHARS)},
    {ONE("worth_detail", worth_detail, CHARS)},
    {ONE("break_even_steps", break_even_steps, INTEGER), .most = VAST},
    {ONE("sampled", is_sampled, FLAG)},
    {ONE("coverage", coverage, CHARS)},
    {ONE("check_ms", check_ms, AMOUNT), .most = VAST},
    {ONE("reference", reference, CELLS)},
    {ONE("allowed", allowed, CELLS)},
    {ONE("worst_row", worst_row, INTEGER), .most = VAST},
    {ONE("worst_col", worst_col, INTEGER), .most = VAST},
    {ONE("differing_cells", differing_cells, INTEGER), .most = VAST},
    {ONE("max_difference", max_difference, REAL)},
    {ARRAY("wrong_cells", wrong_cells, INTEGER, 2), .most = VAST},
    {ARRAY("max_errors", max_error, REAL, 2)},
    {ONE("closer", closer, INTEGER), .least = -1, .most = 1, .is_needed = true},
    {ARRAY("sides", runs, POINTER, 2), .schema = &side_schema, .is_needed = true},
    {ONE("roofline", roofline, STRUCT), .schema = &roofline_schema},
    {ONE("digits", digits, INTEGER), .most = INT32_MAX},
    {ARRAY("right_digits", right_digits, INTEGER, 2), .most = INT32_MAX},
    {ONE("cancels", cancels, FLAG)},
    {ONE("undecided_cells", undecided_cells, INTEGER), .most = VAST},
    {ONE("step_column", step_column, INTEGER), .most = VAST},
    {ONE("step_length", step_length, INTEGER), .most = VAST},
    {ONE("unjudged", is_unjudged, FLAG)},
};
static const ga_schema comparison_schema = SCHEMA(comparison_keys, false);
#undef OWNER

#define OWNER ga_workspace_run
static const ga_key run_keys[] = {
    {ONE("time_ms", time, INTEGER), .least = -LAST_TIME, .most = LAST_TIME},
    {ONE("request", request, POINTER), .schema = &request_schema, .is_needed = true},
    {LIST("inputs", inputs, POINTER, input_count), .schema = &matrix_schema},
    {ONE("result_name", result_name, TEXT), .is_needed = true},
    {ONE("shape", shape, STRUCT), .schema = &ga_shape_schema, .is_needed = true},
    {LIST("notes", notes, TEXT, note_count)},
    {ONE("comparison", comparison, POINTER), .schema = &comparison_schema, .is_needed = true},
};
static const ga_schema run_schema = SCHEMA(run_keys, true);
#undef OWNER

#define OWNER ga_workspace
static const ga_key workspace_keys[] = {
    {LIST("matrices", matrices, POINTER, matrix_count), .schema = &matrix_schema,
     .is_needed = true},
    {ONE("request", request, POINTER), .schema = &request_schema, .is_needed = true},
    {MANY("settings", settings, TEXT, SETTINGS), .count_offset = offsetof(OWNER, setting_count)},
    {LIST("history", runs, POINTER, run_count), .schema = &run_schema, .is_needed = true},
    {ONE("kernel_request", kernel_request, POINTER), .schema = &request_schema},
};
const ga_schema ga_workspace_schema = SCHEMA(workspace_keys, true);
