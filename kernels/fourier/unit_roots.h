/* The roots of unity, from arithmetic alone, so that no library's sine decides their bits. */
#ifndef HLO_KERNELS_FOURIER_UNIT_ROOTS_H
#define HLO_KERNELS_FOURIER_UNIT_ROOTS_H

#include "kernels/fourier/fourier.h"
#include "kernels/math/double_double.h"

/* Errors pile up over the powers, so these two normalise, unlike dd_multiply and dd_divide. */

V_INLINE vdd normal_product(vdd a, vdd b)
{
    const vdd product = dd_product(a.high, b.high);
    return dd_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

V_INLINE vdd normal_quotient(vdd a, vf64 b)
{
    const vf64 high = a.high / b;
    return dd_ordered_sum(high, (v_fma_f64(-high, b, a.high) + a.low) / b);
}

/* A complex number in the first two lanes. */
V_INLINE vdd as_complex(vdd re, vdd im)
{
    return (vdd){{re.high[0], im.high[0]}, {re.low[0], im.low[0]}};
}

V_INLINE vdd splat_lane(vdd x, int lane)
{
    return (vdd){vm_splat(x.high[lane]), vm_splat(x.low[lane])};
}

/* The first root is a Taylor series, whose terms go to the cosine and the sine in turn. */
static void compute_powers(int64_t order, int64_t last, hlo_root *roots)
{
    static const double two_pi[] = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52};
    const vdd angle = normal_quotient(dd_splat(two_pi), vm_splat((double)order));
    vdd term = dd_from(vm_splat(1)), parts[2] = {dd_from(vm_splat(0)), dd_from(vm_splat(0))};
    for (int k = 0; fabs(term.high[0]) > 0x1p-110 * angle.high[0]; k++) {
        parts[k % 2] = dd_add(parts[k % 2], k % 4 < 2 ? term : dd_negate(term));
        term = normal_quotient(normal_product(term, angle), vm_splat(k + 1));
    }
    const vdd w = as_complex(parts[0], dd_negate(parts[1])), i_w = as_complex(parts[1], parts[0]);
    vdd z = w;
    for (int64_t k = 1; k <= last; k++) {
        roots[k] = (hlo_root){z.high[0], z.high[1]};
        z = dd_add(normal_product(splat_lane(z, 0), w), normal_product(splat_lane(z, 1), i_w));
    }
}

/* Only the first half, quarter or eighth is computed; the rest are its mirror images. */
static void unit_roots(int64_t order, hlo_root *roots)
{
    const int64_t half = order / 2, quarter = order / 4;
    const int64_t computed = order % 4 == 0 ? order / 8 : order % 2 == 0 ? quarter : half;
    roots[0] = (hlo_root){1, 0};
    if (computed)
        compute_powers(order, computed, roots);
    int64_t k = computed + 1;
    for (; order % 4 == 0 && k <= quarter; k++)
        roots[k] = (hlo_root){-roots[quarter - k].im, -roots[quarter - k].re};
    for (; k <= half; k++)
        roots[k] = (hlo_root){-roots[half - k].re, roots[half - k].im};
    for (; k < order; k++)
        roots[k] = (hlo_root){roots[order - k].re, -roots[order - k].im};
}

#endif
