/* sin, cos and tan of real numbers.
 *
 * |x| = k pi / 256 + r with |r| <= pi / 512, and the angle-sum formula joins a table over k to
 * polynomials in r. No f64 is within 2^-61 of a multiple of pi / 2, so an absolute error of
 * 2^-126 in r is enough. SLEEF 3.5.1 falls short of that: its sine of 0x1.065c829d6873p+40 is off
 * by thousands of ULPs. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/elementary_tables.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_tables.h"
#include "kernels/math/math_tables.h"
#include "kernels/math/table_rows.h"

/* Up to here, three parts of pi make r accurate enough. */
#define REDUCTION_LIMIT 0x1p30F

/* A sum with this holds the nearest number of 256ths in its low bits. */
#define STEP_SHIFT (VM_INTEGER_SHIFT / DD_TABLE_SIZE)

enum { QUARTER_TURN = DD_TABLE_SIZE / 2 };

typedef struct {
    vu64 steps; /* k, in the low bits */
    vdd rest;   /* r, to 2^-126 + 2^-99 |r| */
} split_angle;

V_INLINE split_angle split_moderate(vf64 a)
{
    const vf64 shifted = v_fma_f64(a, vm_splat(inverse_pi), vm_splat(STEP_SHIFT));
    const vf64 turns = STEP_SHIFT - shifted;
    const vdd second = dd_product(turns, vm_splat(pi_parts[1]));
    const vdd head = dd_sum(v_fma_f64(turns, vm_splat(pi_parts[0]), a), second.high);
    const vf64 tail = head.low + v_fma_f64(turns, vm_splat(pi_parts[2]), second.low);
    return (split_angle){(vu64)shifted, dd_ordered_sum(head.high, tail)};
}

/* Adds `term` mod 2 to three sums: of multiples of 2^-44, of multiples of 2^-90, and of the rest.
 * Only the last one rounds. */
V_INLINE void add_modulo_two(vf64 sums[3], vf64 term)
{
    term = v_fma_f64(v_rint_f64(term * 0.5), vm_splat(-2), term);
    const vf64 coarse = (term + VM_INTEGER_SHIFT * 0x1p-44) - VM_INTEGER_SHIFT * 0x1p-44;
    term -= coarse;
    const vf64 fine = (term + VM_INTEGER_SHIFT * 0x1p-90) - VM_INTEGER_SHIFT * 0x1p-90;
    sums[0] += coarse;
    sums[1] += fine;
    sums[2] += term - fine;
}

/* Payne and Hanek's reduction, for a >= 2. It is a whole multiple of 2^E, under 2^116 times that,
 * so a / pi mod 2 needs only 2^E / pi mod 2, which the table has to 2^-264. */
static __attribute__((noinline)) split_angle split_large(vf64 a)
{
    const vu64 group = (vu64)a >> 58;
    const vf64 multiple = a * vm_lookup(large_scale, group);
    vf64 sums[3] = {{0}};
    for (int part = 0; part < VM_COUNT(large_turns); part++) {
        const vdd product = dd_product(multiple, vm_lookup(large_turns[part], group));
        add_modulo_two(sums, product.high);
        add_modulo_two(sums, product.low);
    }
    const vf64 shifted = sums[0] + STEP_SHIFT;
    const vdd turns = dd_add_f64(dd_sum(sums[0] - (shifted - STEP_SHIFT), sums[1]), sums[2]);
    return (split_angle){(vu64)shifted, dd_normalize(dd_multiply(turns, dd_splat(vm_pi)))};
}

typedef struct {
    vdd sine, cosine;            /* of k pi / 256 */
    vf64 rest;                   /* r, roughly */
    vf64 sin_excess, cos_excess; /* sin(r) - rest and cos(r) - 1 */
} reduced_angle;

V_INLINE reduced_angle reduce_angle(vf64 a)
{
    split_angle angle = split_moderate(a);
    const vi64 is_large = a > REDUCTION_LIMIT;
    if (__builtin_expect(v_any(is_large), 0)) {
        const split_angle large = split_large(a);
        angle.steps = v_select_u64(is_large, large.steps, angle.steps);
        angle.rest = dd_select(is_large, large.rest, angle.rest);
    }
    const vdd r = angle.rest;
    const vf64 square = r.high * r.high;
    return (reduced_angle){VM_PAIR(hlo_sine_rows, angle.steps),
                           VM_PAIR(hlo_sine_rows, angle.steps + QUARTER_TURN), r.high,
                           v_fma_f64(square * r.high, VM_POLYNOMIAL(square, dd_sin_terms), r.low),
                           v_fma_f64(square, VM_POLYNOMIAL(square, dd_cos_terms), -r.high * r.low)};
}

/* s cos(r) + c sin(r), not normalised.
 *
 * The term s r^2 / 2 has u of error from each of the square, the polynomial (half of that), their
 * product, s.low, the last sum and the test. The term c r^3 / 6 likewise has 8.3 u, and 3 u more as
 * r.low is left out of it. So 3 u r^2 (|s| + |r|) covers both. */
V_INLINE dd_estimate rotate(vdd s, vdd c, reduced_angle angle)
{
    const vf64 r = angle.rest;
    const vdd head = dd_ordered_fma(c.high, r, s.high);
    const vf64 lows = v_fma_f64(c.low, r, s.low) + head.low;
    const vf64 tail =
        v_fma_f64(s.high, angle.cos_excess, v_fma_f64(c.high, angle.sin_excess, lows));
    const vf64 share = v_fma_f64(r * r, vm_splat(0x1.8p-52), vm_splat(0x1p-98));
    return (dd_estimate){{head.high, tail},
                         v_fma_f64(share, v_abs_f64(s.high) + v_abs_f64(r), vm_splat(0x1p-126))};
}

