/* A template. T: the cell type. REAL: its real part's. L: names a routine. F: names a wrapper. */
#define IS_REAL _Generic((T)0, REAL : true, default : false)

/* LAPACK's own norm runs on one thread. */
static REAL F(one_norm)(int n, const T *a)
{
    double largest = 0;
#pragma omp parallel for schedule(static) reduction(max : largest) if (n > 256)
    for (int col = 0; col < n; col++) {
        double sum = 0;
        for (const T *cell = a + (size_t)col * n; cell < a + (size_t)(col + 1) * n; cell++)
            sum += IS_REAL ? fabs(creal(*cell)) : cabs(*cell);
        largest = fmax(largest, isnan(sum) ? INFINITY : sum);
    }
    return (REAL)largest;
}

static int F(factor)(int n, void *a, int *pivots, double *rcond)
{
    const REAL norm = rcond ? F(one_norm)(n, a) : INFINITY;
    int info = 0;
    L(getrf)(&n, &n, a, &n, pivots, &info);
    if (info != 0 || isinf(norm))
        return info;
    REAL estimate = 0;
    T *work = malloc(6 * (size_t)n * sizeof(T));
    if (!work)
        return -1;
    L(gecon)("1", &n, a, &n, &norm, &estimate, work, (void *)(work + 4 * (size_t)n), &info);
    free(work);
    *rcond = estimate;
    return 0;
}

static int F(solve)(int n, int sides, void *lu, int *pivots, void *b)
{
    int info = 0;
    L(getrs)("N", &n, &sides, lu, &n, pivots, b, &n, &info);
    return info;
}

/* gels scales all right-hand sides by their largest cell, so one infinity would spoil them all.
 * A side of NaN spoils only itself, provided that no infinity is left. */
static void F(replace_infinities)(T *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isinf(creal(cells[i])) || isinf(cimag(cells[i])))
            cells[i] = NAN;
}

static int F(fit)(int m, int n, int sides, void *a, void *b, bool adjoint, double *rcond)
{
    const char *op = !adjoint ? "N" : IS_REAL ? "T" : "C";
    int info = 0;
    int size = -1;
    T wanted = 0;
    L(gels)(op, &m, &n, &sides, a, &m, b, &m, &wanted, &size, &info);
    size = (int)fmin(1.01 * creal(wanted) + 4.0 * n, INT32_MAX);
    T *work = malloc((size_t)size * sizeof(T));
    if (!work)
        return -1;
    F(replace_infinities)(b, (size_t)m * sides);
    L(gels)(op, &m, &n, &sides, a, &m, b, &m, work, &size, &info);
    if (info == 0 && *(T *)a == 0) /* gels takes a matrix of zeros for solved */
        info = 1;
    REAL estimate = 0;
    if (info == 0 && rcond && isfinite(creal(((T *)a)[(size_t)(n - 1) * m + n - 1]))) {
        L(trcon)("1", "U", "N", &n, a, &m, &estimate, work, (void *)(work + 3 * (size_t)n), &info);
        *rcond = estimate;
    }
    free(work);
    return info;
}

#undef IS_REAL
#undef T
#undef REAL
#undef L
#undef F
