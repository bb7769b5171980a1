/* The devices that the user has added, in devices.json among the user's settings. */
#ifndef GA_DEVICES_SAVED_DEVICES_H
#define GA_DEVICES_SAVED_DEVICES_H

#include "gpuarith.h"

enum { GA_MOST_SAVED = 64 };

/* `devices` has room for GA_MOST_SAVED. With no file, there are none. */
ga_status ga_saved_devices_read(ga_device *devices, size_t *count, ga_error *error);
/* Leaves `device` as it is if none has that id. */
ga_status ga_saved_device_find(const char *id, ga_device *device, ga_error *error);
/* Takes the place of the one with that id; NULL removes it. The others stay as they are written. */
ga_status ga_saved_device_write(const char *id, const ga_device *device, ga_error *error);

#endif
