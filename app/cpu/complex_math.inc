/* A template. REAL: float or double. MAKE: joins two parts. F: adds libm's suffix to a name. */

static inline REAL complex F(ga_multiply)(REAL complex x, REAL complex y)
{
    return MAKE(F(creal)(x) * F(creal)(y) - F(cimag)(x) * F(cimag)(y),
                F(creal)(x) * F(cimag)(y) + F(cimag)(x) * F(creal)(y));
}

/* Smith's method, which does not overflow where the quotient would not. */
static inline REAL complex F(ga_divide)(REAL complex x, REAL complex y)
{
    const REAL a = F(creal)(x);
    const REAL b = F(cimag)(x);
    const REAL c = F(creal)(y);
    const REAL d = F(cimag)(y);
    if (d == 0)
        return MAKE(a / c, b / c);
    const bool by_real = F(fabs)(c) >= F(fabs)(d);
    const REAL ratio = by_real ? d / c : c / d;
    const REAL size = by_real ? c + d * ratio : c * ratio + d;
    return by_real ? MAKE((a + b * ratio) / size, (b - a * ratio) / size)
                   : MAKE((a * ratio + b) / size, (b * ratio - a) / size);
}

/* Small whole powers are products, so that (1+2i)^3 is exact. */
static inline REAL complex F(ga_power)(REAL complex x, REAL complex y)
{
    const REAL n = F(creal)(y);
    if (F(cimag)(y) != 0 || n != F(floor)(n) || F(fabs)(n) > 1024)
        return x == 0 && n > 0 ? 0 : F(cexp)(F(ga_multiply)(y, F(clog)(x)));
    if (n < 0)
        x = F(ga_divide)(1, x);
    REAL complex result = 1;
    for (int bits = (int)F(fabs)(n); bits > 0; bits /= 2) {
        if (bits % 2)
            result = F(ga_multiply)(result, x);
        x = F(ga_multiply)(x, x);
    }
    return result;
}

#undef REAL
#undef MAKE
#undef F
