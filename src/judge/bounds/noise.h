/* Moves the elements of a tensor at random. The moves depend on a seed and on each element's key,
 * so they are the same on any machine and any number of threads. */
#ifndef HLO_JUDGE_BOUNDS_NOISE_H
#define HLO_JUDGE_BOUNDS_NOISE_H

#include "exec/context.h"
#include "judge/bounds/real_tiles.h"

typedef enum {
    HLO_NO_NOISE,
    HLO_TYPICAL_NOISE, /* evenly spread, and as large as a right backend's error */
    HLO_STRONG_NOISE,  /* several times larger, to find what a small error can tip over */
    HLO_WORST_NOISE,   /* the most that one op may be off by, in one direction */
} hlo_noise_kind;

typedef struct {
    hlo_noise_kind kind;
    uint64_t seed;
    bool is_mirrored; /* every move goes the other way */
} hlo_noise;

/* Each array has a place for each part of each element. */
typedef struct {
    int64_t first;
    int count, parts; /* of elements, and of each one's parts */
    hlo_real_tile values;
    hlo_real_tile reaches; /* how far a value may move; all zeros at first */
    /* Equal keys give equal moves. Without them the places serve. Only typical noise may have them:
     * a mirrored run needs the same keys for other values. */
    bool has_keys;
    uint64_t keys[HLO_REAL_TILE_PLACES];
} hlo_noise_tile;

/* Sets the reaches of a tile. It may change the values too. Threads share `data`. */
typedef void hlo_reach_fn(const void *data, hlo_noise_tile *tile);

typedef struct {
    hlo_noise noise;
    hlo_element declared; /* the type that the program gives the tensor */
    double shared;        /* the share of each move that all the elements have in common */
    bool keeps_signs;     /* no value crosses zero, as under a relative error */
    hlo_reach_fn *reach;
    const void *data;
} hlo_shaking;

/* Whether the value is a tensor of f32 or f64, or of such pairs. Noise in a narrower type would
 * be rounded away, so a noisy run holds those as f32. */
bool hlo_can_shake(const hlo_value *value);

/* Replaces a tensor that can be shaken. Infinities and NaNs stay. */
hloref_error *hlo_shake(const hloref_context *context, const hlo_shaking *shaking,
                        hlo_value **tensor);
/* Shakes one element of such a tensor, which is unshared, in place. */
void hlo_shake_element(const hloref_context *context, const hlo_shaking *shaking, hlo_value *tensor,
                       int64_t index, uint64_t key);

/* The reach of one rounding of `x`. In f32 and f64 it is wider than the error, since the noise is
 * rounded too: it then moves two elements in three. */
static inline double hlo_rounding_reach(hlo_grain grain, double x)
{
    const double ulp = hlo_ulp_at(grain, x);
    return grain.epsilon > 0x1p-23 ? hlo_smaller(0.5 * ulp, fabs(x)) : x == 0 ? 0 : 1.5 * ulp;
}

/* Whether a value ends in so many zero bits that neither a rounding nor noise is likely to have
 * made it. `stored` is the grain of the type that holds it. */
static inline bool hlo_looks_exact(hlo_grain stored, double x)
{
    stored.epsilon *= 256;
    return hlo_fits_grain(stored, x);
}

#endif
