/* Constants of the elementary functions.
 * Written by tools/elementary_tables.py; do not edit. */
#ifndef HLO_KERNELS_ELEMENTARY_ELEMENTARY_TABLES_H
#define HLO_KERNELS_ELEMENTARY_ELEMENTARY_TABLES_H

/* log 2. */
static const float quick_ln2[2] = {0x1.62e43p-1f, -0x1.05c61p-29f};

/* log 2, as a multiple of 2^-17 and a rest. */
static const float quick_ln2_split[2] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};

#if defined(HLO_AVX2)
/* 2^(j / 8) = power exp(shortfall). */
static const float quick_exp_rows[8][2] = {
    {0x1p+0f, 0x0p+0f},
    {0x1.172b84p+0f, -0x1.9c0c22p-27f},
    {0x1.306fep+0f, 0x1.125002p-25f},
    {0x1.4bfdaep+0f, -0x1.0a3552p-25f},
    {0x1.6a09e6p+0f, 0x1.26055cp-26f},
    {0x1.8ace54p+0f, 0x1.67a1cap-28f},
    {0x1.ae89fap+0f, -0x1.f9c306p-27f},
    {0x1.d5818ep+0f, -0x1.a5217cp-28f},
};

/* The same, transposed. */
static const float quick_exp_columns[2][8] = {
    {0x1p+0f, 0x1.172b84p+0f, 0x1.306fep+0f, 0x1.4bfdaep+0f, 0x1.6a09e6p+0f, 0x1.8ace54p+0f,
     0x1.ae89fap+0f, 0x1.d5818ep+0f},
    {0x0p+0f, -0x1.9c0c22p-27f, 0x1.125002p-25f, -0x1.0a3552p-25f, 0x1.26055cp-26f, 0x1.67a1cap-28f,
     -0x1.f9c306p-27f, -0x1.a5217cp-28f},
};

/* exp(r) = 1 + r + r^2 P(r) for |r| <= log(2) / 16. Error 2^-29.0. */
static const float quick_exp_terms[4] = {0x1p-1f, 0x1.555556p-3f, 0x1.5559e4p-5f, 0x1.10f8b2p-7f};

/* The least reduced significand. */
static const float quick_log_start = 0x1.7p-1f;

/* For 8 intervals from there: c; -log(c) as a multiple of 2^-17 and a rest. */
static const float quick_log_rows[8][4] = {
    {0x1.5p+0f, -0x1.1676p-2f, 0x1.aa2a2cp-21f, 0x0p+0f},
    {0x1.4p+0f, -0x1.c9p-3f, 0x1.070cacp-20f, 0x0p+0f},
    {0x1.2p+0f, -0x1.e27p-4f, -0x1.db8abcp-22f, 0x0p+0f},
    {0x1.1p+0f, -0x1.f0ap-5f, -0x1.86008cp-20f, 0x0p+0f},
    {0x1p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f},
    {0x1.cp-1f, 0x1.1178p-3f, 0x1.d044fcp-20f, 0x0p+0f},
    {0x1.ap-1f, 0x1.a94p-3f, -0x1.2c3752p-19f, 0x0p+0f},
    {0x1.7p-1f, 0x1.522ap-2f, 0x1.c0e714p-19f, 0x0p+0f},
};

/* The same, transposed. */
static const float quick_log_columns[4][8] = {
    {0x1.5p+0f, 0x1.4p+0f, 0x1.2p+0f, 0x1.1p+0f, 0x1p+0f, 0x1.cp-1f, 0x1.ap-1f, 0x1.7p-1f},
    {-0x1.1676p-2f, -0x1.c9p-3f, -0x1.e27p-4f, -0x1.f0ap-5f, 0x0p+0f, 0x1.1178p-3f, 0x1.a94p-3f,
     0x1.522ap-2f},
    {0x1.aa2a2cp-21f, 0x1.070cacp-20f, -0x1.db8abcp-22f, -0x1.86008cp-20f, 0x0p+0f, 0x1.d044fcp-20f,
     -0x1.2c3752p-19f, 0x1.c0e714p-19f},
    {0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f},
};

