/* Single lines, with the lanes along the depth. */
#ifndef HLO_KERNELS_MATMUL_INNER_H
#define HLO_KERNELS_MATMUL_INNER_H

#include "kernels/matmul/stored.h"

/* So many sums at once hide the latency of an addition. */
enum { RUN_STRIPS = 4, RUN = RUN_STRIPS * WIDE_LANES };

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
    vf64 squared[RUN_STRIPS] = {{0}};
    int k = 0;
    for (; k + RUN <= count; k += RUN) {
        UNROLLED
        for (int i = 0; i < RUN_STRIPS; i++) {
            const vf64 x = load_doubles(from + (k + i * WIDE_LANES) * bytes, storage);
            v_store_f64(to + k + i * WIDE_LANES, x);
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

V_INLINE vf64 products_at(const double *a, const char *b, int64_t k, int left, hlo_storage storage)
{
    b += k * hlo_storage_bytes(storage);
    return v_load_f64(a + k) *
           (left >= WIDE_LANES ? load_doubles(b, storage) : load_last_doubles(b, left, storage));
}

V_INLINE double stored_inner(const double *a, const char *b, int count, hlo_storage storage)
{
    vf64 sum[RUN_STRIPS] = {{0}};
    int64_t k = 0;
    for (; k + RUN <= count; k += RUN) {
        UNROLLED
        for (int i = 0; i < RUN_STRIPS; i++) {
            const int64_t at = k + i * WIDE_LANES;
            const vf64 x = load_doubles(b + at * hlo_storage_bytes(storage), storage);
            sum[i] = QUICK_MULTIPLY_ADD(f64, v_load_f64(a + at), x, sum[i]);
        }
    }
    for (; k < count; k += WIDE_LANES)
        sum[0] += products_at(a, b, k, count - (int)k, storage);
    return total_of(sum[0] + sum[1] + (sum[2] + sum[3]));
}

static double inner(const double *a, const void *b, hlo_storage storage, int count)
{
    return BY_STORAGE(storage, stored_inner, a, b, count);
}

V_INLINE void add_stored_inner(double sums[2], const double *a, const char *b, int count,
                               hlo_storage storage)
{
    vf64 sum[2] = {{0}}, magnitude[2] = {{0}};
    int k = 0;
    for (; k + 2 * WIDE_LANES <= count; k += 2 * WIDE_LANES) {
        UNROLLED
        for (int i = 0; i < 2; i++) {
            const vf64 product = products_at(a, b, k + i * WIDE_LANES, WIDE_LANES, storage);
            sum[i] += product;
            magnitude[i] += v_abs_f64(product);
        }
    }
    for (; k < count; k += WIDE_LANES) {
        const vf64 product = products_at(a, b, k, count - k, storage);
        sum[0] += product;
        magnitude[0] += v_abs_f64(product);
    }
    sums[0] += total_of(sum[0] + sum[1]);
    sums[1] += total_of(magnitude[0] + magnitude[1]);
}

static void add_inner(double sums[2], const double *a, const void *b, hlo_storage storage,
                      int count)
{
    BY_STORAGE(storage, add_stored_inner, sums, a, b, count);
}

static void add_plain_inner(double sums[2], const float *a, const float *b, int count)
{
    vf64 sum[2] = {{0}}, magnitude[2] = {{0}};
    int k = 0;
    for (; k + 2 * WIDE_LANES <= count; k += 2 * WIDE_LANES) {
        UNROLLED
        for (int i = 0; i < 2; i++) {
            const int at = k + i * WIDE_LANES;
            const vf64 product = v_load_f32_as_f64(a + at) * v_load_f32_as_f64(b + at);
            sum[i] += product;
            magnitude[i] += v_abs_f64(product);
        }
    }
    double tail[2] = {0};
    for (int i = k; i < count; i++) {
        tail[0] += (double)a[i] * b[i];
        tail[1] += fabs((double)a[i] * b[i]);
    }
    sums[0] += k ? total_of(sum[0] + sum[1]) + tail[0] : tail[0];
    sums[1] += k ? total_of(magnitude[0] + magnitude[1]) + tail[1] : tail[1];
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
            add_to_larger(&middle, add_to_larger(&high, products_at(a, b, k, count - k, storage)));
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
