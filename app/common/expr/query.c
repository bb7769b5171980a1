#include "expr/query.h"

#include "core/dtype.h"

int ga_output_shapes(const ga_query *query, ga_shape result, ga_shape shapes[GA_MAX_OUTPUTS])
{
    const ga_dtype wide = ga_dtype_wide(result.dtype);
    const int64_t rows = query->sample.count > 0 ? query->sample.count : result.rows;
    shapes[GA_REFERENCE_VALUE] = (ga_shape){rows, result.cols, ga_reference_dtype(result.dtype)};
    shapes[GA_REFERENCE_FACTS] = (ga_shape){1, sizeof(ga_facts) / sizeof(double), GA_FLOAT64};
    shapes[GA_REFERENCE_ALLOWED] = (ga_shape){rows, result.cols, GA_FLOAT64};
    shapes[GA_REFERENCE_REMAINDER] = shapes[GA_REFERENCE_VALUE];
    if (query->kind == GA_REFERENCE)
        return result.dtype == wide ? GA_REFERENCE_REMAINDER + 1 : GA_REFERENCE_REMAINDER;
    const bool gives_facts = query->kind == GA_TRACE || query->kind == GA_FACTOR_TEST;
    shapes[0] = query->kind == GA_PROJECTION ? (ga_shape){result.rows, 1, wide}
                : gives_facts                ? (ga_shape){1, 1, wide}
                                             : result;
    return query->kind == GA_RESIDUAL || gives_facts ? 2 : 1;
}
