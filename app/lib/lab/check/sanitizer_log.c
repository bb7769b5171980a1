/* Reads compute-sanitizer's reports. Each tool's follow a line "#tool", and lines as in
 * trace_log.c, of which "#buffer" gives a buffer's number and address. A report is a paragraph:
 *
 *   ========= Invalid __global__ read of size 4 bytes
 *   =========     at get(const float *, int)+0xa0 in add.cu:3
 *   =========     by thread (255,0,0) in block (0,0,0)
 *   =========     Access to 0x7fc54e800400 is out of bounds
 *   =========         Device Frame: add(const float *, float *, int)+0xa0 in add.cu:4 */
#include "core/dtype.h"
#include "core/format.h"
#include "core/printable.h"
#include "lab/check/experiment.h"
#include "lab/source/cuda_tokens.h"

#include <inttypes.h>
#include <string.h>

#define MARK "========= "
enum { REPORT_SIZE = 8192, LINE_SIZE = 1024, NEAR_BYTES = 1 << 20 };

typedef struct reader {
    const ga_build *build;
    const ga_launch_plan *plan;
    const char *part; /* of the log, from this tool's line on */
    char tool[16];
    ga_examination *examination;
} reader;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Of the line that `at` lies in: what follows its last " in ". Empty if it has none. */
static const char *place_in(const char *at, char place[LINE_SIZE])
{
    char line[REPORT_SIZE];
    GA_PRINT(line, "%.*s", (int)strcspn(at, "\n"), at);
    const char *last = "";
    for (const char *in = line; (in = strstr(in, " in ")); in++)
        last = in + strlen(" in ");
    const char *count = strstr(last, " [");
    ga_print(place, LINE_SIZE, "%.*s", count ? (int)(count - last) : (int)strlen(last), last);
    return place;
}

/* The first place in the user's own files or, failing that, the first of all. */
static bool find_place(const reader *r, const char *report, ga_defect *defect)
{
    ga_defect first = *defect;
    char place[LINE_SIZE];
    for (const char *at = report; *at; at += strcspn(at, "\n"), at += *at == '\n') {
        if (ga_place_defect(r->build, place_in(at, place), defect))
            return true;
        first = first.line > 0 ? first : *defect;
    }
    *defect = first;
    return false;
}

/* "index 1000 of A, which has 1,000 cells"; empty if the address belongs to no buffer, as in a
 * launcher's own memory. */
static void name_address(const reader *r, const char *report, char *text, size_t size)
{
    const char *at = strstr(report, "Access to 0x");
    at = at ? at : strstr(report, "Address 0x");
    const int64_t address = at ? strtoll(strstr(at, "0x"), NULL, 16) : 0;
    const char *end = ga_tagged_line(r->part, "#tool");
    const char *owner = strstr(report, "allocation at 0x");
    int64_t nearest = starts_with(report, "Uninitiali") ? 0 : NEAR_BYTES;
    text[0] = '\0';
    for (at = r->part; r->plan && (at = ga_tagged_line(at, "#buffer")) && (!end || at < end);) {
        char *rest = NULL;
        const long index = strtol(at, &rest, 10);
        if (index < 0 || index >= r->plan->launch.buffer_count || address <= 0)
            continue;
        const ga_user_buffer *buffer = &r->plan->launch.buffers[index];
        const int64_t cell = (int64_t)ga_dtype_size(buffer->dtype);
        const int64_t start = ga_max(0, strtoll(rest, NULL, 10));
        const int64_t offset = address - start;
        const int64_t distance = offset < 0 ? -offset : offset - buffer->cells * cell;
        if (distance >= nearest || (owner && strtoll(strstr(owner, "0x"), NULL, 16) != start))
            continue;
        nearest = distance;
        ga_print(text, size, "index %" PRId64 " of %s, which has %s",
                 offset < 0 ? -ga_ceil_div(-offset, cell) : offset / cell,
                 r->plan->uses[index].name, ga_count_text(buffer->cells, "cell"));
    }
}

static void tell_thread(const char *report, ga_defect *defect)
{
    const char *by = strstr(report, "by thread ");
    if (by)
        GA_APPEND(defect->sentence, "%.*s", (int)strcspn(by + 3, "\n"), by + 3);
    else
        GA_APPEND(defect->sentence, "a thread");
}

