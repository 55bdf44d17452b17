/* Kernels on stored bits: narrow elements to and from their compute types, copies and select. */
#include "kernels/basic/basic.h"
#include "kernels/basic/float_bits.h"
#include "kernels/basic/loops.h"

/* An IEEE NaN keeps its sign and payload both ways, so that moving an element never alters it. */
V_INLINE vf32 decode(const narrow_format *format, vu32 bits)
{
    const vi32 code = (vi32)bits & ((1 << format->sign_shift) - 1);
    const vu32 sign = bits >> format->sign_shift << 31;
    const vu32 special = format->specials == HLO_IEEE ? (vu32)code << format->shift | F32_INFINITY
                                                      : v_splat_u32(F32_NAN);
    const vi32 is_special = format->specials == HLO_NAN_IS_NEGATIVE_ZERO
                                ? bits == 1U << format->sign_shift
                                : code > format->largest_finite;
    return (vf32)(sign | v_select_u32(is_special, special, (vu32)decode_magnitude(format, code)));
}

V_INLINE vi32 encode_ieee_nan(const narrow_format *format, vf32 x)
{
    const vi32 payload = (vi32)((vu32)x >> format->shift) & (format->least_normal - 1);
    return (format->largest_finite + 1) | payload | ((payload == 0) & format->least_normal >> 1);
}

V_INLINE vu32 encode(const narrow_format *format, vf32 x)
{
    const vi32 code = encode_magnitude(format, v_abs_f32(x));
    const vi32 sign = (vi32)((vu32)x >> 31 << format->sign_shift);
    const vi32 nan = is_nan_f32(x), overflows = code > format->largest_finite;
    const vi32 largest = v_splat_i32(format->largest_finite), beyond = largest + 1;
    switch (format->specials) {
    case HLO_IEEE:
        return (vu32)(sign | v_select_i32(nan, encode_ieee_nan(format, x),
                                          v_select_i32(overflows, beyond, code)));
    case HLO_NAN_IS_ALL_ONES:
        return (vu32)(sign | v_select_i32(overflows, beyond, code));
    case HLO_NAN_IS_NEGATIVE_ZERO:
        return (vu32)v_select_i32(overflows, beyond, (sign & (code != 0)) | code);
    case HLO_ONLY_FINITE:
        return (vu32)v_select_i32(nan, beyond, sign | v_select_i32(overflows, largest, code));
    default:
        return (vu32)v_select_i32(overflows | ~(x > 0), beyond, code);
    }
}

KERNEL(widen_byte)
{
    const narrow_format format = narrow_format_of(args->element);
    const uint8_t *const operand = in[0];
    for (size_t i = 0; i < count; i += LANES(f32))
        STORE(f32, out, i, decode(&format, v_load_u8_as_u32(operand + i)));
}

KERNEL(narrow_byte)
{
    const narrow_format format = narrow_format_of(args->element);
    const void *const operand = in[0];
    for (size_t i = 0; i < count; i += LANES(f32))
        v_store_u32_as_u8((uint8_t *)out + i, encode(&format, LOAD(f32, operand, i)));
}

/* bf16 and tf32 are the high bits of an f32. Rounds to them, leaving the others 0. */
V_INLINE vu32 keep_high_bits(vf32 x, int shift)
{
    const uint32_t kept = UINT32_MAX << shift;
    const vu32 rounded = ((vu32)x + (~kept >> 1) + ((vu32)x >> shift & 1)) & kept;
    if (__builtin_expect(!v_any((vi64)is_nan_f32(x)), 1))
        return rounded;
    const vu32 cut = (vu32)x & kept;
    const vu32 nan = v_select_u32(is_nan_f32((vf32)cut), cut, cut | F32_NAN);
    return v_select_u32(is_nan_f32(x), nan, rounded);
}

enum { BF16_SHIFT = 16, TF32_SHIFT = 13 };

V_INLINE vu32 load_bf16(const void *from)
{
    return v_load_u16_as_u32(from) << BF16_SHIFT;
}

V_INLINE void store_bf16(void *to, vf32 x)
{
    v_store_u32_as_u16(to, keep_high_bits(x, BF16_SHIFT) >> BF16_SHIFT);
}

RESIZE(widen_bf16, u16, load_bf16, u32, v_store_u32, LANES(f32))
RESIZE(narrow_bf16, f32, v_load_f32, u16, store_bf16, LANES(f32))
UNARY(widen_tf32, u32, x >> TF32_SHIFT << TF32_SHIFT)
MAP_1(narrow_tf32, f32, u32, keep_high_bits(x, TF32_SHIFT))

