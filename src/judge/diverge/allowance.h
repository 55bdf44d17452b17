/* How far a right backend may be from one op's reference value, beyond the user's bounds.
 *
 * An allowance is a row-major f64 tensor of the result's shape, and NULL allows nothing. Infinity
 * allows any value. */
#ifndef HLO_JUDGE_DIVERGE_ALLOWANCE_H
#define HLO_JUDGE_DIVERGE_ALLOWANCE_H

#include "exec/execute.h"

/* Where the values of a function are. `step` may be NULL; its operands may have left `slots`. */
typedef struct {
    hlo_value *const *slots;
    const hlo_step *step;
} hlo_known_values;

hlo_value *hlo_known_value(hlo_known_values known, const hlo_ssa *value);

/* The gap between 1 and the next float, or complex number's part. */
double hlo_epsilon(hlo_element element);
/* Of one stored float or complex number. */
double hlo_modulus(hlo_element element, const char *value);
/* Is infinite for integers that differ, and for an infinity or a NaN that is not matched. */
double hlo_distance(hlo_element element, const char *a, const char *b);

hloref_error *hlo_allowance_create(hlo_heap *heap, const hlo_value *like, hlo_value **out_zeros);

/* For an op that adds or multiplies in an order of its choice, bounds the error of every order.
 * Fills one place for each result; any other op leaves them alone. */
hloref_error *hlo_allow_any_order(const hloref_context *context, const hlo_op *op,
                                  hlo_known_values known, hlo_value *out_allowances[]);

/* Allows anything where the specification leaves a result open, as for a division by zero. */
hloref_error *hlo_allow_unspecified(const hloref_context *context, const hlo_op *op,
                                    hlo_known_values known, const hlo_value *result,
                                    hlo_value **allowance);

/* Whether the op's algorithm is the backend's choice, so that only the error relative to the
 * largest element of a result can be small: FFT, factorisations, batch normalisation. */
bool hlo_is_accurate_in_norm(const hlo_op *op);
hloref_error *hlo_allow_in_norm(hlo_heap *heap, const hlo_op *op, const hlo_value *first_operand,
                                const hlo_value *result, hlo_value **out_allowance);

#endif
