/* A template. WHOLE: an integer type, from LOWEST to LARGEST. WIDE: one of twice its bits or more.
 * OWN: adds the type's suffix to a name. WHOLE_ATTRIBUTES: for each loop. */

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
/* `value` is a whole number, which is worked out from x and y in the type `Wide`. */
#define SATURATING_LOOP(name, arguments, Wide, X, value)                                           \
    static inline WHOLE OWN(name##_cell)(Wide x, Wide y, int *saturated)                           \
    {                                                                                              \
        (void)x, (void)y;                                                                          \
        const __typeof__((value) + x) exact = (value);                                             \
        const __typeof__(exact) held = exact > LARGEST  ? LARGEST                                  \
                                       : exact < LOWEST ? LOWEST                                   \
                                                        : exact;                                   \
        *saturated |= held != exact;                                                               \
        return (WHOLE)held;                                                                        \
    }                                                                                              \
    MAP_LOOP(WHOLE_ATTRIBUTES, OWN(name), arguments, WHOLE, X, X,                                  \
             OWN(name##_cell)(x, y, &saturated))

/* Adding just under a half and dropping the fraction rounds as round does, and vectorises. */
#define ROUNDING_LOOP(name, X)                                                                     \
    static inline WHOLE OWN(name##_cell)(double x, int *saturated)                                 \
    {                                                                                              \
        const double moved = x + copysign(0x1.FFFFFFFFFFFFFp-2, x);                                \
        const bool is_above = moved >= (double)LARGEST + 1;                                        \
        const bool is_below = (moved <= (double)LOWEST - 1) & (moved < LOWEST);                    \
        const double most =                                                                        \
            sizeof(WHOLE) < sizeof(double) ? (double)LARGEST : 0x1.FFFFFFFFFFFFFp62;               \
        const double raised = moved > LOWEST ? moved : LOWEST;                                     \
        const __typeof__(+(WHOLE)0) whole = raised < most ? raised : most; /* an int or wider */   \
        *saturated |= is_above | is_below;                                                         \
        return sizeof(WHOLE) == sizeof(double) && is_above ? LARGEST : (WHOLE)(whole & -(x == x)); \
    }                                                                                              \
    MAP_LOOP(WHOLE_ATTRIBUTES, OWN(name), 1, WHOLE, X, X, OWN(name##_cell)(x, &saturated))
// NOLINTEND(bugprone-macro-parentheses)

#define WHOLE_LOOP(id, name, title, arguments, signature, flags, real, complex_value, whole, cuda) \
    SATURATING_LOOP(whole_##id, arguments, WIDE, WHOLE, whole)
GA_OP_ROWS(WHOLE_LOOP)

ROUNDING_LOOP(from_single, float)
ROUNDING_LOOP(from_double, double)
SATURATING_LOOP(from_uint8, 1, WIDE, uint8_t, x)
SATURATING_LOOP(from_int32, 1, WIDE, int32_t, x)
SATURATING_LOOP(from_int64, 1, ga_wide, int64_t, x)
MAP_LOOP(LOOP_ATTRIBUTES, OWN(to_single), 1, float, WHOLE, WHOLE, (float)x)
MAP_LOOP(LOOP_ATTRIBUTES, OWN(to_double), 1, double, WHOLE, WHOLE, (double)x)

#undef SATURATING_LOOP
#undef ROUNDING_LOOP
#undef WHOLE_LOOP
#undef WHOLE
#undef LOWEST
#undef LARGEST
#undef WIDE
#undef OWN
#undef WHOLE_ATTRIBUTES
