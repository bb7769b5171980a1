#include "expr/operations.h"

#include "expr/lexer.h"

#include <math.h>
#include <string.h>

#define CELLS "Element-wise"
#define LOGIC "Logic"
#define MATRIX "Matrix"
#define FACTORS "Factorisations"
#define PARTS "Parts"
#define REDUCTIONS "Reductions"
#define STATISTICS "Statistics"
#define FOURIER "Fourier"
#define PAGES "Pages"
#define SIGNALS "Signals and images"
#define MAKING "Making"

#define CALL_1(name) name "(%1)"
#define CALL_2(name) name "(%1, %2)"
#define FUNCTION(id, name, title, arguments, ...)                                                  \
    {{"Functions", title, CALL_##arguments(name)},                                                 \
     name,                                                                                         \
     arguments,                                                                                    \
     arguments,                                                                                    \
     ga_call_function,                                                                             \
     GA_OP_##id},

// clang-format off
static const ga_builtin table[] = {
    {.menu = {CELLS, "Add", "%1 + %2"}},
    {.menu = {CELLS, "Subtract", "%1 - %2"}},
    {.menu = {CELLS, "Multiply", "%1 .* %2"}},
    {.menu = {CELLS, "Divide", "%1 ./ %2"}},
    {.menu = {CELLS, "Raise to a power", "%1 .^ 3"}},
    {.menu = {CELLS, "Scale", "2.5 * %1"}},
    {.menu = {CELLS, "Divide by a number", "%1 / 2.5"}},
    {.menu = {CELLS, "Negate", "-%1"}},
    {.menu = {CELLS, "Smaller of two", "min(%1, %2)"}},
    {.menu = {CELLS, "Larger of two", "max(%1, %2)"}},

    {{CELLS, "Remainder", "mod(%1, 0.75)"}, "mod", 2, 2, ga_call_mod, GA_OP_MOD},
    {{CELLS, "Remainder toward zero", "rem(%1, 0.75)"}, "rem", 2, 2, ga_call_mod, GA_OP_REM},
    {.menu = {CELLS, "Round to decimal places", "round(%1, 1)"}},

    GA_FUNCTION_ROWS(FUNCTION)
    {{"Functions", "Round to nearest", "round(%1)"}, "round", 1, 3, ga_call_compound, GA_ROUND},
    {{"Functions", "Sign", "sign(%1)"},              "sign",  1, 1, ga_call_compound, GA_SIGN},
    {{"Functions", "Phase angle", "angle(%1)"},      "angle", 1, 1, ga_call_compound, GA_ANGLE},
    {{"Functions", "Hypotenuse", "hypot(%1, %2)"},   "hypot", 2, 2, ga_call_compound, GA_HYPOT},

    {.menu = {LOGIC, "Compare", "%1 > %2"}},
    {.menu = {LOGIC, "Both", "%1 > 0 & %2 <= 1"}},
    {.menu = {LOGIC, "One but not both", "xor(%1 > 0, %2 > 1)"}},
    {.menu = {LOGIC, "Cells that pass a test", "%1(%1 > 0)"}},
    {.menu = {LOGIC, "Their indices", "find(%1 > 0)"}},
    {.menu = {LOGIC, "Their number", "nnz(%1 > 0)"}},
    {.menu = {LOGIC, "Any in each column", "any(%1 > 1)"}},
    {.menu = {LOGIC, "All in each column", "all(isfinite(%1))"}},

    {.menu = {MATRIX, "Product", "%1 * %2"}},
    {.menu = {MATRIX, "Transpose", "%1'"}},
    {.menu = {MATRIX, "Transpose without conjugating", "%1.'"}},
    {.menu = {MATRIX, "Transpose times itself", "%1' * %1"}},
    {.menu = {MATRIX, "Power", "%1 ^ 3"}},
    {.menu = {MATRIX, "Solve, or fit by least squares", "%1 \\ %2"}},
    {.menu = {MATRIX, "Solve from the right", "%1 / %2"}},
    {{MATRIX, "Inverse", "inv(%1)"},     "inv",   1, 1, ga_call_square, GA_NODE_INVERSE},
    {{MATRIX, "Determinant", "det(%1)"}, "det",   1, 1, ga_call_square, GA_NODE_DETERMINANT},
    {{MATRIX, "Trace", "trace(%1)"},     "trace", 1, 1, ga_call_trace,  0},
    {{MATRIX, "Kronecker product", "kron(%1, [1 2; 3 4])"}, "kron", 2, 2, ga_call_kron, 0},
    {{MATRIX, "Diagonal", "diag(%1)"},   "diag",  1, 2, ga_call_diag,   0},

    {.menu = {FACTORS, "LU, with L below the diagonal", "lu(%1)"}},
    {.menu = {FACTORS, "R of QR", "qr(%1)"}},
    {.menu = {FACTORS, "Cholesky factor", "chol(%1' * %1 + eye(size(%1, 2)))"}},
    {.menu = {FACTORS, "Eigenvalues", "eig(%1 + %1')"}},
    {.menu = {FACTORS, "Singular values", "svd(%1)"}},
    {.menu = {FACTORS, "Pseudoinverse", "pinv(%1)"}},
    {.menu = {FACTORS, "Rank", "rank(%1)"}},
    {.menu = {FACTORS, "Condition number", "cond(%1)"}},

    {.menu = {PARTS, "Every second row", "%1(1:2:end, :)"}},
    {.menu = {PARTS, "Last column", "%1(:, end)"}},
    {.menu = {PARTS, "Side by side", "[%1 %2]"}},
    {.menu = {PARTS, "Stacked", "[%1; %2]"}},
    {.menu = {PARTS, "Repeated", "repmat(%1, 2, 1)"}},
    {.menu = {PARTS, "Rotated down", "circshift(%1, 1)"}},
    {.menu = {PARTS, "Upside down", "flipud(%1)"}},
    {.menu = {PARTS, "Mirrored", "fliplr(%1)"}},
    {.menu = {PARTS, "Reversed along a dimension", "flip(%1, 2)"}},
    {.menu = {PARTS, "A quarter turn", "rot90(%1)"}},
    {{PARTS, "Lower triangle", "tril(%1)"},                  "tril", 1, 2, ga_call_triangle, false},
    {{PARTS, "Upper triangle", "triu(%1)"},                  "triu", 1, 2, ga_call_triangle, true},
    {{PARTS, "Reshape", "reshape(%1, 1, [])"},               "reshape", 2, 6, ga_call_reshape, 0},
    {{PARTS, "Resize (bilinear)", "resize(%1, 100, 100)"},   "resize",  3, 4, ga_call_resize,  0},
    {.menu = {PARTS, "Resize, corner to corner", "resize(%1, 100, 100, 'corners')"}},

    {{REDUCTIONS, "Sum of columns", "sum(%1)"},      "sum",  1, 4, ga_call_reduce, GA_REDUCE_SUM},
    {.menu = {REDUCTIONS, "Sum of rows", "sum(%1, 2)"}},
    {.menu = {REDUCTIONS, "Sum of all", "sum(%1, 'all')"}},
    {{REDUCTIONS, "Product of columns", "prod(%1)"}, "prod", 1, 4, ga_call_reduce, GA_REDUCE_PROD},
    {.menu = {REDUCTIONS, "Product of rows", "prod(%1, 2)"}},
    {.menu = {REDUCTIONS, "Product of all", "prod(%1, 'all')"}},
    {{REDUCTIONS, "Mean of columns", "mean(%1)"},    "mean", 1, 4, ga_call_mean, 0},
    {.menu = {REDUCTIONS, "Mean of rows", "mean(%1, 2)"}},
    {.menu = {REDUCTIONS, "Mean of all", "mean(%1, 'all')"}},
    {{REDUCTIONS, "Minimum of columns", "min(%1)"},  "min",  1, 5, ga_call_extreme, GA_REDUCE_MIN},
    {.menu = {REDUCTIONS, "Minimum of rows", "min(%1, [], 2)"}},
    {.menu = {REDUCTIONS, "Minimum of all", "min(%1, [], 'all')"}},
    {{REDUCTIONS, "Maximum of columns", "max(%1)"},  "max",  1, 5, ga_call_extreme, GA_REDUCE_MAX},
    {.menu = {REDUCTIONS, "Maximum of rows", "max(%1, [], 2)"}},
    {.menu = {REDUCTIONS, "Maximum of all", "max(%1, [], 'all')"}},
    {{REDUCTIONS, "Frobenius norm", "norm(%1, 'fro')"}, "norm", 1, 2, ga_call_norm, 0},
    {.menu = {REDUCTIONS, "1-norm", "norm(%1, 1)"}},
    {.menu = {REDUCTIONS, "Infinity norm", "norm(%1, Inf)"}},
    {.menu = {REDUCTIONS, "Norms of columns", "vecnorm(%1)"}},
    {.menu = {REDUCTIONS, "Dot products of columns", "dot(%1, %2)"}},
    {.menu = {REDUCTIONS, "Mean without NaN", "mean(%1, 'omitnan')"}},

    {.menu = {STATISTICS, "Standard deviation", "std(%1)"}},
    {.menu = {STATISTICS, "Variance of rows", "var(%1, 0, 2)"}},
    {.menu = {STATISTICS, "Median", "median(%1)"}},
    {.menu = {STATISTICS, "Z-scores", "normalize(%1)"}},
    {.menu = {STATISTICS, "Covariance", "cov(%1)"}},
    {.menu = {STATISTICS, "Correlation", "corrcoef(%1)"}},
    {.menu = {STATISTICS, "Running sum down the columns", "cumsum(%1)"}},
    {.menu = {STATISTICS, "Running sum along the rows", "cumsum(%1, 2)"}},
    {.menu = {STATISTICS, "Running product", "cumprod(%1)"}},
    {.menu = {STATISTICS, "Running maximum", "cummax(%1)"}},
    {.menu = {STATISTICS, "Differences", "diff(%1)"}},
    {.menu = {STATISTICS, "Integral by trapezoids", "trapz(%1)"}},
    {.menu = {STATISTICS, "Sort the columns", "sort(%1)"}},
    {.menu = {STATISTICS, "Sort the rows, largest first", "sort(%1, 2, 'descend')"}},
    {.menu = {STATISTICS, "Histogram", "histcounts(%1, -1:0.25:2)"}},

    {{FOURIER, "FFT of columns", "fft(%1)"},          "fft",  1, 3, ga_call_fft, 0},
    {.menu = {FOURIER, "FFT of rows", "fft(%1, [], 2)"}},
    {.menu = {FOURIER, "FFT, padded or cut to a length", "fft(%1, 64)"}},
    {{FOURIER, "Inverse FFT of columns", "ifft(%1)"}, "ifft", 1, 4, ga_call_fft, GA_FFT_INVERSE},
    {{FOURIER, "2-D FFT", "fft2(%1)"},                "fft2", 1, 3, ga_call_fft, GA_FFT_2D},
    {{FOURIER, "Inverse 2-D FFT", "ifft2(%1)"}, "ifft2", 1, 4, ga_call_fft, GA_FFT_2D | GA_FFT_INVERSE},
    {{FOURIER, "Centre the zero frequency", "fftshift(%1)"}, "fftshift",  1, 2, ga_call_shift, false},
    {{FOURIER, "Undo the centring", "ifftshift(%1)"},        "ifftshift", 1, 2, ga_call_shift, true},

    {{SIGNALS, "2-D convolution", "conv2(%1, %2)"}, "conv2", 2, 4, ga_call_convolve, GA_CONV2},
    {.menu = {SIGNALS, "Blur", "conv2(%1, ones(7) / 49, 'same')"}},
    {{SIGNALS, "Sobel filter", "filter2([1 0 -1; 2 0 -2; 1 0 -1], %1)"}, "filter2", 2, 3, ga_call_convolve, GA_FILTER2},
    {{SIGNALS, "Convolution of vectors", "conv(%1(:), [1; 2; 1])"}, "conv", 2, 3, ga_call_convolve, GA_CONV},
    {.menu = {SIGNALS, "Shrink a picture", "imresize(%1, 0.5)"}},
    {.menu = {SIGNALS, "Enlarge a picture", "imresize(%1, 2, 'bilinear')"}},

    {.menu = {PAGES, "Two matrices as pages", "cat(3, %1, %2)"}},
    {.menu = {PAGES, "First page", "%1(:, :, 1)"}},
    {.menu = {PAGES, "Sum of the pages", "sum(%1, 3)"}},
    {.menu = {PAGES, "Product of each page", "pagemtimes(%1, %2)"}},
    {.menu = {PAGES, "Transpose of each page", "pagetranspose(%1)"}},
    {.menu = {PAGES, "Reorder the dimensions", "permute(%1, [3 1 2])"}},
    {.menu = {PAGES, "Drop dimensions of size 1", "squeeze(%1)"}},

    {{MAKING, "Zeros", "zeros(4, 6)"},               "zeros", 0, 6, ga_call_generator, GA_LEAF_ZEROS},
    {{MAKING, "Ones", "ones(4, 6)"},                 "ones",  0, 6, ga_call_generator, GA_LEAF_ONES},
    {{MAKING, "Identity", "eye(4)"},                 "eye",   0, 6, ga_call_generator, GA_LEAF_EYE},
    {.menu = {MAKING, "Evenly spaced", "linspace(0, 1, 100)"}},
    {.menu = {MAKING, "Evenly spaced powers of ten", "logspace(0, 3, 50)"}},
    {.menu = {MAKING, "Grid", "ndgrid(1:4, 1:6)"}},
    {{MAKING, "Uniform random", "rand(100, 100)"},   "rand",  0, 6, ga_call_generator, GA_LEAF_RAND},
    {{MAKING, "Normal random", "randn(100, 100)"},   "randn", 0, 6, ga_call_generator, GA_LEAF_RANDN},
    {{MAKING, "Convert to float32", "single(%1)"},   "single",  1, 1, ga_call_cast, GA_FLOAT32},
    {{MAKING, "Convert to float64", "double(%1)"},   "double",  1, 1, ga_call_cast, GA_FLOAT64},
    {{MAKING, "Convert to int32", "int32(%1)"},      "int32",   1, 1, ga_call_cast, GA_INT32},
    {{MAKING, "Convert to uint8", "uint8(%1)"},      "uint8",   1, 1, ga_call_cast, GA_UINT8},
    {{MAKING, "Convert to int64", "int64(%1)"},      "int64",   1, 1, ga_call_cast, GA_INT64},
    {{MAKING, "Convert to float16", "half(%1)"},     "half",    1, 1, ga_call_cast, GA_FLOAT16},
    {{MAKING, "Convert to bfloat16", "bfloat16(%1)"}, "bfloat16", 1, 1, ga_call_cast, GA_BFLOAT16},
    {{MAKING, "Complex from two parts", "complex(%1, %2)"}, "complex", 1, 2, ga_call_complex, 0},
};
// clang-format on

const ga_operation *ga_operation_at(size_t index)
{
    return index < GA_COUNT(table) ? &table[index].menu : NULL;
}

const ga_builtin *ga_builtin_at(size_t index)
{
    return index < GA_COUNT(table) ? &table[index] : NULL;
}

const ga_builtin *ga_builtin_find(const char *name)
{
    for (size_t i = 0; i < GA_COUNT(table); i++)
        if (table[i].name && strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

bool ga_constant_find(const char *name, ga_scalar *value)
{
    static const struct {
        const char *name;
        ga_scalar value;
    } constants[] = {{"pi", {M_PI, 0}}, {"Inf", {INFINITY, 0}}, {"inf", {INFINITY, 0}},
                     {"NaN", {NAN, 0}}, {"nan", {NAN, 0}},      {"i", {0, 1}},
                     {"j", {0, 1}}};
    for (size_t i = 0; i < GA_COUNT(constants); i++) {
        if (strcmp(constants[i].name, name) == 0) {
            *value = constants[i].value;
            return true;
        }
    }
    return false;
}

ga_status ga_name_check(const char *name, ga_error *error)
{
    const size_t length = ga_name_length(name);
    if (length == 0 || name[length] != '\0')
        return ga_fail(error, GA_BAD_INPUT,
                       "'%s' cannot name a matrix. A name is a letter followed by letters, digits "
                       "or underscores.",
                       name);
    if (length >= GA_NAME_SIZE)
        return ga_fail(error, GA_BAD_INPUT, "A name has at most %d characters.", GA_NAME_SIZE - 1);
    /* As in MATLAB, a matrix may hide a function or a constant, so a new one breaks no old name. */
    if (strcmp(name, "end") == 0)
        return ga_fail(error, GA_BAD_INPUT,
                       "'%s' has a meaning in expressions, so it cannot name a matrix.", name);
    return GA_OK;
}
