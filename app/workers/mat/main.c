/* gpuarith-worker-mat: reads one .mat file with matio, as wire/mat_protocol.h lays down. */
#include "core/error.h"
#include "mat/numbers.h"
#include "platform/file.h"
#include "platform/process.h"
#include "wire/mat_protocol.h"

#include <stdio.h>
#include <string.h>

/* matio tells of most faults only through its log, whose function takes no context. */
static char log_message[sizeof((ga_mat_entry *)NULL)
                            ->fault]; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void keep_message(int level, const char *message)
{
    if (level <= MATIO_LOG_LEVEL_CRITICAL && !log_message[0])
        ga_print(log_message, sizeof log_message, "%.*s", (int)strcspn(message, "\n"), message);
}

static ga_mat_entry describe(const matvar_t *variable)
{
    static const char *const classes[] = {"value",  "cell array", "struct", "object", "char array",
                                          "sparse", "double",     "single", "int8",   "uint8",
                                          "int16",  "uint16",     "int32",  "uint32", "int64",
                                          "uint64", "function"};
    ga_mat_entry entry = {.is_complex = variable->isComplex != 0};
    const char *code = ga_mat_type_code(variable);
    const size_t kind = variable->class_type;
    ga_print(entry.name, sizeof entry.name, "%s", variable->name);
    ga_print(entry.type, sizeof entry.type, "%s", code && variable->rank >= 2 ? code : "");
    ga_print(entry.class_name, sizeof entry.class_name, "%s%s", entry.is_complex ? "complex " : "",
             variable->isLogical && kind != MAT_C_SPARSE ? "logical"
             : kind < GA_COUNT(classes)                  ? classes[kind]
                                                         : "table, string or other object");
    for (int i = 0; variable->dims && i < variable->rank && i < (int)GA_COUNT(entry.extents); i++) {
        entry.extents[i] = (int64_t)variable->dims[i];
        if (i < 2 || entry.extents[i] != 1) /* as in MATLAB, trailing ones do not count */
            entry.dimensions = i + 1;
    }
    if (variable->rank > (int)GA_COUNT(entry.extents))
        entry.dimensions = GA_COUNT(entry.extents);
    return entry;
}

static bool send_entry(const ga_channel *channel, ga_mat_entry entry, const char *fault)
{
    ga_print(entry.fault, sizeof entry.fault, "%s", fault);
    return ga_channel_send(channel, &entry, sizeof entry, NULL) == GA_TRANSFERRED;
}

/* A variable without a name holds the insides of MATLAB's objects. */
static matvar_t *next_named(mat_t *file)
{
    matvar_t *variable = file ? Mat_VarReadNextInfo(file) : NULL;
    while (variable && !(variable->name && variable->name[0])) {
        Mat_VarFree(variable);
        variable = Mat_VarReadNextInfo(file);
    }
    /* Version 4 gives the sizes of a sparse matrix only after its entries. */
    if (variable && variable->class_type == MAT_C_SPARSE && Mat_GetVersion(file) == MAT_FT_MAT4)
        Mat_VarReadDataAll(file, variable);
    return variable;
}

static bool list(const ga_channel *channel, mat_t *file)
{
    bool is_sent = true;
    for (matvar_t *variable = NULL; is_sent && (variable = next_named(file)); Mat_VarFree(variable))
        is_sent = send_entry(channel, describe(variable), "");
    return is_sent && send_entry(channel, (ga_mat_entry){0},
                                 file || log_message[0] ? log_message : "it does not open");
}

static bool deliver(const ga_channel *channel, mat_t *file, int64_t index)
{
    matvar_t *variable = NULL;
    Mat_Rewind(file);
    for (int64_t i = 0; i <= index; i++) {
        Mat_VarFree(variable);
        variable = next_named(file);
    }
    if (!variable)
        return false;
    const ga_mat_entry entry = describe(variable);
    log_message[0] = '\0';
    const bool is_read = variable->data || Mat_VarReadDataAll(file, variable) == 0;
    if (!(is_read && ga_mat_is_whole(variable)) && !log_message[0])
        ga_print(log_message, sizeof log_message, "its numbers do not match its sizes");
    const bool is_sent = send_entry(channel, entry, log_message) &&
                         (log_message[0] || ga_mat_send_numbers(channel, variable));
    Mat_VarFree(variable);
    return is_sent;
}

static bool wait_on(void *unused)
{
    (void)unused;
    return true;
}

int main(void)
{
    if (!ga_process_follow_client()) {
        (void)fputs("This program is started by gpuarith, to read .mat files.\n", stderr);
        return 2;
    }
    const ga_channel channel = {GA_WORKER_DESCRIPTOR, wait_on, NULL, -1, 0};
    ga_handles handles = {0};
    char path[GA_HANDLE_PATH_SIZE];
    if (ga_channel_receive(&channel, path, 1, &handles) != GA_TRANSFERRED || handles.count != 1)
        return 1;
    if (!freopen("/dev/null", "w", stderr)) /* HDF5 prints a stack for each fault */
        return 1;
    /* The message is const in newer releases of matio only; a void pointer suits both. */
    Mat_LogInitFunc("matio", (void *)keep_message);
    mat_t *file = Mat_Open(ga_handle_path(handles.items[0], path), MAT_ACC_RDONLY);
    int64_t index = 0;
    const bool is_done =
        list(&channel, file) &&
        ga_channel_receive(&channel, &index, sizeof index, NULL) == GA_TRANSFERRED &&
        deliver(&channel, file, index);
    if (file)
        Mat_Close(file);
    return !is_done;
}
