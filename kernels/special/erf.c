/* erf, erfc and erf_inv, each a piecewise polynomial times a simple factor.
 *
 * The f32 bounds are the tables' errors and a few roundings, and the sweep confirms them. The f64
 * kernels take their bounds from the rows of octaves.h. */
#include "kernels/elementary/odd_pass.h"
#include "kernels/elementary/quick_lookup.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_exp.h"
#include "kernels/math/dd_log.h"
#include "kernels/special/erf_tables.h"
#include "kernels/special/octaves.h"
#include "kernels/special/odd_erf_tables.h"
#include "kernels/special/pieces.h"
#include "kernels/special/short_cores.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

/* From here on the result rounds to its limit. */
#define ERF_F32_LIMIT 3.93
#define ERFC_F32_LIMIT 11.0

/* Below this, the parts of an f64 estimate could underflow. */
#define TINY_F64 0x1p-900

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

/* ratio x, for an x that is not tiny. */
V_INLINE vm_rounded decide_product(dd_estimate ratio, vf64 x)
{
    return vm_only_where(dd_decide(piece_times_f64(ratio, x)), v_abs_f64(x) > TINY_F64);
}

/* The same for a tiny x. */
V_INLINE vm_rounded decide_tiny_product(dd_estimate ratio, vf64 x)
{
    const vm_rounded product =
        dd_decide_scaled(piece_times_f64(ratio, x * 0x1p1000), vm_splat(-1000));
    return vm_known(vm_only_where(product, v_abs_f64(x) <= TINY_F64), x == 0, x);
}

/* From the table's end on, the result rounds to 1. */
V_INLINE vm_rounded round_erf(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(erf_octaves_last));
    return vm_with_sign_of(decide_product(OCTAVES(erf, size), size), x);
}

static vm_rounded round_tiny_erf(vf64 x)
{
    return decide_tiny_product(OCTAVES(erf, vm_splat(0)), x);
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

/* From the table's end on, the result rounds to 0 or 2. */
V_INLINE vm_rounded round_erfc(vf64 x)
{
    const vf64 size = vm_at_most(v_abs_f64(x), vm_splat(erfc_octaves_last));
    const vm_scaled_dd gauss = dd_exp_scaled(dd_product(-size, size));
    dd_estimate tail = piece_times(OCTAVES(erfc, size), gauss.significand);
    tail.error = v_fma_f64(tail.value.high, vm_splat(DD_EXP_ERROR), tail.error);

    const vf64 scale = vm_power_of_floor(vm_at_least(gauss.exponent, vm_splat(-200)));
    const dd_estimate mirrored = {dd_add_f64(dd_scale(tail.value, -scale), vm_splat(2)),
                                  v_fma_f64(tail.error, scale, vm_splat(0x1p-100))};
    return vm_choose(x < 0, dd_decide(mirrored), dd_decide_scaled(tail, gauss.exponent));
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

/* The logarithm of the ratio has a slope of at most 0.53 in t. */
V_INLINE vm_rounded round_erf_inv(vf64 x)
{
    const vdd log = dd_log(dd_add_f64(dd_product(-x, x), vm_splat(1))).value;
    dd_estimate ratio = DD_OCTAVES(erf_inv, dd_scale(log, vm_splat(-0.5)));
    ratio.error = v_fma_f64(ratio.value.high, vm_splat(DD_LOG_ABSOLUTE_ERROR), ratio.error);
    return vm_only_where(decide_product(ratio, x), v_abs_f64(x) < 1);
}

static vm_rounded round_extreme_erf_inv(vf64 x)
{
    return vm_known(decide_tiny_product(OCTAVES(erf_inv, vm_splat(0)), x), v_abs_f64(x) >= 1,
                    erf_inv_limit(x));
}

ODD_TWO_PASS_F32(erf_f32, quick_erf, odd_erf_limit, estimate_erf, mpfr_erf)
VM_UNARY_F64(erf_f64, round_erf, round_tiny_erf, NULL, mpfr_erf)
TWO_PASS_UNARY_F32(erfc_f32, quick_erfc, estimate_erfc, mpfr_erfc)
VM_UNARY_F64(erfc_f64, round_erfc, NULL, NULL, mpfr_erfc)
TWO_PASS_UNARY_F32(erf_inv_f32, quick_erf_inv, estimate_erf_inv, hlo_exact_erf_inv)
VM_UNARY_F64(erf_inv_f64, round_erf_inv, round_extreme_erf_inv, NULL, hlo_exact_erf_inv)

void HLO_ISA_NAME(hlo_add_erf_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_ERF][HLO_COMPUTE_F32] = erf_f32;
    kernels->map[HLO_K_ERF][HLO_COMPUTE_F64] = erf_f64;
    kernels->map[HLO_K_ERFC][HLO_COMPUTE_F32] = erfc_f32;
    kernels->map[HLO_K_ERFC][HLO_COMPUTE_F64] = erfc_f64;
    kernels->map[HLO_K_ERF_INV][HLO_COMPUTE_F32] = erf_inv_f32;
    kernels->map[HLO_K_ERF_INV][HLO_COMPUTE_F64] = erf_inv_f64;
}
