/* Telling whether a file is still the one that was read or written. */
#ifndef GA_PLATFORM_FILE_STAMP_H
#define GA_PLATFORM_FILE_STAMP_H

#include "platform/file.h"

#include <stdint.h>

/* Changes when the file is written or replaced. 0 unless the path leads to a regular file. */
uint64_t ga_stamp_of(const char *path);
/* Gives EEXIST if there is a file with another stamp than `known`, and otherwise 0. */
int ga_stamp_check(const char *path, uint64_t known);
/* As ga_draft_commit, but gives EEXIST instead of replacing a file that fails that check. */
int ga_draft_commit_over(ga_file_draft *draft, uint64_t known);

#endif
