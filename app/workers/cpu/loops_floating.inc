/* A template. REAL: float or double. MAKE: joins two parts. F: adds libm's suffix to a name. */

#define REAL_LOOP(name, value) MAP_LOOP(LOOP_ATTRIBUTES, F(real_##name), REAL, REAL, REAL, value)
#define Z REAL complex
#define Z_LOOP(name, value) MAP_LOOP(, F(z_##name), Z, Z, Z, value)

REAL_LOOP(negate, -x)
REAL_LOOP(abs, F(fabs)(x))
REAL_LOOP(sqrt, F(sqrt)(x))
REAL_LOOP(exp, F(exp)(x))
REAL_LOOP(log, F(log)(x))
REAL_LOOP(sin, F(sin)(x))
REAL_LOOP(cos, F(cos)(x))
REAL_LOOP(tan, F(tan)(x))
REAL_LOOP(tanh, F(tanh)(x))
REAL_LOOP(imag, 0)
REAL_LOOP(add, x + y)
REAL_LOOP(subtract, x - y)
REAL_LOOP(multiply, (x) * (y))
REAL_LOOP(divide, x / y)
REAL_LOOP(power, F(pow)(x, y))
REAL_LOOP(min, SMALLER(x, y))
REAL_LOOP(max, LARGER(x, y))
MAP_LOOP(LOOP_ATTRIBUTES, F(real_from_int), REAL, int32_t, int32_t, (REAL)x)
MAP_LOOP(, F(real_complex), Z, REAL, REAL, MAKE(x, y))

Z_LOOP(negate, -x)
Z_LOOP(sqrt, F(csqrt)(x))
Z_LOOP(exp, F(cexp)(x))
Z_LOOP(log, F(clog)(x))
Z_LOOP(sin, F(csin)(x))
Z_LOOP(cos, F(ccos)(x))
Z_LOOP(tan, F(ctan)(x))
Z_LOOP(tanh, F(ctanh)(x))
Z_LOOP(conj, F(conj)(x))
Z_LOOP(add, x + y)
Z_LOOP(subtract, x - y)
Z_LOOP(multiply, F(ga_multiply)(x, y))
Z_LOOP(divide, F(ga_divide)(x, y))
Z_LOOP(power, F(ga_power)(x, y))
Z_LOOP(min, ga_complex_beats(y, x, false) ? y : x)
Z_LOOP(max, ga_complex_beats(y, x, true) ? y : x)
MAP_LOOP(, F(z_abs), REAL, Z, Z, F(cabs)(x))
MAP_LOOP(, F(z_real), REAL, Z, Z, F(creal)(x))
MAP_LOOP(, F(z_imag), REAL, Z, Z, F(cimag)(x))
MAP_LOOP(, F(z_scale), Z, Z, REAL, MAKE(F(creal)(x) * y, F(cimag)(x) * y))
MAP_LOOP(, F(z_unscale), Z, Z, REAL, MAKE(F(creal)(x) / y, F(cimag)(x) / y))
MAP_LOOP(, F(z_from_single), Z, float, float, MAKE(x, 0))
MAP_LOOP(, F(z_from_double), Z, double, double, MAKE(x, 0))

FOLD_LOOP(F(fold_sum), REAL, x + y * scale)
FOLD_LOOP(F(fold_min), REAL, SMALLER(x, y))
FOLD_LOOP(F(fold_max), REAL, LARGER(x, y))
FOLD_LOOP(F(fold_squares), REAL, x + (y * scale) * (y * scale))

#undef REAL_LOOP
#undef Z_LOOP
#undef Z
#undef REAL
#undef MAKE
#undef F
