/* Converts between any two compute types by a short route of steps. Every step but the one that
 * rounds is exact, or rounds to odd, which leaves the final rounding as if it were the only one. */
#include "kernels/basic/basic.h"
#include "kernels/basic/float_bits.h"
#include "kernels/basic/loops.h"

RESIZE(i8_to_i32, i8, v_load_i8_as_i32, i32, v_store_i32, LANES(i32))
RESIZE(u8_to_i32, u8, v_load_u8_as_u32, u32, v_store_u32, LANES(u32))
RESIZE(i16_to_i32, i16, v_load_i16_as_i32, i32, v_store_i32, LANES(i32))
RESIZE(u16_to_i32, u16, v_load_u16_as_u32, u32, v_store_u32, LANES(u32))
RESIZE(i32_to_i64, i32, v_load_i32_as_i64, i64, v_store_i64, LANES(i64))
RESIZE(u32_to_i64, u32, v_load_u32_as_u64, u64, v_store_u64, LANES(u64))
RESIZE(wrap_64_to_32, u64, v_load_u64, u32, v_store_u64_as_u32, LANES(u64))
RESIZE(wrap_32_to_16, u32, v_load_u32, u16, v_store_u32_as_u16, LANES(u32))
RESIZE(wrap_32_to_8, u32, v_load_u32, u8, v_store_u32_as_u8, LANES(u32))

/* Rounds the chosen lanes to an odd multiple of 2^11, which f64 holds exactly. */
V_INLINE vu64 fit_f64(vu64 x, vi64 chosen)
{
    return v_select_u64(chosen, (x | ((x & 0x7FF) + 0x7FF)) & ~UINT64_C(0x7FF), x);
}

MAP_1(i32_to_f32, i32, f32, __builtin_convertvector(x, vf32))
MAP_1(i64_to_f64, i64, f64, __builtin_convertvector(x, vf64))
MAP_1(u64_to_f64, u64, f64, __builtin_convertvector(x, vf64))
MAP_1(i64_to_odd_f64, u64, f64,
      __builtin_convertvector((vi64)fit_f64(x, (x + (UINT64_C(1) << 53)) >> 54 != 0), vf64))
MAP_1(u64_to_odd_f64, u64, f64, __builtin_convertvector(fit_f64(x, x >> 53 != 0), vf64))

/* A NaN keeps its sign and loses its payload. */
V_INLINE vf32 without_payload_f32(vf32 x)
{
    return v_copysign_f32(canonical_f32(x), x);
}

V_INLINE vf64 without_payload_f64(vf64 x)
{
    return v_copysign_f64(canonical_f64(x), x);
}

V_INLINE vf64 load_f32(const void *from)
{
    return without_payload_f64(v_load_f32_as_f64(from));
}

V_INLINE vf64 load_f64(const void *from)
{
    return without_payload_f64(v_load_f64(from));
}

UNARY(f32_to_f32, f32, without_payload_f32(x))
UNARY(f64_to_f64, f64, without_payload_f64(x))
RESIZE(f32_to_f64, f32, load_f32, f64, v_store_f64, LANES(f64))
RESIZE(f64_to_f32, f64, load_f64, f32, v_store_f64_as_f32, LANES(f64))
RESIZE(f64_to_odd_f32, f64, load_f64, f32, store_rounded_to_odd, LANES(f64))

/* These two truncate to the range of args->element, in lanes that are wide enough for it. */
KERNEL(f32_to_i32)
{
    const bool is_signed = hlo_element_is(args->element, HLO_SIGNED);
    const uint32_t largest = UINT32_MAX >> (32 - hlo_elements[args->element].bits + is_signed);
    const float above = 2 * (float)((largest >> 1) + 1), least = is_signed ? -above : 0;
    const void *const operand = in[0];
    for (size_t i = 0; i < count; i += LANES(f32)) {
        const vf32 x = LOAD(f32, operand, i);
        const vf32 raised = v_select_f32(x < least, v_splat_f32(least), x);
        const vi32 whole = __builtin_convertvector((vf32)((vi32)raised & (x < above)), vi32);
        STORE(u32, out, i, (vu32)whole | ((vu32)(x >= above) & largest));
    }
}

