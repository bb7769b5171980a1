/* A template. REAL: float or double. F: adds libm's suffix to a name. OWN: names a function
 * of this file. */

static inline REAL complex OWN(multiply)(REAL complex x, REAL complex y)
{
    return __builtin_complex(F(creal)(x) * F(creal)(y) - F(cimag)(x) * F(cimag)(y),
                             F(creal)(x) * F(cimag)(y) + F(cimag)(x) * F(creal)(y));
}

static inline REAL OWN(division_scale)(REAL complex z)
{
    const bool is_single = sizeof(REAL) == 4;
    const REAL size = F(fabs)(F(creal)(z)) / 2 + F(fabs)(F(cimag)(z)) / 2;
    if (size > (REAL)(is_single ? 0x1p125 : 0x1p1021))
        return (REAL)0.5;
    return size < (REAL)(is_single ? 0x1p-100 : 0x1p-960) ? (REAL)0x1p60 : 1;
}

/* Smith's method. Its sums may be twice as large as their terms, so parts near the largest number
 * are halved first. Parts near the least are raised, or their products would lose digits. */
static inline REAL complex OWN(divide)(REAL complex x, REAL complex y)
{
    if (F(cimag)(y) == 0)
        return __builtin_complex(F(creal)(x) / F(creal)(y), F(cimag)(x) / F(creal)(y));
    const REAL x_scale = OWN(division_scale)(x);
    const REAL y_scale = OWN(division_scale)(y);
    const REAL a = F(creal)(x) * x_scale;
    const REAL b = F(cimag)(x) * x_scale;
    const REAL c = F(creal)(y) * y_scale;
    const REAL d = F(cimag)(y) * y_scale;
    const bool by_real = F(fabs)(c) >= F(fabs)(d);
    const REAL ratio = by_real ? d / c : c / d;
    const REAL size = by_real ? c + d * ratio : c * ratio + d;
    const REAL back = y_scale / x_scale;
    return by_real
               ? __builtin_complex((a + b * ratio) / size * back, (b - a * ratio) / size * back)
               : __builtin_complex((a * ratio + b) / size * back, (b * ratio - a) / size * back);
}

/* Small whole powers are products, so that (1+2i)^3 is exact. */
static inline REAL complex OWN(power)(REAL complex x, REAL complex y)
{
    const REAL n = F(creal)(y);
    if (F(cimag)(y) != 0 || n != F(floor)(n) || F(fabs)(n) > 1024)
        return x == 0 && n > 0 ? 0 : F(cexp)(OWN(multiply)(y, F(clog)(x)));
    if (n < 0)
        x = OWN(divide)(1, x);
    REAL complex result = 1;
    for (int bits = (int)F(fabs)(n); bits > 0; bits /= 2) {
        if (bits % 2)
            result = OWN(multiply)(result, x);
        x = OWN(multiply)(x, x);
    }
    return result;
}

#undef REAL
#undef OWN
#undef F
