/* erf, erfc and erf_inv, each a piecewise polynomial times a simple factor.
 *
 * The f32 bounds are the tables' errors and a few roundings, and the sweep confirms them. The f64
 * kernels work in double-double to about 2^-56, which gives 0.63 ULP, or 0.82 ULP for a subnormal
 * result; they have no slow path. */
#include "kernels/elementary/odd_pass.h"
#include "kernels/elementary/quick_lookup.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/special/erf_tables.h"
#include "kernels/special/odd_erf_tables.h"
#include "kernels/special/pieces.h"
#include "kernels/special/short_cores.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

/* From here on the result rounds to its limit. */
#define ERF_F32_LIMIT 3.93
#define ERF_F64_LIMIT 6.0
#define ERFC_F32_LIMIT 11.0
#define ERFC_F64_LIMIT 28.0

/* All but the tiny numbers, whose results would lose bits to underflow. Takes |x|. */
V_INLINE lane_set lanes_not_tiny(vf32 size)
{
    return lanes_less_unsigned((vu32)v_splat_f32(0x1p-100F), (vu32)size - 1);
}

#if defined(HLO_AVX2)
V_INLINE quick_result quick_erf(vf32 x, const row_offsets *offsets)
{
    quick_result result = odd_result(x, offsets, odd_erf_rows, odd_erf_limit);
    result.decided &= lanes_not_tiny(v_abs_f32(x));
    return result;
}
#else
/* The linear part is exact. All rounding errors are shares of the low part, which the table keeps
 * away from zero; the sweep shows that the margin covers them. */
V_INLINE quick_result quick_erf(vf32 x)
{
    const vf32 size = at_most_f32(v_abs_f32(x), v_splat_f32((float)ERF_F32_LIMIT));
    const vf32 shifted =
        v_fma_f32(size, v_splat_f32(1 / quick_erf_step), v_splat_f32(quick_erf_shift));
    const vf32 r = v_fma_f32(shifted - quick_erf_shift, v_splat_f32(-quick_erf_step), size);
    QUICK_ROW(c, quick_erf_rows, quick_erf_columns, (vu32)shifted);

    const vf32 high = v_fma_f32(c[1], r, c[0]);
    const vf32 lost = v_fma_f32(c[1], r, c[0] - high);
    const vf32 curve = v_fma_f32(v_fma_f32(v_fma_f32(c[5], r, c[4]), r, c[3]), r, c[2]);
    const vf32 low = v_fma_f32(v_fma_f32(curve, r, c[7]), r, c[6] + lost);
    quick_result result =
        quick_round_product(high, low, v_splat_f32(1), v_splat_f32(quick_erf_margin));
    result.value = (vf32)((vi32)result.value | ((vi32)x & INT32_MIN));
    result.decided &= lanes_not_tiny(size);
    return result;
}
#endif

V_INLINE vm_estimate estimate_erf(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(ERF_F32_LIMIT));
    const vf64 ratio = PIECEWISE(erf_f32_pieces, even_piece(size, erf_f32_step), size);
    return vm_relative(v_copysign_f64(size, x) * ratio, 0x1p-43);
}

V_INLINE vf64 evaluate_erf(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(ERF_F64_LIMIT));
    const vdd ratio = DD_PIECEWISE(erf_f64_pieces, erf_f64_pieces_doubled,
                                   even_piece(size, erf_f64_step), dd_from(size));
    return v_copysign_f64(rounded_product(ratio, size), x);
}

V_INLINE vf64 short_erfc(vf64 x)
{
    const vf64 size = v_abs_f64(x);
    const vf64 tail = short_exp(-x * x) * PIECEWISE(erfc_f32_pieces, octave_piece(size, 2), size);
    return v_select_f64(x < 0, 2 - tail, tail);
}

/* Stops short of the subnormal results. */
V_INLINE quick_result quick_erfc(vf32 x)
{
    const vf32 bounded = at_least_f32(x, v_splat_f32(-9));
    quick_result result =
        quick_round_f64(short_erfc(widen_lower(bounded)), short_erfc(widen_upper(bounded)), 38);
    result.decided &= lanes_less(x, v_splat_f32(9));
    return result;
}