/* log1p(r) = r + r^2 P(r) for r in [-0.0703, 0.0664]. Error 2^-29.7. */
static const float quick_log_terms[6] = {-0x1p-1f,       0x1.555556p-2f, -0x1.ffff62p-3f,
                                         0x1.9993b8p-3f, -0x1.56ff4p-3f, 0x1.2a494ep-3f};
#else
/* 2^(j / 32) = power exp(shortfall). */
static const float quick_exp_rows[32][2] = {
    {0x1p+0f, 0x0p+0f},
    {0x1.059b0ep+0f, -0x1.947416p-25f},
    {0x1.0b5586p+0f, 0x1.8d96d4p-25f},
    {0x1.11301ep+0f, -0x1.dda2fep-25f},
    {0x1.172b84p+0f, -0x1.9c0c22p-27f},
    {0x1.1d4874p+0f, -0x1.a2fbb4p-25f},
    {0x1.2387a6p+0f, 0x1.964902p-25f},
    {0x1.29e9ep+0f, -0x1.2b0dbcp-25f},
    {0x1.306fep+0f, 0x1.125002p-25f},
    {0x1.371a74p+0f, -0x1.cde8cep-26f},
    {0x1.3dea64p+0f, 0x1.370be4p-25f},
    {0x1.44e086p+0f, 0x1.336de2p-30f},
    {0x1.4bfdaep+0f, -0x1.0a3552p-25f},
    {0x1.5342b6p+0f, -0x1.c541b6p-26f},
    {0x1.5ab07ep+0f, -0x1.00d8acp-27f},
    {0x1.6247ecp+0f, -0x1.6cb284p-25f},
    {0x1.6a09e6p+0f, 0x1.26055cp-26f},
    {0x1.71f75ep+0f, 0x1.8b2bb8p-26f},
    {0x1.7a1148p+0f, -0x1.05cb44p-25f},
    {0x1.82589ap+0f, -0x1.1c2142p-26f},
    {0x1.8ace54p+0f, 0x1.67a1cap-28f},
    {0x1.93737cp+0f, -0x1.348e56p-25f},
    {0x1.9c4918p+0f, 0x1.a3b5e4p-28f},
    {0x1.a5503cp+0f, -0x1.0b7ec8p-25f},
    {0x1.ae89fap+0f, -0x1.f9c306p-27f},
    {0x1.b7f77p+0f, -0x1.e4c886p-26f},
    {0x1.c199bep+0f, -0x1.6961b4p-28f},
    {0x1.cb720ep+0f, -0x1.b5151ep-28f},
    {0x1.d5818ep+0f, -0x1.a5217cp-28f},
    {0x1.dfc974p+0f, -0x1.ab7132p-26f},
    {0x1.ea4afap+0f, 0x1.61428ep-28f},
    {0x1.f50766p+0f, -0x1.2ad5f8p-27f},
};

