/* The true values of the functions, from MPFR or Arb. */
#ifndef HLO_TESTS_ACCURACY_ORACLE_H
#define HLO_TESTS_ACCURACY_ORACLE_H

#include "tests/accuracy/functions.h"

/* The value to 64 bits, on the right side of every rounding boundary of `element`.
 * Sizes beyond 2^2000 and 2^-2000 are clamped, and NaN is positive.
 * Aborts if Arb cannot decide. */
long double oracle(const function *f, hlo_element element, operands in);

/* Rounds an oracle's value once. */
uint64_t round_to_element(hlo_element element, long double value);

/* The gap between the values of an IEEE `element` around `value`. */
long double ulp_at(hlo_element element, long double value);

#endif
