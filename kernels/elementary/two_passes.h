/* The loops that join a first pass to its full kernel. */
#ifndef HLO_KERNELS_ELEMENTARY_TWO_PASSES_H
#define HLO_KERNELS_ELEMENTARY_TWO_PASSES_H

#include "kernels/elementary/first_pass.h"

/* As in driver.h, one of the two is NULL. */
typedef quick_result quick_unary_fn(vf32 x);
typedef quick_result quick_binary_fn(vf32 x, vf32 y);

#if defined(HLO_AVX2)
/* The first pass runs over a block without a branch, and notes which lanes it decided. The others
 * are then packed together for the full kernel, so a first pass may leave one lane in a hundred. */
enum { BLOCK_VECTORS = 128, BLOCK_LANES = BLOCK_VECTORS * V_LANES(float), NOTES_PER_WORD = 64 };

typedef struct {
    vf32 operands[2][BLOCK_VECTORS]; /* copies, as the results may overwrite them */
    uint8_t decided[BLOCK_VECTORS];  /* a bit for each lane */
} block_notes;

V_INLINE void keep_result(char *out, block_notes *notes, size_t vector, quick_result result)
{
    v_store_f32(out + vector * V_BYTES, result.value);
    notes->decided[vector] = (uint8_t)_mm256_movemask_ps((vf32)result.decided);
}

V_INLINE quick_result apply_quick(quick_unary_fn *unary, quick_binary_fn *binary, vf32 x, vf32 y)
{
    return unary ? unary(x) : binary(x, y);
}

V_INLINE quick_result quick_at(const char *first, const char *second, size_t vector,
                               block_notes *notes, quick_unary_fn *unary, quick_binary_fn *binary)
{
    const vf32 x = v_load_f32(first + vector * V_BYTES), y = v_load_f32(second + vector * V_BYTES);
    notes->operands[0][vector] = x;
    if (binary)
        notes->operands[1][vector] = y;
    return apply_quick(unary, binary, x, y);
}

/* Takes two vectors at a time, which the padding allows. */
V_INLINE void run_first_pass(char *out, const char *first, const char *second, size_t vectors,
                             block_notes *restrict notes, quick_unary_fn *unary,
                             quick_binary_fn *binary)
{
    for (size_t i = 0; i < vectors; i += 2) {
        const quick_result even = quick_at(first, second, i, notes, unary, binary);
        const quick_result odd = quick_at(first, second, i + 1, notes, unary, binary);
        keep_result(out, notes, i, even);
        keep_result(out, notes, i + 1, odd);
    }
}

V_INLINE void note_ties(const char *out, size_t vectors, block_notes *notes, hlo_element element)
{
    const tie_pattern ties = tie_pattern_of(&hlo_elements[element].format);
    for (size_t i = 0; i < vectors; i++)
        notes->decided[i] &=
            _mm256_movemask_ps((vf32)lanes_off_ties(v_load_f32(out + i * V_BYTES), ties));
}

/* A bit for each of 64 vectors that has an undecided lane. */
V_INLINE uint64_t open_vectors(const uint8_t *decided)
{
    const uint32_t low = _mm256_movemask_epi8((__m256i)(v_load_u8(decided) != UINT8_MAX));
    const uint32_t high = _mm256_movemask_epi8((__m256i)(v_load_u8(decided + 32) != UINT8_MAX));
    return (uint64_t)high << 32 | low;
}

static __attribute__((noinline, unused)) void finish_block(char *out, size_t count,
                                                           block_notes *notes, bool is_binary,
                                                           const hlo_kernel_args *args,
                                                           hlo_kernel_fn *full)
{
    const size_t lanes = V_LANES(float), vectors = (count + lanes - 1) / lanes;
    if (args->element != HLO_F32)
        note_ties(out, vectors, notes, args->element);
    if (vectors % 2)
        notes->decided[vectors] = UINT8_MAX;
    if (count % lanes)
        notes->decided[vectors - 1] |= UINT8_MAX << count % lanes;

    float *x = (float *)notes->operands[0], *y = (float *)notes->operands[is_binary];
    uint16_t places[BLOCK_LANES];
    size_t packed = 0;
    for (size_t start = 0; start < vectors; start += NOTES_PER_WORD) {
        for (uint64_t open = open_vectors(notes->decided + start); open; open &= open - 1) {
            const size_t vector = start + __builtin_ctzll(open);
            for (unsigned left = notes->decided[vector] ^ UINT8_MAX; left; left &= left - 1) {
                const size_t place = vector * lanes + __builtin_ctz(left);
                x[packed] = x[place];
                y[packed] = y[place];
                places[packed++] = (uint16_t)place;
            }
        }
    }
    if (packed == 0)
        return;
    full(x, (const void *[]){x, y}, packed, args);
    for (size_t i = 0; i < packed; i++)
        memcpy(out + places[i] * sizeof(float), &x[i], sizeof(float));
}

typedef void first_pass_fn(char *out, const char *first, const char *second, size_t vectors,
                           block_notes *restrict notes);

