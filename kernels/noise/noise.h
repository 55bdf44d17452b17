/* The inner loops of the error model's noise, one set per instruction set. All give the same bits.
 * Each array is padded to a multiple of HLO_NOISE_LANES. */
#ifndef HLO_KERNELS_NOISE_H
#define HLO_KERNELS_NOISE_H

#include "kernels/kernels.h"

enum { HLO_NOISE_LANES = 8 };

/* How finely a float type divides the reals. */
typedef struct {
    double epsilon, least_normal;
} hlo_grain;

/* An op that rounds once: a sum, a product, a square root, or else a conversion. */
typedef struct {
    hlo_kernel kernel;
    hlo_grain stored, grain; /* of the type that holds the result, and of the declared one */
    double largest_exact;    /* of the operands of a conversion, as they have been read */
    double ulps;             /* the reach of a rounding; 0 for that of hlo_rounding_reach */
    bool is_contracted[2];   /* a product that a backend may add without rounding it */
} hlo_rounding_op;

/* A value moves by scale * (draw + common) of its reach, where the draw is between -1 and 1. */
typedef struct {
    enum { HLO_DRAW_EVENLY, HLO_DRAW_SIGN, HLO_DRAW_ONE } draw;
    uint64_t seed;
    double scale, common;
    bool keeps_signs; /* a value stops at zero */
} hlo_moves;

typedef struct {
    /* An exact result gets a reach of 0. */
    void (*find_reaches)(const hlo_rounding_op *op, const double *a, const double *b,
                         const double *results, double *out_reaches, int count);
    /* Equal operands give equal keys. Neighbours differ if `are_pairs`. */
    void (*find_keys)(const double *a, const double *b, bool are_pairs, uint64_t *out_keys,
                      int count);
    /* Without `keys`, they count up from `first_key`. Infinities and NaNs stay. */
    void (*move)(const hlo_moves *moves, const uint64_t *keys, uint64_t first_key,
                 const double *reaches, double *values, int count);
} hlo_noise_kernels;

const hlo_noise_kernels *hlo_noise_kernels_for(hlo_isa isa);

#endif