V_INLINE dd_estimate sin_of_reduced(reduced_angle angle)
{
    return rotate(angle.sine, angle.cosine, angle);
}

V_INLINE dd_estimate cos_of_reduced(reduced_angle angle)
{
    return rotate(angle.cosine, dd_negate(angle.sine), angle);
}

V_INLINE dd_estimate tan_of_reduced(reduced_angle angle)
{
    const dd_estimate sine = sin_of_reduced(angle), cosine = cos_of_reduced(angle);
    const vdd divisor = dd_normalize(cosine.value);
    const vdd tangent = dd_divide(dd_normalize(sine.value), divisor);
    const vf64 error = v_fma_f64(v_abs_f64(tangent.high), cosine.error, sine.error);
    return (dd_estimate){tangent, error * (1 / divisor.high)};
}

/* Takes the function of |x|. */
V_INLINE vm_rounded decide_odd(dd_estimate y, vf64 x)
{
    const vm_rounded result = dd_decide(y);
    return (vm_rounded){vm_flip_sign(result.value, x), result.decided};
}

V_INLINE vm_rounded round_sin(vf64 x)
{
    return decide_odd(sin_of_reduced(reduce_angle(v_abs_f64(x))), x);
}

V_INLINE vm_rounded round_cos(vf64 x)
{
    return dd_decide(cos_of_reduced(reduce_angle(v_abs_f64(x))));
}

V_INLINE vm_rounded round_tan(vf64 x)
{
    return decide_odd(tan_of_reduced(reduce_angle(v_abs_f64(x))), x);
}

static vm_rounded round_infinite_angle(vf64 x)
{
    return (vm_rounded){vm_splat(NAN), v_abs_f64(x) == INFINITY};
}

/* For sin and tan. */
static vm_rounded round_extreme_angle(vf64 x)
{
    return vm_known(round_infinite_angle(x), v_abs_f64(x) < NEGLIGIBLE, x);
}

/* sin(x + phase pi) is (-1)^n sin(r), where r = x - (n - phase) pi and |r| <= pi / 2.
 * Relative error 2^-43.5. */
V_INLINE vf64 shifted_sin_short(vf64 x, double phase)
{
    const vf64 inverse = vm_splat(inverse_pi);
    const vf64 shift = vm_splat(VM_INTEGER_SHIFT);
    const vf64 shifted =
        phase == 0 ? v_fma_f64(x, inverse, shift) : v_fma_f64(x, inverse, vm_splat(phase)) + shift;
    const vf64 turns = (shifted - shift) - phase;
    const vf64 r =
        v_fma_f64(turns, vm_splat(-pi_parts[1]), v_fma_f64(turns, vm_splat(-pi_parts[0]), x));
    return VM_POLYNOMIAL(r * r, quick_sin_terms) * (vf64)((vu64)r ^ (vu64)shifted << 63);
}

/* A subnormal operand comes back all but unchanged, which is far from any rounding boundary. */
V_INLINE quick_result quick_shifted_sin(vf32 x, double phase)
{
    quick_result result = quick_round_f64(shifted_sin_short(widen_lower(x), phase),
                                          shifted_sin_short(widen_upper(x), phase), 43);
    result.decided &= lanes_less(v_abs_f32(x), v_splat_f32(REDUCTION_LIMIT));
    return result;
}

V_INLINE quick_result quick_sin(vf32 x)
{
    return quick_shifted_sin(x, 0);
}

V_INLINE quick_result quick_cos(vf32 x)
{
    return quick_shifted_sin(x, 0.5);
}

V_INLINE vm_estimate estimate_sin(vf64 x)
{
    const vdd y = sin_of_reduced(reduce_angle(v_abs_f64(x))).value;
    return vm_relative(vm_flip_sign(dd_round(y), x), 0x1p-51);
}

V_INLINE vm_estimate estimate_cos(vf64 x)
{
    return vm_relative(dd_round(cos_of_reduced(reduce_angle(v_abs_f64(x))).value), 0x1p-51);
}

V_INLINE vm_estimate estimate_tan(vf64 x)
{
    const vdd y = tan_of_reduced(reduce_angle(v_abs_f64(x))).value;
    return vm_relative(vm_flip_sign(dd_round(y), x), 0x1p-51);
}

TWO_PASS_UNARY_F32(sin_f32, quick_sin, estimate_sin, mpfr_sin)
TWO_PASS_UNARY_F32(cos_f32, quick_cos, estimate_cos, mpfr_cos)
VM_UNARY_F32(tan_f32, estimate_tan, mpfr_tan)
VM_UNARY_F64(sin_f64, round_sin, round_extreme_angle, hlo_enclose_sin, mpfr_sin)
VM_UNARY_F64(cos_f64, round_cos, round_infinite_angle, hlo_enclose_cos, mpfr_cos)
VM_UNARY_F64(tan_f64, round_tan, round_extreme_angle, hlo_enclose_tan, mpfr_tan)

void HLO_ISA_NAME(hlo_add_real_trigonometry)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_SIN, sin_f32, sin_f64);
    add_real(kernels, HLO_K_COS, cos_f32, cos_f64);
    add_real(kernels, HLO_K_TAN, tan_f32, tan_f64);
}
