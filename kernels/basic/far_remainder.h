/* The remainder where the quotient is too long for one division.
 *
 * With whole significands, x = a 2^(e + gap) and y = m 2^e, and the remainder is 2^e times
 * a 2^gap mod m. Repeated squaring finds that in the same few steps for any gap. Every residue is
 * a whole number under 2^53, so all is exact. */
#ifndef HLO_KERNELS_BASIC_FAR_REMAINDER_H
#define HLO_KERNELS_BASIC_FAR_REMAINDER_H

#include <float.h>

#include "kernels/math/lanes.h"

enum { FRACTION_BITS = DBL_MANT_DIG - 1, SUBNORMAL_SHIFT = 64 };

typedef struct {
    vf64 significand; /* from 2^52 to 2^53 */
    vu64 exponent;    /* biased, and wrapped below zero for a subnormal number */
    vf64 scales[2];   /* they take a significand, over 2^52, back to the number */
} whole_form;

V_INLINE whole_form whole_form_of(vf64 size)
{
    const vi64 subnormal = size < DBL_MIN;
    const vu64 bits = (vu64)v_select_f64(subnormal, size * 0x1p64, size);
    const vu64 binade = bits & (vu64)vm_splat(INFINITY);
    return (whole_form){(vf64)((bits ^ binade) | (vu64)vm_splat(0x1p52)),
                        (bits >> FRACTION_BITS) - ((vu64)subnormal & SUBNORMAL_SHIFT),
                        {(vf64)binade, v_select_f64(subnormal, vm_splat(0x1p-64), vm_splat(1))}};
}

typedef struct {
    vf64 value, inverse;
} modulus;

/* Leaves at most 3 m / 4 of a number up to 2^51 m, and at most m / 2 of one up to m. */
V_INLINE vf64 take_multiple(vf64 x, modulus m)
{
    const vf64 negated = VM_INTEGER_SHIFT - v_fma_f64(x, m.inverse, vm_splat(VM_INTEGER_SHIFT));
    return v_fma_f64(negated, m.value, x);
}

/* The residues here are at most m / 2 in size. */

V_INLINE vf64 shifted_residue(vf64 x, vu64 doublings, modulus m)
{
    return take_multiple(take_multiple((vf64)((vu64)x + (doublings << FRACTION_BITS)), m), m);
}

V_INLINE vf64 product_residue(vf64 a, vf64 b, modulus m)
{
    const vf64 high = a * b;
    return take_multiple(take_multiple(high, m) + v_fma_f64(a, b, -high), m);
}

/* This and far_remainder_f32 are for finite x >= y > 0. */
V_INLINE vf64 far_remainder_f64(vf64 x, vf64 y)
{
    const int squarings = 5; /* a gap is under 2^5 times 66 */
    const whole_form dividend = whole_form_of(x), divisor = whole_form_of(y);
    const modulus m = {divisor.significand, 1 / divisor.significand};
    const vu64 gap = dividend.exponent - divisor.exponent;
    vf64 power = shifted_residue(vm_splat(1), gap >> squarings, m);
#pragma GCC unroll 8
    for (int i = 0; i < squarings; i++)
        power = product_residue(power, power, m);
    const vf64 rest = shifted_residue(dividend.significand, gap & ((1U << squarings) - 1), m);
    const vf64 residue = product_residue(power, rest, m);
    return v_select_f64(residue < 0, residue + m.value, residue) * 0x1p-52 * divisor.scales[0] *
           divisor.scales[1];
}

/* An f32 has a gap of at most 277 and bits to spare in f64, so it takes 50 bits of the quotient at
 * a time. */
V_INLINE vf64 remainder_by_steps(vf64 x, vf64 y)
{
    const vf64 inverse = 1 / y;
    double scale = 0x1p250;
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++, scale *= 0x1p-50)
        x = take_multiple(x, (modulus){y * scale, inverse * (1 / scale)});
    return v_select_f64(x < 0, x + y, x);
}

V_INLINE vf32 far_remainder_f32(vf32 x, vf32 y)
{
    vf32 result;
#pragma GCC unroll 2
    for (size_t at = 0; at < V_BYTES; at += V_BYTES / 2)
        v_store_f64_as_f32((char *)&result + at,
                           remainder_by_steps(v_load_f32_as_f64((const char *)&x + at),
                                              v_load_f32_as_f64((const char *)&y + at)));
    return result;
}

#endif
