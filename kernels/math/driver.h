/* The loops that turn a function on vectors of f64 into an f32 kernel. dd_rounding.h has those
 * of the f64 kernels.
 *
 * An f32 kernel is made from an estimate: a value and a bound on its error. Where both ends of
 * that interval round to the same number of the target type, this is the correctly rounded result,
 * subnormals and overflow included. Other lanes go to the slow path.
 *
 *     V_INLINE vm_estimate estimate_exp(vf64 x) { return vm_relative(vm_exp(x), 0x1p-50); }
 *     VM_UNARY_F32(exp_f32, estimate_exp, mpfr_exp)
 *
 * The functions also see the padding, so they must take bounded time on any bits. */
#ifndef HLO_KERNELS_MATH_DRIVER_H
#define HLO_KERNELS_MATH_DRIVER_H

#include "kernels/math/lanes.h"
#include "kernels/math/slow_path.h"

/* The true result is within `error` of `value`. An error of zero declares the value exact, and
 * any other must be at least 2^-52 |value|, or the test itself rounds it away. A value that is NaN
 * or infinite is final, whatever its error; with a finite one, a NaN error defers the lane. */
typedef struct {
    vf64 value, error;
} vm_estimate;

V_INLINE vm_estimate vm_relative(vf64 value, double error)
{
    return (vm_estimate){value, v_abs_f64(value) * error};
}

/* Replaces the chosen lanes by an exact result. */
V_INLINE vm_estimate vm_override(vm_estimate estimate, vi64 chosen, vf64 exact)
{
    return (vm_estimate){v_select_f64(chosen, exact, estimate.value),
                         (vf64)(~chosen & (vi64)estimate.error)};
}

/* Sends the chosen lanes to the slow path. */
V_INLINE vm_estimate vm_defer(vm_estimate estimate, vi64 chosen)
{
    return (vm_estimate){v_select_f64(chosen, vm_splat(1), estimate.value),
                         v_select_f64(chosen, vm_splat(INFINITY), estimate.error)};
}

V_INLINE vf64 vm_load_f32(const void *from, size_t index)
{
    return v_load_f32_as_f64((const char *)from + index * sizeof(float));
}

V_INLINE void vm_store_f32(void *to, size_t index, vf64 x)
{
    v_store_f64_as_f32((char *)to + index * sizeof(float), x);
}

V_INLINE vf64 vm_load_f64(const void *from, size_t index)
{
    return v_load_f64((const char *)from + index * sizeof(double));
}

V_INLINE void vm_store_f64(void *to, size_t index, vf64 x)
{
    v_store_f64((char *)to + index * sizeof(double), x);
}

/* Rounds a magnitude to the precision of a narrow format, to an f32 that NARROW then takes to the
 * right element. What underflows stays positive, because f8E8M0FNU turns zero into NaN. */
V_INLINE vf64 vm_round_to_format(vf64 magnitude, const hlo_float_format *format)
{
    const int least_exponent = (format->specials != HLO_ONLY_EXPONENT) - format->bias;
    const vf64 least_normal = vm_power_of_two(vm_splat(least_exponent));
    const vf64 bounded = vm_at_most(magnitude, vm_splat(0x1p128));
    const vf64 binade = vm_at_least((vf64)((vi64)bounded & INT64_C(0x7ff) << 52), least_normal);
    const vf64 shift = binade * (double)(INT64_C(1) << (52 - format->mantissa_bits));
    const vf64 rounded = vm_at_least((bounded + shift) - shift, vm_splat(0x1p-149));
    return v_select_f64(magnitude > 0, vm_at_most(rounded, vm_splat(0x1p128)), magnitude);
}

/* The usual case, at less cost than vm_round_estimate: true if both ends round to the same f32 in
 * every lane, and none is NaN. */
