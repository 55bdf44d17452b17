/* asin, acos, atan and atan2 of real numbers, each as the angle of a point.
 *
 * Reflections bring the point to 0 <= n <= d. With c the multiple of 1/16 nearest to n / d,
 * atan(n / d) = atan(c) + atan(z), where z = (n - c d) / (d + c n) is at most 1/31: a table entry
 * and a polynomial. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/elementary_tables.h"
#include "kernels/math/double_double.h"
#include "kernels/math/driver.h"
#include "kernels/math/math_tables.h"

typedef struct {
    vu64 index;
    vf64 slope; /* c */
} nearest_slope;

V_INLINE nearest_slope find_slope(vf64 n, vf64 d)
{
    const double shift = VM_INTEGER_SHIFT / VM_TABLE_SIZE;
    const vf64 shifted = vm_at_most(n / d, vm_splat(1 - 1.0 / VM_TABLE_SIZE)) + shift;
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
    const nearest_slope c = find_slope(n, d);
    const vf64 z = v_fma_f64(-c.slope, d, n) / v_fma_f64(c.slope, n, d);
    const vf64 rest = v_fma_f64(z * z * z, VM_POLYNOMIAL(z * z, atan_terms), z);
    const reflection back = find_reflection(steep, x);
    return v_fma_f64(back.quarters, vm_splat(vm_pi[0] / 2),
                     vm_flip_sign(vm_lookup(atan_high, c.index) + rest, back.sign));
}

/* a + b c to 2^-100, where a and b c may cancel. */
V_INLINE vdd add_product(vdd a, vdd b, vf64 c)
{
    return dd_add(a, dd_multiply_f64(b, c));
}

/* The same in double-double. The larger coordinate must be within a factor of 2^900 of 1, and the
 * other zero or above 2^-960 if it is y. Error 0.51 ULP. */
V_INLINE vf64 angle_of(vdd x, vdd y)
{
    const vdd a = {v_abs_f64(x.high), vm_flip_sign(x.low, x.high)};
    const vi64 steep = y.high > a.high;
    const vdd n = dd_select(steep, a, y);
    const vdd d = dd_select(steep, y, a);
    const nearest_slope c = find_slope(n.high, d.high);
    const vdd z = dd_divide(add_product(n, d, -c.slope), add_product(d, n, c.slope));
    const vf64 square = z.high * z.high;
    const vf64 rest =
        v_fma_f64(square, v_fma_f64(z.high, VM_POLYNOMIAL(square, atan_terms), -z.low), z.low);
    const vdd head = dd_ordered_sum(vm_lookup(atan_high, c.index), z.high);
    const vf64 tail = (vm_lookup(atan_low, c.index) + head.low) + rest;

    const reflection back = find_reflection(steep, x.high);
    const vdd axis = dd_scale(dd_splat(vm_pi), back.quarters * 0.5);
    const vdd sum = dd_ordered_sum(axis.high, vm_flip_sign(head.high, back.sign));
    return sum.high + ((sum.low + axis.low) + vm_flip_sign(tail, back.sign));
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

V_INLINE vf64 real_asin(vf64 x)
{
    return v_copysign_f64(angle_of(other_side(x), dd_from(v_abs_f64(x))), x);
}

V_INLINE vm_estimate estimate_acos(vf64 x)
{
    return vm_relative(angle_short(x, other_side_short(x)), 0x1p-49);
}

V_INLINE vf64 real_acos(vf64 x)
{
    return angle_of(dd_from(x), other_side(x));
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

V_INLINE vf64 real_atan(vf64 x)
{
    return v_copysign_f64(angle_of(dd_from(vm_splat(1)), dd_from(bounded_height(x))), x);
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

/* Where the angle is under 2^-40 it is the quotient, to 2^-81. Elsewhere the point is scaled. */
V_INLINE vf64 real_atan2(vf64 y, vf64 x)
{
    const point p = finite_point(x, y);
    const vf64 larger = vm_at_least(v_abs_f64(p.x), p.y);
    const vf64 scale = v_select_f64(larger > 1, vm_splat(0x1p-400), vm_splat(0x1p400));
    const vf64 angle = angle_of(dd_from(p.x * scale), dd_from(p.y * scale));
    const vi64 tiny = angle < 0x1p-40;
    return v_copysign_f64(v_any(tiny) ? v_select_f64(tiny, p.y / p.x, angle) : angle, y);
}

VM_UNARY_F32(asin_f32, estimate_asin, mpfr_asin)
VM_UNARY_F32(acos_f32, estimate_acos, mpfr_acos)
VM_UNARY_F32(atan_f32, estimate_atan, mpfr_atan)
VM_BINARY_F32(atan2_f32, estimate_atan2, mpfr_atan2)
VM_UNARY_F64(asin_f64, real_asin)
VM_UNARY_F64(acos_f64, real_acos)
VM_UNARY_F64(atan_f64, real_atan)
VM_BINARY_F64(atan2_f64, real_atan2)

void HLO_ISA_NAME(hlo_add_real_angles)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_ASIN, asin_f32, asin_f64);
    add_real(kernels, HLO_K_ACOS, acos_f32, acos_f64);
    add_real(kernels, HLO_K_ATAN, atan_f32, atan_f64);
    add_real(kernels, HLO_K_ATAN2, atan2_f32, atan2_f64);
}
