/* Complex multiply, divide, square and abs on vectors, and this family's entries in the table.
 * complex<f32> is computed in f64 and complex<f64> in double-double, where products are exact. A
 * lane that is not finite, or far enough from 1 for that to fail, goes to the scalar function. So
 * does one whose rounding to f32 is in doubt. */
#include "kernels/basic/float_bits.h"
#include "kernels/complex/complex_scalar.h"
#include "kernels/families.h"
#include "kernels/math/double_double.h"
#include "kernels/reduce/long_sum.h"

/* Takes the lanes for which a vector function gives NaN in either part. */
typedef hlo_complex scalar_fn(hlo_complex z, hlo_complex w, const hlo_kernel_args *args);

V_INLINE vc128 only_where(vi64 is_safe, vf64 re, vf64 im)
{
    return (vc128){(vf64)((vi64)re | ~is_safe), im};
}

V_INLINE vi64 is_finite(vf64 re, vf64 im)
{
    return v_abs_f64(re) + v_abs_f64(im) < INFINITY;
}

/* Is not 0 where an error of 8 ULPs could change the rounding to f32. The lower half of a double
 * shows whether it is near a tie. The upper half shows whether it is between 0 and 2^-126, where
 * ties lie elsewhere. */
V_INLINE vi64 near_ties(vf64 x)
{
    const vu32 shifts = (vu32)v_splat_u64(0xFFFFFFFF10000010);
    const vu32 masks = (vu32)v_splat_u64(0x7FFFFFFF1FFFFFFF);
    return (vi64)((vi32)(((vu32)x + shifts) & masks) < (vi32)v_splat_u64(0x380FFFFF00000020));
}

/* Rounding twice does harm only if the first gives a tie. */
V_INLINE vc128 multiply_c64(vc128 z, vc128 w)
{
    const vf64 ac = z.re * w.re, bd = z.im * w.im, ad = z.re * w.im, bc = z.im * w.re;
    vf64 re = ac - bd, im = ad + bc;
    if (__builtin_expect(v_any(near_ties(re) | near_ties(im)), false)) {
        re = round_pair(ac, -bd, true);
        im = round_pair(ad, bc, true);
    }
    return only_where(is_finite(re, im), re, im);
}

/* Each part has met four roundings. */
V_INLINE vc128 divide_c64(vc128 z, vc128 w)
{
    const vf64 scale = 1 / (w.re * w.re + w.im * w.im);
    const vf64 re = z.re * w.re + z.im * w.im, im = z.im * w.re - z.re * w.im;
    return only_where(is_finite(re, im) & ((near_ties(re * scale) | near_ties(im * scale)) == 0),
                      re * scale, im * scale);
}

V_INLINE vc128 abs_c64(vc128 z, vc128 w)
{
    const vf64 root = v_sqrt_f64(z.re * w.re + z.im * w.im);
    return only_where(near_ties(root) == 0, root, (vf64){0});
}

V_INLINE vi64 is_moderate(vc128 z, double limit)
{
    const vf64 x = v_abs_f64(z.re), y = v_abs_f64(z.im);
    return (x < limit) & (y < limit) & ((x > 1 / limit) | (x == 0)) & ((y > 1 / limit) | (y == 0));
}

/* ab + cd to 2^-104 of itself, however much it cancels; a zero has the sign that IEEE 754 gives. */
V_INLINE vdd sum_of_products(vf64 a, vf64 b, vf64 c, vf64 d)
{
    const vdd first = dd_product(a, b), second = dd_product(c, d);
    const vdd highs = dd_sum(first.high, second.high), lows = dd_sum(first.low, second.low);
    const vdd partial = dd_ordered_sum(highs.high, highs.low + lows.high);
    const vdd sum = dd_ordered_sum(partial.high, partial.low + lows.low);
    return (vdd){v_select_f64(sum.high == 0, highs.high, sum.high), sum.low};
}

V_INLINE vc128 multiply_c128(vc128 z, vc128 w)
{
    return only_where(is_moderate(z, 0x1p450) & is_moderate(w, 0x1p450),
                      sum_of_products(z.re, w.re, -z.im, w.im).high,
                      sum_of_products(z.re, w.im, z.im, w.re).high);
}

V_INLINE vf64 quotient(vdd dividend, vdd divisor)
{
    return v_copysign_f64(dd_round(dd_divide(dividend, divisor)), dividend.high);
}

V_INLINE vdd norm(vc128 z)
{
    return dd_add(dd_product(z.re, z.re), dd_product(z.im, z.im));
}

V_INLINE vc128 divide_c128(vc128 z, vc128 w)
{
    return only_where(is_moderate(z, 0x1p200) & is_moderate(w, 0x1p200),
                      quotient(sum_of_products(z.re, w.re, z.im, w.im), norm(w)),
                      quotient(sum_of_products(z.im, w.re, -z.re, w.im), norm(w)));
}

