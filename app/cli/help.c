#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

void print_help(void)
{
    puts(
        "Matrix arithmetic on the CPU and the GPU: is the GPU's answer right, and is it worth it?\n"
        "\n"
        "  gpuarith-cli run     EXPR [NAME=FILE]... [OPTION]...   compute once, print CSV\n"
        "  gpuarith-cli compare EXPR [NAME=FILE]... [OPTION]...   judge and time two devices\n"
        "  gpuarith-cli judge   EXPR [NAME=FILE]... --result FILE judge your own program's result\n"
        "  gpuarith-cli sweep   EXPR [OPTION]...                  time it at growing sizes\n"
        "  gpuarith-cli devices [--json]                          list the CPU and the GPUs\n"
        "  gpuarith-cli operations                                list what EXPR can do\n"
        "\n"
        "  gpuarith-cli compare \"A' * A\" A=data.csv --dtype float32\n"
        "  gpuarith-cli sweep \"A * B\" --sizes 64:4096 --dtype float32\n"
        "\n"
        "FILE is text, .npy, .npz, .mtx or .mat; FILE:VARIABLE picks one of several.\n"
        "\n"
        "Options\n"
        "  --device ID        run: cpu or cuda:N (default: the first GPU, else cpu)\n"
        "  --devices ID,ID    compare: the two sides; ID@VARIANT picks a variant, as in cpu@naive\n"
        "  --variant V        how to compute, such as naive, tiled or tf32 (compare: second side)\n"
        "  --block XxY        threads per block of the naive GPU kernels (default 32x8)\n"
        "  --dtype T          convert first: float32, float64, int32, complex64 or complex128\n"
        "  --memory BYTES     most device memory to use, such as 512M or 2G\n"
        "  --seed N           for rand and randn (default 0)\n"
        "  --measure MS       repeat for about this long per device, for steadier timings\n"
        "                     (default: 0 for run, 500 for compare, 150 for sweep)\n"
        "  -o FILE            run: write the result as .csv, .tsv, .npy, .mtx or .mat\n"
        "  --check HOW        compare, judge: full, sample or auto (full unless that is slow)\n"
        "  --report FILE      compare, judge: also write a report as .html, .json or .csv\n"
        "  --json             print the outcome and the timings as JSON\n"
        "\n"
        "For sweep, where n is the size and every other name a random n×n matrix\n"
        "  --sizes FROM:TO    default: from 16, to where a matrix has 8192×8192 cells\n"
        "  --steps N          sizes per doubling, from 1 (the default) to 8\n"
        "  --devices ID,...   any number of them; ID@all is every variant that applies\n"
        "  --dtype T,...      any number of them (default float64)\n"
        "  --limit MS         end a series after a run that took longer (default 500; 0: never)\n"
        "  -o FILE            write the figures as .csv or .json\n"
        "\n"
        "For text files that leave it open\n"
        "  --separator C      a character, tab or space\n"
        "  --decimal C        . or ,\n"
        "  --header yes|no    the first row holds labels\n"
        "  --row-labels yes|no\n"
        "  --skip-lines N\n"
        "  --skip-columns L   leave out columns by number or label: 1,4-6,date\n"
        "  --encoding E       utf-8, windows-1252, utf-16le, utf-16be, utf-32le or utf-32be\n"
        "\n"
        "Exit status: 0 done; 1 a result is wrong; 2 bad usage or input; 3 the device failed\n"
        "or is absent; 130 a sweep was stopped with Ctrl+C.");
}

void print_operations(void)
{
    const char *group = "";
    const ga_operation *operation = NULL;
    for (size_t i = 0; (operation = ga_operation_at(i)); i++) {
        if (strcmp(group, operation->group) != 0)
            printf("%s%s\n", i ? "\n" : "", operation->group);
        group = operation->group;
        printf("  %-32s", operation->title);
        for (const char *at = operation->pattern; *at; at++)
            putchar(*at == '%' ? 'A' + (*++at - '1') : *at);
        putchar('\n');
    }
}
