/* Pieces of the special functions in f64.
 * Written by tools/octave_tables.py; do not edit. */
#ifndef HLO_KERNELS_SPECIAL_OCTAVE_TABLES_H
#define HLO_KERNELS_SPECIAL_OCTAVE_TABLES_H

enum { OCTAVE_STEP_BITS = 5, OCTAVE_DOUBLED = 3, OCTAVE_COLUMNS = 14 };

/* erf(t) / t. Relative error: median 2^-71.3, worst 2^-64.4. */
extern const _Alignas(16) double hlo_erf_octaves[89][14];
static const double erf_octaves_last = 0x1.8p+2;

/* erfc(t) exp(t^2). Relative error: median 2^-71.4, worst 2^-67.9. */
extern const _Alignas(16) double hlo_erfc_octaves[155][14];
static const double erfc_octaves_last = 0x1.cp+4;

/* erf_inv(x) / x in t = -log(1 - x^2) / 2. Relative error: median 2^-76.0, worst 2^-72.9. */
extern const _Alignas(16) double hlo_erf_inv_octaves[135][14];
static const double erf_inv_octaves_last = 0x1.219999999999ap+4;

/* i1e(t) / t. Relative error: median 2^-70.8, worst 2^-66.5. */
extern const _Alignas(16) double hlo_i1e_octaves[194][14];
static const double i1e_octaves_last = 0x1.04p+6;

/* i1e(x) sqrt(x) in t = 1 / x. Relative error: median 2^-71.0, worst 2^-71.0. */
extern const _Alignas(16) double hlo_far_i1e_octaves[1][14];
static const double far_i1e_octaves_last = 0x1.f81f81f81f82p-7;

/* lgamma(1 + t) / (t (t - 1)). Relative error: median 2^-73.5, worst 2^-70.4. */
extern const _Alignas(16) double hlo_lgamma_octaves[193][14];
static const double lgamma_octaves_last = 0x1.f8p+5;

/* digamma(1 + t) / (1 + t - root). Relative error: median 2^-72.7, worst 2^-69.6. */
extern const _Alignas(16) double hlo_digamma_octaves[193][14];
static const double digamma_octaves_last = 0x1.f8p+5;

/* sin(pi t) / (pi t). Relative error: median 2^-70.5, worst 2^-69.1. */
extern const _Alignas(16) double hlo_sine_octaves[17][14];
static const double sine_octaves_last = 0x1p-1;

/* pi t cot(pi t) (1 - t) / (1/2 - t). Relative error: median 2^-71.4, worst 2^-65.4. */
extern const _Alignas(16) double hlo_cotangent_octaves[17][14];
static const double cotangent_octaves_last = 0x1p-1;

/* log(n!). */
extern const _Alignas(16) double hlo_log_factorials[64][2];

#endif
