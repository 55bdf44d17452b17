/* Complex functions of finite operands. Each formula is written once (formulas.h) and evaluated in
 * three number systems, the cheapest first. A system declines when range or cancellation defeats
 * it, so a result that is given rounds correctly to f32, or is within 1/4 ULP before it is rounded
 * to f64.
 *
 * Doubles serve complex<f32> wherever their running error bound proves the rounding.
 * Double-double serves complex<f64> until a sum loses over 14 bits, a value leaves 2^-900 to 2^900,
 * or an angle exceeds 2^40. MPFR takes the rest, and doubles its precision while fewer than 70
 * bits, or than half of them, remain. Only log1p, expm1, logistic and pow have sums that can
 * cancel. */
#ifndef HLO_KERNELS_COMPLEX_FINITE_H
#define HLO_KERNELS_COMPLEX_FINITE_H

#include <stdbool.h>

typedef struct {
    double re, im;
} hlo_complex;

/* What each formula asks of its operands z and w is stated in formulas.h. */
typedef enum {
    HLO_FORMULA_MULTIPLY,
    HLO_FORMULA_DIVIDE,
    HLO_FORMULA_ABS,
    HLO_FORMULA_SIGN,
    HLO_FORMULA_SQRT,
    HLO_FORMULA_RSQRT,
    HLO_FORMULA_CBRT,
    HLO_FORMULA_EXP,
    HLO_FORMULA_EXPM1,
    HLO_FORMULA_LOGISTIC,
    HLO_FORMULA_SINH,
    HLO_FORMULA_COSH,
    HLO_FORMULA_TANH,
    HLO_FORMULA_LOG,
    HLO_FORMULA_LOG1P,
    HLO_FORMULA_ASIN_ACOS_KERNEL,
    HLO_FORMULA_ASIN,
    HLO_FORMULA_ACOS,
    HLO_FORMULA_ATANH,
    HLO_FORMULA_ATAN2,
    HLO_FORMULA_POW,
    HLO_FORMULA_COUNT
} hlo_formula;

/* For operands and results that are f32. Declines by giving a NaN. */
hlo_complex hlo_formula_in_double(hlo_formula formula, hlo_complex z, hlo_complex w);
/* Declines by giving a NaN. */
hlo_complex hlo_formula_in_double_double(hlo_formula formula, hlo_complex z, hlo_complex w);
/* The same for multiply, divide and abs of f64 operands of any size. Declines all other formulas.
 */
hlo_complex hlo_formula_rescaled(hlo_formula formula, hlo_complex z, hlo_complex w);
/* Never declines. */
hlo_complex hlo_formula_in_mpfr(hlo_formula formula, hlo_complex z, hlo_complex w, bool is_f32);

#endif
