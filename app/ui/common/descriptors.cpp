#include "ui/common/descriptors.h"

#include <algorithm>
#include <climits>
#include <fcntl.h>
#include <sys/resource.h>

// It takes none to count them, which could make another thread fail.
QString descriptors::shortage(int wanted)
{
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return {};
    const auto most = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
    int unused = 0;
    for (int number = most - 1; number >= 0 && unused < wanted; number--)
        unused += fcntl(number, F_GETFD) < 0 ? 1 : 0;
    if (unused == wanted)
        return {};
    return QString("This window has only %1 of its %2 file descriptors left (ulimit -n).")
        .arg(unused)
        .arg(most);
}
