/* A template. REAL: float or double. BITS: an unsigned type of its size, whose FRACTION_BITS lowest
 * are its fraction. LOG_TERMS, ANGLE_TERMS: of the series. F: adds libm's suffix to a name. */

GA_EVERYWHERE REAL F(ga_from_bits)(BITS bits)
{
    REAL number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

GA_EVERYWHERE BITS F(ga_to_bits)(REAL number)
{
    BITS bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Strictly between 0 and 1. */
GA_EVERYWHERE REAL F(ga_uniform)(uint64_t bits)
{
    const BITS one = F(ga_to_bits)(1);
    return F(ga_from_bits)(one | (BITS)(bits >> (64 - FRACTION_BITS))) - F(ga_from_bits)(one - 1);
}

/* Of a positive normal number, by the series of 2·atanh. */
GA_EVERYWHERE REAL F(ga_series_log)(REAL x)
{
    const BITS bits = F(ga_to_bits)(x) + F(ga_to_bits)(1) - F(ga_to_bits)((REAL)M_SQRT1_2);
    const BITS fraction = bits & (((BITS)1 << FRACTION_BITS) - 1);
    const int exponent = (int)(bits >> FRACTION_BITS) - (int)(F(ga_to_bits)(1) >> FRACTION_BITS);
    const REAL near_one = F(ga_from_bits)(fraction + F(ga_to_bits)((REAL)M_SQRT1_2));
    const REAL s = (near_one - 1) / (near_one + 1);
    REAL sum = 0;
    for (int term = LOG_TERMS - 1; term >= 0; term--)
        sum = F(fma)(sum, s * s, (REAL)(2.0 / (2 * term + 1)));
    return F(fma)((REAL)exponent, (REAL)M_LN2, s * sum);
}

/* Cells 2·pair and 2·pair + 1, by Box and Muller's transform. The angle is drawn within a quarter
 * turn, where its series are short, and two more bits say which quarter. */
GA_EVERYWHERE void F(ga_normals)(uint64_t key, uint64_t pair, REAL *first, REAL *second)
{
    const uint64_t for_radius = ga_random_bits(key, 2 * pair);
    const uint64_t for_angle = ga_random_bits(key, 2 * pair + 1);
    /* 23 bits would cut the tails off at 5.8 deviations. */
    const REAL chance =
        sizeof(REAL) == 8 ? F(ga_uniform)(for_radius)
                          : F(fma)((REAL)(int32_t)(for_radius >> 33), (REAL)0x1p-31, (REAL)0x1p-32);
    const REAL radius = F(sqrt)(-2 * F(ga_series_log)(chance));
    const REAL angle = F(fma)(F(ga_uniform)(for_angle), (REAL)M_PI_2, (REAL)-M_PI_4);
    REAL cosine = 1;
    REAL sine = 1;
    for (int n = 2 * ANGLE_TERMS; n > 0; n -= 2) {
        cosine = F(fma)(cosine, angle * angle * (REAL)(-1.0 / (n * (n - 1))), (REAL)1);
        sine = F(fma)(sine, angle * angle * (REAL)(-1.0 / (n * (n + 1))), (REAL)1);
    }
    sine *= angle;
    const REAL signed_radius = for_angle & 1 ? -radius : radius;
    *first = signed_radius * (for_angle & 2 ? sine : cosine);
    *second = signed_radius * (for_angle & 2 ? cosine : sine);
}

#undef REAL
#undef BITS
#undef FRACTION_BITS
#undef LOG_TERMS
#undef ANGLE_TERMS
#undef F
