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
    CASE(fuzz_text, "a;25%\n66,5 %;1e1%\n;\nx;\n"),
    CASE(fuzz_workbook, "<row r='2'><c r='B2' t='s'><v>0</v></c><c "
                        "t='inlineStr'><is><t>a_x000A_</t></is></c></row><row><c r='B3' "
                        "s='1'><v>45000.5</v></c><c><f/><v>1.5</v></c></row>|<si><t>b</"
                        "t><rPh><t>c</t></rPh></si>|<numFmts><numFmt numFmtId='9' "
                        "formatCode='[h]:m'/></numFmts><cellXfs><xf/><xf numFmtId='9'/></cellXfs>"),
    /* A PNG with a palette, and a grey JPEG. */
    CASE(fuzz_picture,
         "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x03"
         "\x00\x00\x00\x02\x01\x03\x00\x00\x00\xA7\xBA\xF4\x59\x00\x00\x00\x06\x50\x4C\x54"
         "\x45\x66\xA8\x52\xA0\x2F\xD4\x10\x43\x35\x36\x00\x00\x00\x02\x74\x52\x4E\x53\xC1"
         "\x4F\x42\x11\x77\x36\x00\x00\x00\x0C\x49\x44\x41\x54\x78\x9C\x63\x60\x60\x50\x00"
         "\x00\x00\x24\x00\x21\x5D\x57\xFB\x2F\x00\x00\x00\x00\x49\x45\x4E\x44\xAE\x42\x60"
         "\x82"),
    CASE(fuzz_picture,
         "\xFF\xD8\xFF\xE0\x00\x10\x4A\x46\x49\x46\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
         "\xFF\xDB\x00\x43\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
         "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
         "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
         "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xC0\x00\x0B\x08\x00\x05\x00\x07\x01\x01"
         "\x11\x00\xFF\xC4\x00\x14\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
         "\x00\x00\x00\x01\xFF\xC4\x00\x15\x10\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00"
         "\x00\x00\x00\x00\x00\x00\x31\xFF\xDA\x00\x08\x01\x01\x00\x00\x3F\x00\x2B\xFF\xD9"),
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
