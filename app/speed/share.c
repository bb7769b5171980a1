/* How near a kernel came to its device's peaks. */
#include "speed/speed.h"

const char *ga_limit_name(ga_limit limit)
{
    static const char *const names[] = {NULL, "bandwidth", "arithmetic"};
    return limit <= GA_LIMIT_ARITHMETIC ? names[limit] : NULL;
}