/* The same, transposed. */
static const float quick_exp_columns[2][32] = {
    {0x1p+0f,        0x1.059b0ep+0f, 0x1.0b5586p+0f, 0x1.11301ep+0f, 0x1.172b84p+0f, 0x1.1d4874p+0f,
     0x1.2387a6p+0f, 0x1.29e9ep+0f,  0x1.306fep+0f,  0x1.371a74p+0f, 0x1.3dea64p+0f, 0x1.44e086p+0f,
     0x1.4bfdaep+0f, 0x1.5342b6p+0f, 0x1.5ab07ep+0f, 0x1.6247ecp+0f, 0x1.6a09e6p+0f, 0x1.71f75ep+0f,
     0x1.7a1148p+0f, 0x1.82589ap+0f, 0x1.8ace54p+0f, 0x1.93737cp+0f, 0x1.9c4918p+0f, 0x1.a5503cp+0f,
     0x1.ae89fap+0f, 0x1.b7f77p+0f,  0x1.c199bep+0f, 0x1.cb720ep+0f, 0x1.d5818ep+0f, 0x1.dfc974p+0f,
     0x1.ea4afap+0f, 0x1.f50766p+0f},
    {0x0p+0f,          -0x1.947416p-25f, 0x1.8d96d4p-25f,  -0x1.dda2fep-25f, -0x1.9c0c22p-27f,
     -0x1.a2fbb4p-25f, 0x1.964902p-25f,  -0x1.2b0dbcp-25f, 0x1.125002p-25f,  -0x1.cde8cep-26f,
     0x1.370be4p-25f,  0x1.336de2p-30f,  -0x1.0a3552p-25f, -0x1.c541b6p-26f, -0x1.00d8acp-27f,
     -0x1.6cb284p-25f, 0x1.26055cp-26f,  0x1.8b2bb8p-26f,  -0x1.05cb44p-25f, -0x1.1c2142p-26f,
     0x1.67a1cap-28f,  -0x1.348e56p-25f, 0x1.a3b5e4p-28f,  -0x1.0b7ec8p-25f, -0x1.f9c306p-27f,
     -0x1.e4c886p-26f, -0x1.6961b4p-28f, -0x1.b5151ep-28f, -0x1.a5217cp-28f, -0x1.ab7132p-26f,
     0x1.61428ep-28f,  -0x1.2ad5f8p-27f},
};

/* exp(r) = 1 + r + r^2 P(r) for |r| <= log(2) / 64. Error 2^-27.4. */
static const float quick_exp_terms[3] = {0x1p-1f, 0x1.5555b8p-3f, 0x1.555588p-5f};

/* The least reduced significand. */
static const float quick_log_start = 0x1.6cp-1f;

