/* How far one element is from its golden value, in what way, and whether it passes. */
#ifndef HLO_JUDGE_COMPARE_ELEMENT_ERROR_H
#define HLO_JUDGE_COMPARE_ELEMENT_ERROR_H

#include "judge/case/case.h"

/* From the mildest to the gravest. A complex number has the graver kind of its two parts. */
typedef enum {
    HLO_NO_DIFFERENCE, /* the same bits, or two NaNs */
    HLO_SIGN_OF_ZERO,
    HLO_ROUNDING,       /* within the tolerance, or right in half the bits of the significand */
    HLO_FLUSHED_RESULT, /* zero for a subnormal */
    HLO_FLUSHED_INPUT,  /* right if subnormal inputs were zero; one element alone cannot tell */
    HLO_GROSS_ERROR,    /* also any wrong integer */
    HLO_INFINITY_MISMATCH,
    HLO_NAN_MISMATCH,
    HLO_DIFFERENCE_KINDS
} hlo_difference_kind;

typedef struct {
    const char *key;   /* in JSON */
    const char *words; /* in text */
} hlo_difference_name;

extern const hlo_difference_name hlo_difference_names[HLO_DIFFERENCE_KINDS];

typedef struct {
    /* Steps in the type, of the worse part; of integers, their difference. */
    uint64_t ulps;
    /* Moduli, at most DBL_MAX. `relative` is NaN if the golden value is zero. */
    double absolute, relative;
    /* An infinity or a NaN is unmatched: `ulps` is UINT64_MAX, and the other two are NaN. */
    bool is_unmeasurable;
    bool has_wrong_zero; /* a zero of the other sign, in either part */
    bool passes;
    double over_bound; /* the error over the element's own bound, if it has one; else 0 */
    hlo_difference_kind kind;
} hlo_element_error;

/* A float passes if it is within the ULP bound, or within atol + rtol * |golden|. Of a complex
 * number, the first bounds each part and the second the modulus of the error. The zeros are equal,
 * a NaN matches only a NaN, and an infinity only itself. Integers must be equal. */
hlo_element_error hlo_measure_error(hlo_element element, const char *actual, const char *golden,
                                    const hlo_tolerance *tolerance);

/* The same under the error model: an element passes if the modulus of its error is within `bound`.
 */
hlo_element_error hlo_measure_against_bound(hlo_element element, const char *actual,
                                            const char *golden, double bound);

/* `element` is a real float type. */
bool hlo_is_subnormal(hlo_element element, uint64_t bits);

#endif