static void tell_access(const reader *r, const char *report, ga_defect *defect)
{
    char heading[LINE_SIZE];
    char target[256];
    GA_PRINT(heading, "%.*s", (int)strcspn(report, "\n"), report);
    name_address(r, report, target, sizeof target);
    const char *verb = strstr(heading, " read") ? "reads" : "writes";
    const char *space = strstr(heading, "__shared__")  ? "shared memory"
                        : strstr(heading, "__local__") ? "a local array"
                                                       : "memory";
    tell_thread(report, defect);
    if (starts_with(heading, "Uninitiali")) {
        defect->cause = GA_CAUSE_UNINITIALISED;
        GA_APPEND(defect->sentence, " reads %s that nothing has written", space);
    } else if (strcasestr(report, "misaligned")) {
        defect->cause = GA_CAUSE_MISALIGNED;
        GA_APPEND(defect->sentence, " %s %s at an address that is no multiple of the value's size",
                  verb, space);
    } else {
        defect->cause = GA_CAUSE_OUT_OF_BOUNDS;
        GA_APPEND(defect->sentence, " %s %s out of bounds", verb, space);
    }
    GA_APPEND(defect->sentence, "%s%s.", target[0] ? ": " : "", target);
}

/* Whether the lines from a read to a later write shuffle, as a warp's reduction does. The read has
 * then been made before any lane goes on, though racecheck does not count that as a barrier. */
static bool shuffles_between(const ga_build *build, const ga_defect *read, const ga_defect *write)
{
    const char *begin = NULL;
    for (size_t i = 0; i < build->file_count && strcmp(read->file, write->file) == 0; i++)
        if (strcmp(strrchr(build->files[i]->path, '/') + 1, read->file) == 0)
            begin = build->files[i]->text;
    for (int line = 1; begin && *begin && line <= write->line; line++) {
        char text[LINE_SIZE];
        const size_t length = strcspn(begin, "\n");
        GA_PRINT(text, "%.*s", (int)length, begin);
        text[strstr(text, "//") ? (size_t)(strstr(text, "//") - text) : strlen(text)] = '\0';
        for (ga_cuda_token t = ga_cuda_token_at(text); line >= read->line && *t.begin;
             t = ga_cuda_token_after(t)) {
            char name[GA_NAME_SIZE];
            GA_PRINT(name, "%.*s", (int)(t.end - t.begin), t.begin);
            if (strchr("(<", *ga_cuda_token_after(t).begin) &&
                (strstr(name, "shfl") || strcasestr(name, "reduce")))
                return true;
        }
        begin += length + (begin[length] != '\0');
    }
    return false;
}

/* False if it is none. */
static bool tell_race(const reader *r, const char *report, ga_defect *defect)
{
    const char *second = strchr(report, '\n');
    const char *hazards = strstr(report, " [");
    char place[LINE_SIZE];
    ga_defect sides[2] = {0};
    const char *lines[] = {report, second ? second + 1 : ""};
    for (int i = 0; i < 2; i++) {
        const char *access = strstr(lines[i], " access at");
        ga_place_defect(r->build, place_in(lines[i], place), &sides[i]);
        GA_PRINT(sides[i].sentence, "%s",
                 access && access - lines[i] >= 4 && starts_with(access - 4, "Read") ? "read"
                                                                                     : "write");
    }
    const int reader_side = sides[0].sentence[0] == 'r' ? 0 : 1;
    if (starts_with(report, "Warning") && sides[reader_side].sentence[0] == 'r' &&
        shuffles_between(r->build, &sides[reader_side], &sides[!reader_side]))
        return false;
    const int own =
        sides[0].line == defect->line && strcmp(sides[0].file, defect->file) == 0 ? 0 : 1;
    const ga_defect *other = &sides[!own];
    const bool is_same_file = strcmp(other->file, defect->file) == 0;
    defect->cause = GA_CAUSE_RACE;
    defect->other_line = is_same_file ? other->line : 0;
    defect->count = hazards ? ga_max(1, ga_min(strtoll(hazards + 2, NULL, 10), INT32_MAX)) : 1;
    GA_APPEND(defect->sentence, "a %s of shared memory races with another thread's %s on ",
              sides[own].sentence, other->sentence);
    if (is_same_file && other->line == defect->line)
        GA_APPEND(defect->sentence, "the same line");
    else
        GA_APPEND(defect->sentence, "line %d%s%s", other->line, is_same_file ? "" : " of ",
                  is_same_file ? "" : other->file);
    GA_APPEND(defect->sentence, ". %s",
              starts_with(report, "Warning")
                  ? "Both are in one warp, whose threads need not keep step: put __syncwarp() "
                    "between them."
                  : "Put a barrier between them, or use an atomic operation.");
    return true;
}

