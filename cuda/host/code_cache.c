/* A file is named by a hash of all that decides its code, and ends with a hash of that code: the
 * driver takes an image without its size, so it must never be handed a damaged one. */
#include "host/code_cache.h"

#include "platform/cache.h"

#include <cuda_runtime_api.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FNV_START 0xCBF29CE484222325U

static uint64_t fnv1a(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return hash;
}

static void name_entry(const char *source, int architecture, char *name, size_t size)
{
    uint64_t headers = FNV_START;
    for (int i = 0; i < GA_HEADER_COUNT; i++)
        headers = fnv1a(headers, ga_header_texts[i], strlen(ga_header_texts[i]));
    ga_print(name, size, "cuda%d-sm%d-%016" PRIx64 "-%016" PRIx64, CUDART_VERSION, architecture,
             headers, fnv1a(FNV_START, source, strlen(source)));
}

static bool read_entry(const char *name, ga_code *code)
{
    uint64_t check = 0;
    code->bytes = ga_cache_read(name, &code->size);
    if (code->bytes && code->size > sizeof check) {
        code->size -= sizeof check;
        memcpy(&check, code->bytes + code->size, sizeof check);
        if (check == fnv1a(FNV_START, code->bytes, code->size))
            return true;
    }
    free(code->bytes);
    return false;
}

static void write_entry(const char *name, ga_code *code)
{
    const uint64_t check = fnv1a(FNV_START, code->bytes, code->size);
    char *longer = realloc(code->bytes, code->size + sizeof check);
    if (!longer)
        return;
    code->bytes = longer;
    memcpy(longer + code->size, &check, sizeof check);
    ga_cache_write(name, longer, code->size + sizeof check);
}

ga_status ga_cached_compile(const char *source, int architecture, ga_code *code, ga_error *error)
{
    char name[128];
    name_entry(source, architecture, name, sizeof name);
    if (read_entry(name, code))
        return GA_OK;
    GA_TRY(ga_compile(source, architecture, code, error));
    write_entry(name, code);
    return GA_OK;
}
