/* A template. T: the cell type. REAL: its real part's. L: names a routine, and ORTHOGONAL and
 * SYMMETRIC those that differ for complex cells. IF_COMPLEX: arguments that only these have. */

// clang-format off
/* With a `size` of -1, it only puts the sizes that it wants at the start of each array. */
static int F(call)(ga_dense_call *c, T *work, int size, scratch *more)
{
    const char *job = c->has_vectors ? "V" : "N";
    const char *part = !c->has_vectors ? "N" : c->count > c->cols ? "A" : "S";
    const char *adjoint = IF_REAL("T") IF_COMPLEX("C");
    const int *m = &c->rows;
    const int *n = &c->cols;
    IF_COMPLEX(REAL *reals = more->reals;)
    int info = 0;
    switch (c->routine) {
    case GA_GETRF:
        if (size > 0)
            L(getrf)(m, n, c->a, m, more->integers, &info);
        return 0;
    case GA_POTRF:
        if (size > 0)
            L(potrf)("L", n, c->a, m, &info);
        /* OpenBLAS takes NaN for positive. */
        for (int i = 0; size > 0 && i < (info > 0 ? info : *n); i++)
            if (isnan(creal(((T *)c->a)[(size_t)i * *m + i])))
                return i + 1;
        return info;
    case GA_GEQRF:
        L(geqrf)(m, n, c->a, m, c->values, work, &size, &info);
        return 0;
    case GA_GEQP3:
        L(geqp3)(m, n, c->a, m, more->integers, c->values, work, &size, IF_COMPLEX(reals, ) &info);
        return 0;
    case GA_ORGQR:
        ORTHOGONAL(gqr)(m, n, &c->count, c->a, m, c->values, work, &size, &info);
        return 0;
    case GA_ORMQR:
    case GA_ORMQR_ADJOINT:
        ORTHOGONAL(mqr)("L", c->routine == GA_ORMQR ? "N" : adjoint, m, n, &c->count, c->a, m,
                        c->values, c->left, m, work, &size, &info);
        return 0;
    case GA_TRSM_ADJOINT:
        if (size > 0)
            L(trtrs)("U", adjoint, "N", &c->count, n, c->a, m, c->left, m, &info);
        return 0;
    case GA_SYEVD:
        SYMMETRIC(evd)(job, "L", n, c->a, m, c->values, work, &size,
                       IF_COMPLEX(reals, &more->real_count, ) more->integers, &more->integer_count,
                       &info);
        return info;
    case GA_GEEV:
        L(geev)("N", job, n, c->a, m, c->values, IF_REAL((T *)c->values + *n, ) c->right, m,
                c->right, m, work, &size, IF_COMPLEX(reals, ) &info);
        return info;
    case GA_GESVD:
        c->is_adjoint = true;
        if (c->is_retry)
            L(gesvd)(part, part, m, n, c->a, m, c->values, c->left, m, c->right, n, work, &size,
                     IF_COMPLEX(reals, ) &info);
        else
            L(gesdd)(part, m, n, c->a, m, c->values, c->left, m, c->right, n, work, &size,
                     IF_COMPLEX(reals, ) more->integers, &info);
        return info;
    }
    return 0;
}
// clang-format on

static ga_status F(run)(ga_dense_call *c, scratch *more, ga_error *error)
{
    T wanted = 0;
    F(call)(c, &wanted, -1, more);
    /* A size in float32 may have been rounded down. */
    const double size = 1.001 * creal(wanted) + 1;
    if (size > INT32_MAX)
        return fail_too_large(error);
    T *work = malloc((size_t)size * sizeof(T));
    if (!work)
        return ga_fail_memory(error, size * sizeof(T));
    more->integers[0] = 0; /* which is a column that may be moved */
    c->info = F(call)(c, work, (int)size, more);
    free(work);
    return GA_OK;
}

#undef T
#undef REAL
#undef L
#undef F
#undef ORTHOGONAL
#undef SYMMETRIC
