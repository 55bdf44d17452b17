/* Single lines, with the lanes along the depth. */
#ifndef HLO_KERNELS_MATMUL_INNER_H
#define HLO_KERNELS_MATMUL_INNER_H

#include "kernels/matmul/stored.h"

V_INLINE double total_of(vf64 x)
{
    double total = x[0];
    UNROLLED
    for (int i = 1; i < WIDE_LANES; i++)
        total += x[i];
    return total;
}

V_INLINE void widen_stored(double *to, const char *from, int count, double *squares,
                           hlo_storage storage)
{
    const int64_t bytes = hlo_storage_bytes(storage);
    vf64 squared[4] = {{0}};
    int k = 0;
    while (k + 4 * WIDE_LANES <= count) {
        UNROLLED
        for (int i = 0; i < 4; i++, k += WIDE_LANES) {
            const vf64 x = load_doubles(from + k * bytes, storage);
            v_store_f64(to + k, x);
            squared[i] = QUICK_MULTIPLY_ADD(f64, x, x, squared[i]);
        }
    }
    for (; k < count; k += WIDE_LANES) {
        const vf64 x = k + WIDE_LANES <= count
                           ? load_doubles(from + k * bytes, storage)
                           : load_last_doubles(from + k * bytes, count - k, storage);
        v_store_f64(to + k, x);
        squared[0] = QUICK_MULTIPLY_ADD(f64, x, x, squared[0]);
    }
    if (squares)
        *squares += total_of(squared[0] + squared[1] + (squared[2] + squared[3]));
}

static void widen(double *to, const void *from, hlo_storage storage, int count, double *squares)
{
    BY_STORAGE(storage, widen_stored, to, from, count, squares);
}

V_INLINE vf64 products_at(const double *a, const char *b, int k, int count, hlo_storage storage)
{
    b += k * hlo_storage_bytes(storage);
    return v_load_f64(a + k) * (k + WIDE_LANES <= count ? load_doubles(b, storage)
                                                        : load_last_doubles(b, count - k, storage));
}

V_INLINE void add_stored_inner(double sums[2], const double *a, const char *b, int count,
                               hlo_storage storage)
{
    vf64 sum[2] = {{0}}, magnitude[2] = {{0}};
    for (int k = 0; k < count;) {
        UNROLLED
        for (int i = 0; i < 2 && k < count; i++, k += WIDE_LANES) {
            const vf64 product = products_at(a, b, k, count, storage);
            sum[i] += product;
            magnitude[i] += v_abs_f64(product);
        }
    }
    sums[0] += total_of(sum[0] + sum[1]);
    sums[1] += total_of(magnitude[0] + magnitude[1]);
}

static void add_inner(double sums[2], const double *a, const void *b, hlo_storage storage,
                      int count)
{
    BY_STORAGE(storage, add_stored_inner, sums, a, b, count);
}

/* Adds a term to a larger sum, and returns the exact error (Dekker). */
V_INLINE vf64 add_to_larger(vf64 *sum, vf64 term)
{
    const vf64 before = *sum;
    *sum += term;
    return term - (*sum - before);
}

V_INLINE void add_stored_inner_long(hlo_long_inner *sum, const double *a, const char *b, int count,
                                    hlo_storage storage)
{
    vf64 high = v_splat_f64(sum->origins[0]), middle = v_splat_f64(sum->origins[1]);
    vf64 low = {0}, spread = {0};
    for (int k = 0; k < count; k += WIDE_LANES) {
        const vf64 rest =
            add_to_larger(&middle, add_to_larger(&high, products_at(a, b, k, count, storage)));
        low += rest;
        spread += v_abs_f64(rest);
    }
    sum->high += total_of(high - sum->origins[0]);
    sum->middle += total_of(middle - sum->origins[1]);
    sum->low += total_of(low);
    sum->spread += total_of(spread);
}

static void add_inner_long(hlo_long_inner *sum, const double *a, const void *b, hlo_storage storage,
                           int count)
{
    BY_STORAGE(storage, add_stored_inner_long, sum, a, b, count);
}

#endif
