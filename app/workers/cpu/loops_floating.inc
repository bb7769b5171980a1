/* A template. FLOAT: float or double. F: adds libm's suffix to a name. */

#define Z FLOAT complex
#define FLOATING_LOOPS(id, name, title, arguments, signature, flags, real, complex_value, ...)     \
    MAP_LOOP(LOOP_ATTRIBUTES, F(real_##id), arguments, REAL_OUT_##signature, FLOAT, FLOAT, real)   \
    MAP_LOOP(, F(complex_##id), arguments, COMPLEX_OUT_##signature, Z, SECOND_##signature,         \
             complex_value)
GA_OP_ROWS(FLOATING_LOOPS)

MAP_LOOP(, F(z_from_single), 1, Z, float, float, ga_complex((FLOAT)x, (FLOAT)0))
MAP_LOOP(, F(z_from_double), 1, Z, double, double, ga_complex((FLOAT)x, (FLOAT)0))

#undef FLOATING_LOOPS
#undef Z
#undef FLOAT
#undef F
