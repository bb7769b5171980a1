/* A file that marks something as in use until it is released or its process ends. */
#ifndef GA_PLATFORM_LOCK_FILE_H
#define GA_PLATFORM_LOCK_FILE_H

/* Gives a handle, or -1 if the lock is someone else's or cannot be made. */
int ga_lock_take(const char *path);
void ga_lock_release(const char *path, int handle);

#endif
