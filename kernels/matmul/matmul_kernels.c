/* One instruction set's matrix kernels. */
#include "kernels/families.h"
#include "kernels/matmul/elimination.h"
#include "kernels/matmul/second_passes.h"
#include "kernels/matmul/split_sums.h"
#include "kernels/matmul/streaming.h"

/* With three strips, a tile takes three quarters of the registers. */
enum { TILE_ROWS = REGISTERS / 4 };

#define PACK pack_f64
#define NAME f64
#define SOURCE double
#define PACKED f64
#define WIDENS 0
#include "kernels/matmul/pack_template.h"

#define PACK pack_f32
#define NAME f32
#define SOURCE float
#define PACKED f32
#define WIDENS 0
#define STORAGE HLO_STORED_PLAIN
#include "kernels/matmul/pack_template.h"

#define PACK pack_bf16
#define NAME bf16
#define SOURCE uint16_t
#define PACKED f32
#define WIDENS 0
#define STORAGE HLO_STORED_BF16
#include "kernels/matmul/pack_template.h"

#define PACK pack_f16
#define NAME f16
#define SOURCE uint16_t
#define PACKED f32
#define WIDENS 0
#define STORAGE HLO_STORED_F16
#include "kernels/matmul/pack_template.h"

#define PACK pack_f32_as_f64
#define NAME f32_as_f64
#define SOURCE float
#define PACKED f64
#define WIDENS 1
#define STORAGE HLO_STORED_PLAIN
#include "kernels/matmul/pack_template.h"

#define PACK pack_bf16_as_f64
#define NAME bf16_as_f64
#define SOURCE uint16_t
#define PACKED f64
#define WIDENS 1
#define STORAGE HLO_STORED_BF16
#include "kernels/matmul/pack_template.h"

#define PACK pack_f16_as_f64
#define NAME f16_as_f64
#define SOURCE uint16_t
#define PACKED f64
#define WIDENS 1
#define STORAGE HLO_STORED_F16
#include "kernels/matmul/pack_template.h"

#define NAME multiply_f32
#define SCALAR float
#define PACKED f32
#define MULTIPLY_ADD(a, b, sum) ((a) * (b) + (sum))
#define IS_ORDERED true
#include "kernels/matmul/multiply_template.h"

#define NAME multiply_f64
#define SCALAR double
#define PACKED f64
#define MULTIPLY_ADD(a, b, sum) ((a) * (b) + (sum))
#define IS_ORDERED true
#include "kernels/matmul/multiply_template.h"

#define NAME multiply_u32
#define SCALAR uint32_t
#define PACKED u32
#define MULTIPLY_ADD(a, b, sum) ((a) * (b) + (sum))
#define IS_ORDERED true
#include "kernels/matmul/multiply_template.h"

#define NAME multiply_u64
#define SCALAR uint64_t
#define PACKED u64
#define MULTIPLY_ADD(a, b, sum) ((a) * (b) + (sum))
#define IS_ORDERED true
#include "kernels/matmul/multiply_template.h"

#define NAME multiply_fused_f32
#define SCALAR float
#define PACKED f32
#define MULTIPLY_ADD(a, b, sum) QUICK_MULTIPLY_ADD(f32, a, b, sum)
#define IS_ORDERED false
#include "kernels/matmul/multiply_template.h"

#define NAME multiply_fused_f64
#define SCALAR double
#define PACKED f64
#define MULTIPLY_ADD(a, b, sum) QUICK_MULTIPLY_ADD(f64, a, b, sum)
#define IS_ORDERED false
#include "kernels/matmul/multiply_template.h"

/* It gains about a quarter, which is too little to count on where it has not been timed. */
#if defined(HLO_AVX2)
#include "kernels/matmul/short_sums.h"

static void pack_and_weigh_bf16(const hlo_panel *panel, const void *source, const int64_t *lines,
                                const int64_t *depth)
{
    pack_bf16(panel, source, lines, depth);
    weigh(panel);
}

