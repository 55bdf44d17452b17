/* The exact sum of any number of doubles, and of products of two, in fixed point. */
#ifndef HLO_NUMERIC_EXACT_SUM_H
#define HLO_NUMERIC_EXACT_SUM_H

#include <stdbool.h>
#include <stdint.h>

/* Digits of 32 bits: the 4,196 bits of a product's range, and over 64 for carries. */
enum { HLO_EXACT_SUM_DIGITS = 135 };

/* All zeros is the empty sum. */
typedef struct {
    int64_t digits[HLO_EXACT_SUM_DIGITS];
    int32_t uncarried_count;
    /* Only digits from HLO_EXACT_SUM_DIGITS - `reach` up to `end` are in use. */
    int reach, end;
    double not_finite; /* the sum of such terms */
    bool has_plus;     /* some term's sign is clear */
} hlo_exact_sum;

void hlo_exact_sum_add(hlo_exact_sum *sum, double term);
/* The product is not rounded, and neither overflows nor underflows. */
void hlo_exact_sum_add_product(hlo_exact_sum *sum, double a, double b);

/* Rounds to nearest, or else to odd: rounding that to 51 bits or fewer gives what rounding the sum
 * would. An exact zero is positive, unless every term is -0. A NaN is the positive quiet one. */
double hlo_exact_sum_round(const hlo_exact_sum *sum, bool to_odd);

#endif