/* The instructions for f16 make signalling NaNs quiet, so a vector with a NaN does without. */
V_INLINE vf32 load_f16(const narrow_format *format, const void *from)
{
#if defined(HLO_AVX512)
    const vf32 x = _mm512_cvtph_ps(_mm256_loadu_si256(from));
#elif defined(HLO_AVX2)
    const vf32 x = _mm256_cvtph_ps(_mm_loadu_si128(from));
#elif defined(HLO_NEON)
    const vf32 x = (vf32)vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
#endif
#if !defined(HLO_GENERIC)
    if (__builtin_expect(!v_any((vi64)is_nan_f32(x)), 1))
        return x;
#endif
    return decode(format, v_load_u16_as_u32(from));
}

V_INLINE void store_f16(const narrow_format *format, void *to, vf32 x)
{
#if defined(HLO_AVX512)
    _mm256_storeu_si256(to, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(HLO_AVX2)
    _mm_storeu_si128(to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(HLO_NEON)
    vst1_u8(to, vreinterpret_u8_f16(vcvt_f16_f32((float32x4_t)x)));
#endif
#if !defined(HLO_GENERIC)
    if (__builtin_expect(!v_any((vi64)is_nan_f32(x)), 1))
        return;
#endif
    v_store_u32_as_u16(to, encode(format, x));
}

KERNEL(widen_f16)
{
    const narrow_format format = narrow_format_of(HLO_F16);
    const char *const operand = in[0];
    for (size_t i = 0; i < count; i += LANES(f32))
        STORE(f32, out, i, load_f16(&format, operand + 2 * i));
}

KERNEL(narrow_f16)
{
    const narrow_format format = narrow_format_of(HLO_F16);
    const void *const operand = in[0];
    for (size_t i = 0; i < count; i += LANES(f32))
        store_f16(&format, (char *)out + 2 * i, LOAD(f32, operand, i));
}

V_INLINE hlo_kernel_fn *by_storage(hlo_element element, hlo_kernel_fn *bf16, hlo_kernel_fn *f16,
                                   hlo_kernel_fn *tf32, hlo_kernel_fn *byte)
{
    return element == HLO_BF16   ? bf16
           : element == HLO_F16  ? f16
           : element == HLO_TF32 ? tf32
                                 : byte;
}

CALL(widen_float,
     by_storage(args->element, widen_bf16, widen_f16, widen_tf32, widen_byte)(out, in, count, args))
CALL(narrow_float, by_storage(args->element, narrow_bf16, narrow_f16, narrow_tf32,
                              narrow_byte)(out, in, count, args))

V_INLINE uint8_t top_bit(const hlo_kernel_args *args)
{
    return (uint8_t)(1U << (hlo_elements[args->element].bits - 1));
}

V_INLINE vu8 low_bits(vu8 x, const hlo_kernel_args *args)
{
    return x & (uint8_t)(2 * top_bit(args) - 1);
}

UNARY(wrap_integer, u8, low_bits(x, args))
UNARY(extend_sign, u8, (low_bits(x, args) ^ top_bit(args)) - top_bit(args))

/* The NaN of a format without -0 has its sign bit set, and so comes first. */
V_INLINE vu8 order_byte(vu8 x, const hlo_kernel_args *args)
{
    const hlo_float_specials specials = hlo_elements[args->element].format.specials;
    if (specials == HLO_ONLY_EXPONENT)
        return x ^ 0x80;
    const vu8 magnitude = x & (uint8_t)(top_bit(args) - 1);
    const vi8 negative = (x & top_bit(args)) != 0;
    if (specials == HLO_NAN_IS_NEGATIVE_ZERO)
        return v_select_u8(negative, -magnitude | 0x80, magnitude);
    return magnitude ^ (vu8)negative;
}

V_INLINE vi32 order_word(vi32 x, const hlo_kernel_args *args)
{
    if (args->element == HLO_TF32)
        x &= -(1 << TF32_SHIFT);
    return x ^ ((x < 0) & INT32_MAX);
}

UNARY(total_order_key_8, u8, order_byte(x, args))
UNARY(total_order_key_16, i16, x ^ ((x < 0) & INT16_MAX))
UNARY(total_order_key_32, i32, order_word(x, args))
UNARY(total_order_key_64, i64, x ^ ((x < 0) & INT64_MAX))

CALL(copy_1, memmove(out, in[0], count))
CALL(copy_2, memmove(out, in[0], 2 * count))
CALL(copy_4, memmove(out, in[0], 4 * count))
CALL(copy_8, memmove(out, in[0], 8 * count))
CALL(copy_16, memmove(out, in[0], 16 * count))

V_INLINE void select_lanes(void *out, const void *const in[], size_t count, size_t bytes)
{
    const uint8_t *const pred = in[0];
    const void *const yes = in[1], *const no = in[2];
    for (size_t i = 0; i < count; i += V_BYTES / bytes) {
        if (bytes == 1)
            STORE(u8, out, i,
                  v_select_u8(v_load_u8(pred + i) == 0, LOAD(u8, no, i), LOAD(u8, yes, i)));
        else if (bytes == 2)
            STORE(
                u16, out, i,
                v_select_u16(v_load_u8_as_u16(pred + i) == 0, LOAD(u16, no, i), LOAD(u16, yes, i)));
        else if (bytes == 4)
            STORE(
                u32, out, i,
                v_select_u32(v_load_u8_as_u32(pred + i) == 0, LOAD(u32, no, i), LOAD(u32, yes, i)));
        else
            STORE(
                u64, out, i,
                v_select_u64(v_load_u8_as_u64(pred + i) == 0, LOAD(u64, no, i), LOAD(u64, yes, i)));
    }
}

CALL(select_1, select_lanes(out, in, count, 1))
CALL(select_2, select_lanes(out, in, count, 2))
CALL(select_4, select_lanes(out, in, count, 4))
CALL(select_8, select_lanes(out, in, count, 8))

KERNEL(select_16)
{
    const uint8_t *const pred = in[0];
    for (size_t i = 0; i < count; i++)
        memmove((char *)out + 16 * i, (const char *)in[1 + !pred[i]] + 16 * i, 16);
}

/* Scalar loads are as quick as a gather, which has no narrow form. */
V_INLINE void look_up(char *out, const uint8_t *keys, size_t count, const char *table, size_t bytes)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        uint16_t key = keys[i];
        if (bytes == 2)
            memcpy(&key, keys + 2 * i, 2);
        memcpy(out + i * bytes, table + key * bytes, bytes);
    }
}

