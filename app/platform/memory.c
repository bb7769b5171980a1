#include "platform/memory.h"

#include "platform/threads.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE /* Linux 6.1; an older kernel refuses it */
#define MADV_COLLAPSE 25
#endif

#define HUGE_PAGE ((size_t)2 << 20)
#define COLLAPSE_PIECE (8 * HUGE_PAGE)
/* Zeroing more than this at once would keep the caller from cancelling for too long. */
#define MOST_COLLAPSED ((size_t)4 << 30)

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

static void collapse_piece(void *context, int64_t piece)
{
    const ga_shared *shared = context;
    char *start = (char *)shared->data + (size_t)piece * COLLAPSE_PIECE;
    const size_t rest = shared->bytes - (size_t)piece * COLLAPSE_PIECE;
    const size_t bytes = (rest < COLLAPSE_PIECE ? rest : COLLAPSE_PIECE) / HUGE_PAGE * HUGE_PAGE;
    for (size_t at = 0; at < bytes; at += HUGE_PAGE)
        start[at] = 0; /* only a range with a page in it collapses */
    madvise(start, bytes, MADV_COLLAPSE);
}

/* Most systems give shared memory no huge pages unless asked this way. With them, the first touch,
 * mapping in a worker and pinning all cost a fraction, and CPU loops miss the TLB less. */
static void use_huge_pages(ga_shared *shared)
{
    const size_t bytes = shared->bytes < MOST_COLLAPSED ? shared->bytes : MOST_COLLAPSED;
    if (bytes >= HUGE_PAGE)
        ga_parallel_for((int64_t)((bytes + COLLAPSE_PIECE - 1) / COLLAPSE_PIECE), collapse_piece,
                        NULL, shared);
}

int ga_shared_create(size_t bytes, ga_shared *shared)
{
    const int handle = memfd_create("gpuarith-matrix", MFD_CLOEXEC);
    if (handle < 0)
        return errno;
    if (ftruncate(handle, (off_t)bytes) != 0) {
        const int cause = errno;
        close(handle);
        return cause;
    }
    const int cause = ga_shared_map(handle, bytes, shared);
    if (cause == 0)
        use_huge_pages(shared);
    return cause;
}

/* At the boundary of a huge page: reserves more than enough, and gives back what is left over. */
static void *map_aligned(int handle, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t length = (bytes + page - 1) / page * page;
    char *room = mmap(NULL, length + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return room;
    const size_t lead = -(uintptr_t)room % HUGE_PAGE;
    if (lead > 0)
        munmap(room, lead);
    munmap(room + lead + length, HUGE_PAGE - lead);
    void *data =
        mmap(room + lead, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, handle, 0);
    if (data == MAP_FAILED)
        munmap(room + lead, length);
    return data;
}

int ga_shared_map(int handle, size_t bytes, ga_shared *shared)
{
    struct stat status;
    if (fstat(handle, &status) != 0 || (size_t)status.st_size < bytes) {
        close(handle);
        return EINVAL;
    }
    void *data = map_aligned(handle, bytes);
    if (data == MAP_FAILED) {
        const int cause = errno;
        close(handle);
        return cause;
    }
    madvise(data, bytes, MADV_HUGEPAGE);
    *shared = (ga_shared){data, bytes, handle};
    return 0;
}

void ga_shared_unmap(ga_shared *shared)
{
    munmap(shared->data, shared->bytes);
    close(shared->handle);
    *shared = (ga_shared){NULL, 0, -1};
}

void ga_shared_destroy(ga_shared *shared)
{
    /* If this fails, the memory is freed when the last process unmaps it. */
    const int ignored = ftruncate(shared->handle, 0);
    (void)ignored;
    ga_shared_unmap(shared);
}

bool ga_shared_is_destroyed(const ga_shared *shared)
{
    struct stat status;
    return fstat(shared->handle, &status) != 0 || status.st_size == 0;
}

bool ga_shared_has_handle(const ga_shared *shared, int handle)
{
    struct stat mine;
    struct stat other;
    return fstat(shared->handle, &mine) == 0 && fstat(handle, &other) == 0 &&
           mine.st_dev == other.st_dev && mine.st_ino == other.st_ino;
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