/* For 32 intervals from there: c; -log(c) as a multiple of 2^-17 and a rest. */
static const float quick_log_rows[32][4] = {
    {0x1.64p+0f, -0x1.51aap-2f, -0x1.b0e5cp-19f, 0x0p+0f},
    {0x1.5cp+0f, -0x1.3a64p-2f, -0x1.8aad28p-19f, 0x0p+0f},
    {0x1.54p+0f, -0x1.2294p-2f, -0x1.fbcf7ap-22f, 0x0p+0f},
    {0x1.5p+0f, -0x1.1676p-2f, 0x1.aa2a2cp-21f, 0x0p+0f},
    {0x1.48p+0f, -0x1.fb9p-3f, -0x1.86d5e4p-19f, 0x0p+0f},
    {0x1.4p+0f, -0x1.c9p-3f, 0x1.070cacp-20f, 0x0p+0f},
    {0x1.3cp+0f, -0x1.af3cp-3f, -0x1.29d018p-20f, 0x0p+0f},
    {0x1.34p+0f, -0x1.7ab8p-3f, -0x1.20421cp-20f, 0x0p+0f},
    {0x1.3p+0f, -0x1.5ff4p-3f, 0x1.f1eb0ep-20f, 0x0p+0f},
    {0x1.28p+0f, -0x1.2954p-3f, -0x1.2f82p-19f, 0x0p+0f},
    {0x1.24p+0f, -0x1.0d78p-3f, 0x1.832f72p-23f, 0x0p+0f},
    {0x1.2p+0f, -0x1.e27p-4f, -0x1.db8abcp-22f, 0x0p+0f},
    {0x1.1cp+0f, -0x1.a928p-4f, 0x1.2c5b52p-20f, 0x0p+0f},
    {0x1.14p+0f, -0x1.342p-4f, 0x1.434f22p-19f, 0x0p+0f},
    {0x1.1p+0f, -0x1.f0ap-5f, -0x1.86008cp-20f, 0x0p+0f},
    {0x1.0cp+0f, -0x1.774p-5f, -0x1.63d8ccp-19f, 0x0p+0f},
    {0x1.08p+0f, -0x1.f82p-6f, -0x1.361cfp-19f, 0x0p+0f},
    {0x1.04p+0f, -0x1.fcp-7f, -0x1.5161f8p-20f, 0x0p+0f},
    {0x1p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f},
    {0x1.fp-1f, 0x1.041p-5f, 0x1.76279ep-19f, 0x0p+0f},
    {0x1.ep-1f, 0x1.0858p-4f, 0x1.8b59e4p-20f, 0x0p+0f},
    {0x1.d4p-1f, 0x1.701p-4f, -0x1.67a8aap-19f, 0x0p+0f},
    {0x1.c8p-1f, 0x1.da7p-4f, 0x1.3b1c22p-19f, 0x0p+0f},
    {0x1.b8p-1f, 0x1.366p-3f, -0x1.a7f538p-22f, 0x0p+0f},
    {0x1.bp-1f, 0x1.5bf4p-3f, 0x1.ad50f6p-25f, 0x0p+0f},
    {0x1.a4p-1f, 0x1.95a4p-3f, 0x1.adcf7p-19f, 0x0p+0f},
    {0x1.98p-1f, 0x1.d104p-3f, -0x1.01b354p-20f, 0x0p+0f},
    {0x1.9p-1f, 0x1.f99p-3f, 0x1.c6cb3cp-19f, 0x0p+0f},
    {0x1.88p-1f, 0x1.1178p-2f, 0x1.d044fcp-19f, 0x0p+0f},
    {0x1.7cp-1f, 0x1.315p-2f, -0x1.c3c594p-19f, 0x0p+0f},
    {0x1.74p-1f, 0x1.4718p-2f, 0x1.b84e38p-19f, 0x0p+0f},
    {0x1.6cp-1f, 0x1.5d5cp-2f, -0x1.10535p-21f, 0x0p+0f},
};

/* The same, transposed. */
static const float quick_log_columns[4][32] = {
    {0x1.64p+0f, 0x1.5cp+0f, 0x1.54p+0f, 0x1.5p+0f, 0x1.48p+0f, 0x1.4p+0f,  0x1.3cp+0f, 0x1.34p+0f,
     0x1.3p+0f,  0x1.28p+0f, 0x1.24p+0f, 0x1.2p+0f, 0x1.1cp+0f, 0x1.14p+0f, 0x1.1p+0f,  0x1.0cp+0f,
     0x1.08p+0f, 0x1.04p+0f, 0x1p+0f,    0x1.fp-1f, 0x1.ep-1f,  0x1.d4p-1f, 0x1.c8p-1f, 0x1.b8p-1f,
     0x1.bp-1f,  0x1.a4p-1f, 0x1.98p-1f, 0x1.9p-1f, 0x1.88p-1f, 0x1.7cp-1f, 0x1.74p-1f, 0x1.6cp-1f},
    {-0x1.51aap-2f, -0x1.3a64p-2f, -0x1.2294p-2f, -0x1.1676p-2f, -0x1.fb9p-3f,  -0x1.c9p-3f,
     -0x1.af3cp-3f, -0x1.7ab8p-3f, -0x1.5ff4p-3f, -0x1.2954p-3f, -0x1.0d78p-3f, -0x1.e27p-4f,
     -0x1.a928p-4f, -0x1.342p-4f,  -0x1.f0ap-5f,  -0x1.774p-5f,  -0x1.f82p-6f,  -0x1.fcp-7f,
     0x0p+0f,       0x1.041p-5f,   0x1.0858p-4f,  0x1.701p-4f,   0x1.da7p-4f,   0x1.366p-3f,
     0x1.5bf4p-3f,  0x1.95a4p-3f,  0x1.d104p-3f,  0x1.f99p-3f,   0x1.1178p-2f,  0x1.315p-2f,
     0x1.4718p-2f,  0x1.5d5cp-2f},
    {-0x1.b0e5cp-19f,  -0x1.8aad28p-19f, -0x1.fbcf7ap-22f, 0x1.aa2a2cp-21f,  -0x1.86d5e4p-19f,
     0x1.070cacp-20f,  -0x1.29d018p-20f, -0x1.20421cp-20f, 0x1.f1eb0ep-20f,  -0x1.2f82p-19f,
     0x1.832f72p-23f,  -0x1.db8abcp-22f, 0x1.2c5b52p-20f,  0x1.434f22p-19f,  -0x1.86008cp-20f,
     -0x1.63d8ccp-19f, -0x1.361cfp-19f,  -0x1.5161f8p-20f, 0x0p+0f,          0x1.76279ep-19f,
     0x1.8b59e4p-20f,  -0x1.67a8aap-19f, 0x1.3b1c22p-19f,  -0x1.a7f538p-22f, 0x1.ad50f6p-25f,
     0x1.adcf7p-19f,   -0x1.01b354p-20f, 0x1.c6cb3cp-19f,  0x1.d044fcp-19f,  -0x1.c3c594p-19f,
     0x1.b84e38p-19f,  -0x1.10535p-21f},
    {0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f,
     0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f,
     0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f,
     0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f, 0x0p+0f},
};

