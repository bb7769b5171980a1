/* The time of each line. The device stamps the end of each step, and the time since the stamp
 * before goes to the lines whose work the step did. */
#include "runtime/script.h"

enum { RING = GA_STAMPS - 1 /* the last is for waiting */ };

static void read_oldest(ga_script_device *device)
{
    const int64_t number = device->stamps_read++;
    const ga_stamped *stamped = &device->stamped[(number + 1) % RING];
    const double ms = device->backend->between(device->context, (int)(number % RING),
                                               (int)((number + 1) % RING)) -
                      stamped->host_ms;
    int32_t shares = 0;
    for (int i = 0; i < stamped->count; i++)
        shares += stamped->shares[i];
    for (int i = 0; ms > 0 && i < stamped->count; i++)
        device->lines[stamped->lines[i]].ms += ms * stamped->shares[i] / shares;
}

static void add_share(ga_stamped *stamped, int32_t line)
{
    int at = 0;
    while (at < stamped->count && at < GA_SHARING_LINES - 1 && stamped->lines[at] != line)
        at++;
    if (at == stamped->count)
        stamped->lines[stamped->count++] = line;
    stamped->shares[at]++;
}

void ga_profile_start(ga_script_device *device)
{
    device->stamps = device->stamps_read = 0;
    device->stamped_host_ms = device->host_ms;
    device->backend->stamp(device->context, 0);
}

void ga_profile_stamp(ga_script_device *device, const ga_step *step, int32_t line)
{
    if (device->stamps - device->stamps_read == RING - 1)
        read_oldest(device);
    const int slot = (int)(++device->stamps % RING);
    ga_stamped *stamped = &device->stamped[slot];
    device->backend->stamp(device->context, slot);
    *stamped = (ga_stamped){.host_ms = device->host_ms - device->stamped_host_ms};
    device->stamped_host_ms = device->host_ms;
    for (int32_t i = 0; step && i < step->program.count; i++)
        if (step->program.lines[i] > 0)
            add_share(stamped, step->program.lines[i]);
    if (stamped->count == 0 || step->kind == GA_STEP_REDUCE)
        add_share(stamped, line);
    for (int i = 0; step && i < stamped->count; i++)
        device->lines[stamped->lines[i]].steps++;
}

void ga_profile_finish(ga_script_device *device)
{
    while (device->stamps_read < device->stamps)
        read_oldest(device);
}
