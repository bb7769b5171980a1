/* Which variables a routine may still read. A value that none may read need not be stored, and its
 * memory can go. */
#include "script/code.h"

#include <string.h>

static void set(uint64_t *bits, int32_t slot)
{
    bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

/* Turns what is live after an instruction into what is live before it. */
static void step_back(const ga_script *script, const ga_routine *routine, const ga_bytecode *code,
                      uint64_t *bits)
{
    const ga_opcode op = code->op;
    if (op == GA_DO_STORE || op == GA_DO_PART)
        bits[code->a / 64] &= ~((uint64_t)1 << code->a % 64);
    else if (op == GA_DO_NAME || op == GA_DO_OPEN || op == GA_DO_SHOW || op == GA_DO_EXISTS)
        set(bits, code->a);
    else if (op == GA_DO_PASS)
        set(bits, code->b + 1);
    for (int32_t i = 0; op == GA_DO_RETURN && i < routine->result_count; i++)
        set(bits, routine->results[i]);
    const ga_routine *inner = op == GA_DO_CLOSURE ? script->routines[code->a] : NULL;
    for (int32_t i = 0; inner && i < inner->slot_count; i++)
        if (inner->slots[i].outer >= 0)
            set(bits, inner->slots[i].outer);
}

static bool jumps(ga_opcode op)
{
    return op == GA_DO_JUMP || op == GA_DO_LOOP || op == GA_DO_UNLESS || op == GA_DO_PASS ||
           op == GA_DO_DECIDE;
}

static void set_outputs(const ga_routine *routine, uint64_t *bits)
{
    for (int32_t i = 0; i < routine->slot_count; i++)
        if (routine->slots[i].is_output)
            set(bits, i);
}

bool ga_find_liveness(const ga_script *script, ga_routine *routine, bool reads_outputs)
{
    free(routine->live);
    const size_t words = (size_t)ga_ceil_div(routine->slot_count, 64);
    const size_t all = ((size_t)routine->count + 1) * words;
    uint64_t *before = calloc(all + 1, sizeof *before);
    uint64_t *after = routine->live = before ? calloc(all + 1, sizeof *after) : NULL;
    if (after && reads_outputs)
        set_outputs(routine, before + all - words);
    for (bool has_grown = after; has_grown;) {
        has_grown = false;
        for (size_t at = (size_t)routine->count; at-- > 0;) {
            const ga_bytecode *code = &routine->code[at];
            const ga_opcode op = code->op;
            const bool goes_on = op != GA_DO_JUMP && op != GA_DO_LOOP && op != GA_DO_RETURN;
            for (size_t w = 0; w < words; w++) {
                const uint64_t bits = (goes_on ? before[(at + 1) * words + w] : 0) |
                                      (jumps(op) ? before[(size_t)code->a * words + w] : 0);
                has_grown |= bits != after[at * words + w];
                before[at * words + w] = after[at * words + w] = bits;
            }
            step_back(script, routine, code, before + at * words);
            if (reads_outputs && op == GA_DO_RETURN)
                set_outputs(routine, before + at * words);
        }
    }
    if (after)
        memcpy(after + all - words, before, words * sizeof *after);
    free(before);
    return after;
}