static void pack_and_weigh_f16(const hlo_panel *panel, const void *source, const int64_t *lines,
                               const int64_t *depth)
{
    pack_f16(panel, source, lines, depth);
    weigh(panel);
}
#endif

V_INLINE void store_sums(const hlo_target *target, hlo_sums sums, int bytes, bool is_float)
{
    const hlo_target to = *target;
    const int lanes = V_BYTES / bytes;
    for (int j = 0; j < to.columns.count; j += lanes) {
        const bool is_whole_run = is_run(to.columns.items + j, lanes);
        const int count = least(lanes, to.columns.count - j);
        for (int64_t i = 0; i < to.rows.count; i++) {
            const vu8 sum = v_load_u8((char *)sums.data + (i * sums.row_step + j) * bytes);
            const vu8 result = is_float ? canonical_lanes(sum, (size_t)bytes) : sum;
            store_strip((char *)to.data + to.rows.items[i] * bytes, to.columns.items + j,
                        is_whole_run, count, &result, lanes, bytes);
        }
    }
}

#define STORE_KERNEL(name, scalar, is_float)                  \
    static void name(const hlo_target *target, hlo_sums sums) \
    {                                                         \
        store_sums(target, sums, sizeof(scalar), is_float);   \
    }

STORE_KERNEL(store_f32, float, true)
STORE_KERNEL(store_f64, double, true)
STORE_KERNEL(store_u32, uint32_t, false)
STORE_KERNEL(store_u64, uint64_t, false)

const hlo_matmul_kernels HLO_ISA_NAME(hlo_matmul) = {
    .of =
        {
            [HLO_MATMUL_WIDE] = {WIDE_LANES,
                                 8,
                                 {pack_f32_as_f64, pack_bf16_as_f64, pack_f16_as_f64},
                                 multiply_fused_f64,
                                 NULL,
                                 round_sums},
#if defined(HLO_AVX2)
            [HLO_MATMUL_SHORT] = {SHORT_LANES,
                                  8,
                                  {NULL, pack_and_weigh_bf16, pack_and_weigh_f16},
                                  multiply_short,
                                  NULL,
                                  round_short},
#endif
            [HLO_MATMUL_SPLIT] = {WIDE_LANES, 8, {pack_f64}, multiply_fused_f64, NULL, NULL},
            [HLO_MATMUL_F32] = {V_LANES(float), 4, {pack_f32}, multiply_f32, store_f32, NULL},
            [HLO_MATMUL_F64] = {WIDE_LANES, 8, {pack_f64}, multiply_f64, store_f64, NULL},
            [HLO_MATMUL_FUSED_F32] = {V_LANES(float),
                                      4,
                                      {pack_f32, pack_bf16, pack_f16},
                                      multiply_fused_f32,
                                      store_f32,
                                      NULL},
            [HLO_MATMUL_FUSED_F64] =
                {WIDE_LANES, 8, {pack_f64}, multiply_fused_f64, store_f64, NULL},
            [HLO_MATMUL_U32] = {V_LANES(float), 4, {pack_f32}, multiply_u32, store_u32, NULL},
            [HLO_MATMUL_U64] = {WIDE_LANES, 8, {pack_f64}, multiply_u64, store_u64, NULL},
        },
    .outruns_blas = V_BYTES > 16,
    .take_roots = take_roots,
    .stream = stream,
    .lower_grains = lower_grains,
    .drop_signs = drop_signs,
    .multiply_long = multiply_long,
    .round_again = round_again,
    .widen = widen,
    .inner = inner,
    .add_inner = add_inner,
    .add_plain_inner = add_plain_inner,
    .add_inner_long = add_inner_long,
    .split = split,
    .add_leads = add_leads,
    .round_split = round_split,
    .add_inner_f64 = add_inner_f64,
    .round_inner_f64 = round_inner_f64,
    .eliminate = eliminate,
};
