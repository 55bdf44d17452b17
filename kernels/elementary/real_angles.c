/* asin, acos, atan and atan2 of real numbers, each as the angle of a point.
 *
 * Reflections bring the point to 0 <= n <= d. With c the multiple of 1/16 nearest to n / d,
 * atan(n / d) = atan(c) + atan(z), where z = (n - c d) / (d + c n) is at most 1/31: a table entry
 * and a polynomial. In f64 the multiples are of 1/256, and z is at most 1/511. */
#include <float.h>

#include "kernels/elementary/elementary.h"
#include "kernels/elementary/elementary_tables.h"
#include "kernels/elementary/exact_atan2.h"
#include "kernels/math/dd_tables.h"
#include "kernels/math/math_tables.h"
#include "kernels/math/table_rows.h"

typedef struct {
    vu64 index;
    vf64 slope; /* c */
} nearest_slope;

V_INLINE nearest_slope find_slope(vf64 n, vf64 d, int table_size)
{
    const double shift = VM_INTEGER_SHIFT / table_size;
    const vf64 shifted = vm_at_most(n / d, vm_splat(1 - 1.0 / table_size)) + shift;
    return (nearest_slope){(vu64)shifted, shifted - shift};
}

/* The angle is quarters pi / 2 plus or minus that of the reflected point. */
typedef struct {
    vf64 quarters, sign;
} reflection;

V_INLINE reflection find_reflection(vi64 steep, vf64 x)
{
    const vf64 flat_quarters = 1 - v_copysign_f64(vm_splat(1), x);
    return (reflection){v_select_f64(steep, vm_splat(1), flat_quarters), (vf64)(steep ^ (vi64)x)};
}

/* The angle of (x, y) for the f32 kernels. y >= 0, and the larger coordinate must be finite and
 * not zero. Relative error 2^-50.5. */
V_INLINE vf64 angle_short(vf64 x, vf64 y)
{
    const vf64 a = v_abs_f64(x);
    const vi64 steep = y > a;
    const vf64 n = v_select_f64(steep, a, y);
    const vf64 d = v_select_f64(steep, y, a);
    const nearest_slope c = find_slope(n, d, VM_TABLE_SIZE);
    const vf64 z = v_fma_f64(-c.slope, d, n) / v_fma_f64(c.slope, n, d);
    const vf64 rest = v_fma_f64(z * z * z, VM_POLYNOMIAL(z * z, atan_terms), z);
    const reflection back = find_reflection(steep, x);
    return v_fma_f64(back.quarters, vm_splat(vm_pi[0] / 2),
                     vm_flip_sign(vm_lookup(atan_angles, c.index) + rest, back.sign));
}

/* a + b c to 2^-100, where a and b c may cancel. */
V_INLINE vdd add_product(vdd a, vdd b, vf64 c)
{
    return dd_add(a, dd_multiply_f64(b, c));
}

/* The same in double-double. The larger coordinate must be within a factor of 2^680 of 1. The other
 * may have underflowed, so an angle under 2^-330 stays open.
 *
 * The cubic term is under 2^-19.5 of the angle. It has u of error from the square, 1.3 u from the
 * polynomial, 2 u from their products, 2 u from the sums, and u for the test: 2^-69.6 in all. */
V_INLINE vm_rounded angle_of(vdd x, vdd y)
{
    const vdd a = {v_abs_f64(x.high), vm_flip_sign(x.low, x.high)};
    const vi64 steep = y.high > a.high;
    const vdd n = dd_select(steep, a, y);
    const vdd d = dd_select(steep, y, a);
    const nearest_slope c = find_slope(n.high, d.high, DD_TABLE_SIZE);
    const vdd z = dd_divide(add_product(n, d, -c.slope), add_product(d, n, c.slope));
    const vf64 square = z.high * z.high;
    const vf64 rest =
        v_fma_f64(square, v_fma_f64(z.high, VM_POLYNOMIAL(square, dd_atan_terms), -z.low), z.low);
    const vdd entry = VM_PAIR(hlo_atan_rows, c.index);
    const vdd head = dd_ordered_sum(entry.high, z.high);
    const vf64 tail = (entry.low + head.low) + rest;

    const reflection back = find_reflection(steep, x.high);
    const vdd axis = dd_scale(dd_splat(vm_pi), back.quarters * 0.5);
    const vdd sum = dd_ordered_sum(axis.high, vm_flip_sign(head.high, back.sign));
    const vdd angle = {sum.high, (sum.low + axis.low) + vm_flip_sign(tail, back.sign)};
    return dd_decide(
        (dd_estimate){angle, v_fma_f64(sum.high, vm_splat(0x1p-69), vm_splat(0x1p-390))});
}

/* sqrt(1 - x^2) */
V_INLINE vdd other_side(vf64 x)
{
    return dd_sqrt(dd_add_f64(dd_product(x, -x), vm_splat(1)));
}

V_INLINE vf64 other_side_short(vf64 x)
{
    return v_sqrt_f64(v_fma_f64(x, -x, vm_splat(1)));
}

V_INLINE vm_estimate estimate_asin(vf64 x)
{
    return vm_relative(v_copysign_f64(angle_short(other_side_short(x), v_abs_f64(x)), x), 0x1p-49);
}

