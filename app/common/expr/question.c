#include "expr/question.h"

#include "core/dtype.h"

int ga_output_shapes(const ga_question *question, ga_shape result, ga_shape shapes[GA_MAX_OUTPUTS])
{
    const ga_dtype wide = ga_dtype_wide(result.dtype);
    const int64_t rows = question->sample.count > 0 ? question->sample.count : result.rows;
    shapes[GA_REFERENCE_VALUE] = (ga_shape){rows, result.cols, wide};
    shapes[GA_REFERENCE_FACTS] = (ga_shape){1, sizeof(ga_facts) / sizeof(double), GA_FLOAT64};
    shapes[GA_REFERENCE_ALLOWED] = (ga_shape){rows, result.cols, GA_FLOAT64};
    shapes[GA_REFERENCE_REMAINDER] = shapes[GA_REFERENCE_VALUE];
    if (question->purpose == GA_REFERENCE)
        return result.dtype == wide ? GA_MAX_OUTPUTS : GA_MAX_OUTPUTS - 1;
    shapes[0] = question->purpose == GA_PROJECTION ? (ga_shape){result.rows, 1, wide}
                : question->purpose == GA_TRACE    ? (ga_shape){1, 1, wide}
                                                   : result;
    return question->purpose == GA_RESIDUAL || question->purpose == GA_TRACE ? 2 : 1;
}