V_INLINE void map_blocks(char *out, const char *first, const char *second, size_t count,
                         const hlo_kernel_args *args, first_pass_fn *first_pass, bool is_binary,
                         hlo_kernel_fn *full)
{
    block_notes notes;
    for (size_t start = 0; start < count; start += BLOCK_LANES) {
        const size_t length = count - start < BLOCK_LANES ? count - start : BLOCK_LANES;
        const size_t at = start * sizeof(float);
        memset(notes.decided, UINT8_MAX, sizeof notes.decided);
        first_pass(out + at, first + at, second + at,
                   (length + V_LANES(float) - 1) / V_LANES(float), &notes);
        finish_block(out + at, length, &notes, is_binary, args, full);
    }
}

/* One vector's chain of operations is too long for the CPU to see past it, so the compiler must
 * interleave two. On x86, GCC does that only when asked. */
#if defined(__clang__)
#define INTERLEAVED
#else
#define INTERLEAVED __attribute__((optimize("schedule-insns", "sched-pressure", "fp-contract=off")))
#endif

V_INLINE void map_by_length(void *out, const void *const in[], int operand_count, size_t count,
                            const hlo_kernel_args *args, quick_binary_fn *quick,
                            hlo_kernel_fn *blocks, hlo_kernel_fn *full)
{
    if (count == 0 || count > V_LANES(float) || args->element != HLO_F32) {
        blocks(out, in, count, args);
        return;
    }
    const quick_result result = quick(v_load_f32(in[0]), v_load_f32(in[operand_count - 1]));
    if (_mm256_movemask_ps((vf32)~result.decided) & ((1 << count) - 1))
        full(out, in, count, args);
    else
        v_store_f32(out, result.value);
}

/* Defines the kernel `name` from `name`_full, the body of a first_pass_fn, and the same pass as an
 * expression in x and y. That serves a single vector of f32, which would not repay the notes. */
#define BLOCK_KERNEL(name, operand_count, block_pass, vector_pass)                        \
    INTERLEAVED static void name##_first(char *out, const char *first,                    \
                                         __attribute__((unused)) const char *second,      \
                                         size_t vectors, block_notes *restrict notes)     \
    {                                                                                     \
        block_pass;                                                                       \
    }                                                                                     \
    __attribute__((noinline))                                                             \
    VM_KERNEL(name##_blocks, map_blocks(out, in[0], in[(operand_count)-1], count, args,   \
                                        name##_first, (operand_count) == 2, name##_full)) \
        V_INLINE quick_result name##_vector(vf32 x, __attribute__((unused)) vf32 y)       \
    {                                                                                     \
        return vector_pass;                                                               \
    }                                                                                     \
    VM_KERNEL(name, map_by_length(out, in, operand_count, count, args, name##_vector,     \
                                  name##_blocks, name##_full))

#define JOIN_PASSES(name, operand_count, unary, binary)                             \
    BLOCK_KERNEL(name, operand_count,                                               \
                 run_first_pass(out, first, second, vectors, notes, unary, binary), \
                 apply_quick(unary, binary, x, y))
#else
/* Runs from byte `offset` to the first undecided vector, which it leaves unwritten, and gives the
 * offset of that. With no call in it, the loop keeps its constants in registers. */
V_INLINE size_t map_while_decided(char *out, const char *first, const char *second, size_t offset,
                                  size_t end, const hlo_kernel_args *args, quick_unary_fn *unary,
                                  quick_binary_fn *binary)
{
    const bool narrow = args->element != HLO_F32;
    const tie_pattern ties =
        narrow ? tie_pattern_of(&hlo_elements[args->element].format) : (tie_pattern){{0}, {0}};
    for (; offset < end; offset += V_BYTES) {
        const vf32 x = v_load_f32(first + offset);
        const quick_result result = unary ? unary(x) : binary(x, v_load_f32(second + offset));
        if (__builtin_expect(!lanes_are_all(result.decided), 0))
            break;
        if (narrow && may_tie(result.value, ties))
            break;
        v_store_f32(out + offset, result.value);
    }
    return offset;
}

V_INLINE void map_two_passes(char *out, const char *first, const char *second, size_t count,
                             const hlo_kernel_args *args, quick_unary_fn *unary,
                             quick_binary_fn *binary, hlo_kernel_fn *full)
{
    if (!HAS_FIRST_PASS) {
        full(out, (const void *[]){first, second}, count, args);
        return;
    }
    const size_t end = count * sizeof(float);
    for (size_t offset = 0;; offset += V_BYTES) {
        offset = map_while_decided(out, first, second, offset, end, args, unary, binary);
        if (offset >= end)
            return;
        const size_t bytes = end - offset < V_BYTES ? end - offset : V_BYTES;
        full(out + offset, (const void *[]){first + offset, second + offset}, bytes / sizeof(float),
             args);
    }
}

#define JOIN_PASSES(name, operand_count, unary, binary)                                           \
    VM_KERNEL(name, map_two_passes(out, in[0], in[(operand_count)-1], count, args, unary, binary, \
                                   name##_full))
#endif

/* These define the kernel `name`: the first pass `quick`, then a kernel as driver.h makes it. */

#define TWO_PASS_UNARY_F32(name, quick, estimate, exact)                 \
    __attribute__((noinline)) VM_UNARY_F32(name##_full, estimate, exact) \
        JOIN_PASSES(name, 1, quick, NULL)
#define TWO_PASS_BINARY_F32(name, quick, estimate, exact)                 \
    __attribute__((noinline)) VM_BINARY_F32(name##_full, estimate, exact) \
        JOIN_PASSES(name, 2, NULL, quick)

#endif