/* Libraries do on purpose what these tools warn of, so outside the user's files only a bad access
 * counts, or what the user's own kernels have inlined. */
static bool is_users(const reader *r, const ga_defect *defect)
{
    const ga_program *program = &r->build->program;
    return strcmp(r->tool, "memcheck") == 0 ||
           (defect->line > 0 && program->function_count > 0 &&
            !program->functions[0]->is_launcher && strcmp(r->tool, "initcheck") != 0);
}

static void read_report(const reader *r, const char *report)
{
    ga_defect defect = {.count = 1};
    const bool is_race = strstr(report, "Race reported between") != NULL;
    GA_PRINT(defect.tool, "%s", r->tool);
    if ((!is_race && !strstr(report, "\n    at ")) ||
        (!find_place(r, report, &defect) && !is_users(r, &defect)))
        return;
    if (defect.line > 0)
        GA_APPEND(defect.sentence, "%s, line %d: ", defect.file, defect.line);
    else
        defect.file[0] = '\0';
    if (is_race) {
        if (!tell_race(r, report, &defect))
            return;
    } else if (starts_with(report, "Invalid __") || starts_with(report, "Uninitiali") ||
               starts_with(report, "Out-of-range") || starts_with(report, "Misaligned")) {
        tell_access(r, report, &defect);
    } else {
        const bool is_barrier = strcmp(r->tool, "synccheck") == 0;
        defect.cause = is_barrier ? GA_CAUSE_BARRIER : GA_CAUSE_CUDA_ERROR;
        tell_thread(report, &defect);
        GA_APPEND(defect.sentence, " %s (%.*s).%s",
                  is_barrier ? "uses a barrier or a warp's mask wrongly" : "fails",
                  (int)strcspn(report, "\n"), report,
                  is_barrier ? " Every thread that it names must take part, and no other." : "");
    }
    ga_add_defect(r->examination, &defect);
}

/* Copies a paragraph without its marks, and returns what follows it. */
static const char *take_report(const char *at, char report[REPORT_SIZE])
{
    char raw[REPORT_SIZE] = "";
    do {
        const size_t length = strcspn(at, "\n");
        if (starts_with(at, MARK))
            GA_APPEND(raw, "%.*s\n", (int)ga_min((int64_t)(length - strlen(MARK)), REPORT_SIZE),
                      at + strlen(MARK));
        at += length + (at[length] != '\0');
    } while (starts_with(at, MARK " "));
    ga_copy_printable(report, REPORT_SIZE, raw);
    return at;
}

static ga_status read_tool(reader *r, ga_error *error)
{
    const char *next = ga_tagged_line(r->part, "#tool");
    const char *end = ga_tagged_line(r->part, "#end");
    const size_t known = r->examination->defect_count;
    char report[REPORT_SIZE];
    char trouble[LINE_SIZE] = "";
    ga_next_field(&r->part, r->tool, sizeof r->tool);
    for (const char *at = r->part; *at && (!next || at < next);) {
        at = take_report(at, report);
        read_report(r, report);
        if (!trouble[0] &&
            (starts_with(report, "Error: ") || starts_with(report, "Internal Sanitizer")) &&
            !strstr(report, "Race reported") && !strstr(report, "process didn't terminate"))
            GA_PRINT(trouble, "%.*s", (int)strcspn(report, "\n"), report);
    }
    const bool has_ended = end && (!next || end < next);
    if (r->examination->defect_count > known)
        return GA_OK;
    if (trouble[0] && r->examination->defect_count == 0)
        return ga_fail(error, GA_NO_DEVICE,
                       "compute-sanitizer's %s could not check the code. It says: %s", r->tool,
                       trouble);
    if (!has_ended || starts_with(end, "\tabandoned"))
        GA_APPEND(r->examination->detail, "%s did not finish. ", r->tool);
    return GA_OK;
}

ga_status ga_read_sanitizer_log(const char *log, const ga_build *build, const ga_launch_plan *plan,
                                ga_examination *examination, ga_error *error)
{
    reader r = {build, plan, log, "", examination};
    while ((r.part = ga_tagged_line(r.part, "#tool")))
        GA_TRY(read_tool(&r, error));
    return examination->defect_count > 0 ? GA_OK : ga_check_refusal(log, error);
}