/* log1p(r) = r + r^2 P(r) for r in [-0.0198, 0.0168]. Error 2^-27.0. */
static const float quick_log_terms[4] = {-0x1p-1f, 0x1.555548p-2f, -0x1.000bap-2f, 0x1.9c269cp-3f};
#endif

/* pi to 159 bits. */
static const double pi_parts[3] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                                   -0x1.f1976b7ed8fbcp-109};
static const double inverse_pi = 0x1.45f306dc9c883p-2;

/* sin(r) = r P(r^2) for |r| <= pi / 2. Error 2^-43.8. */
static const double quick_sin_terms[7] = {
    0x1.ffffffffffdcdp-1,  -0x1.5555555540b48p-3,  0x1.111111090d874p-7, -0x1.a019fce8cab19p-13,
    0x1.71dce588f4ad8p-19, -0x1.ae00f6a3bcbe4p-26, 0x1.52ac6db98bc7bp-33};

/* 2^-E, where 2^E divides every f64 from 2^(64 j + 1) on. */
static const double large_scale[16] = {0x1p+51,  0x1p-13,  0x1p-77,  0x1p-141, 0x1p-205, 0x1p-269,
                                       0x1p-333, 0x1p-397, 0x1p-461, 0x1p-525, 0x1p-589, 0x1p-653,
                                       0x1p-717, 0x1p-781, 0x1p-845, 0x1p-909};

