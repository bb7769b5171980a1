#ifndef GA_CORE_FORMAT_H
#define GA_CORE_FORMAT_H

#include "gpuarith.h"

/* Three significant digits, with no exponent from 0.001 up to a trillion: "0.0123", "2950". */
const char *ga_format_figure(double value, char text[GA_TEXT_SIZE]);
/* "1 cell", "1,048,576 cells"; without a noun, just the number. */
const char *ga_format_count(int64_t count, const char *noun, char text[GA_TEXT_SIZE]);

#endif
