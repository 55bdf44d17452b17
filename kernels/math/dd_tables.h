/* Constants of the elementary functions in f64.
 * Written by tools/dd_tables.py; do not edit. */
#ifndef HLO_KERNELS_MATH_DD_TABLES_H
#define HLO_KERNELS_MATH_DD_TABLES_H

enum { DD_TABLE_SIZE = 256 };

/* 2^(j / 256) = entry exp(shortfall). */
extern const _Alignas(16) double hlo_exp_rows[256][2];

/* exp(r) = 1 + r + r^2 P(r) for |r| <= log(2) / 512. Error 2^-62.9. */
static const double dd_exp_terms[5] = {0x1p-1, 0x1.555555555554ep-3, 0x1.5555555555557p-5,
                                       0x1.11111209475b4p-7, 0x1.6c16c1f9c522fp-10};

/* exp(r) = 1 + r + r^2 / 2 + r^3 P(r) on the same interval. Error 2^-54.0. */
static const double dd_exp_cubic_terms[5] = {0x1.5555555555555p-3, 0x1.5555555555552p-5,
                                             0x1.1111111c2a466p-7, 0x1.6c16c25da4509p-10,
                                             0x1.8da00f985c7b3p-13};

/* log 2, as a multiple of 2^-42 and a rest. */
static const double dd_ln2_split[2] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

/* The least reduced significand. */
static const double dd_log_start = 0x1.698p-1;

/* For 256 intervals from there: c, then -log(c) split as log 2 is. */
extern const _Alignas(16) double hlo_log_rows[256][3];

/* log1p(r) = r - r^2 / 2 + r^3 P(r) for r in [-0.00265, 0.00267], where |r|^3 is at most 2^-17.9
 * |log m|. Error 2^-53.9. */
static const double dd_log_terms[6] = {0x1.5555555555555p-2, -0x1.ffffffffffff5p-3,
                                       0x1.99999999e02dcp-3, -0x1.5555555d388bdp-3,
                                       0x1.24923e324c312p-3, -0x1.ffdea71deceb9p-4};

/* sin(j pi / 256). */
extern const _Alignas(16) double hlo_sine_rows[512][2];

/* sin(r) = r + r^3 P(r^2) for |r| <= pi / 512. Error 2^-54.0. */
static const double dd_sin_terms[3] = {-0x1.5555555555555p-3, 0x1.1111111086844p-7,
                                       -0x1.a00eb83b43709p-13};

/* cos(r) = 1 + r^2 P(r^2) on the same interval. Error 2^-63.0. */
static const double dd_cos_terms[3] = {-0x1p-1, 0x1.5555555554cacp-5, -0x1.6c16aaf59e87dp-10};

/* atan(j / 256). */
extern const _Alignas(16) double hlo_atan_rows[256][2];

/* atan(z) = z + z^3 P(z^2) for |z| <= 1 / 511. Error 2^-54.0. */
static const double dd_atan_terms[3] = {-0x1.5555555555555p-2, 0x1.99999998e9581p-3,
                                        -0x1.248fdb685a82dp-3};

#endif