CALL(look_up_1, look_up(out, in[0], count, args->table, 1))
CALL(look_up_2, look_up(out, in[0], count, args->table, 2))

void HLO_ISA_NAME(hlo_add_storage_kernels)(hlo_kernels *kernels)
{
    static hlo_kernel_fn *const copies[] = {copy_1, copy_2, copy_4, copy_8, copy_16};
    static hlo_kernel_fn *const selects[] = {select_1, select_2, select_4, select_8, select_16};
    for (hlo_compute compute = 0; compute < HLO_COMPUTE_COUNT; compute++) {
        const int size_log2 = __builtin_ctzl(hlo_element_bytes(hlo_compute_element(compute)));
        kernels->map[HLO_K_COPY][compute] = copies[size_log2];
        kernels->map[HLO_K_SELECT][compute] = selects[size_log2];
    }
    kernels->map[HLO_K_LOOK_UP][HLO_COMPUTE_U8] = look_up_1;
    kernels->map[HLO_K_LOOK_UP][HLO_COMPUTE_U16] = look_up_2;
    kernels->map[HLO_K_WIDEN][HLO_COMPUTE_I8] = extend_sign;
    kernels->map[HLO_K_WIDEN][HLO_COMPUTE_U8] = wrap_integer;
    kernels->map[HLO_K_WIDEN][HLO_COMPUTE_F32] = widen_float;
    kernels->map[HLO_K_NARROW][HLO_COMPUTE_I8] = wrap_integer;
    kernels->map[HLO_K_NARROW][HLO_COMPUTE_U8] = wrap_integer;
    kernels->map[HLO_K_NARROW][HLO_COMPUTE_F32] = narrow_float;
    kernels->map[HLO_K_TOTAL_ORDER_KEY][HLO_COMPUTE_I8] = total_order_key_8;
    kernels->map[HLO_K_TOTAL_ORDER_KEY][HLO_COMPUTE_I16] = total_order_key_16;
    kernels->map[HLO_K_TOTAL_ORDER_KEY][HLO_COMPUTE_I32] = total_order_key_32;
    kernels->map[HLO_K_TOTAL_ORDER_KEY][HLO_COMPUTE_I64] = total_order_key_64;
}