V_INLINE vc128 abs_c128(vc128 z, vc128 w)
{
    (void)w;
    return only_where(is_moderate(z, 0x1p450), dd_round(dd_sqrt(norm(z))), (vf64){0});
}

V_INLINE vc128 load(const char *tile, size_t index, hlo_element element)
{
    if (element == HLO_C128)
        return v_load_c128(tile + 16 * index);
    return v_split_c128(v_load_f32_as_f64(tile + 8 * index),
                        v_load_f32_as_f64(tile + 8 * index + V_BYTES / 2));
}

V_INLINE void store(char *tile, size_t index, hlo_element element, vc128 z)
{
    if (element == HLO_F64) {
        v_store_f64(tile + 8 * index, z.re);
    } else if (element == HLO_F32) {
        v_store_f64_as_f32(tile + 4 * index, z.re);
    } else if (element == HLO_C128) {
        v_store_c128(tile + 16 * index, z);
    } else {
        vf64 pairs[2];
        v_store_c128(pairs, z);
        v_store_f64_as_f32(tile + 8 * index, pairs[0]);
        v_store_f64_as_f32(tile + 8 * index + V_BYTES / 2, pairs[1]);
    }
}

__attribute__((cold, noinline)) static vc128 finish_lanes(scalar_fn *scalar, vc128 z, vc128 w,
                                                          vc128 result, size_t remaining,
                                                          const hlo_kernel_args *args)
{
    for (size_t lane = 0; lane < V_LANES(double) && lane < remaining; lane++) {
        if (!isnan(result.re[lane]) && !isnan(result.im[lane]))
            continue;
        const hlo_complex value = scalar((hlo_complex){z.re[lane], z.im[lane]},
                                         (hlo_complex){w.re[lane], w.im[lane]}, args);
        result.re[lane] = value.re;
        result.im[lane] = value.im;
    }
    return (vc128){canonical_f64(result.re), canonical_f64(result.im)};
}

V_INLINE void map_lanes(char *out, const char *lhs, const char *rhs, size_t count,
                        const hlo_kernel_args *args, vc128 (*vector)(vc128, vc128),
                        scalar_fn *scalar, hlo_element operand, hlo_element result)
{
    for (size_t i = 0; i < count; i += V_LANES(double)) {
        const vc128 value = vector(load(lhs, i, operand), load(rhs, i, operand));
        if (v_any(is_nan_f64(value.re) | is_nan_f64(value.im)))
            store(out, i, result,
                  finish_lanes(scalar, load(lhs, i, operand), load(rhs, i, operand), value,
                               count - i, args));
        else
            store(out, i, result, value);
    }
}

/* An op of one operand has 0 as its `last`, and so sees the operand twice. */
#define KERNEL(name, vector, scalar, last, operand, result)                                        \
    static void name(void *out, const void *const in[], size_t count, const hlo_kernel_args *args) \
    {                                                                                              \
        map_lanes(out, in[0], in[last], count, args, vector, scalar, operand, result);             \
    }

KERNEL(multiply_c64_kernel, multiply_c64, hlo_complex_multiply, 1, HLO_C64, HLO_C64)
KERNEL(square_c64_kernel, multiply_c64, hlo_complex_multiply, 0, HLO_C64, HLO_C64)
KERNEL(divide_c64_kernel, divide_c64, hlo_complex_divide, 1, HLO_C64, HLO_C64)
KERNEL(abs_c64_kernel, abs_c64, hlo_complex_abs, 0, HLO_C64, HLO_F32)
KERNEL(multiply_c128_kernel, multiply_c128, hlo_complex_multiply, 1, HLO_C128, HLO_C128)
KERNEL(square_c128_kernel, multiply_c128, hlo_complex_multiply, 0, HLO_C128, HLO_C128)
KERNEL(divide_c128_kernel, divide_c128, hlo_complex_divide, 1, HLO_C128, HLO_C128)
KERNEL(abs_c128_kernel, abs_c128, hlo_complex_abs, 0, HLO_C128, HLO_F64)

void HLO_ISA_NAME(hlo_add_complex_kernels)(hlo_kernels *kernels)
{
    hlo_add_scalar_complex_kernels(kernels);
    kernels->map[HLO_K_MULTIPLY][HLO_COMPUTE_C64] = multiply_c64_kernel;
    kernels->map[HLO_K_SQUARE][HLO_COMPUTE_C64] = square_c64_kernel;
    kernels->map[HLO_K_DIVIDE][HLO_COMPUTE_C64] = divide_c64_kernel;
    kernels->map[HLO_K_ABS][HLO_COMPUTE_C64] = abs_c64_kernel;
    kernels->map[HLO_K_MULTIPLY][HLO_COMPUTE_C128] = multiply_c128_kernel;
    kernels->map[HLO_K_SQUARE][HLO_COMPUTE_C128] = square_c128_kernel;
    kernels->map[HLO_K_DIVIDE][HLO_COMPUTE_C128] = divide_c128_kernel;
    kernels->map[HLO_K_ABS][HLO_COMPUTE_C128] = abs_c128_kernel;
}
