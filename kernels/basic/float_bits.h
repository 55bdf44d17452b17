/* Floats as bits: rounding to odd, and the vector form of numeric/float_format.h. */
#ifndef HLO_KERNELS_BASIC_FLOAT_BITS_H
#define HLO_KERNELS_BASIC_FLOAT_BITS_H

#include "kernels/lanes.h"
#include "numeric/element.h"

enum { F32_MANTISSA_BITS = 23, F32_BIAS = 127, F32_INFINITY = 0x7F800000, F32_NAN = 0x7FC00000 };

/* Stores x rounded to odd, so that a second rounding, to fewer bits, is as good as the only one. */
V_INLINE void store_rounded_to_odd(void *to, vf64 x)
{
    const vf32_for_f64 nearest = __builtin_convertvector(x, vf32_for_f64);
    const vf64 error = v_abs_f64(v_load_f32_as_f64(&nearest)) - v_abs_f64(x);
    const vu64 toward_zero = v_load_u32_as_u64(&nearest) + (vu64)(error > 0);
    v_store_u64_as_u32(to, toward_zero | ((vu64)(v_abs_f64(error) > 0) & 1));
}

/* Drops `shift` low bits, at least one, rounding to nearest even. */
V_INLINE vu32 round_off(vu32 bits, int shift)
{
    return (bits + ((1U << (shift - 1)) - 1) + (bits >> shift & 1)) >> shift;
}

/* A narrow format as the constants that code its magnitudes. A code is an element's bits without
 * the sign. */
typedef struct {
    hlo_float_specials specials;
    int shift;               /* from its mantissa to that of an f32 */
    int sign_shift;          /* where its sign bit is, or would be */
    uint32_t rebias;         /* from its exponent field to that of an f32, in f32 bits */
    int32_t least_normal;    /* a code */
    int32_t largest_finite;  /* a code */
    uint32_t subnormal_base; /* the bits of the f32 whose last place is its least subnormal */
} narrow_format;

V_INLINE narrow_format narrow_format_of(hlo_element element)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const int shift = F32_MANTISSA_BITS - format->mantissa_bits;
    const int sign_shift = format->exponent_bits + format->mantissa_bits;
    const int32_t least_normal = 1 << format->mantissa_bits;
    const int32_t special_codes =
        format->specials == HLO_IEEE ? least_normal
        : format->specials == HLO_NAN_IS_ALL_ONES || format->specials == HLO_ONLY_EXPONENT ? 1
                                                                                           : 0;
    return (narrow_format){
        .specials = format->specials,
        .shift = shift,
        .sign_shift = sign_shift,
        .rebias = (uint32_t)(F32_BIAS - format->bias) << F32_MANTISSA_BITS,
        .least_normal = least_normal,
        .largest_finite = (1 << sign_shift) - 1 - special_codes,
        .subnormal_base = (uint32_t)(F32_BIAS + 1 - format->bias + shift) << F32_MANTISSA_BITS,
    };
}

/* Rounds a magnitude to a code, as if the exponent field had no end. */
V_INLINE vi32 encode_magnitude(const narrow_format *format, vf32 magnitude)
{
    if (format->specials == HLO_ONLY_EXPONENT)
        return (vi32)(((vu32)magnitude + (1U << 22)) >> 23) & (magnitude >= 0x1.8p-127F);
    const vu32 rebiased = (vu32)magnitude - format->rebias;
    const vu32 base = v_splat_u32(format->subnormal_base);
    return v_select_i32((vi32)rebiased < (1 << F32_MANTISSA_BITS),
                        (vi32)((vu32)(magnitude + (vf32)base) - base),
                        (vi32)round_off(rebiased, format->shift));
}

/* The value of a code, as if no code were special. */
V_INLINE vf32 decode_magnitude(const narrow_format *format, vi32 code)
{
    const vu32 base = v_splat_u32(format->subnormal_base);
    const vf32 least = format->specials == HLO_ONLY_EXPONENT
                           ? v_splat_f32(0x1p-127F)
                           : (vf32)(base + (vu32)code) - (vf32)base;
    return v_select_f32(code < format->least_normal, least,
                        (vf32)(((vu32)code << format->shift) + format->rebias));
}

#endif
