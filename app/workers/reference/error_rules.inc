/* A template: the rules' formulas in one type. NUMBER: of the arguments. SIZE: of an error. WIDE:
 * of a value and a slope. F: adds the type to a name. */

// NOLINTBEGIN(bugprone-branch-clone,bugprone-narrowing-conversions): the rules serve every type
static inline WIDE F(value)(ga_op op, NUMBER x, NUMBER y)
{
    const bool is_complex = _Generic(x, long double complex : true, default : false);
#define VALUE(id, value, ...)                                                                      \
    case GA_OP_##id:                                                                               \
        return (WIDE)(value);
    switch (op) {
        GA_ERROR_RULES(VALUE)
    GA_CASES_WITHOUT_RULE:
        break;
    }
    return NAN;
}

/* Returns the curve. `at` has ex, ey and `relative`. */
static inline SIZE F(linearise)(ga_op op, NUMBER x, NUMBER y, NUMBER value, const SIZE at[3],
                                WIDE slopes[2], SIZE *slopes_effect)
{
    const bool is_complex = _Generic(x, long double complex : true, default : false);
    const SIZE ex = at[0];
    const SIZE ey = at[1];
    const SIZE relative = at[2];
    const SIZE size = magnitude(value);
    SIZE linear = 0;
#define LINEARISE(id, value, slope, second_slope, curve, ...)                                      \
    case GA_OP_##id:                                                                               \
        slopes[0] = ex > 0 ? (WIDE)(slope) : 0;                                                    \
        slopes[1] = ey > 0 ? (WIDE)(second_slope) : 0;                                             \
        *slopes_effect = linear = magnitude(slopes[0]) * ex + magnitude(slopes[1]) * ey;           \
        return curve;
    switch (op) {
        GA_ERROR_RULES(LINEARISE)
    GA_CASES_WITHOUT_RULE:
        break;
    }
    return NAN;
}
// NOLINTEND(bugprone-branch-clone,bugprone-narrowing-conversions)

#undef NUMBER
#undef SIZE
#undef WIDE
#undef F
