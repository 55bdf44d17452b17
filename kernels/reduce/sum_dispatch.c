/* Finds one instruction set's kernels of float sums. */
#include "kernels/reduce/sums.h"

extern const hlo_sum_kernels hlo_sums_generic, hlo_sums_avx2, hlo_sums_avx512, hlo_sums_neon;

const hlo_sum_kernels *hlo_sum_kernels_for(hlo_isa isa)
{
    static const hlo_sum_kernels *const tables[HLO_ISA_COUNT] = {
        [HLO_ISA_GENERIC] = &hlo_sums_generic,
#if defined(__x86_64__)
        [HLO_ISA_AVX2] = &hlo_sums_avx2,
        [HLO_ISA_AVX512] = &hlo_sums_avx512,
#elif defined(__aarch64__)
        [HLO_ISA_NEON] = &hlo_sums_neon,
#endif
    };
    return tables[isa];
}
