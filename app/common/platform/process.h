/* Finding, starting and ending worker processes. */
#ifndef GA_PLATFORM_PROCESS_H
#define GA_PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* A worker's end of its channel. Its standard output is free for a kernel's printf. */
enum { GA_WORKER_DESCRIPTOR = 3, GA_WORKER_OUTPUT = 4 };

typedef struct ga_process {
    int id;         /* 0 once it has been reaped */
    int descriptor; /* of the channel; -1 once it has been killed */
} ga_process;

/* A child's environment: this process's own, and `extra` ("NAME=value") unless that is NULL.
 * MATLAB's folders are taken out of LD_LIBRARY_PATH: the libraries in them, such as its libstdc++
 * and OpenSSL, do not suit the system's programs. One block to be freed; NULL if there is no
 * memory. */
char **ga_child_environment(const char *extra);

/* Looks in $GPUARITH_WORKER_DIR if that is set; otherwise beside the library, as in a Python wheel,
 * then beside the running program, then in the bin folder beside the library's own. */
bool ga_process_find(const char *name, char *path, size_t size);
/* Returns 0 or an errno value. */
int ga_process_start(const char *path, const char *argument, ga_process *process);
/* Starts a command from PATH, with the channel as its standard input and output. `*log` is the
 * handle on which ga_process_read_log gets its standard error. Returns 0 or an errno value. */
int ga_process_start_command(char *const *words, bool keeps_terminal, ga_process *process,
                             int *log);
/* Does not wait. Returns the number of bytes. */
size_t ga_process_read_log(int log, char *bytes, size_t size);
/* Does not wait: a process that holds a GPU can take seconds to go. */
void ga_process_kill(ga_process *process);
/* True once the process is gone. `exit_status` may be NULL; it gets "exit status 1" or the like. */
bool ga_process_reap(ga_process *process, double wait_ms, char *exit_status, size_t size);

/* Names the shared libraries that a program links and the system cannot find, with ", " between.
 * The program does not run. False if there are none. */
bool ga_process_missing_libraries(const char *program, char *names, size_t size);

/* For workers: ends this process as soon as the client closes the channel or dies. */
bool ga_process_follow_client(void);
/* For workers: the same, for a channel on standard input and output, which it moves to
 * GA_WORKER_DESCRIPTOR and GA_WORKER_OUTPUT. */
bool ga_process_follow_stream(void);
/* For workers: sets an environment variable that has no value yet. True if it did. */
bool ga_process_set_default(const char *variable, const char *value);
/* For workers: starts this program afresh, for libraries that read variables as they load. */
void ga_process_restart(char **arguments);

#endif