V_INLINE vm_rounded round_asin(vf64 x)
{
    return vm_with_sign_of(angle_of(other_side(x), dd_from(v_abs_f64(x))), x);
}

static vm_rounded round_extreme_asin(vf64 x)
{
    return vm_known((vm_rounded){x, v_abs_f64(x) < NEGLIGIBLE}, v_abs_f64(x) > 1, vm_splat(NAN));
}

V_INLINE vm_estimate estimate_acos(vf64 x)
{
    return vm_relative(angle_short(x, other_side_short(x)), 0x1p-49);
}

V_INLINE vm_rounded round_acos(vf64 x)
{
    return angle_of(dd_from(x), other_side(x));
}

static vm_rounded round_extreme_acos(vf64 x)
{
    return vm_known((vm_rounded){vm_splat(0), x == 1}, v_abs_f64(x) > 1, vm_splat(NAN));
}

/* From 2^60 on, the angle rounds to pi / 2. */
V_INLINE vf64 bounded_height(vf64 x)
{
    return vm_at_most(v_abs_f64(x), vm_splat(0x1p60));
}

V_INLINE vm_estimate estimate_atan(vf64 x)
{
    return vm_relative(v_copysign_f64(angle_short(vm_splat(1), bounded_height(x)), x), 0x1p-49);
}

V_INLINE vm_rounded round_atan(vf64 x)
{
    return vm_with_sign_of(angle_of(dd_from(vm_splat(1)), dd_from(bounded_height(x))), x);
}

static vm_rounded round_tiny_atan(vf64 x)
{
    return (vm_rounded){x, v_abs_f64(x) < NEGLIGIBLE};
}

typedef struct {
    vf64 x, y;
} point;

/* Gives (x, |y|), with the origin and the points at infinity moved to finite points at the angles
 * that IEEE 754 assigns to them. */
V_INLINE point finite_point(vf64 x, vf64 y)
{
    const vf64 a = v_abs_f64(x);
    const vf64 b = v_abs_f64(y);
    const vi64 moved = (a + b == 0) | (((a == INFINITY) | (b == INFINITY)) & ~is_nan_f64(a + b));
    const vf64 one = vm_splat(1);
    const vf64 moved_a = (vf64)(((a == INFINITY) | (b == 0)) & (vi64)one);
    const vf64 moved_b = (vf64)((b == INFINITY) & (vi64)one);
    return (point){v_copysign_f64(v_select_f64(moved, moved_a, a), x),
                   v_select_f64(moved, moved_b, b)};
}

V_INLINE vm_estimate estimate_atan2(vf64 y, vf64 x)
{
    const point p = finite_point(x, y);
    return vm_relative(v_copysign_f64(angle_short(p.x, p.y), y), 0x1p-49);
}

V_INLINE vm_rounded round_atan2(vf64 y, vf64 x)
{
    const point p = finite_point(x, y);
    const vf64 larger = vm_at_least(v_abs_f64(p.x), p.y);
    const vf64 scale = v_select_f64(larger > 1, vm_splat(0x1p-400), vm_splat(0x1p400));
    return vm_with_sign_of(angle_of(dd_from(p.x * scale), dd_from(p.y * scale)), y);
}

/* An angle under 2^-60 is just below the quotient, by less than 2^-120 of it. A quotient is 2^-108
 * away from any tie that it does not meet, and it can meet only those of the subnormal numbers. */
static vm_rounded round_tiny_atan2(vf64 y, vf64 x)
{
    const point p = finite_point(x, y);
    const vf64 quotient = p.y / p.x;
    const vf64 scaled_tie = quotient * 0x1p537 - 0x1p-538;
    const vi64 rounded_a_tie_up =
        (quotient > 0) & (quotient <= DBL_MIN) & (v_fma_f64(scaled_tie, p.x, p.y * -0x1p537) == 0);
    const vf64 angle = (vf64)((vi64)quotient + rounded_a_tie_up);
    return (vm_rounded){v_copysign_f64(angle, y), (p.x > 0) & (quotient < 0x1p-60)};
}

VM_UNARY_F32(asin_f32, estimate_asin, mpfr_asin)
VM_UNARY_F32(acos_f32, estimate_acos, mpfr_acos)
VM_UNARY_F32(atan_f32, estimate_atan, mpfr_atan)
VM_BINARY_F32(atan2_f32, estimate_atan2, mpfr_atan2)
VM_UNARY_F64(asin_f64, round_asin, round_extreme_asin, hlo_enclose_asin, mpfr_asin)
VM_UNARY_F64(acos_f64, round_acos, round_extreme_acos, hlo_enclose_acos, mpfr_acos)
VM_UNARY_F64(atan_f64, round_atan, round_tiny_atan, hlo_enclose_atan, mpfr_atan)
VM_BINARY_F64(atan2_f64, round_atan2, round_tiny_atan2, hlo_enclose_atan2, hlo_exact_atan2)

void HLO_ISA_NAME(hlo_add_real_angles)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_ASIN, asin_f32, asin_f64);
    add_real(kernels, HLO_K_ACOS, acos_f32, acos_f64);
    add_real(kernels, HLO_K_ATAN, atan_f32, atan_f64);
    add_real(kernels, HLO_K_ATAN2, atan2_f32, atan2_f64);
}
