/* exp and log for the first pass, as pairs of f32. They reduce as exp_core.h and log_core.h do, but
 * with 32 entries, or 8 on AVX2. Most of their error is the rounding of the polynomial, which
 * shrinks with the square of the reduced argument r, so they hand that on for the rounding test. */
#ifndef HLO_KERNELS_ELEMENTARY_QUICK_CORES_H
#define HLO_KERNELS_ELEMENTARY_QUICK_CORES_H

#include "kernels/elementary/elementary_tables.h"
#include "kernels/elementary/first_pass.h"
#include "kernels/elementary/quick_lookup.h"

/* Within this, exp is a normal f32. */
#define QUICK_EXP_LIMIT 87.0F

/* Factors of r^2 in the errors. In units of 2^-25, exp has 2 for rounding r; 1 each for its square,
 * the polynomial, the two sums and the caller's next operation on the low part; and 0.3 for the
 * fit. log has 1 each for the square, the polynomial, the sum and that next operation, and 0.4 for
 * the fit. With 8 entries the roundings are up to 3% and 6% larger, and the fits are under 0.1. */
#define QUICK_EXP_ERROR (7.5F * 0x1p-25F)
#define QUICK_LOG_ERROR (4.5F * 0x1p-25F)

enum { QUICK_INDEX_SHIFT = FLT_MANT_DIG - 1 - QUICK_TABLE_BITS };
#define QUICK_EXPONENT_MASK (UINT32_MAX << (FLT_MANT_DIG - 1))

V_INLINE vf32 horner_f32(vf32 x, const float *coefficients, int count)
{
    vf32 sum = v_splat_f32(coefficients[count - 1]);
#pragma GCC unroll 8
    for (int i = count - 2; i >= 0; i--)
        sum = v_fma_f32(sum, x, v_splat_f32(coefficients[i]));
    return sum;
}

/* entry (1 + linear + curve) 2^floor(exponent) */
typedef struct {
    vf32 entry, linear, curve;
    vf32 exponent;
    vu32 steps;  /* the exponent times the table's size, in the low bits */
    vf32 square; /* r^2, at most 2^-13, or 2^-9 with 8 entries */
} quick_power;

/* exp(x + low) for |x| < QUICK_EXP_LIMIT and `low` within an ULP of x.
 * Relative error QUICK_EXP_ERROR r^2 + 2^-44 |x| + 2^-45. */
V_INLINE quick_power quick_exp_core(vf32 x, vf32 low)
{
    const vf32 shift = v_splat_f32(0x1.8p23F / QUICK_TABLE_SIZE);
    const vf32 shifted = v_fma_f32(x, v_splat_f32((float)M_LOG2E), shift);
    const vf32 exponent = shifted - shift;
    const vf32 linear = v_fma_f32(exponent, v_splat_f32(-quick_ln2[0]), x);
    enum { POWER, SHORTFALL };
    QUICK_ROW(row, quick_exp_rows, quick_exp_columns, (vu32)shifted);
    const vf32 rest = v_fma_f32(exponent, v_splat_f32(-quick_ln2[1]), row[SHORTFALL]) + low;
    const vf32 r = linear + rest;
    const vf32 square = r * r;
    const vf32 curve =
        v_fma_f32(square, horner_f32(r, quick_exp_terms, VM_COUNT(quick_exp_terms)), rest);
    return (quick_power){row[POWER], linear, curve, exponent, (vu32)shifted, square};
}

/* The margin of a rounding test. With 32 entries a constant `bound` fails seldom enough; with 8 the
 * margin follows the error, which is at most `factor` r^2 + 2^-36. */
V_INLINE vf32 quick_exp_margin(quick_power power, float bound, float factor)
{
    if (QUICK_TABLE_SIZE == 32)
        return v_splat_f32(bound);
    return v_fma_f32(power.square, v_splat_f32(factor), v_splat_f32(0x1p-36F));
}

/* y 2^floor(power.exponent), where both are normal. */
V_INLINE vf32 quick_scale(vf32 y, quick_power power)
{
#if defined(HLO_AVX512)
    return _mm512_scalef_ps(y, power.exponent);
#else
    return (vf32)((vu32)y + (power.steps << QUICK_INDEX_SHIFT & QUICK_EXPONENT_MASK));
#endif
}

/* The power without its scaling, in [0.95, 1.98]. */
V_INLINE float_pair quick_significand(quick_power power)
{
    const vf32 high = v_fma_f32(power.entry, power.linear, power.entry);
    const vf32 lost = v_fma_f32(power.entry, power.linear, power.entry - high);
    return (float_pair){high, v_fma_f32(power.entry, power.curve, lost)};
}

/* The whole power, which must be above 2^-70 or its low part underflows. */
V_INLINE float_pair quick_exp_value(quick_power power)
{
    power.entry = quick_scale(power.entry, power);
    return quick_significand(power);
}

typedef struct {
    float_pair value;
    vf32 base;   /* e log 2 - log(c), roughly */
    vf32 square; /* r^2, at most 2^-11.3, or 2^-7.6 with 8 entries */
} quick_logarithm;

/* log(x) for a positive, normal x. Absolute error QUICK_LOG_ERROR r^2 + 2^-39.6 + 2^-39.4 |log x|:
 * five roundings of a rest that is at most 2^-18 + 2^-19.4 |e|. */
V_INLINE quick_logarithm quick_log_core(vf32 x)
{
    const vu32 offset = (vu32)x - (vu32)v_splat_f32(quick_log_start);
    const vf32 significand = (vf32)((vu32)x - (offset & QUICK_EXPONENT_MASK));
    const vf32 exponent = __builtin_convertvector((vi32)offset >> (FLT_MANT_DIG - 1), vf32);
    enum { INVERSE, HIGH, LOW };
    QUICK_ROW(row, quick_log_rows, quick_log_columns, offset >> QUICK_INDEX_SHIFT);
    const vf32 r = v_fma_f32(significand, row[INVERSE], v_splat_f32(-1));
    const vf32 base = v_fma_f32(exponent, v_splat_f32(quick_ln2_split[0]), row[HIGH]);
    const vf32 base_low = v_fma_f32(exponent, v_splat_f32(quick_ln2_split[1]), row[LOW]);

    const vf32 high = base + r;
    const vf32 rest = ((base - high) + r) + base_low;
    const vf32 square = r * r;
    const vf32 low =
        v_fma_f32(square, horner_f32(r, quick_log_terms, VM_COUNT(quick_log_terms)), rest);
    return (quick_logarithm){{high, low}, base, square};
}

#endif
