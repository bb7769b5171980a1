// Stands before every user's source. Its macros make the compiler describe the parameters of a
// kernel or a launcher, and a variable, in the PTX.
// clang-format off
struct __half;
struct __nv_bfloat16;
struct CUstream_st;

#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000 // older tutorials use these
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#endif

// Three bytes for each type, as `ga_parameter_type` in program.h reads them.
namespace __ga
{
template <typename T> struct kind { enum { code = __is_enum(T) ? 5 : 1 }; };
#define __GA_KIND(number, T) template <> struct kind<T> { enum { code = number }; };
__GA_KIND(2, void)
__GA_KIND(3, float) __GA_KIND(3, double) __GA_KIND(3, __half) __GA_KIND(4, bool)
__GA_KIND(5, char) __GA_KIND(5, signed char) __GA_KIND(5, short) __GA_KIND(5, int)
__GA_KIND(5, long) __GA_KIND(5, long long)
__GA_KIND(6, unsigned char) __GA_KIND(6, unsigned short) __GA_KIND(6, unsigned)
__GA_KIND(6, unsigned long) __GA_KIND(6, unsigned long long)
__GA_KIND(7, __nv_bfloat16) __GA_KIND(8, CUstream_st)

template <typename T, typename = void> struct bytes_of { enum { value = 0 }; }; // an incomplete type
template <typename T> struct bytes_of<T, decltype(void(sizeof(T)))> { enum { value = sizeof(T) < 255 ? sizeof(T) : 255 }; };
template <> struct bytes_of<void> { enum { value = 0 }; };
template <typename T, typename = void> struct part_of { typedef T type; };
template <typename T> struct part_of<T, decltype(void(T::x))> { typedef decltype(T::x) type; }; // float4, half2

template <typename T> struct cell {
    typedef typename part_of<T>::type part_type;
    enum { code = kind<part_type>::code, size = bytes_of<T>::value, part = bytes_of<part_type>::value };
};
template <typename T> struct cell<const T> : cell<T> { enum { code = cell<T>::code | 64 }; };
template <typename T> struct cell<volatile T> : cell<T> {};
template <typename T> struct cell<const volatile T> : cell<const T> {};

template <typename T> struct parameter : cell<T> { typedef T held; };
template <typename T> struct parameter<T &> : parameter<T> {};
template <typename T> struct parameter<T *> : cell<T> { typedef T *held; enum { code = cell<T>::code | 128 }; };
template <typename T, size_t N> struct parameter<T (*)[N]> : parameter<T *> { typedef T (*held)[N]; };
template <typename T, size_t N> struct parameter<T[N]> : parameter<T *> {};

template <int N> struct bytes { unsigned char values[N]; };
// The count and one, then every code, every size, and the size of every part.
template <typename... T> __host__ __device__ constexpr bytes<1 + 3 * sizeof...(T)> list()
{
    return {{1 + sizeof...(T), parameter<T>::code..., parameter<T>::size..., parameter<T>::part...}};
}
template <typename R, typename... T> __host__ __device__ constexpr auto describe(R (*)(T...)) { return list<T...>(); }

#ifndef __CUDACC_RTC__
template <typename... Left> struct caller {
    template <typename F, typename... Taken> static void call(F f, void **, Taken &...taken) { f(taken...); }
};
template <typename Next, typename... Left> struct caller<Next, Left...> {
    template <typename F, typename... Taken> static void call(F f, void **values, Taken &...taken)
    {
        typedef typename parameter<Next>::held held;
        caller<Left...>::call(f, values + 1, taken..., *static_cast<held *>(*values));
    }
};
template <typename R, typename... T> void call(R (*f)(T...), void **values) { caller<T...>::call(f, values); }
void set_up();
#endif
} // namespace __ga

#define __GA_PROBE(index, ...) \
    __device__ auto __ga_entry_##index##_ = __VA_ARGS__; \
    __device__ auto __ga_types_##index##_ = __ga::describe(decltype(__VA_ARGS__){});
#define __GA_LAUNCHER(index, ...) \
    __device__ auto __ga_types_##index##_ = __ga::describe(decltype(__VA_ARGS__){}); \
    extern "C" void __ga_call(void **__ga_values) \
    { \
        static const bool __ga_is_set_up = (__ga::set_up(), true); \
        (void)__ga_is_set_up; \
        __ga::call(__VA_ARGS__, __ga_values); \
    }
#define __GA_HOLDS(index, name) \
    __device__ auto __ga_holds_##index##_ = __ga::list<decltype(name)>(); \
    __device__ unsigned long long __ga_bytes_##index##_ = sizeof(name);
#define __GA_VARIABLE(index, name) \
    __GA_HOLDS(index, name) __device__ const volatile void *__ga_place_##index##_ = &name;
#define __GA_HOSTED_VARIABLE(index, name) \
    __GA_HOLDS(index, name) \
    extern "C" void *__ga_place_##index##_() \
    { \
        void *__ga_place = 0; \
        cudaGetSymbolAddress(&__ga_place, name); \
        return __ga_place; \
    }
// clang-format on
