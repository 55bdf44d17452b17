/* The rounding test of the f64 kernels, and their loop.
 *
 * A first pass computes a double-double estimate with a bound on its error. Where both ends of that
 * interval round to the same f64, this is the correctly rounded result. A vector with other lanes
 * gets the kernel's second pass, if it has one, which takes what would slow the first: special
 * values, subnormal results, more precision. Lanes that are still open take the slow path.
 *
 * Comments on bounds count in u = 2^-53, the largest relative error of one rounding. The passes
 * also see the padding, so they must take bounded time on any bits. */
#ifndef HLO_KERNELS_MATH_DD_ROUNDING_H
#define HLO_KERNELS_MATH_DD_ROUNDING_H

#include "kernels/math/double_double.h"
#include "kernels/math/driver.h"

/* The true result is within |error| of the value, which need not be normalised. The bound must
 * have u |value.low| to spare, for the test's own rounding. */
typedef struct {
    vdd value;
    vf64 error;
} dd_estimate;

/* A decided lane holds the result, and if that is NaN, the canonical one. */
typedef struct {
    vf64 value;
    vi64 decided;
} vm_rounded;

V_INLINE dd_estimate dd_relative(vdd value, double error)
{
    return (dd_estimate){value, value.high * error};
}

/* For a result that is normal, or exact. A NaN in the estimate leaves the lane open. */
V_INLINE vm_rounded dd_decide(dd_estimate x)
{
    const vf64 one_end = x.value.high + (x.value.low - x.error);
    return (vm_rounded){one_end, one_end == x.value.high + (x.value.low + x.error)};
}

/* Rounds x 2^floor(exponent), which may be subnormal or overflow. |exponent| must be under 1800,
 * and |x| zero or between 2^-120 and 2^600. */
V_INLINE vm_rounded dd_decide_scaled(dd_estimate x, vf64 exponent)
{
    const vf64 sign = x.value.high;
    const vdd size = dd_ordered_sum(v_abs_f64(sign), vm_flip_sign(x.value.low, sign));

    /* A sum with the least normal number rounds where a subnormal one does. */
    const vf64 least_normal =
        vm_power_of_two(vm_at_least(-1022 - vm_floor(exponent), vm_splat(-1022)));
    const vf64 bias = (vf64)(((size.high - least_normal) + size.low < 0) & (vi64)least_normal);
    const vdd biased = dd_add_f64(size, bias);
    const vf64 error = v_fma_f64(biased.high, vm_splat(0x1p-102), v_abs_f64(x.error));
    const vf64 lower = vm_scale(biased.high + (biased.low - error) - bias, exponent);
    const vf64 upper = vm_scale(biased.high + (biased.low + error) - bias, exponent);
    return (vm_rounded){v_copysign_f64(upper, sign),
                        (lower == upper) & (v_abs_f64(x.error) <= size.high)};
}

/* Decides the chosen lanes. */
V_INLINE vm_rounded vm_known(vm_rounded x, vi64 chosen, vf64 result)
{
    return (vm_rounded){v_select_f64(chosen, result, x.value), x.decided | chosen};
}

/* Opens all but the chosen lanes. */
V_INLINE vm_rounded vm_only_where(vm_rounded x, vi64 chosen)
{
    return (vm_rounded){x.value, x.decided & chosen};
}

V_INLINE vm_rounded vm_choose(vi64 chosen, vm_rounded yes, vm_rounded no)
{
    return (vm_rounded){v_select_f64(chosen, yes.value, no.value),
                        v_select_i64(chosen, yes.decided, no.decided)};
}

V_INLINE vm_rounded vm_with_sign_of(vm_rounded x, vf64 sign)
{
    return (vm_rounded){v_copysign_f64(x.value, sign), x.decided};
}

V_INLINE bool vm_all(vi64 mask)
{
#if defined(HLO_AVX2)
    return _mm256_movemask_pd((__m256d)mask) == 0xF;
#elif defined(HLO_AVX512)
    return _mm512_movepi64_mask((__m512i)mask) == 0xFF;
#else
    return !v_any(~mask);
#endif
}

/* A pass of one operand or one of two. Both are NULL for a kernel that has no second pass. */
typedef struct {
    vm_rounded (*unary)(vf64 x);
    vm_rounded (*binary)(vf64 x, vf64 y);
} vm_pass;

V_INLINE vm_rounded vm_apply(vm_pass pass, vf64 x, vf64 y)
{
    return pass.unary ? pass.unary(x) : pass.binary(x, y);
}

/* What follows the first pass. A NaN operand that the first pass left open gives NaN. */
typedef struct {
    vm_pass second_pass;
    hlo_enclosure_fn enclosure;
    hlo_exact_fn exact;
} vm_later_steps;

/* Decides the first `remaining` lanes. */
static __attribute__((noinline, unused)) vf64 vm_finish(vf64 value, vi64 decided, vf64 x, vf64 y,
                                                        size_t remaining,
                                                        const vm_later_steps *steps,
                                                        const hlo_kernel_args *args)
{
    vm_rounded result = vm_known((vm_rounded){value, decided},
                                 ~decided & (is_nan_f64(x) | is_nan_f64(y)), vm_splat(NAN));
    for (size_t lane = remaining; lane < VM_LANES; lane++)
        result.decided[lane] = -1;
    if (!vm_all(result.decided) && (steps->second_pass.unary || steps->second_pass.binary))
        result = vm_choose(result.decided, result, vm_apply(steps->second_pass, x, y));
    if (vm_all(result.decided))
        return result.value;
    for (size_t lane = 0; lane < VM_LANES; lane++)
        if (!result.decided[lane])
            result.value[lane] =
                hlo_slow_evaluate_f64(steps->enclosure, steps->exact, x[lane], y[lane], args);
    return result.value;
}

V_INLINE void vm_map_f64(void *out, const void *first, const void *second, size_t count,
                         const hlo_kernel_args *args, vm_pass first_pass,
                         const vm_later_steps *steps)
{
    for (size_t i = 0; i < count; i += VM_LANES) {
        vm_rounded result = vm_apply(first_pass, vm_load_f64(first, i), vm_load_f64(second, i));
        if (__builtin_expect(!vm_all(result.decided), 0))
            result.value = vm_finish(result.value, result.decided, vm_load_f64(first, i),
                                     vm_load_f64(second, i), count - i, steps, args);
        vm_store_f64(out, i, result.value);
    }
}

/* Each of these defines the static kernel `name`. `second` and `enclosure` may be NULL. */
#define VM_UNARY_F64(name, first, second, enclosure, exact)                               \
    static const vm_later_steps name##_steps = {                                          \
        {.unary = second}, {.unary = enclosure}, {.unary = exact}};                       \
    VM_KERNEL(name, vm_map_f64(out, in[0], in[0], count, args, (vm_pass){.unary = first}, \
                               &name##_steps))
#define VM_BINARY_F64(name, first, second, enclosure, exact)                               \
    static const vm_later_steps name##_steps = {                                           \
        {.binary = second}, {.binary = enclosure}, {.binary = exact}};                     \
    VM_KERNEL(name, vm_map_f64(out, in[0], in[1], count, args, (vm_pass){.binary = first}, \
                               &name##_steps))

#endif
