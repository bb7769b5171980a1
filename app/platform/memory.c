#include "platform/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The number after `key` on the first line that starts with it, or -1. */
static int64_t read_figure(const char *path, const char *key)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    int64_t figure = -1;
    char line[256];
    while (figure < 0 && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *end = NULL;
        const int64_t number = strtoll(line + strlen(key), &end, 10);
        if (end != line + strlen(key))
            figure = number;
    }
    (void)fclose(file);
    return figure;
}

int64_t ga_memory_total(void)
{
    return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

int64_t ga_memory_available(void)
{
    const int64_t kib = read_figure("/proc/meminfo", "MemAvailable:");
    int64_t available = kib >= 0 ? kib * 1024 : ga_memory_total();
    const int64_t limit = read_figure("/sys/fs/cgroup/memory.max", "");
    if (limit > 0) {
        const int64_t used = read_figure("/sys/fs/cgroup/memory.stat", "anon ") +
                             read_figure("/sys/fs/cgroup/memory.stat", "shmem ");
        if (limit - used < available)
            available = limit > used ? limit - used : 0;
    }
    return available;
}

void *ga_pages_alloc(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void ga_pages_free(void *pages, size_t bytes)
{
    if (pages)
        munmap(pages, bytes);
}

void ga_memory_prefault(const void *data, size_t bytes, bool for_writing)
{
#ifdef MADV_POPULATE_WRITE
    const size_t lead = (uintptr_t)data % (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise((char *)data - lead, bytes + lead,
            for_writing ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
#else
    (void)data, (void)bytes, (void)for_writing;
#endif
}