/* 2^E / pi mod 2, a row for each part. */
static const double large_turns[5][16] = {
    {0x1.45f306dc9c883p-53, 0x1.9836e4e44152ap+0, 0x1.d5f47d4d37703p-2, 0x1.4acc9e21c821p-3,
     0x1.163abdebbc562p+0, 0x1.1b8e909374b8p-2, 0x1.25dd413a3243ap-1, 0x1.deb1cb129a73fp+0,
     0x1.1afa975da2427p-3, 0x1.c7026b45f7e41p+0, 0x1.1d639835339f5p+0, 0x1.17e2ef7e4a0ecp-2,
     0x1.897ffde05981p+0, 0x1.e2316b414da3fp-1, 0x1.67ecf27cb09b7p+0, 0x1.8fd9a797fa8b6p-2},
    {-0x1.6b01ec5417056p-107, -0x1.ec54170565912p-59, 0x1.b6295993c439p-56, -0x1.ae9c5421443aap-60,
     -0x1.236e4716f6c8bp-54, 0x1.924bba8274648p-58, -0x1.e214e34ed658cp-60, -0x1.77dca0ad144bbp-56,
     0x1.338e04d68befdp-57, 0x1.cc8eb1cc1a99dp-55, -0x1.8dee81d1081b6p-54, 0x1.ff897ffde0598p-56,
     -0x1.0d0ee74a5f593p-56, -0x1.2c98130d834f6p-56, 0x1.3d18fd9a797fbp-54, -0x1.5b08a7028341dp-57},
    {-0x1.6447e493ad4cep-161, 0x1.b6c52b3278872p-117, 0x1.07f9458eaf7afp-110,
     0x1.b7246e3a424ddp-116, -0x1.1ff9b6d115f63p-108, 0x1.cfe1deb1cb12ap-112,
     -0x1.177dca0ad144cp-116, -0x1.ec598e3f652e8p-110, -0x1.f633714e33e56p-111,
     -0x1.6c6f740e8840ep-113, 0x1.d8ffc4bffef03p-111, 0x1.fde5e2316b415p-113,
     0x1.f6d367ecf27cbp-112, -0x1.22c2e70265868p-110, -0x1.d28ad84538142p-108,
     -0x1.30be31821d6b6p-114},
    {0x1.e21c820ff28b2p-215, 0x1.07f9458eaf7afp-174, -0x1.d4f246dc8e2dfp-167,
     0x1.700324977504fp-171, 0x1.921cfe1deb1cbp-164, -0x1.63045df7282b4p-166,
     0x1.213a671c09ad1p-170, -0x1.037d8cdc538dp-165, -0x1.8c16c6f740e88p-165,
     0x1.41d8ffc4bffefp-167, -0x1.9fc04343b9d29p-166, -0x1.2e092c98130d8p-168,
     0x1.36e9e8c7ecd3dp-169, -0x1.5d28ad8453814p-168, 0x1.7c5ecf41ce7dep-162,
     0x1.2ea6bfb5fb12p-168},
    {-0x1.508510ea79237p-270, -0x1.d4f246dc8e2dfp-231, 0x1.374b801924bbbp-222,
     -0x1.cdbc603c429c7p-225, 0x1.29a73ee88235fp-220, -0x1.44bb7b16638fep-220,
     0x1.f7e413991d63ap-224, 0x1.a99cfa4e422fcp-219, -0x1.036be27003b4p-219, 0x1.6603fbcbc462dp-226,
     -0x1.f592e092c9813p-220, -0x1.a7b24585ce04dp-223, -0x1.00ae9456c229cp-223,
     -0x1.a0e84c2f8c608p-224, 0x1.4a525d4d7f6bfp-217, -0x1.ca8bdea7f33eep-222},
};

/* atan(j / 16). */
static const double atan_angles[16] = {0x0p+0,
                                       0x1.ff55bb72cfdeap-5,
                                       0x1.fd5ba9aac2f6ep-4,
                                       0x1.7b97b4bce5b02p-3,
                                       0x1.f5b75f92c80ddp-3,
                                       0x1.362773707ebccp-2,
                                       0x1.6f61941e4def1p-2,
                                       0x1.a64eec3cc23fdp-2,
                                       0x1.dac670561bb4fp-2,
                                       0x1.0657e94db30dp-1,
                                       0x1.1e00babdefeb4p-1,
                                       0x1.345f01cce37bbp-1,
                                       0x1.4978fa3269ee1p-1,
                                       0x1.5d58987169b18p-1,
                                       0x1.700a7c5784634p-1,
                                       0x1.819d0b7158a4dp-1};

/* atan(z) = z + z^3 P(z^2) for |z| <= 1 / 31. Error 2^-61.8. */
static const double atan_terms[4] = {-0x1.55555555554dp-2, 0x1.9999999738d81p-3,
                                     -0x1.24922e288fcd9p-3, 0x1.c62b1806d67e5p-4};

#endif
