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
        "  gpuarith-cli kernel  FILE.cu --expect EXPR [NAME=FILE]... judge and time your own "
        "kernel\n"
        "  gpuarith-cli lessons [NAME]                            list the lessons, or print one\n"
        "  gpuarith-cli devices [--json]                          list the CPU and the GPUs\n"
        "  gpuarith-cli doctor  [--device ID] [--json]            check the set-up, and how to "
        "mend it\n"
        "  gpuarith-cli operations                                list what EXPR can do\n"
        "\n"
        "  gpuarith-cli compare \"A' * A\" A=data.csv --dtype float32\n"
        "  gpuarith-cli sweep \"A * B\" --sizes 64:4096 --dtype float32\n"
        "\n"
        "FILE is text, .npy, .npz, .mtx or .mat; FILE:VARIABLE picks one of several.\n"
        "\n"
        "Options\n"
        "  --device ID        cpu or cuda:N (default: the first GPU, else cpu); devices: only it\n"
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
        "  --require V        compare, judge, kernel: exit with 1 unless the verdict is V or "
        "better;\n"
        "                     V is identical, rounding or imprecise\n"
        "  --report FILE      compare, judge: also write a report as .html, .json or .csv\n"
        "  --json             print the outcome and the timings as JSON\n"
        "\n"
        "For a GPU elsewhere, whose ID is ssh://[user@]host[:port]/cuda:0\n"
        "  --remote-worker P  the worker's path there, or its folder (default: found in PATH)\n"
        "  --launcher COMMAND starts the worker, here or there: \"srun --gres=gpu:1\"\n"
        "  --add ID           devices: try it, and save it with these two options\n"
        "  --remove ID        devices: forget it\n"
        "\n"
        "For sweep, where n is the size and every other name a random n×n matrix\n"
        "  --sizes FROM:TO    default: from 16, to where a matrix has 8192×8192 cells\n"
        "  --steps N          sizes per doubling, from 1 (the default) to 8\n"
        "  --devices ID,...   any number of them; ID@all is every variant that applies\n"
        "  --dtype T,...      any number of them (default float64)\n"
        "  --limit MS         end a series after a run that took longer (default 500; 0: never)\n"
        "  -o FILE            write the figures as .csv or .json\n"
        "\n"
        "For kernel, where a formula is arithmetic over rows, cols, n, A_rows, threads and so on\n"
        "  --expect EXPR      the right result; without it, the kernel runs once, unchecked\n"
        "  --arg NAME=VALUE   binds a parameter to a matrix, to out, to out:B, or to a formula\n"
        "  --function NAME    one of several: a name, a signature, a number, or name<32>\n"
        "  --block XxY        default: 256, or 32x8 for a kernel that reads blockIdx.y\n"
        "  --grid XxY         or formulas with a comma between (default: enough for the result)\n"
        "  --shared FORMULA   bytes of dynamic shared memory\n"
        "  --zero             zero the result first, for a kernel that adds to it\n"
        "  --fast-math        compile with approximate division, roots and functions\n"
        "  --limit MS         end a launch that takes longer (default 10000)\n"
        "  --stress           also try odd and tiny shapes, and repeated launches\n"
        "  --try-blocks       also judge and time every block shape\n"
        "  --compile-only     needs no GPU; --arch 86 names the architecture (default 90)\n"
        "  --ptx              print the PTX, and run nothing\n"
        "  --lesson NAME      take the source, the matrices and the settings from a lesson\n"
        "\n"
        "For text files that leave it open\n"
        "  --separator C      a character, tab or space\n"
        "  --decimal C        . or ,\n"
        "  --header yes|no    the first row holds labels\n"
        "  --row-labels yes|no\n"
        "  --skip-lines N\n"
        "  --skip-columns L   leave out columns by number or label: 1,4-6,date\n"
        "  --encoding E       any that iconv knows: utf-8, windows-1252, utf-16le, gbk, ...\n"
        "\n"
        "Exit status: 0 done; 1 a result is wrong, or falls short of --require; 2 bad usage or\n"
        "input; 3 the device failed or is absent; 130 a sweep was stopped with Ctrl+C.");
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

const ga_lesson *find_lesson(const char *name)
{
    const ga_lesson *lesson = NULL;
    for (size_t i = 0; (lesson = ga_lesson_at(i)) && strcmp(lesson->name, name) != 0; i++) {
    }
    return lesson;
}

/* The command goes to standard error, so that it shows when the source goes into a file. */
static bool print_lesson(const ga_lesson *lesson)
{
    const bool is_written = fputs(lesson->kernel->source, stdout) >= 0 && fflush(stdout) == 0;
    (void)fprintf(stderr, "note: Run your copy with: gpuarith-cli kernel FILE --lesson %s\n",
                  lesson->name);
    return is_written;
}

bool print_lessons(const char *name)
{
    const ga_lesson *lesson = name ? find_lesson(name) : NULL;
    if (lesson)
        return print_lesson(lesson);
    if (name) {
        (void)fprintf(stderr, "error: '%s' is not a lesson. gpuarith-cli lessons lists them.\n",
                      name);
        return false;
    }
    const char *group = "";
    for (size_t i = 0; (lesson = ga_lesson_at(i)); i++) {
        if (strcmp(group, lesson->group) != 0)
            printf("%s%s\n", i ? "\n" : "", lesson->group);
        group = lesson->group;
        printf("  %-20s%s\n", lesson->name, lesson->title);
    }
    puts("\nRun one with: gpuarith-cli kernel --lesson NAME");
    return true;
}
