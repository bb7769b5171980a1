/* The time of each line. The device stamps the end of each step, and the time since the stamp
 * before goes to the lines whose work the step did. Small steps in a row share a stamp, which would
 * take longer than they do, and its time in equal parts. */
#include "runtime/script.h"

enum {
    RING = GA_STAMPS - 1 /* the last is for waiting */,
    SMALL_BYTES = 64 << 10,
    MOST_SMALL = 48
};

static void read_oldest(ga_script_device *device)
{
    const int64_t number = device->stamps_read++;
    const ga_stamped *stamped = &device->stamped[(number + 1) % RING];
    const double ms = device->backend->between(device->context, (int)(number % RING),
                                               (int)((number + 1) % RING)) -
                      stamped->host_ms;
    for (int i = 0; ms > 0 && i < stamped->count; i++)
        device->lines[stamped->lines[i]].ms += ms * stamped->shares[i] / stamped->steps;
}

static void add_share(ga_stamped *stamped, int32_t line, float share)
{
    int at = 0;
    while (at < stamped->count && at < GA_SHARING_LINES - 1 && stamped->lines[at] != line)
        at++;
    if (at == stamped->count)
        stamped->lines[stamped->count++] = line;
    stamped->shares[at] += share;
}

static void stamp(ga_script_device *device)
{
    if (device->unstamped.steps == 0)
        return;
    if (device->stamps - device->stamps_read == RING - 1)
        read_oldest(device);
    const int slot = (int)(++device->stamps % RING);
    device->backend->stamp(device->context, slot);
    device->stamped[slot] = device->unstamped;
    device->stamped[slot].host_ms = device->host_ms - device->stamped_host_ms;
    device->stamped_host_ms = device->host_ms;
    device->unstamped = (ga_stamped){0};
}

void ga_profile_start(ga_script_device *device)
{
    device->stamps = device->stamps_read = 0;
    device->stamped_host_ms = device->host_ms;
    device->unstamped = (ga_stamped){0};
    device->backend->stamp(device->context, 0);
}

void ga_profile_before(ga_script_device *device, double bytes)
{
    if (bytes > SMALL_BYTES)
        stamp(device);
}

void ga_profile_step(ga_script_device *device, const ga_step *step, double bytes)
{
    ga_stamped own = {0};
    for (int32_t i = 0; i < step->program.count; i++)
        if (step->program.lines[i] > 0)
            add_share(&own, step->program.lines[i], 1);
    if (own.count == 0 || step->kind == GA_STEP_REDUCE)
        add_share(&own, step->line, 1);
    float operations = 0;
    for (int i = 0; i < own.count; i++)
        operations += own.shares[i];
    ga_stamped *open = &device->unstamped;
    for (int i = 0; i < own.count; i++) {
        device->lines[own.lines[i]].steps++;
        add_share(open, own.lines[i], own.shares[i] / operations);
    }
    if (++open->steps >= MOST_SMALL || 2 * open->count > GA_SHARING_LINES || bytes > SMALL_BYTES)
        stamp(device);
}

void ga_profile_wait(ga_script_device *device, int32_t line)
{
    add_share(&device->unstamped, line, 1);
    device->unstamped.steps++;
    stamp(device);
}

void ga_profile_finish(ga_script_device *device)
{
    stamp(device);
    while (device->stamps_read < device->stamps)
        read_oldest(device);
}
