/* The error of the ops that round many times, in an order or by a method of the backend's choice:
 * products, folds, transforms and factorisations. */
#ifndef HLO_JUDGE_BOUNDS_ALGORITHM_NOISE_H
#define HLO_JUDGE_BOUNDS_ALGORITHM_NOISE_H

#include "judge/bounds/noise.h"
#include "judge/bounds/scatter_targets.h"

bool hlo_rounds_many_times(const hlo_op *op);

/* How many terms go into one result of a step that still has its operands; at least 1. */
double hlo_count_terms(const hlo_step *step);

/* What the noise on such an op's results needs to know of its operands. */
typedef struct {
    hlo_noise noise;
    unsigned allowed;
    double terms;
    int64_t matrix_count; /* of an op that rotates */
    bool is_exact;        /* a sum, in every order */
    hlo_scatter_targets scatter;
} hlo_algorithm_noise;

/* Call one before the op runs, and the other after. Then free `scatter`, even after a failure. */
hloref_error *hlo_shake_operands(const hlo_step *step, hlo_algorithm_noise *state);
hloref_error *hlo_shake_results(const hlo_step *step, const hlo_algorithm_noise *state);

#endif
