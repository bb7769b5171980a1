/* Version 1 is read for good: a key or a word may be added here, but never renamed or removed. */
#include "core/dtype_rows.h"
#include "sweep/sweep.h"
#include "wire/field_rows.h"
#include "workspace/manifest.h"

#define LAST_TIME 253402300799999.0 /* the end of the year 9999 */
#define LARGEST_N ((double)(INT64_C(1) << GA_MAX_DOUBLINGS))

#define TYPE_WORD(dtype, name, ...) [dtype] = name,
static const char *const dtypes[] = {[GA_DTYPE_AUTO] = "auto", GA_DTYPE_ROWS(TYPE_WORD)};
static const char *const choices[] = {[GA_DETECT] = "detect", [GA_YES] = "yes", [GA_NO] = "no"};
static const char *const page_axes[] = {[GA_PAGES_LAST] = "last", [GA_PAGES_FIRST] = "first"};
static const char *const encodings[] = {
    [GA_ENCODING_DETECT] = "detect",    [GA_UTF8] = "utf-8",
    [GA_UTF16_LE] = "utf-16le",         [GA_UTF16_BE] = "utf-16be",
    [GA_WINDOWS_1252] = "windows-1252", [GA_UTF32_LE] = "utf-32le",
    [GA_UTF32_BE] = "utf-32be"};

#define OWNER ga_shape
static const ga_key shape_keys[] = {
    {ONE("rows", rows, INTEGER), .most = VAST, .is_needed = true},
    {ONE("cols", cols, INTEGER), .most = VAST, .is_needed = true},
    {ONE("dtype", dtype, WORD), WORDS(dtypes), .is_needed = true},
};
const ga_schema ga_shape_schema = SCHEMA(shape_keys, false);
#undef OWNER

#define OWNER ga_read_options
static const ga_key read_keys[] = {
    {ONE("separator", separator, LETTER)},
    {ONE("decimal", decimal, LETTER)},
    {ONE("header", header, WORD), WORDS(choices)},
    {ONE("row_labels", row_labels, WORD), WORDS(choices)},
    {ONE("skip_lines", skip_lines, INTEGER), .most = VAST},
    {ONE("variable", variable, TEXT)},
    {ONE("encoding", encoding, WORD), WORDS(encodings)},
    {ONE("skip_columns", skip_columns, TEXT)},
    {ONE("encoding_name", encoding_name, TEXT)},
    {ONE("keeps_types", keeps_types, FLAG)},
    {ONE("dtype", dtype, WORD), WORDS(dtypes)},
    {ONE("pages", pages, WORD), WORDS(page_axes)},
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
    {ONE("read_dtype", read_dtype, WORD), WORDS(dtypes)},
    {ONE("script", script, TEXT)},
    {ONE("pages", pages, INTEGER), .most = INT32_MAX},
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
    {ONE("block", block, TEXT)},
    {ONE("entry", entry, TEXT)},
    {ONE("host_memory", passes_host_memory, FLAG)},
    {ONE("program", is_program, FLAG)},
    {ONE("main_arguments", main_arguments, TEXT)},
    {LIST("folders", folders, TEXT, folder_count)},
    {LIST("defines", defines, TEXT, define_count)},
    {LIST("sources", sources, TEXT, source_count)},
    {LIST("needs", needs, TEXT, need_count)},
    {LIST("generators", generators, TEXT, generator_count)},
    {LIST("tunings", tunings, TEXT, tuning_count)},
};
static const ga_schema kernel_schema = SCHEMA(kernel_keys, true);
#undef OWNER

#define OWNER ga_workspace_request
static const ga_key request_keys[] = {
    {ONE("expression", expression, TEXT), .is_needed = true},
    {ONE("dtype", dtype, WORD), WORDS(dtypes)},
    {ARRAY("devices", devices, TEXT, 2)},
    {ONE("block_x", block_x, INTEGER), .most = INT32_MAX},
    {ONE("block_y", block_y, INTEGER), .most = INT32_MAX},
    {ONE("memory_bytes", memory, INTEGER), .most = VAST},
    {ONE("seed", seed, SEED)},
    {ONE("check", check, WORD), WORDS(ga_check_words)},
    {ONE("given_file", given_file, TEXT)},
    {ONE("kernel", kernel, POINTER), .schema = &kernel_schema},
    {ONE("kernel_file", kernel_path, TEXT)},
    {ONE("outputs", outputs, TEXT)},
    {ONE("script", is_script, FLAG)},
    {ONE("sets_parameters", sets_parameters, FLAG)},
    {ONE("inspects", inspects, FLAG)},
    {ONE("script_file", script_path, TEXT)},
};
static const ga_schema request_schema = SCHEMA(request_keys, true);
#undef OWNER