/* The square of an f32 is exact. */
V_INLINE vm_estimate estimate_erfc(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(ERFC_F32_LIMIT));
    const vf64 tail =
        vm_exp(-size * size) * PIECEWISE(erfc_f32_pieces, octave_piece(size, 2), size);
    return vm_relative(v_select_f64(x < 0, 2 - tail, tail), 0x1p-43);
}

V_INLINE vf64 evaluate_erfc(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(ERFC_F64_LIMIT));
    const vm_scaled_dd gauss = dd_exp_scaled(dd_product(-size, size));
    const vdd tail =
        dd_multiply(gauss.significand, DD_PIECEWISE(erfc_f64_pieces, erfc_f64_pieces_doubled,
                                                    octave_piece(size, 2), dd_from(size)));
    const vdd negated = dd_scale(tail, vm_scale(vm_splat(-1), gauss.exponent));
    return v_select_f64(x < 0, dd_add_f64(negated, vm_splat(2)).high,
                        vm_scale(dd_round(tail), gauss.exponent));
}

/* Infinite at 1 and -1, and NaN beyond. */
V_INLINE vf64 erf_inv_limit(vf64 x)
{
    return v_select_f64(v_abs_f64(x) == 1, x * INFINITY, vm_splat(NAN));
}

/* Needs no logarithm, but only serves while 1 - x^2 is above 2^-8. */
V_INLINE vf64 short_erf_inv(vf64 x)
{
    const vf64 u = v_fma_f64(-x, x, vm_splat(1 - 0x1p-53));
    return x * PIECEWISE(quick_erf_inv_pieces, leading_bits_piece(u, 1), u);
}

V_INLINE quick_result quick_erf_inv(vf32 x)
{
    quick_result result =
        quick_round_f64(short_erf_inv(widen_lower(x)), short_erf_inv(widen_upper(x)), 37);
    result.decided &= lanes_less(v_abs_f32(x), v_splat_f32(0.998F)) & lanes_not_tiny(v_abs_f32(x));
    return result;
}

V_INLINE vm_estimate estimate_erf_inv(vf64 x)
{
    const vf64 w = -vm_log(v_fma_f64(-x, x, vm_splat(1)));
    const vf64 value = x * PIECEWISE(erf_inv_f32_pieces, octave_piece(w, 2), w);
    return vm_relative(v_select_f64(v_abs_f64(x) < 1, value, erf_inv_limit(x)), 0x1p-42);
}

V_INLINE vf64 evaluate_erf_inv(vf64 x)
{
    const vdd w = dd_scale(dd_log(dd_add_f64(dd_product(-x, x), vm_splat(1))), vm_splat(-0.5));
    const vdd ratio =
        DD_PIECEWISE(erf_inv_f64_pieces, erf_inv_f64_pieces_doubled, octave_piece(w.high, 2), w);
    const vf64 value = v_copysign_f64(rounded_product(ratio, v_abs_f64(x)), x);
    return v_select_f64(v_abs_f64(x) < 1, value, erf_inv_limit(x));
}

ODD_TWO_PASS_F32(erf_f32, quick_erf, odd_erf_limit, estimate_erf, mpfr_erf)
VM_UNARY_F64(erf_f64, evaluate_erf)
TWO_PASS_UNARY_F32(erfc_f32, quick_erfc, estimate_erfc, mpfr_erfc)
VM_UNARY_F64(erfc_f64, evaluate_erfc)
TWO_PASS_UNARY_F32(erf_inv_f32, quick_erf_inv, estimate_erf_inv, hlo_exact_erf_inv)
VM_UNARY_F64(erf_inv_f64, evaluate_erf_inv)

void HLO_ISA_NAME(hlo_add_erf_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_ERF][HLO_COMPUTE_F32] = erf_f32;
    kernels->map[HLO_K_ERF][HLO_COMPUTE_F64] = erf_f64;
    kernels->map[HLO_K_ERFC][HLO_COMPUTE_F32] = erfc_f32;
    kernels->map[HLO_K_ERFC][HLO_COMPUTE_F64] = erfc_f64;
    kernels->map[HLO_K_ERF_INV][HLO_COMPUTE_F32] = erf_inv_f32;
    kernels->map[HLO_K_ERF_INV][HLO_COMPUTE_F64] = erf_inv_f64;
}
