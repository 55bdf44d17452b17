#include "ops/random/distributions.h"

#include <math.h>

#include "base/integers.h"

/* Philox's keys. A draw that must be repeated takes the next one. */
static const uint64_t first_key = 0;

static char *element_at(const hlo_value *tensor, int64_t index)
{
    return tensor->data + (size_t)index * hlo_element_bytes(tensor->element);
}

static void store_float(hlo_value *tensor, int64_t index, double x)
{
    hlo_store_float(tensor->element, element_at(tensor, index), isnan(x) ? NAN : x);
}

/* 128 random bits leave no bias that could be seen. */
static void draw_integers(int64_t a, int64_t b, const hlo_random_words *words, hlo_value *tensor,
                          int64_t start, int count)
{
    const bool has_range =
        hlo_element_is(tensor->element, HLO_SIGNED) ? a < b : (uint64_t)a < (uint64_t)b;
    const uint64_t range = has_range ? (uint64_t)b - (uint64_t)a : 1;
    for (int i = 0; i < count; i++) {
        const unsigned __int128 bits =
            (unsigned __int128)hlo_random_pair(words, 1, i) << 64 | hlo_random_pair(words, 0, i);
        hlo_store_bits(tensor->element, element_at(tensor, start + i),
                       (uint64_t)a + (uint64_t)(bits % range));
    }
}

/* Returns false if the value left [a, b) as it was rounded. */
static bool draw_float(double a, double b, uint64_t bits, hlo_value *tensor, int64_t index)
{
    const double fraction = (double)(bits >> 11) * 0x1p-53;
    store_float(tensor, index, a < b ? a * (1 - fraction) + b * fraction : a);
    const double x = hlo_load_float(tensor->element, element_at(tensor, index));
    return (a <= x && x < b) || !(a < b) || isinf(a) || isinf(b);
}

void hlo_fill_uniform(hlo_pool *pool, const hlo_value *a, const hlo_value *b, hlo_counter first,
                      hlo_value *tensor)
{
    const hlo_element element = tensor->element;
    for (int64_t start = 0;
         start < tensor->count && !hlo_should_stop(pool, start / HLO_RNG_COUNTERS);
         start += HLO_RNG_COUNTERS) {
        const int count = (int)hlo_lesser(HLO_RNG_COUNTERS, tensor->count - start);
        const hlo_counter counter = hlo_counter_plus(first, (uint64_t)start);
        hlo_random_words words;
        if (!hlo_element_is(element, HLO_FLOAT)) {
            hlo_philox(first_key, counter, &words);
            draw_integers(hlo_load_integer(element, a->data), hlo_load_integer(element, b->data),
                          &words, tensor, start, count);
            continue;
        }
        const double low = hlo_load_float(element, a->data),
                     high = hlo_load_float(element, b->data);
        uint64_t wanted = UINT64_MAX >> (HLO_RNG_COUNTERS - count);
        for (uint64_t key = first_key; wanted; key++) {
            hlo_philox(key, counter, &words);
            for (int i = 0; i < count; i++)
                if (wanted >> i & 1 &&
                    draw_float(low, high, hlo_random_pair(&words, 0, i), tensor, start + i))
                    wanted ^= UINT64_C(1) << i;
        }
    }
}

/* By the inverse of the distribution function, on the odd multiples of 2^-53 in (-1, 1). */
void hlo_fill_normal(const hloref_context *context, const hlo_value *a, const hlo_value *b,
                     hlo_counter first, hlo_value *tensor)
{
    _Static_assert((int)HLO_RNG_COUNTERS % HLO_KERNEL_PADDING == 0, "a kernel needs its padding");
    const double mean = hlo_load_float(a->element, a->data);
    const double deviation = hlo_load_float(b->element, b->data);
    for (int64_t start = 0;
         start < tensor->count && !hlo_should_stop(context->pool, start / HLO_RNG_COUNTERS);
         start += HLO_RNG_COUNTERS) {
        hlo_random_words words;
        hlo_philox(first_key, hlo_counter_plus(first, (uint64_t)start), &words);
        double x[HLO_RNG_COUNTERS];
        for (int i = 0; i < HLO_RNG_COUNTERS; i++)
            x[i] =
                (double)((int64_t)(hlo_random_pair(&words, 0, i) >> 10 | 1) - (INT64_C(1) << 53)) *
                0x1p-53;
        context->kernels.map[HLO_K_ERF_INV][HLO_COMPUTE_F64](
            x, (const void *const[]){x}, HLO_RNG_COUNTERS, &(hlo_kernel_args){.element = HLO_F64});
        for (int i = 0; i < HLO_RNG_COUNTERS && start + i < tensor->count; i++)
            store_float(tensor, start + i, mean + deviation * (M_SQRT2 * x[i]));
    }
}
