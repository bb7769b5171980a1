/* The fuzz targets without a fuzzer: on inputs that once broke a parser, and on seeded damage to
 * sound ones. A target that finds a fault aborts. */
#include "../unit/scratch.h"
#include "targets.h"

#define CASE(target, text)                                                                         \
    {                                                                                              \
        target, text, sizeof(text) - 1                                                             \
    }

typedef struct sample {
    fuzz_target *target;
    const char *bytes;
    size_t size;
} sample;

static const sample samples[] = {
    CASE(fuzz_text, "sep=;\r\n\"\";a;\"b\"\r\nx;1.234,5;(1,2)\r\ny;;1D3\r\n"),
    CASE(fuzz_npy, "\1\0\x3A\0{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }01234567"),
    CASE(fuzz_mtx, "matrix coordinate complex hermitian\n%\n2 2 2\n1 1 1 0\n2 1 3 4\n"),
    CASE(fuzz_expression, "D = [A(2:end, :); x'] \\ fft2(C) .^ 2 + sum(resize(B, 3, 4), 2)"),
    CASE(fuzz_expression, "for k = 1:3\nif k > 1, A(end+1, :) = f(k); end\nend\nplot(A, 'r')\n"
                          "function y = f(x)\ny = arrayfun(@(a) a * x, [1 2 3]);"),
    CASE(fuzz_expression, "[a, ~] = size(A(A > 0)); B(:, 2) = []; fprintf('%5.2f %s', a, \"b\")"),
    CASE(fuzz_expression, "v = []; v(2) = v(1);"),
    CASE(fuzz_expression, "\xF4\n"),
    CASE(fuzz_protocol, "\2\1\0\1\2\0\0\0\0\0\0\0\0\0\0\0\1\x31"),
    /* A job with a user's launch, a compilation, and an inspection. */
    CASE(fuzz_protocol, "\2\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\0\1\1\1\1\0\0\0\1\0\0\0\0\1\x31"),
    CASE(fuzz_protocol, "\7\1\x5A\0\0"),
    CASE(fuzz_protocol, "\10\0\1\2\0\0\0\0"),
    CASE(fuzz_lab,
         "#include <math.h>\nint f(){}\n__global__ void k(float *A, T<1> o, int n = 2){}"),
    CASE(fuzz_lab, "\0ceil(A_n / threads), min(rows, -(1 - 3f))"),
    CASE(fuzz_lab, "\0out=out:A\0k.cu(1): error: x\n  int x;\n  ^\nAt end of source: error: y\n"),
    CASE(fuzz_lab, "\0\0\0__ga_entry_0_ = k;\n__ga_types_0_ = {2, 131, 4}\n.entry k(.maxntid 8, 2"),
    CASE(fuzz_lab, "\0\0k.cu(2147483648): error: x"),
    CASE(fuzz_lab, "\0\0entry function 'k'\n: Used 2147483647 registers, 2147483648 bytes smem"),
};

/* From a buffer of exactly this size, so that a sanitizer sees any overrun. */
static void run(const sample *s, size_t size, size_t place, char replacement)
{
    char *bytes = malloc(size + !size);
    assert_non_null(bytes);
    memcpy(bytes, s->bytes, size);
    if (place < size)
        bytes[place] = replacement;
    s->target(bytes, size);
    free(bytes);
}

static void damage_breaks_no_contract(void **state)
{
    static const char replacements[] = "\0\n \"'(),-.9:;]\x80\xFF";
    (void)state;
    for (const sample *s = samples; s < samples + sizeof samples / sizeof *samples; s++) {
        for (size_t place = 0; place <= s->size; place++) {
            run(s, place, place, 0);
            for (size_t i = 0; i + 1 < sizeof replacements; i++)
                run(s, s->size, place, replacements[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(damage_breaks_no_contract)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