#define OWNER ga_workspace_run
static const ga_key run_keys[] = {
    {ONE("time_ms", time, INTEGER), .least = -LAST_TIME, .most = LAST_TIME},
    {ONE("request", request, POINTER), .schema = &request_schema, .is_needed = true},
    {LIST("inputs", inputs, POINTER, input_count), .schema = &matrix_schema},
    {ONE("result_name", result_name, TEXT), .is_needed = true},
    {ONE("shape", shape, STRUCT), .schema = &ga_shape_schema, .is_needed = true},
    {LIST("notes", notes, TEXT, note_count)},
    {ONE("comparison", comparison, POINTER), .schema = &ga_comparison_schema, .is_needed = true},
};
static const ga_schema run_schema = SCHEMA(run_keys, true);
#undef OWNER

#define OWNER ga_point
static const ga_key point_keys[] = {
    {ONE("n", n, INTEGER), .least = 1, .most = LARGEST_N, .is_needed = true},
    {ONE("state", state, WORD), WORDS(ga_point_states), .is_needed = true},
    {ONE("run", record, POINTER), .schema = &ga_record_schema},
    {ONE("shape", shape, STRUCT), .schema = &ga_shape_schema},
    {ONE("remark", remark, CHARS)},
};
static const ga_schema point_schema = SCHEMA(point_keys, false);
#undef OWNER

#define OWNER ga_break_even
static const ga_key break_even_keys[] = {
    {ONE("n", n, AMOUNT), .most = VAST},
    {ONE("ms", ms, AMOUNT), .most = VAST},
    {ONE("about", about, INTEGER), .most = VAST},
    {ONE("leader", leader, INTEGER), .least = -1, .most = 1},
};
static const ga_schema break_even_schema = SCHEMA(break_even_keys, false);
#undef OWNER

#define OWNER ga_series
static const ga_key series_keys[] = {
    {ONE("label", label, CHARS), .is_needed = true},
    {ONE("device", device, CHARS), .is_needed = true},
    {ONE("dtype", dtype, WORD), WORDS(dtypes)},
    {ONE("gpu", is_gpu, FLAG)},
    {LIST("points", points, POINTER, point_count), .schema = &point_schema, .is_needed = true},
    {ONE("baseline", baseline, INTEGER), .least = -1, .most = GA_MAX_SERIES, .is_needed = true},
    {ONE("total_break_even", total, POINTER), .schema = &break_even_schema, .is_needed = true},
    {ONE("kernel_break_even", kernel, POINTER), .schema = &break_even_schema, .is_needed = true},
};
static const ga_schema series_schema = SCHEMA(series_keys, false);
#undef OWNER

#define OWNER ga_curve
static const ga_key curve_keys[] = {
    {ONE("label", label, CHARS), .is_needed = true},
    {ONE("series", series, INTEGER), .most = GA_MAX_SERIES, .is_needed = true},
    {ONE("kernel", is_kernel, FLAG)},
};
static const ga_schema curve_schema = SCHEMA(curve_keys, false);
#undef OWNER

#define OWNER ga_sweep
static const ga_key sweep_keys[] = {
    {ONE("expression", expression, TEXT), .is_needed = true},
    {ONE("command", command, TEXT), .is_needed = true},
    {ONE("size_name", size_name, CHARS)},
    {LIST("sizes", sizes, INTEGER, size_count), .least = 1, .most = LARGEST_N, .is_needed = true},
    {LIST("series", series, POINTER, series_count), .schema = &series_schema, .is_needed = true},
    {LIST("curves", curves, POINTER, curve_count), .schema = &curve_schema, .is_needed = true},
    {ONE("finished_sizes", finished_sizes, INTEGER), .most = GA_MAX_SIZES},
    {ONE("stopped", is_stopped, FLAG)},
    {ONE("subject", subject, CHARS)},
    {ONE("headline", headline, CHARS)},
    {ONE("detail", detail, CHARS)},
    {ONE("remarks", remarks, CHARS)},
};
static const ga_schema sweep_schema = SCHEMA(sweep_keys, false);
#undef OWNER

#define OWNER ga_workspace
static const ga_key workspace_keys[] = {
    {LIST("matrices", matrices, POINTER, matrix_count), .schema = &matrix_schema,
     .is_needed = true},
    {ONE("request", request, POINTER), .schema = &request_schema, .is_needed = true},
    {MANY("settings", settings, TEXT, SETTINGS), .count_offset = offsetof(OWNER, setting_count)},
    {LIST("history", runs, POINTER, run_count), .schema = &run_schema, .is_needed = true},
    {ONE("kernel_request", kernel_request, POINTER), .schema = &request_schema},
    {ONE("script_request", script_request, POINTER), .schema = &request_schema},
    {LIST("sweeps", sweeps, POINTER, sweep_count), .schema = &sweep_schema},
};
const ga_schema ga_workspace_schema = SCHEMA(workspace_keys, true);