V_INLINE void saturate_f64(void *out, const void *operand, size_t count, hlo_element element,
                           bool is_u64)
{
    const bool is_signed = hlo_element_is(element, HLO_SIGNED);
    const uint64_t largest = UINT64_MAX >> (64 - hlo_elements[element].bits + is_signed);
    const double above = 2 * (double)((largest >> 1) + 1), least = is_signed ? -above : 0;
    for (size_t i = 0; i < count; i += LANES(f64)) {
        const vf64 x = LOAD(f64, operand, i);
        const vf64 raised = v_select_f64(x < least, v_splat_f64(least), x);
        const vf64 within = (vf64)((vi64)raised & (x < above));
        const vu64 whole = is_u64 ? __builtin_convertvector(within, vu64)
                                  : (vu64) __builtin_convertvector(within, vi64);
        STORE(u64, out, i, whole | ((vu64)(x >= above) & largest));
    }
}

CALL(f64_to_i64, saturate_f64(out, in[0], count, args->element, false))
CALL(f64_to_u64, saturate_f64(out, in[0], count, args->element, true))

MAP_1(c64_to_f32, c64, f32, x.re)
MAP_1(c128_to_f64, c128, f64, x.re)
MAP_1(f32_to_c64, f32, c64, ((vc64){x, {0}}))
MAP_1(f64_to_c128, f64, c128, ((vc128){x, {0}}))

enum { MOST_STEPS = 5, BLOCK_ELEMENTS = 4 * HLO_KERNEL_PADDING };

typedef struct {
    hlo_kernel_fn *steps[MOST_STEPS];
    int length;
    hlo_element at; /* the type that the steps so far give */
} route;

static void take(route *path, hlo_kernel_fn *step, hlo_element result)
{
    path->steps[path->length++] = step;
    path->at = result;
}

/* Extends an integer until it has at least `bytes` bytes, which is 4 or 8. */
static void extend(route *path, size_t bytes)
{
    static hlo_kernel_fn *const to_i32[HLO_ELEMENT_COUNT] = {
        [HLO_I8] = i8_to_i32, [HLO_U8] = u8_to_i32, [HLO_I16] = i16_to_i32, [HLO_U16] = u16_to_i32};
    if (to_i32[path->at])
        take(path, to_i32[path->at], HLO_I32);
    if (hlo_element_bytes(path->at) < bytes)
        take(path, path->at == HLO_U32 ? u32_to_i64 : i32_to_i64, HLO_I64);
}

static void route_integer_to_integer(route *path, hlo_element target)
{
    const size_t bytes = hlo_element_bytes(target);
    if (hlo_element_bytes(path->at) == bytes)
        return;
    extend(path, bytes);
    if (hlo_element_bytes(path->at) == 8 && bytes < 8)
        take(path, wrap_64_to_32, HLO_U32);
    if (bytes < 4)
        take(path, bytes == 2 ? wrap_32_to_16 : wrap_32_to_8, target);
}

static void route_float_to_integer(route *path, hlo_element target)
{
    if (path->at == HLO_F32 && hlo_element_bytes(target) <= 4 && target != HLO_U32) {
        take(path, f32_to_i32, HLO_I32);
    } else {
        if (path->at == HLO_F32)
            take(path, f32_to_f64, HLO_F64);
        take(path, target == HLO_U64 ? f64_to_u64 : f64_to_i64, HLO_I64);
    }
    route_integer_to_integer(path, target);
}

static void route_float_to_float(route *path, hlo_element target)
{
    if (path->at == HLO_F32)
        take(path, target == HLO_F64 ? f32_to_f64 : f32_to_f32, target);
    else if (target == HLO_F64)
        take(path, f64_to_f64, target);
    else
        take(path, target == HLO_F32 ? f64_to_f32 : f64_to_odd_f32, target);
}

