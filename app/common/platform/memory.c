#include "platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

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
