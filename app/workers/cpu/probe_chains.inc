/* Independent chains of multiply-adds, as many as keep the vector units busy from registers.
 * Define CHAINS (the function's name), REAL and MULTIPLY_ADD before including this. */

/* Returns the operations done. `vector_bytes` and `has_fma` must be constants. */
static inline __attribute__((always_inline)) double CHAINS(size_t vector_bytes, bool has_fma)
{
    const size_t count = CHAIN_VECTORS * vector_bytes / sizeof(REAL);
    volatile REAL opaque = 1; /* keeps the compiler from working out or dropping the loop */
    const REAL factor = -opaque;
    const REAL term = opaque;
    REAL chains[CHAIN_VECTORS * WIDEST_VECTOR / sizeof(REAL)];
    for (size_t i = 0; i < count; i++)
        chains[i] = (REAL)i;
    for (int round = 0; round < CHAIN_ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            chains[i] = has_fma ? MULTIPLY_ADD(chains[i], factor, term) : chains[i] * factor + term;
    for (size_t i = 0; i < count; i++)
        opaque = chains[i];
    return 2.0 * CHAIN_ROUNDS * (double)count;
}

#undef CHAINS
#undef REAL
#undef MULTIPLY_ADD
