#include "kernels/families.h"
#include "kernels/noise/noise.h"
#include "kernels/simd.h"

enum { LANES = V_LANES(double) };

V_INLINE vf64 larger(vf64 a, vf64 b)
{
    return v_select_f64(a > b, a, b);
}

V_INLINE vf64 only_where(vi64 mask, vf64 x)
{
    return (vf64)(mask & (vi64)x);
}

V_INLINE vf64 binade_of(vf64 x)
{
    return (vf64)((vu64)x & UINT64_C(0x7FF) << 52);
}

V_INLINE vf64 ulp_at(hlo_grain grain, vf64 x)
{
    return larger(binade_of(x), v_splat_f64(grain.least_normal)) * grain.epsilon;
}

V_INLINE vi64 is_multiple(vf64 x, vf64 unit)
{
    const vf64 shift = unit * 0x1p52;
    return v_abs_f64(x) + shift - shift == v_abs_f64(x);
}

V_INLINE vi64 is_exact(const hlo_rounding_op *op, hlo_kernel kernel, vf64 a, vf64 b, vf64 result)
{
    if (kernel == HLO_K_ADD)
        return (result - a == b) & (result - b == a);
    if (kernel == HLO_K_MULTIPLY)
        return v_fma_f64(a, b, -result) == 0;
    if (kernel == HLO_K_SQRT)
        return v_fma_f64(result, result, -a) == 0;
    return (a == result) & (v_abs_f64(a) <= op->largest_exact);
}

/* Whether the op would be exact in any type. A widened operand no longer shows that by its bits. */
V_INLINE vi64 only_scales(const hlo_rounding_op *op, hlo_kernel kernel, vf64 a, vf64 b, vf64 result)
{
    if (kernel == HLO_K_ADD)
        return (a == 0) | (b == 0);
    if (kernel != HLO_K_MULTIPLY)
        return (vi64){0};
    return ((v_abs_f64(a) == binade_of(a)) | (v_abs_f64(b) == binade_of(b))) &
           (v_abs_f64(result) >= op->grain.least_normal);
}

/* A product that ends in eight zero bits is taken to be exact. */
V_INLINE vf64 reach_of_contraction(const hlo_rounding_op *op, vf64 product)
{
    return only_where(~is_multiple(product, 256 * ulp_at(op->stored, product)),
                      0.5 * ulp_at(op->grain, product));
}

V_INLINE void find_reaches_of(const hlo_rounding_op *op, hlo_kernel kernel, const double *a,
                              const double *b, const double *results, double *reaches, int count)
{
    const bool is_narrow = op->grain.epsilon > op->stored.epsilon;
    const double sign = op->kernel == HLO_K_SUBTRACT ? -1 : 1;
    for (int i = 0; i < count; i += LANES) {
        const vf64 x = v_load_f64(a + i), y = sign * v_load_f64(b + i);
        const vf64 result = v_load_f64(results + i), size = v_abs_f64(result);
        const vf64 ulp = ulp_at(op->grain, result);
        vi64 rounds = ~is_exact(op, kernel, x, y, result);
        if (is_narrow)
            rounds |= ~is_multiple(result, ulp);
        vf64 reach = op->ulps    ? op->ulps * ulp
                     : is_narrow ? v_select_f64(size < 0.5 * ulp, size, 0.5 * ulp)
                                 : only_where(size != 0, 1.5 * ulp);
        reach = only_where(rounds, reach);
        if (kernel == HLO_K_ADD && op->is_contracted[0])
            reach = larger(reach, reach_of_contraction(op, x));
        if (kernel == HLO_K_ADD && op->is_contracted[1])
            reach = larger(reach, reach_of_contraction(op, y));
        v_store_f64(reaches + i, only_where(~only_scales(op, kernel, x, y, result), reach));
    }
}

static void find_reaches(const hlo_rounding_op *op, const double *a, const double *b,
                         const double *results, double *out_reaches, int count)
{
    const hlo_rounding_op own = *op;
    if (own.kernel == HLO_K_ADD || own.kernel == HLO_K_SUBTRACT)
        find_reaches_of(&own, HLO_K_ADD, a, b, results, out_reaches, count);
    else if (own.kernel == HLO_K_MULTIPLY || own.kernel == HLO_K_SQUARE)
        find_reaches_of(&own, HLO_K_MULTIPLY, a, b, results, out_reaches, count);
    else
        find_reaches_of(&own, own.kernel, a, b, results, out_reaches, count);
}

/* Mixes each half of a lane by multiplications of 32 bits, which every instruction set has. */
V_INLINE vu64 scramble(vu64 bits)
{
    vu32 halves = (vu32)(bits ^ bits >> 32) * 0x9E3779B1U;
    bits = (vu64)(halves ^ halves >> 15);
    halves = (vu32)(bits + (bits << 32)) * 0x85EBCA77U;
    return (vu64)(halves ^ halves >> 13);
}

static const uint64_t lane_numbers[HLO_NOISE_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

static void find_keys(const double *a, const double *b, bool are_pairs, uint64_t *out_keys,
                      int count)
{
    const vu64 parts = v_load_u64(lane_numbers) & (uint64_t)are_pairs;
    for (int i = 0; i < count; i += LANES)
        v_store_u64(out_keys + i, scramble(v_load_u64(a + i) + parts) + v_load_u64(b + i));
}

V_INLINE vf64 draw(const hlo_moves *moves, vu64 keys)
{
    if (moves->draw == HLO_DRAW_ONE)
        return v_splat_f64(1);
    const vu64 bits = (vu64)((vu32)scramble(keys + moves->seed) * 0xC2B2AE3DU);
    const vf64 even = (vf64)(bits >> 12 | UINT64_C(0x400) << 52) - 3; /* from [2, 4) */
    return moves->draw == HLO_DRAW_EVENLY ? even : v_copysign_f64(v_splat_f64(1), even);
}

static void move(const hlo_moves *moves, const uint64_t *keys, uint64_t first_key,
                 const double *reaches, double *values, int count)
{
    const hlo_moves own = *moves;
    const vu64 first_keys = v_load_u64(lane_numbers) + first_key;
    for (int i = 0; i < count; i += LANES) {
        const vf64 old = v_load_f64(values + i), reach = v_load_f64(reaches + i);
        const vf64 share = draw(&own, keys ? v_load_u64(keys + i) : first_keys + (uint64_t)i);
        vf64 moved = old + own.scale * (share + own.common) * reach;
        if (own.keeps_signs)
            moved = v_select_f64(((vi64)moved ^ (vi64)old) < 0, v_copysign_f64(v_splat_f64(0), old),
                                 moved);
        v_store_f64(values + i,
                    v_select_f64((reach > 0) & (v_abs_f64(old) < INFINITY), moved, old));
    }
}

const hlo_noise_kernels HLO_ISA_NAME(hlo_noise) = {find_reaches, find_keys, move};