static void route_integer_to_float(route *path, hlo_element target)
{
    const bool is_short = hlo_element_bytes(path->at) < 4;
    if (target != HLO_F64 && (is_short || (path->at == HLO_I32 && target == HLO_F32))) {
        extend(path, 4);
        take(path, i32_to_f32, target);
        return;
    }
    extend(path, 8);
    if (target == HLO_F64) {
        take(path, path->at == HLO_U64 ? u64_to_f64 : i64_to_f64, target);
    } else {
        take(path, path->at == HLO_U64 ? u64_to_odd_f64 : i64_to_odd_f64, HLO_F64);
        route_float_to_float(path, target);
    }
}

static route find_route(hlo_element source, hlo_element target)
{
    route path = {.at = source};
    if (hlo_element_is(source, HLO_COMPLEX))
        take(&path, source == HLO_C64 ? c64_to_f32 : c128_to_f64, hlo_element_part(source));

    const bool from_float = hlo_element_is(path.at, HLO_FLOAT);
    if (hlo_element_is(target, HLO_FLOAT | HLO_COMPLEX))
        (from_float ? route_float_to_float : route_integer_to_float)(&path,
                                                                     hlo_element_part(target));
    else
        (from_float ? route_float_to_integer : route_integer_to_integer)(&path, target);

    if (hlo_element_is(target, HLO_COMPLEX))
        take(&path, target == HLO_C64 ? f32_to_c64 : f64_to_c128, target);
    return path;
}

static void convert(hlo_element source, char *out, const char *operand, size_t count,
                    const hlo_kernel_args *args)
{
    hlo_element target = args->element;
    if (hlo_element_is(source, HLO_COMPLEX) && hlo_element_is(target, HLO_COMPLEX)) {
        source = hlo_element_part(source);
        target = hlo_element_part(target);
        count *= 2;
    }
    const route path = find_route(source, target);
    const size_t source_bytes = hlo_element_bytes(source);
    const size_t target_bytes =
        hlo_element_bytes(hlo_compute_element(hlo_elements[target].compute));
    if (path.length == 0) {
        memmove(out, operand, count * source_bytes);
        return;
    }

    const size_t block = path.length == 1 ? count : BLOCK_ELEMENTS;
    _Alignas(V_BYTES) uint64_t between[2][BLOCK_ELEMENTS];
    for (size_t first = 0; first < count; first += block) {
        const void *from = operand + first * source_bytes;
        for (int step = 0; step < path.length; step++) {
            void *to =
                step + 1 < path.length ? (void *)between[step % 2] : out + first * target_bytes;
            path.steps[step](to, &from, count - first < block ? count - first : block, args);
            from = to;
        }
    }
}

CALL(from_i8, convert(HLO_I8, out, in[0], count, args))
CALL(from_i16, convert(HLO_I16, out, in[0], count, args))
CALL(from_i32, convert(HLO_I32, out, in[0], count, args))
CALL(from_i64, convert(HLO_I64, out, in[0], count, args))
CALL(from_u8, convert(HLO_U8, out, in[0], count, args))
CALL(from_u16, convert(HLO_U16, out, in[0], count, args))
CALL(from_u32, convert(HLO_U32, out, in[0], count, args))
CALL(from_u64, convert(HLO_U64, out, in[0], count, args))
CALL(from_f32, convert(HLO_F32, out, in[0], count, args))
CALL(from_f64, convert(HLO_F64, out, in[0], count, args))
CALL(from_c64, convert(HLO_C64, out, in[0], count, args))
CALL(from_c128, convert(HLO_C128, out, in[0], count, args))

void HLO_ISA_NAME(hlo_add_convert_kernels)(hlo_kernels *kernels)
{
    static hlo_kernel_fn *const from[HLO_COMPUTE_COUNT] = {
        from_i8,  from_i16, from_i32, from_i64, from_u8,  from_u16,
        from_u32, from_u64, from_f32, from_f64, from_c64, from_c128,
    };
    for (hlo_compute source = 0; source < HLO_COMPUTE_COUNT; source++)
        for (hlo_compute target = 0; target < HLO_COMPUTE_COUNT; target++)
            kernels->convert[source][target] = from[source];
}
