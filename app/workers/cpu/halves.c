#include "cpu/halves.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* As ga_bfloat16_bits, in a form that vectorises. */
static inline uint16_t bfloat16_of_single(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const bool is_nan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
    return (uint16_t)((is_nan ? bits | 0x400000U : bits + 0x7FFFU + (bits >> 16 & 1)) >> 16);
}

/* A loop takes each row a vector at a time, and its last cells one by one. */
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define CONVERSION(attributes, name, To, From, convert, width, convert_vector)                     \
    attributes static bool name(char *restrict out, int64_t out_stride, const ga_arguments *in)    \
    {                                                                                              \
        const ga_view a = *in->a;                                                                  \
        const int64_t cols = in->cols;                                                             \
        const int64_t whole = a.col_stride == sizeof(From) ? cols - cols % (width) : 0;            \
        for (int64_t row = 0; row < in->rows; row++) {                                             \
            for (int64_t col = 0; col < whole; col += (width)) {                                   \
                const From *from = (const From *)(a.data + row * a.row_stride) + col;              \
                To *to = (To *)(out + row * out_stride) + col;                                     \
                convert_vector;                                                                    \
            }                                                                                      \
            for (int64_t col = whole; col < cols; col++)                                           \
                ((To *)(out + row * out_stride))[col] =                                            \
                    convert(*(const From *)ga_view_from(a, row, col).data);                        \
        }                                                                                          \
        return false;                                                                              \
    }
#define PLAIN(name, To, From, convert)                                                             \
    CONVERSION(, name, To, From, convert, 1, *to = convert(*from))
#define VECTORISED(name, To, From, convert)                                                        \
    CONVERSION(GA_FOR_EACH_ISA, name, To, From, convert, 32,                                       \
               _Pragma("omp simd") for (int i = 0; i < 32; i++) to[i] = convert(from[i]))
// NOLINTEND(bugprone-macro-parentheses)

PLAIN(widen_float16, float, uint16_t, ga_float16_value)
PLAIN(widen_bfloat16, float, uint16_t, ga_bfloat16_value)
PLAIN(single_to_float16, uint16_t, float, ga_float16_bits)
PLAIN(single_to_bfloat16, uint16_t, float, ga_bfloat16_bits)
PLAIN(double_to_float16, uint16_t, double, ga_float16_bits)
PLAIN(double_to_bfloat16, uint16_t, double, ga_bfloat16_bits)
VECTORISED(widen_bfloat16_vectors, float, uint16_t, ga_bfloat16_value)
VECTORISED(narrow_bfloat16_vectors, uint16_t, float, bfloat16_of_single)

#ifdef __x86_64__
#define F16C __attribute__((target("avx,f16c")))
CONVERSION(F16C, widen_with_f16c, float, uint16_t, _cvtsh_ss, 8,
           _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from))))
#define ROUND_ONE(value) _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT)
CONVERSION(F16C, narrow_with_f16c, uint16_t, float, ROUND_ONE, 8,
           _mm_storeu_si128((__m128i *)to,
                            _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT)))
#endif

ga_map_loop *ga_half_conversion(ga_dtype from, ga_dtype to, bool is_naive)
{
    if (from == GA_FLOAT64)
        return to == GA_FLOAT16 ? double_to_float16 : double_to_bfloat16;
    if (from == GA_BFLOAT16)
        return is_naive ? widen_bfloat16 : widen_bfloat16_vectors;
    if (to == GA_BFLOAT16)
        return is_naive ? single_to_bfloat16 : narrow_bfloat16_vectors;
#ifdef __x86_64__
    if (!is_naive && __builtin_cpu_supports("avx2")) /* all of which have F16C */
        return from == GA_FLOAT16 ? widen_with_f16c : narrow_with_f16c;
#endif
    return from == GA_FLOAT16 ? widen_float16 : single_to_float16;
}

void ga_convert_halves(void *to, ga_dtype to_dtype, void *from, ga_dtype from_dtype, int64_t count,
                       bool is_naive, int threads)
{
    enum { PIECE = 1 << 15 };
    ga_map_loop *convert = ga_half_conversion(from_dtype, to_dtype, is_naive);
    const int64_t from_size = (int64_t)ga_dtype_size(from_dtype);
    const int64_t to_size = (int64_t)ga_dtype_size(to_dtype);
#pragma omp parallel for schedule(static) num_threads(threads) if (count > PIECE)
    for (int64_t first = 0; first < count; first += PIECE) {
        const ga_view cells = {(char *)from + first * from_size, 0, from_size};
        convert((char *)to + first * to_size, 0,
                &(ga_arguments){&cells, &cells, 1, ga_min(PIECE, count - first), 0});
    }
}
