/* Sums with about twice the precision of f64, which know a bound on their own error. */
#ifndef HLO_KERNELS_REDUCE_LONG_SUM_H
#define HLO_KERNELS_REDUCE_LONG_SUM_H

#include "kernels/lanes.h"

/* `high` is the plain sum, and so has the right sign if it is zero. `low` sums its errors, and
 * `lost` the magnitudes of the errors of that. Twice `lost` bounds the error, since `lost` is
 * itself rounded. If it is 0 the sum is exact, which settles ties and zeros. An overflow leaves a
 * NaN. */
typedef struct {
    vf64 high, low, lost;
} vlong;

/* Adds a term, and returns the exact error (Knuth). */
V_INLINE vf64 add_with_error(vf64 *sum, vf64 term)
{
    const vf64 before = *sum;
    *sum += term;
    const vf64 taken = *sum - before;
    return (before - (*sum - taken)) + (term - taken);
}

V_INLINE void add_to_low(vlong *sum, vf64 term)
{
    sum->lost += v_abs_f64(add_with_error(&sum->low, term));
}

V_INLINE void add_to_long(vlong *sum, vf64 term)
{
    add_to_low(sum, add_with_error(&sum->high, term));
}

V_INLINE vlong join_long(vlong sum, vlong other)
{
    add_to_long(&sum, other.high);
    add_to_low(&sum, other.low);
    sum.lost += other.lost;
    return sum;
}

/* Joins neighbouring lanes, those of `a` into the first half and those of `b` into the second. */
V_INLINE vlong join_neighbours(vlong a, vlong b)
{
    const vc128 high = v_split_c128(a.high, b.high), low = v_split_c128(a.low, b.low),
                lost = v_split_c128(a.lost, b.lost);
    return join_long((vlong){high.re, low.re, lost.re}, (vlong){high.im, low.im, lost.im});
}

/* Rounds a + b to nearest, or to odd. */
V_INLINE vf64 round_pair(vf64 a, vf64 b, bool to_odd)
{
    if (!to_odd)
        return a + b;
    const vf64 error = add_with_error(&a, b);
    const vi64 is_inexact = v_abs_f64(error) > 0, went_out = ((vi64)a ^ (vi64)error) < 0;
    return (vf64)(((vi64)a + (went_out & is_inexact)) | (is_inexact & 1));
}

/* Rounds the two ends of an interval that holds the sum, so the sum rounds to a value between the
 * results. The second term of the bound covers the rounding of rest - bound and rest + bound. */
V_INLINE void round_ends(vlong sum, bool to_odd, vf64 out_ends[2])
{
    const vf64 rest = add_with_error(&sum.high, sum.low);
    const vf64 bound = 2 * sum.lost + (vf64)((vi64)(v_abs_f64(rest) * 0x1p-51) & (sum.lost != 0));
    out_ends[0] = round_pair(sum.high, rest - bound, to_odd);
    out_ends[1] = round_pair(sum.high, rest + bound, to_odd);
}

#endif
