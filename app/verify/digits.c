/* How a result was printed, as far as its values show: with a number of significant digits (%g, %e)
 * or of decimals (%f). Whichever is coarser for a value is allowed. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"
#include "verify/findings.h"

#include <math.h>

/* A few round numbers say little of the format, so no fewer digits than these are assumed. */
enum { FEWEST_DIGITS = 3, FEWEST_DIGITS_OF_FEW = 6, FEW_NUMBERS = 8, MOST_DIGITS = 17 };

static int leading_place(double value)
{
    return (int)floor(log10(fabs(value)));
}

static bool reads_back(double value, int digits)
{
    char text[GA_NUMBER_SIZE];
    double back = 0;
    ga_number_parse(text, ga_number_format(value, false, digits, text), '.', &back);
    return back == value;
}

ga_printing ga_printing_of(const ga_matrix *matrix)
{
    ga_printing printing = {0, 0};
    if (!matrix || !matrix->is_from_text)
        return printing;
    const double *numbers = matrix->cells;
    const int64_t count = (int64_t)(ga_matrix_bytes(matrix) / sizeof *numbers);
    int last_place = 0;
    for (int64_t i = 0; i < count; i++) {
        if (numbers[i] == 0 || !isfinite(numbers[i]))
            continue;
        /* Only a number that needs more digits than both formats give it so far says anything. */
        const int place = leading_place(numbers[i]);
        int digits = (int)ga_max(1, ga_min(printing.digits, place - last_place + 1));
        while (digits < MOST_DIGITS && !reads_back(numbers[i], digits))
            digits++;
        printing.digits = (int)ga_max(printing.digits, digits);
        last_place = (int)ga_min(last_place, place - digits + 1);
    }
    if (printing.digits == 0) /* zeros alone show no format */
        return printing;
    printing.digits =
        (int)ga_max(printing.digits, count < FEW_NUMBERS ? FEWEST_DIGITS_OF_FEW : FEWEST_DIGITS);
    printing.quantum = pow(10, last_place);
    return printing;
}

double ga_printing_slack(ga_printing printing, double value)
{
    if (printing.digits == 0 || value == 0 || !isfinite(value))
        return printing.quantum / 2;
    return fmax(printing.quantum, pow(10, leading_place(value) - printing.digits + 1)) / 2;
}
