// The keys of runtime/sort_keys.h, on the device.
#pragma once

#include "dispatch.cuh"
#include "host/statistics.h"
#include "runtime/sort_keys.h"

namespace ga
{

template <class Key>
struct KeyRule {
    static constexpr Key sign = Key(1) << (8 * sizeof(Key) - 1), last = ~Key(0);
    Key flip, negative, infinity, nan, minus_zero;

    explicit KeyRule(const ga_key_rule &rule)
        : flip(Key(rule.flip) ^ sign), negative(Key(rule.negative)), infinity(Key(rule.infinity)),
          nan(Key(rule.nan)), minus_zero(Key(rule.minus_zero))
    {
    }

    __device__ Key key_of(Key bits) const
    {
        bits = bits == minus_zero ? 0 : bits;
        return (bits & ~sign) > infinity ? nan : bits ^ flip ^ (bits & sign ? negative : 0);
    }

    __device__ Key bits_of(Key key) const
    {
        key ^= flip;
        return key ^ (key & sign ? negative : 0);
    }
};

template <class Visit>
auto with_key(ga_dtype dtype, Visit visit)
{
    return ga_dtype_size(dtype) == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

// Hands out the parts of a workspace. Without one, it only adds up their sizes.
struct Carver {
    char *start;
    int64_t bytes = 0;

    template <class T>
    T *take(Index count)
    {
        T *part = start ? reinterpret_cast<T *>(start + bytes) : nullptr;
        bytes += ga_ceil_div(count * Index(sizeof(T)), 256) * 256;
        return part;
    }
};

} // namespace ga
