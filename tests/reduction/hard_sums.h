/* Terms whose sums are hard to round, and the exact sums, from MPFR. */
#ifndef HLO_TESTS_REDUCTION_HARD_SUMS_H
#define HLO_TESTS_REDUCTION_HARD_SUMS_H

#include <mpfr.h>

#include "tests/reduction/trials.h"

/* A float or complex type. */
hlo_element random_summed_element(uint64_t *seed);

/* Each part of a complex element is summed by itself. */
int part_count(const hlo_value *tensor);
double part_at(const hlo_value *tensor, int64_t position, int part);
void set_part(hlo_value *tensor, int64_t position, int part, double number);

enum {
    ORDINARY_TERMS,
    WIDE_TERMS,
    CANCELLING_TERMS,
    TERMS_NEAR_A_TIE,
    FEW_TERMS,  /* of four magnitudes, so that any stretch of them may cancel or tie */
    HUGE_TERMS, /* which overflow on the way */
    TINY_TERMS,
    ZERO_TERMS,
    TERMS_NOT_FINITE,
    SUM_STYLES
};

/* Gives the terms of one sum. */
void make_terms(uint64_t *seed, int style, hlo_element element, double *out_terms, int64_t count);

/* The caller clears it. */
void start_exact_sum(mpfr_t sum, double first);
/* Rounds once. */
void set_exact_part(hlo_value *tensor, int64_t position, int part, const mpfr_t sum);

#endif
