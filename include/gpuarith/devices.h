/* Sessions, and the devices that they reach. */
#ifndef GPUARITH_DEVICES_H
#define GPUARITH_DEVICES_H

#include "base.h"

GA_BEGIN_C

/* ---- Devices -------------------------------------------------------------------------------- */

/* Owns the worker processes. Each starts when first needed and again after it has died. */
typedef struct ga_session ga_session;
GA_API ga_status ga_session_create(ga_session **session, ga_error *error);
GA_API void ga_session_free(ga_session *session);
/* For the child of a fork, in place of ga_session_free: the workers are left to the parent. The
 * child must not release the parent's matrices either, since large ones are shared with it. */
GA_API void ga_session_abandon(ga_session *session);
/* Starts a device's worker without waiting, so that it comes up while the caller reads files.
 * NULL is the first GPU. A failure is reported by the call that needs the worker. */
GA_API void ga_session_warm_up(ga_session *session, const char *device);

#define GA_ROUTE_SIZE 512

typedef struct ga_device {
    char id[128]; /* "cpu", "cuda:0", "ssh://user@host:22/cuda:0" */
    char name[128];
    bool is_gpu;
    char variants[128]; /* separated by spaces, "auto" first */
    int64_t memory_total, memory_free;
    /* CPU only */
    int32_t threads;
    char blas[128];
    /* GPU only */
    int32_t capability_major, capability_minor, multiprocessors;
    int32_t max_threads_per_block, max_block[3], max_grid[3];
    char driver_version[16], runtime_version[16]; /* CUDA versions, "13.0" */
    /* It is described as it was when ga_device_add saved it, and `memory_free` is 0. */
    bool is_saved;
    char worker[GA_ROUTE_SIZE], launcher[GA_ROUTE_SIZE]; /* as in ga_route; may be empty */
    char host[128];                                      /* empty for one on this machine */
    bool is_connected; /* a saved one whose worker this session has running */
} ga_device;

typedef struct ga_device_list {
    size_t count;
    ga_device **devices;       /* the CPU, the usable GPUs, then the saved devices */
    const char *no_gpu_reason; /* a sentence when this machine has no usable GPU, else NULL */
    const char *preferred;     /* id of this machine's first GPU, else "cpu" */
    const char *pair[2];       /* what to compare by default: "cpu", and a GPU or "cpu@naive" */
} ga_device_list;

/* Connects to no other machine. */
GA_API ga_status ga_devices(ga_session *session, const ga_observer *observer, ga_device_list **list,
                            ga_error *error);
/* A list of that device alone, as it describes itself now. It is `preferred`, and paired with
 * "cpu". */
GA_API ga_status ga_device_find(ga_session *session, const char *device,
                                const ga_observer *observer, ga_device_list **list,
                                ga_error *error);
GA_API void ga_device_list_free(ga_device_list *list);

/* The length of a device's id, without the "@variant" that may follow it. */
GA_API size_t ga_device_id_length(const char *device);
GA_API ga_status ga_device_id_check(const char *device, ga_error *error); /* only its form */

/* ---- Remote devices and launchers ----------------------------------------------------------- */

/* How a worker is started. Both texts are run as commands, so they must come from the user, never
 * from a file that someone else may have written. Either may be NULL or empty. */
typedef struct ga_route {
    size_t size;
    const char *worker;   /* the program, or its folder, where it runs; default: found in PATH */
    const char *launcher; /* shell words to put before it: "srun --gres=gpu:1" */
    bool may_prompt;      /* ssh may ask on the terminal; else only through SSH_ASKPASS */
} ga_route;
#define GA_ROUTE_INIT                                                                              \
    {                                                                                              \
        sizeof(ga_route), NULL, NULL, false                                                        \
    }

/* An observer's stage begins with one of these while ssh logs in, and while a launcher waits. */
#define GA_STAGE_CONNECTING "Connecting to"
#define GA_STAGE_QUEUED "Waiting in the queue"

/* Applies to every device but "cpu". A text that is NULL leaves each device its saved one. */
GA_API ga_status ga_session_route(ga_session *session, const ga_route *route, ga_error *error);
/* Ends a device's worker, which gives a scheduler its GPU back. The next use starts another. */
GA_API void ga_session_disconnect(ga_session *session, const char *device);

/* Reaches the device by `route` and, if that works, saves both in the user's settings. From then on
 * ga_devices lists it, and every session takes that route to it. A text that is NULL stays as
 * saved. */
GA_API ga_status ga_device_add(ga_session *session, const char *device, const ga_route *route,
                               const ga_observer *observer, ga_error *error);
GA_API ga_status ga_device_remove(ga_session *session, const char *device, ga_error *error);

GA_END_C
#endif
