#include "platform/file_stamp.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t ga_stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    /* Not the device, whose number can change with a restart, nor the time of the last chmod. */
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        stamp = (stamp ^ facts[i]) * UINT64_C(0x9E3779B97F4A7C15);
        stamp ^= stamp >> 32;
    }
    return stamp != 0 ? stamp : 1;
}

int ga_stamp_check(const char *path, uint64_t known)
{
    const uint64_t now = ga_stamp_of(path);
    return now == 0 || now == known ? 0 : EEXIST;
}

int ga_draft_commit_over(ga_file_draft *draft, uint64_t known)
{
    if (!draft->destination)
        return ga_draft_commit(draft);
    /* The wait for the disk comes first, so that the renaming follows the check at once. */
    int cause = draft->replaces && fsync(draft->handle) != 0 ? errno : 0;
    if (cause == 0)
        cause = ga_stamp_check(draft->destination, known);
    if (cause == 0)
        return ga_draft_commit(draft);
    ga_draft_discard(draft);
    return cause;
}
