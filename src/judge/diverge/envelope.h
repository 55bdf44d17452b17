/* How far a right backend may be from the reference after several ops, whose intermediates it does
 * not show. No useful bound holds for every program, so this one is sampled: the program runs again
 * and again with every rounded result moved, at random, by about as much as that op may be off. */
#ifndef HLO_JUDGE_DIVERGE_ENVELOPE_H
#define HLO_JUDGE_DIVERGE_ENVELOPE_H

#include "judge/case/case.h"

typedef struct {
    const hloref_context *context;
    const hloref_function *function;
    hlo_value *const *inputs, *const *golden;
    hlo_tolerance tolerance;
    bool moves_inputs; /* by an ULP: the backend may have used them before they were rounded */
    uint64_t steps;    /* of the undisturbed run; 0 at first */
} hlo_envelope;

/* Widens each result's allowance (allowance.h) to twice what two more runs deviate by. They make
 * opposite moves, so that a comparison that rounding can tip is tipped by one of them. */
hloref_error *hlo_envelope_sample(hlo_envelope *envelope, uint64_t seed, hlo_value *allowances[]);

#endif
