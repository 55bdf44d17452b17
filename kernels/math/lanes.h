/* Building blocks of the maths kernels, on vectors of f64. Each gives the same bits on every
 * instruction set. */
#ifndef HLO_KERNELS_MATH_LANES_H
#define HLO_KERNELS_MATH_LANES_H

#include "kernels/lanes.h"

enum { VM_LANES = V_LANES(double), VM_TABLE_SIZE = 16 };

/* A sum with this has an ULP of 1, so it holds the nearest integer in its low bits. */
#define VM_INTEGER_SHIFT 0x1.8p52

#define VM_COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

V_INLINE vf64 vm_splat(double x)
{
    return v_splat_f64(x);
}

V_INLINE vf64 vm_widen(vf32_for_f64 x)
{
    return V_EXTEND(x, vf64, cvtps_pd, x);
}

V_INLINE vf32_for_f64 vm_narrow(vf64 x)
{
    return __builtin_convertvector(x, vf32_for_f64);
}

/* Whether all bits agree and no lane is NaN. */
V_INLINE bool vm_are_identical(vf32_for_f64 a, vf32_for_f64 b)
{
    typedef int32_t words __attribute__((vector_size(V_BYTES / 2)));
    const words different = (a != b) | ((words)a ^ (words)b);
#if defined(HLO_AVX512)
    return _mm256_movemask_ps((__m256)different) == 0;
#elif defined(HLO_AVX2)
    return _mm_movemask_ps((__m128)different) == 0;
#else
    return (different[0] | different[1]) == 0;
#endif
}

/* The smaller of the two; a NaN in `x` stays. */
V_INLINE vf64 vm_at_most(vf64 x, vf64 limit)
{
#if defined(HLO_AVX512)
    return _mm512_min_pd(limit, x);
#elif defined(HLO_AVX2)
    return _mm256_min_pd(limit, x);
#else
    return v_select_f64(limit < x, limit, x);
#endif
}

/* The larger of the two; a NaN in `x` stays. */
V_INLINE vf64 vm_at_least(vf64 x, vf64 limit)
{
#if defined(HLO_AVX512)
    return _mm512_max_pd(limit, x);
#elif defined(HLO_AVX2)
    return _mm256_max_pd(limit, x);
#else
    return v_select_f64(limit > x, limit, x);
#endif
}

V_INLINE vf64 vm_clamp(vf64 x, double low, double high)
{
    return vm_at_most(vm_at_least(x, vm_splat(low)), vm_splat(high));
}

/* Negates the lanes of `x` where the sign bit of `sign` is set. */
V_INLINE vf64 vm_flip_sign(vf64 x, vf64 sign)
{
    return (vf64)((vi64)x ^ ((vi64)sign & INT64_MIN));
}

/* table[index % 16]. With AVX-512 the table stays in two registers. */
V_INLINE vf64 vm_lookup(const double table[VM_TABLE_SIZE], vu64 index)
{
#if defined(HLO_AVX512)
    return _mm512_permutex2var_pd(v_load_f64(table), (__m512i)index, v_load_f64(table + 8));
#else
    index %= VM_TABLE_SIZE;
#if V_BYTES == 32
    return (vf64){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#else
    return (vf64){table[index[0]], table[index[1]]};
#endif
#endif
}

/* 2^n for a whole n in [-1022, 1023]. */
V_INLINE vf64 vm_power_of_two(vf64 n)
{
    return (vf64)((vu64)(n + (VM_INTEGER_SHIFT + 1023)) << 52);
}

/* For |x| < 2^51. */
V_INLINE vf64 vm_floor(vf64 x)
{
#if defined(HLO_AVX2)
    return _mm256_floor_pd(x);
#else
    const vf64 nearest = (x + VM_INTEGER_SHIFT) - VM_INTEGER_SHIFT;
    return nearest - (vf64)((nearest > x) & (vi64)vm_splat(1));
#endif
}

/* 2^floor(n) for n in [-1022, 1024). */
V_INLINE vf64 vm_power_of_floor(vf64 n)
{
#if defined(HLO_AVX512)
    return _mm512_scalef_pd(vm_splat(1), n);
#else
    return vm_power_of_two(vm_floor(n));
#endif
}

/* x 2^floor(n), rounded once, for |n| < 2040 and an x 2^(n/2) that is normal or zero. */
V_INLINE vf64 vm_scale(vf64 x, vf64 n)
{
#if defined(HLO_AVX512)
    return _mm512_scalef_pd(x, n);
#else
    const vu64 twice_biased = (vu64)(vm_floor(n) + (VM_INTEGER_SHIFT + 2 * 1023));
    const vu64 half = twice_biased / 2;
    return x * (vf64)(half << 52) * (vf64)((twice_biased - half) << 52);
#endif
}

/* The sum of coefficients[i * stride] x^i over i < count, by Horner's rule. */
V_INLINE vf64 vm_horner(vf64 x, const double *coefficients, int count, int stride)
{
    vf64 sum = vm_splat(coefficients[(count - 1) * stride]);
#pragma GCC unroll 32
    for (int i = count - 2; i >= 0; i--)
        sum = v_fma_f64(sum, x, vm_splat(coefficients[i * stride]));
    return sum;
}

/* As vm_horner, with even and odd terms apart: half the latency, and about one more rounding. */
V_INLINE vf64 vm_horner_in_pairs(vf64 x, const double *coefficients, int count)
{
    const vf64 square = x * x;
    return v_fma_f64(vm_horner(square, coefficients + 1, count / 2, 2), x,
                     vm_horner(square, coefficients, (count + 1) / 2, 2));
}

/* These take an array of coefficients, lowest degree first. */
#define VM_POLYNOMIAL(x, array) vm_horner(x, array, VM_COUNT(array), 1)
#define VM_POLYNOMIAL_IN_PAIRS(x, array) vm_horner_in_pairs(x, array, VM_COUNT(array))

#endif