V_INLINE bool vm_rounds_plainly(vm_estimate estimate, vf32_for_f64 *out_rounded)
{
    /* Negating twice keeps the sign of an exact zero. */
    const vf32_for_f64 low = vm_narrow(estimate.value - estimate.error);
    const vf32_for_f64 high = -vm_narrow(-estimate.value - estimate.error);
    *out_rounded = low;
    return vm_are_identical(low, high);
}

/* Gives what vm_store_f32 should store. `narrow` is NULL for f32 itself. */
V_INLINE vf64 vm_round_estimate(vm_estimate estimate, const hlo_float_format *narrow,
                                vi64 *out_undecided)
{
    const vf64 magnitude = v_abs_f64(estimate.value);
    vf64 low = magnitude - estimate.error;
    vf64 high = magnitude + estimate.error;
    const vi64 sign_unknown = ~(low >= 0);
    if (narrow) {
        low = vm_round_to_format(low, narrow);
        high = vm_round_to_format(high, narrow);
    } else {
        low = vm_widen(vm_narrow(low));
        high = vm_widen(vm_narrow(high));
    }
    const vi64 finite = magnitude < INFINITY;
    *out_undecided = finite & (sign_unknown | (low != high));
    return v_select_f64(finite, v_copysign_f64(high, estimate.value),
                        canonical_f64(estimate.value));
}

/* Recomputes the undecided ones among the first `remaining` lanes. */
static __attribute__((cold, noinline, unused)) vf64 vm_settle(vf64 result, vi64 undecided, vf64 x,
                                                              vf64 y, size_t remaining,
                                                              hlo_exact_fn exact,
                                                              const hlo_kernel_args *args)
{
    for (size_t lane = 0; lane < VM_LANES && lane < remaining; lane++)
        if (undecided[lane])
            result[lane] = hlo_slow_evaluate(exact, x[lane], y[lane], args);
    return result;
}

/* Each loop takes a function of one operand or one of two, and NULL for the other. */
typedef vm_estimate vm_unary_fn(vf64 x);
typedef vm_estimate vm_binary_fn(vf64 x, vf64 y);

V_INLINE void vm_map_f32(void *out, const void *first, const void *second, size_t count,
                         const hlo_kernel_args *args, vm_unary_fn *unary, vm_binary_fn *binary,
                         hlo_exact_fn exact)
{
    const hlo_float_format format = hlo_elements[args->element].format;
    const hlo_float_format *narrow = args->element == HLO_F32 ? NULL : &format;
    for (size_t i = 0; i < count; i += VM_LANES) {
        const vf64 x = vm_load_f32(first, i);
        const vf64 y = vm_load_f32(second, i);
        const vm_estimate estimated = unary ? unary(x) : binary(x, y);
        vf32_for_f64 rounded;
        if (!narrow && __builtin_expect(vm_rounds_plainly(estimated, &rounded), 1)) {
            memcpy((char *)out + i * sizeof(float), &rounded, sizeof rounded);
            continue;
        }
        vi64 undecided;
        vf64 result = vm_round_estimate(estimated, narrow, &undecided);
        if (__builtin_expect(v_any(undecided), 0))
            result = vm_settle(result, undecided, x, y, count - i, exact, args);
        vm_store_f32(out, i, result);
    }
}

#define VM_KERNEL(name, call)                                             \
    static void name(void *out, const void *const in[], size_t count,     \
                     __attribute__((unused)) const hlo_kernel_args *args) \
    {                                                                     \
        call;                                                             \
    }

/* Each of these defines the static kernel `name`. */
#define VM_UNARY_F32(name, estimate, exact)                                    \
    VM_KERNEL(name, vm_map_f32(out, in[0], in[0], count, args, estimate, NULL, \
                               (hlo_exact_fn){.unary = exact}))
#define VM_BINARY_F32(name, estimate, exact)                                   \
    VM_KERNEL(name, vm_map_f32(out, in[0], in[1], count, args, NULL, estimate, \
                               (hlo_exact_fn){.binary = exact}))

#endif
