/* Gathers how far other runs stray from one golden result, and turns that into its bounds.
 *
 * Each `other` is in row-major order, and may hold a narrow float as f32. One that is NULL, or has
 * another shape, adds nothing. */
#ifndef HLO_JUDGE_BOUNDS_SPREAD_H
#define HLO_JUDGE_BOUNDS_SPREAD_H

#include "judge/bounds/bounds.h"

enum { HLO_SAMPLES = 12 };

/* Set the first three, and zero the rest. */
typedef struct {
    const hloref_context *context;
    const hlo_value *golden;
    bool is_quantized; /* its integers are steps of a real number, and may be near misses */

    double *sigmas; /* infinite where any value is possible; NULL while nothing has strayed */
    int sample_count;
    double *probes;    /* the deviations of some of the elements, in each sample */
    double *witnessed; /* their greatest deviations in a witness */
} hlo_spread;

/* Runs with typical noise come first, and the sigmas are their root mean squares. */
hloref_error *hlo_spread_add_sample(hlo_spread *spread, const hlo_value *other);
void hlo_spread_end_samples(hlo_spread *spread);

/* A run of a right backend. Where it strays further than the samples explain, the sigma grows. */
hloref_error *hlo_spread_add_witness(hlo_spread *spread, const hlo_value *other);
/* A run that the bounds must just cover. */
hloref_error *hlo_spread_cover(hlo_spread *spread, const hlo_value *other);
/* The same for a run with the worst noise. A float that this takes out of range is left to the run
 * in the other direction, so that the greatest values are still judged. */
hloref_error *hlo_spread_cover_worst(hlo_spread *spread, const hlo_value *other);
/* Two runs with strong noise in opposite directions. What is in proportion to the noise cancels
 * between them, and the rest is a jump, as at a near-tie. Sets `*has_jumped` if it finds a new one.
 */
hloref_error *hlo_spread_add_mirrored(hlo_spread *spread, const hlo_value *one,
                                      const hlo_value *other, bool *has_jumped);
/* Admits zero for a float that a backend may flush. It may do so before rounding, and so flush what
 * would have become the least normal number. */
hloref_error *hlo_spread_allow_flushing(hlo_spread *spread);
/* A run with other choices comes last. Whatever it changes by more than rounding does is marked. */
hloref_error *hlo_spread_add_choice(hlo_spread *spread, const hlo_value *other);

/* `rounds` tells whether the program does. */
hloref_error *hlo_spread_finish(const hlo_spread *spread, bool rounds, hlo_bounds *out_bounds);
void hlo_spread_free(hlo_spread *spread);

#endif
