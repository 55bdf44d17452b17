/* Constants of the exp and log cores.
 * Written by tools/math_tables.py; do not edit. */
#ifndef HLO_KERNELS_MATH_MATH_TABLES_H
#define HLO_KERNELS_MATH_MATH_TABLES_H

/* Double-double constants. */
static const double vm_ln2[2] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const double vm_log2_e[2] = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const double vm_pi[2] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
static const double vm_third[2] = {0x1.5555555555555p-2, 0x1.5555555555555p-56};

/* log 2, with a high part of 37 bits. */
static const double vm_ln2_split[2] = {0x1.62e42fefap-1, 0x1.cf79abc9e3b3ap-40};

/* 2^(j / 16). */
static const double vm_exp2_high[16] = {0x1p+0,
                                        0x1.0b5586cf9890fp+0,
                                        0x1.172b83c7d517bp+0,
                                        0x1.2387a6e756238p+0,
                                        0x1.306fe0a31b715p+0,
                                        0x1.3dea64c123422p+0,
                                        0x1.4bfdad5362a27p+0,
                                        0x1.5ab07dd485429p+0,
                                        0x1.6a09e667f3bcdp+0,
                                        0x1.7a11473eb0187p+0,
                                        0x1.8ace5422aa0dbp+0,
                                        0x1.9c49182a3f09p+0,
                                        0x1.ae89f995ad3adp+0,
                                        0x1.c199bdd85529cp+0,
                                        0x1.d5818dcfba487p+0,
                                        0x1.ea4afa2a490dap+0};
static const double vm_exp2_low[16] = {0x0p+0,
                                       0x1.8a62e4adc610bp-54,
                                       -0x1.19041b9d78a76p-55,
                                       0x1.9b07eb6c70573p-54,
                                       0x1.6f46ad23182e4p-55,
                                       0x1.ada0911f09ebcp-55,
                                       0x1.d4397afec42e2p-56,
                                       0x1.6324c054647adp-54,
                                       -0x1.bdd3413b26456p-54,
                                       -0x1.41577ee04992fp-55,
                                       0x1.6e9f156864b27p-54,
                                       0x1.c7c46b071f2bep-56,
                                       0x1.7a1cd345dcc81p-54,
                                       0x1.11065895048ddp-55,
                                       0x1.2ed02d75b3707p-55,
                                       -0x1.e9c23179c2893p-54};

/* expm1(r) = r + r^2 P(r) for |r| <= log(2) / 32. Error 2^-59.6. */
static const double vm_expm1_terms[6] = {0x1.0000000000003p-1,  0x1.5555555555556p-3,
                                         0x1.55555554a087cp-5,  0x1.11111110cd549p-7,
                                         0x1.6c1828bf681a3p-10, 0x1.a01b328227f2dp-13};

/* The least reduced significand. */
static const double vm_log_start = 0x1.68p-1;

/* c, for each of the 16 intervals from there. */
static const double vm_log_inverse[16] = {
    0x1.6p+0,  0x1.58p+0, 0x1.48p+0, 0x1.38p+0, 0x1.3p+0, 0x1.28p+0, 0x1.18p+0, 0x1.1p+0,
    0x1.08p+0, 0x1p+0,    0x1.ep-1,  0x1.c8p-1, 0x1.bp-1, 0x1.98p-1, 0x1.88p-1, 0x1.7p-1};

/* -log(c). */
static const double vm_log_rounded[16] = {-0x1.4618bc21c5ec2p-2, -0x1.2e8e2bae11d31p-2,
                                          -0x1.fb9186d5e3e2bp-3, -0x1.9525a9cf456b4p-3,
                                          -0x1.5ff3070a793d4p-3, -0x1.29552f81ff523p-3,
                                          -0x1.6f0d28ae56b4cp-4, -0x1.f0a30c01162a6p-5,
                                          -0x1.f829b0e7833p-6,   0x0p+0,
                                          0x1.08598b59e3a07p-4,  0x1.da727638446a2p-4,
                                          0x1.5bf406b543db2p-3,  0x1.d1037f2655e7bp-3,
                                          0x1.1178e8227e47cp-2,  0x1.522ae0738a3d8p-2};

/* log1p(r) = r + r^2 P(r) for r in [-0.0342, 0.0312]. Error 2^-55.6. */
static const double vm_log1p_terms[8] = {
    -0x1.fffffffffffbfp-2, 0x1.55555555546f4p-2, -0x1.00000000db23bp-2, 0x1.999999c887c2cp-3,
    -0x1.55553d967720ep-3, 0x1.2490eb8a1fc06p-3, -0x1.0078d36c7d9f1p-3, 0x1.cd815fd919513p-4};

#endif
