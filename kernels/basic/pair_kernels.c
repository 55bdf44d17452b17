/* Two float additions or multiplications in one pass. A NaN from the first always reaches the
 * second, so only the result need be made canonical. And the rotation of ThreeFry. */
#include "kernels/basic/basic.h"
#include "kernels/basic/loops.h"

/* The other two ops commute. */
enum { SUBTRACT_FROM = HLO_KERNEL_COUNT };

#define APPLY(op, x, y)                   \
    ((op) == HLO_K_ADD        ? (x) + (y) \
     : (op) == HLO_K_SUBTRACT ? (x) - (y) \
     : (op) == HLO_K_MULTIPLY ? (x) * (y) \
                              : (y) - (x))

V_INLINE vu8 apply(size_t bytes, int op, vu8 x, vu8 y)
{
    return bytes == 4 ? (vu8)APPLY(op, (vf32)x, (vf32)y) : (vu8)APPLY(op, (vf64)x, (vf64)y);
}

/* Each call has constant `bytes` and ops, and so becomes a loop of its own. */
V_INLINE void map_pair(char *out, const void *const in[], size_t count, const hlo_kernel_args *args,
                       size_t bytes, int first, int second)
{
    const char *x = in[0], *y = in[1], *z = in[2];
    const size_t x_step = args->is_splat[0] ? 0 : V_BYTES;
    const size_t y_step = args->is_splat[1] ? 0 : V_BYTES;
    const size_t z_step = args->is_splat[2] ? 0 : V_BYTES;
    FOUR_AT_ONCE
    for (size_t i = 0; i < count; i += V_BYTES / bytes, x += x_step, y += y_step, z += z_step) {
        const vu8 inner = apply(bytes, first, v_load_u8(x), v_load_u8(y));
        v_store_u8(out + i * bytes,
                   canonical_lanes(apply(bytes, second, inner, v_load_u8(z)), bytes));
    }
}

V_INLINE void choose_second(void *out, const void *const in[], size_t count,
                            const hlo_kernel_args *args, size_t bytes, int first)
{
    if (args->pair.second == HLO_K_ADD)
        map_pair(out, in, count, args, bytes, first, HLO_K_ADD);
    else if (args->pair.second == HLO_K_MULTIPLY)
        map_pair(out, in, count, args, bytes, first, HLO_K_MULTIPLY);
    else if (args->pair.is_swapped)
        map_pair(out, in, count, args, bytes, first, SUBTRACT_FROM);
    else
        map_pair(out, in, count, args, bytes, first, HLO_K_SUBTRACT);
}

V_INLINE void choose_first(void *out, const void *const in[], size_t count,
                           const hlo_kernel_args *args, size_t bytes)
{
    if (args->pair.first == HLO_K_ADD)
        choose_second(out, in, count, args, bytes, HLO_K_ADD);
    else if (args->pair.first == HLO_K_MULTIPLY)
        choose_second(out, in, count, args, bytes, HLO_K_MULTIPLY);
    else
        choose_second(out, in, count, args, bytes, HLO_K_SUBTRACT);
}

CALL(pair_f32, choose_first(out, in, count, args, sizeof(float)))
CALL(pair_f64, choose_first(out, in, count, args, sizeof(double)))

KERNEL(rotate_u32)
{
    const char *x = in[0], *y = in[1], *z = in[2];
    const size_t x_step = args->is_splat[0] ? 0 : V_BYTES;
    const size_t y_step = args->is_splat[1] ? 0 : V_BYTES;
    const size_t z_step = args->is_splat[2] ? 0 : V_BYTES;
    FOUR_AT_ONCE
    for (size_t i = 0; i < count; i += LANES(u32), x += x_step, y += y_step, z += z_step) {
        const vu32 bits = v_load_u32(x), left = v_load_u32(y), right = v_load_u32(z);
        STORE(u32, out, i,
              (bits << (left & 31) & (vu32)(left >> 5 == 0)) |
                  (bits >> (right & 31) & (vu32)(right >> 5 == 0)));
    }
}

void HLO_ISA_NAME(hlo_add_pair_kernels)(hlo_kernels *kernels)
{
    kernels->pair[HLO_COMPUTE_F32] = pair_f32;
    kernels->pair[HLO_COMPUTE_F64] = pair_f64;
    kernels->pair[HLO_COMPUTE_U32] = rotate_u32;
}
