/* Finds one instruction set's noise kernels. */
#include "kernels/noise/noise.h"

extern const hlo_noise_kernels hlo_noise_generic, hlo_noise_avx2, hlo_noise_avx512, hlo_noise_neon;

const hlo_noise_kernels *hlo_noise_kernels_for(hlo_isa isa)
{
    static const hlo_noise_kernels *const tables[HLO_ISA_COUNT] = {
        [HLO_ISA_GENERIC] = &hlo_noise_generic,
#if defined(__x86_64__)
        [HLO_ISA_AVX2] = &hlo_noise_avx2,
        [HLO_ISA_AVX512] = &hlo_noise_avx512,
#elif defined(__aarch64__)
        [HLO_ISA_NEON] = &hlo_noise_neon,
#endif
    };
    return tables[isa];
}
