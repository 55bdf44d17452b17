/* One instruction set's Fourier kernels. A block is at most one vector wide.
 *
 * A run that is shorter than a vector is computed as a whole one. Results are stored in ascending
 * order, so that the next run overwrites the surplus lanes. */
#include "kernels/families.h"
#include "kernels/fourier/line_moves.h"
#include "kernels/fourier/unit_roots.h"

V_INLINE vc128 get(hlo_planes planes, int64_t at)
{
    return (vc128){v_load_f64(planes.re + at), v_load_f64(planes.im + at)};
}

V_INLINE void put(hlo_planes planes, int64_t at, vc128 z)
{
    v_store_f64(planes.re + at, z.re);
    v_store_f64(planes.im + at, z.im);
}

V_INLINE vc128 plus(vc128 a, vc128 b)
{
    return (vc128){a.re + b.re, a.im + b.im};
}

V_INLINE vc128 minus(vc128 a, vc128 b)
{
    return (vc128){a.re - b.re, a.im - b.im};
}

V_INLINE vc128 plus_i_times(vc128 a, vc128 b)
{
    return (vc128){a.re - b.im, a.im + b.re};
}

V_INLINE vc128 minus_i_times(vc128 a, vc128 b)
{
    return (vc128){a.re + b.im, a.im - b.re};
}

V_INLINE vc128 times_real(vc128 z, double x)
{
    return (vc128){z.re * x, z.im * x};
}

V_INLINE vc128 times(vc128 z, hlo_root w)
{
    return (vc128){z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

V_INLINE vc128 conjugate(vc128 z)
{
    return (vc128){z.re, -z.im};
}

/* Terms k and radix - k share their cosine, and so do the results. `units` has order `radix`. */
V_INLINE void odd_butterfly(vc128 z[], int radix, const hlo_root units[])
{
    vc128 sums[HLO_LARGEST_RADIX / 2 + 1], differences[HLO_LARGEST_RADIX / 2 + 1];
    const vc128 first = z[0];
#pragma GCC unroll 3
    for (int k = 1; k <= radix / 2; k++) {
        sums[k] = plus(z[k], z[radix - k]);
        differences[k] = minus(z[k], z[radix - k]);
        z[0] = plus(z[0], sums[k]);
    }
#pragma GCC unroll 3
    for (int r = 1; r <= radix / 2; r++) {
        vc128 even = plus(first, times_real(sums[1], units[r].re));
        vc128 odd = times_real(differences[1], units[r].im);
        int turn = r;
#pragma GCC unroll 2
        for (int k = 2; k <= radix / 2; k++) {
            turn += turn + r < radix ? r : r - radix;
            even = plus(even, times_real(sums[k], units[turn].re));
            odd = plus(odd, times_real(differences[k], units[turn].im));
        }
        z[r] = plus_i_times(even, odd);
        z[radix - r] = minus_i_times(even, odd);
    }
}

/* The transform of `radix` points. */
V_INLINE void butterfly(vc128 z[], int radix, const hlo_root units[])
{
    if (radix == 2) {
        const vc128 first = z[0];
        z[0] = plus(first, z[1]);
        z[1] = minus(first, z[1]);
    } else if (radix == 4) {
        const vc128 even_sum = plus(z[0], z[2]), even_difference = minus(z[0], z[2]);
        const vc128 odd_sum = plus(z[1], z[3]), odd_difference = minus(z[1], z[3]);
        z[0] = plus(even_sum, odd_sum);
        z[1] = minus_i_times(even_difference, odd_difference);
        z[2] = minus(even_sum, odd_sum);
        z[3] = plus_i_times(even_difference, odd_difference);
    } else {
        odd_butterfly(z, radix, units);
    }
}

#define FOR_POINTS(r) _Pragma("GCC unroll 5") for (int r = 0; r < radix; r++)

/* All the butterflies of one group, which share their twiddle factors. Those of group 0 are 1. */
V_INLINE void pass_group(hlo_planes to, hlo_planes from, int64_t run, const hlo_fourier_pass *pass,
                         int radix, const hlo_root units[], int64_t group, bool twiddles)
{
    const int64_t turn = group * pass->done * pass->root_step;
    for (int64_t k = 0; k < run; k += WIDE_LANES) {
        /* A ragged end overlaps the vector before it. */
        const int64_t at = k && k + WIDE_LANES > run ? run - WIDE_LANES : k;
        vc128 z[HLO_LARGEST_RADIX];
        FOR_POINTS(r)
        z[r] = get(from, (group + r * pass->groups) * run + at);
        butterfly(z, radix, units);
        FOR_POINTS(r)
        put(to, (group * radix + r) * run + at,
            twiddles && r ? times(z[r], pass->roots[r * turn]) : z[r]);
    }
}

V_INLINE void pass_of_radix(hlo_planes to, hlo_planes from, int width, hlo_fourier_pass pass,
                            int radix)
{
    hlo_root units[HLO_LARGEST_RADIX];
    FOR_POINTS(r)
    units[r] = pass.roots[r * pass.groups * pass.done * pass.root_step];
    pass_group(to, from, pass.done * width, &pass, radix, units, 0, false);
    for (int64_t group = 1; group < pass.groups; group++)
        pass_group(to, from, pass.done * width, &pass, radix, units, group, true);
}

/* A constant radix keeps the points in registers. */
static void run_pass(hlo_planes to, hlo_planes from, int width, const hlo_fourier_pass *pass)
{
    if (pass->radix == 2)
        pass_of_radix(to, from, width, *pass, 2);
    else if (pass->radix == 3)
        pass_of_radix(to, from, width, *pass, 3);
    else if (pass->radix == 4)
        pass_of_radix(to, from, width, *pass, 4);
    else if (pass->radix == 5)
        pass_of_radix(to, from, width, *pass, 5);
    else if (pass->radix > 5)
        pass_of_radix(to, from, width, *pass, pass->radix);
}

static void scale(hlo_planes to, hlo_planes from, int width, const hlo_root *factors, int64_t rows)
{
    for (int64_t i = 0; i < rows; i++)
        put(to, i * width, times(get(from, i * width), factors[i]));
}

static void unpair(hlo_planes to, hlo_planes from, int width, const hlo_root *roots, int64_t half)
{
    const vc128 first = get(from, 0);
    put(to, 0, (vc128){first.re + first.im, {0}});
    for (int64_t k = 1; k < half; k++) {
        const vc128 z = get(from, k * width), mirror = conjugate(get(from, (half - k) * width));
        const vc128 twice = minus_i_times(plus(z, mirror), times(minus(z, mirror), roots[k]));
        put(to, k * width, times_real(twice, 0.5));
    }
    put(to, half * width, (vc128){first.re - first.im, {0}});
}

static void pair(hlo_planes to, hlo_planes from, int width, const hlo_root *roots, int64_t half)
{
    const vf64 first = get(from, 0).re, last = get(from, half * width).re;
    put(to, 0, (vc128){first + last, first - last});
    for (int64_t k = 1; k < half; k++) {
        const vc128 z = get(from, k * width), mirror = conjugate(get(from, (half - k) * width));
        const hlo_root back = {roots[k].re, -roots[k].im};
        put(to, k * width, plus_i_times(plus(z, mirror), times(minus(z, mirror), back)));
    }
}

const hlo_fourier_kernels HLO_ISA_NAME(hlo_fourier) = {
    .lanes = WIDE_LANES,
    .unit_roots = unit_roots,
    .load = load_lines,
    .store = store_lines,
    .pass = run_pass,
    .scale = scale,
    .unpair = unpair,
    .pair = pair,
};
