#include "core/printing.h"

#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"

#include <math.h>

enum { MOST_DIGITS = 17 };

static int leading_place(double value)
{
    return (int)floor(log10(fabs(value)));
}

static bool reads_back(double value, ga_dtype dtype, int digits)
{
    char text[GA_NUMBER_SIZE];
    double back = 0;
    ga_number_parse(text, ga_number_format(value, false, digits, text), '.', &back);
    return (ga_dtype_is_integer(dtype) ? back : ga_round_to_type(dtype, (ga_scalar){back, 0}).re) ==
           value;
}

ga_printing ga_printing_of(const ga_matrix *matrix)
{
    ga_printing printing = {0, 0};
    if (!matrix || !matrix->is_from_text)
        return printing;
    const ga_dtype part = ga_dtype_real(matrix->dtype);
    const int64_t count = (int64_t)(ga_matrix_bytes(matrix) / ga_dtype_size(part));
    int last_place = 0;
    for (int64_t i = 0; i < count && printing.digits < MOST_DIGITS; i++) {
        const double number = ga_cell_load(matrix->cells, part, i).re;
        if (number == 0 || !isfinite(number))
            continue;
        /* Only a number that needs more digits than both formats give it so far says anything. */
        const int place = leading_place(number);
        int digits = (int)ga_max(1, ga_min(printing.digits, place - last_place + 1));
        while (digits < MOST_DIGITS && !reads_back(number, part, digits))
            digits++;
        printing.digits = (int)ga_max(printing.digits, digits);
        last_place = (int)ga_min(last_place, place - digits + 1);
    }
    if (part == GA_INT64 && printing.digits >= MOST_DIGITS - 1) /* these are written in full */
        return (ga_printing){0, 0};
    /* With all the digits that float64 has, nothing was lost. */
    if (printing.digits > 0 && printing.digits < MOST_DIGITS)
        printing.quantum = pow(10, last_place);
    return printing;
}

double ga_printing_slack(ga_printing printing, double value)
{
    if (printing.digits == 0 || value == 0 || !isfinite(value))
        return printing.quantum / 2;
    return fmax(printing.quantum, pow(10, leading_place(value) - printing.digits + 1)) / 2;
}
