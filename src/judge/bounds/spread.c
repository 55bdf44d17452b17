#include "judge/bounds/spread.h"

#include <float.h>
#include <stdatomic.h>

#include "base/integers.h"
#include "judge/bounds/real_tiles.h"
#include "numeric/split_mix.h"
#include "tensor/layout.h"

enum { MOST_PROBES = 4096, TILES_PER_TASK = 32 };

/* How much larger than the model's a right backend's errors may be, over a whole result. */
static const double margin = 1.5, narrow_margin = 1.1;

/* The deviations of one tile, in one run or two. */
typedef struct {
    int count, parts;
    double *sigmas;
    hlo_real_tile of[2]; /* infinite where nothing measures the difference */
} strays;

/* Returns whether it has found a jump. */
typedef bool update_fn(const hlo_spread *spread, const strays *tile);

typedef struct {
    hlo_spread *spread;
    const hlo_value *others[2];
    update_fn *update;
    atomic_bool has_jumped;
} pass;

static bool is_inexact(const hlo_spread *spread)
{
    return hlo_element_is(spread->golden->element, HLO_FLOAT | HLO_COMPLEX);
}

/* A value that a narrow type cannot hold would have overflowed in the end. */
static double float_deviation(hlo_element part, double largest, double other, double golden)
{
    if (fabs(other) <= largest && fabs(golden) <= largest)
        return other - golden;
    const hlo_float_format *format = &hlo_elements[part].format;
    other = hlo_float_decode(format, hlo_float_encode(format, other));
    if (other == golden || (isnan(other) && isnan(golden)))
        return 0;
    return isnan(other - golden) ? INFINITY : other - golden;
}

static void find_deviations(const hlo_spread *spread, const hlo_value *other, int64_t first,
                            int count, hlo_real_tile out_deviations)
{
    const hlo_value *golden = spread->golden;
    hlo_real_tile wanted;
    hlo_reader reader;
    hlo_reader_of(&reader, golden);
    hlo_read_reals(&reader, golden->element, first, count, wanted);
    hlo_reader_of(&reader, other);
    hlo_read_reals(&reader, other->element, first, count, out_deviations);
    if (is_inexact(spread)) {
        const hlo_element part = hlo_element_part(golden->element);
        const double largest = hlo_largest_float(part);
        for (int i = 0; i < count * hlo_part_count(golden->element); i++)
            out_deviations[i] = float_deviation(part, largest, out_deviations[i], wanted[i]);
        return;
    }
    const size_t bytes = hlo_element_bytes(golden->element);
    for (int i = 0; i < count; i++) {
        const size_t at = (size_t)(first + i) * bytes;
        const bool is_equal = memcmp(golden->data + at, other->data + at, bytes) == 0;
        out_deviations[i] = is_equal               ? 0
                            : spread->is_quantized ? out_deviations[i] - wanted[i]
                                                   : INFINITY;
    }
}

static void run_task(void *data, int64_t task, int worker)
{
    (void)worker;
    pass *self = data;
    const hlo_spread *spread = self->spread;
    const int64_t start = task * TILES_PER_TASK * HLO_COMPARED_TILE;
    const int64_t end =
        hlo_lesser(start + (int64_t)TILES_PER_TASK * HLO_COMPARED_TILE, spread->golden->count);
    for (int64_t first = start; first < end; first += HLO_COMPARED_TILE) {
        strays tile;
        tile.count = hlo_tile_length(first, end);
        tile.parts = hlo_part_count(spread->golden->element);
        tile.sigmas = spread->sigmas + first;
        for (int i = 0; i < 2 && self->others[i]; i++)
            find_deviations(spread, self->others[i], first, tile.count, tile.of[i]);
        if (self->update(spread, &tile))
            self->has_jumped = true;
    }
}

static bool has_shape(const hlo_spread *spread, const hlo_value *other)
{
    const hlo_value *golden = spread->golden;
    return other && other->rank == golden->rank &&
           (!golden->rank ||
            memcmp(other->dims, golden->dims, (size_t)golden->rank * sizeof *other->dims) == 0);
}

static bool is_golden(const hlo_spread *spread, const hlo_value *other)
{
    const hlo_value *golden = spread->golden;
    return !other || !golden->count ||
           (other->element == golden->element &&
            memcmp(other->data, golden->data, hlo_tensor_bytes(golden)) == 0);
}

static hloref_error *create_zeros(const hlo_spread *spread, int64_t count, double **out_zeros)
{
    if (*out_zeros)
        return NULL;
    HLO_TRY(
        hlo_heap_alloc(spread->context->heap, (size_t)count, sizeof(double), (void **)out_zeros));
    memset(*out_zeros, 0, (size_t)count * sizeof(double));
    return NULL;
}

static hloref_error *run_pass(pass *self)
{
    hlo_spread *spread = self->spread;
    if (!has_shape(spread, self->others[0]) ||
        (is_golden(spread, self->others[0]) && is_golden(spread, self->others[1])))
        return NULL;
    const int64_t count = spread->golden->count;
    HLO_TRY(create_zeros(spread, count, &spread->sigmas));
    hlo_pool_run(spread->context->pool,
                 hlo_divide_up(count, (int64_t)TILES_PER_TASK * HLO_COMPARED_TILE), run_task, self);
    return NULL;
}

static bool add_squares(const hlo_spread *spread, const strays *tile)
{
    (void)spread;
    for (int i = 0; i < tile->count; i++)
        tile->sigmas[i] = hlo_hypot(tile->sigmas[i], hlo_modulus_at(tile->of[0], tile->parts, i));
    return false;
}

static int64_t probe_count(const hlo_spread *spread)
{
    return hlo_lesser(spread->golden->count, MOST_PROBES);
}

/* One element from each of as many equal stretches. */
static int64_t probed_element(const hlo_spread *spread, int64_t probe)
{
    const int64_t count = spread->golden->count, length = count / probe_count(spread);
    const int64_t start =
        probe * length + probe * (count % probe_count(spread)) / probe_count(spread);
    return start + (int64_t)(hlo_mix_bits((uint64_t)probe) % (uint64_t)length);
}

static double probed_deviation(const hlo_spread *spread, const hlo_value *other, int64_t probe)
{
    hlo_real_tile deviation;
    find_deviations(spread, other, probed_element(spread, probe), 1, deviation);
    return hlo_modulus_at(deviation, hlo_part_count(other->element), 0);
}

hloref_error *hlo_spread_add_sample(hlo_spread *spread, const hlo_value *other)
{
    if (!has_shape(spread, other))
        return NULL;
    const int sample = spread->sample_count++;
    if (is_golden(spread, other))
        return NULL;
    HLO_TRY(create_zeros(spread, HLO_SAMPLES * probe_count(spread), &spread->probes));
    for (int64_t probe = 0; probe < probe_count(spread); probe++)
        spread->probes[HLO_SAMPLES * probe + sample] = probed_deviation(spread, other, probe);
    return run_pass(&(pass){spread, {other}, add_squares, false});
}

void hlo_spread_end_samples(hlo_spread *spread)
{
    const double root = sqrt(spread->sample_count);
    for (int64_t i = 0; spread->sigmas && i < spread->golden->count; i++)
        spread->sigmas[i] /= root;
}

/* Adds the part of a deviation that is beyond `explained` sigmas. Returns whether there is any. */
static bool add_excess(double *sigma, double deviation, double explained)
{
    if (!(deviation > explained * *sigma))
        return false;
    const double share = explained * *sigma / deviation;
    *sigma = hlo_hypot(*sigma, deviation * sqrt(1 - share * share));
    return true;
}

static bool add_witness(const hlo_spread *spread, const strays *tile)
{
    (void)spread;
    for (int i = 0; i < tile->count; i++)
        add_excess(&tile->sigmas[i], hlo_modulus_at(tile->of[0], tile->parts, i), 1.75);
    return false;
}

hloref_error *hlo_spread_add_witness(hlo_spread *spread, const hlo_value *other)
{
    if (!has_shape(spread, other) || is_golden(spread, other))
        return NULL;
    HLO_TRY(create_zeros(spread, probe_count(spread), &spread->witnessed));
    for (int64_t probe = 0; probe < probe_count(spread); probe++)
        spread->witnessed[probe] =
            hlo_larger(spread->witnessed[probe], probed_deviation(spread, other, probe));
    return run_pass(&(pass){spread, {other}, add_witness, false});
}

static bool cover(const hlo_spread *spread, const strays *tile)
{
    (void)spread;
    for (int i = 0; i < tile->count; i++) {
        const double deviation = hlo_modulus_at(tile->of[0], tile->parts, i);
        /* The quotient must not underflow. */
        const double sigma = deviation / HLO_SIGMAS_PER_BOUND;
        tile->sigmas[i] =
            hlo_larger(tile->sigmas[i],
                       sigma * HLO_SIGMAS_PER_BOUND < deviation ? nextafter(sigma, 1) : sigma);
    }
    return false;
}

hloref_error *hlo_spread_cover(hlo_spread *spread, const hlo_value *other)
{
    return run_pass(&(pass){spread, {other}, cover, false});
}

static bool cover_finite(const hlo_spread *spread, const strays *tile)
{
    strays finite = *tile;
    for (int i = 0; i < tile->count * tile->parts; i++)
        finite.of[0][i] = isinf(tile->of[0][i]) ? 0 : tile->of[0][i];
    return cover(spread, &finite);
}

hloref_error *hlo_spread_cover_worst(hlo_spread *spread, const hlo_value *other)
{
    return run_pass(&(pass){spread, {other}, is_inexact(spread) ? cover_finite : cover, false});
}

static bool add_jumps(const hlo_spread *spread, const strays *tile)
{
    hlo_real_tile sums = {0};
    for (int i = 0; i < tile->count * tile->parts; i++)
        sums[i] = isinf(tile->of[0][i]) ? INFINITY : tile->of[0][i] + tile->of[1][i];
    bool has_jumped = false;
    for (int i = 0; i < tile->count; i++) {
        const double farthest = hlo_larger(hlo_modulus_at(tile->of[0], tile->parts, i),
                                           hlo_modulus_at(tile->of[1], tile->parts, i));
        /* A quantised result may be a step off anyway. */
        if (spread->is_quantized && farthest <= 1)
            continue;
        tile->sigmas[i] =
            hlo_larger(tile->sigmas[i], isinf(farthest) ? 0 : farthest / HLO_SIGMAS_PER_BOUND);
        has_jumped |= add_excess(&tile->sigmas[i], 0.5 * hlo_modulus_at(sums, tile->parts, i), 5);
    }
    return has_jumped;
}

hloref_error *hlo_spread_add_mirrored(hlo_spread *spread, const hlo_value *one,
                                      const hlo_value *other, bool *has_jumped)
{
    if (!has_shape(spread, one) || !has_shape(spread, other))
        return hlo_spread_cover(spread, has_shape(spread, one) ? one : other);
    pass self = {spread, {one, other}, add_jumps, false};
    HLO_TRY(run_pass(&self));
    *has_jumped |= self.has_jumped;
    return NULL;
}

hloref_error *hlo_spread_allow_flushing(hlo_spread *spread)
{
    const hlo_value *golden = spread->golden;
    const hlo_element part = hlo_element_part(golden->element);
    if (!is_inexact(spread) || hlo_elements[part].format.exponent_bits < 8 ||
        hlo_elements[part].bits < 16)
        return NULL;
    const double least_normal = hlo_grain_of(part).least_normal;
    if (hlo_magnitudes_of(golden).least > least_normal)
        return NULL;
    hlo_value *flushed;
    HLO_TRY(hlo_tensor_copy(spread->context->heap, golden, &flushed));
    for (size_t at = 0; at < hlo_tensor_bytes(flushed); at += hlo_element_bytes(part))
        if (fabs(hlo_load_float(part, flushed->data + at)) <= least_normal)
            hlo_store_float(part, flushed->data + at, 0);
    hloref_error *error = spread->sample_count ? hlo_spread_add_witness(spread, flushed)
                                               : hlo_spread_cover(spread, flushed);
    hlo_value_release(flushed);
    return error;
}

static bool mark_changes(const hlo_spread *spread, const strays *tile)
{
    (void)spread;
    for (int i = 0; i < tile->count; i++)
        if (hlo_modulus_at(tile->of[0], tile->parts, i) >
            0.5 * HLO_SIGMAS_PER_BOUND * tile->sigmas[i])
            tile->sigmas[i] = INFINITY;
    return false;
}

hloref_error *hlo_spread_add_choice(hlo_spread *spread, const hlo_value *other)
{
    return run_pass(&(pass){spread, {other}, mark_changes, false});
}

/* An integer kernel may round a quantised result the other way, and that is all that a sigma of
 * under a step says. */
static double bound_at(const hlo_spread *spread, bool rounds, int64_t index)
{
    const double sigma = spread->sigmas ? spread->sigmas[index] : 0;
    if (!spread->is_quantized || !rounds)
        return HLO_SIGMAS_PER_BOUND * sigma;
    return 1 + hlo_larger(4 * sigma, HLO_SIGMAS_PER_BOUND * (sigma - 1));
}

/* The root mean square of error over bound in the witnesses, which are right backends. */
static double witnessed_rms(const hlo_spread *spread, bool rounds)
{
    double squares = 0, count = 0;
    for (int64_t probe = 0; spread->witnessed && probe < probe_count(spread); probe++) {
        const double bound = bound_at(spread, rounds, probed_element(spread, probe));
        if (bound == 0 || isinf(bound))
            continue;
        count++;
        squares += (spread->witnessed[probe] / bound) * (spread->witnessed[probe] / bound);
    }
    return count ? sqrt(squares / count) : 0;
}

/* The samples show how large the mean square of error over bound is for a right backend, and by
 * its variance how many independent errors it is the mean of: few, if elements err together. The
 * factor for that number is near the square root of the F distribution's 10^-6 quantile. */
static double find_rms_limit(const hlo_spread *spread, bool rounds, int64_t tested)
{
    double squares[HLO_SAMPLES] = {0}, count = 0;
    for (int64_t probe = 0; spread->probes && probe < probe_count(spread); probe++) {
        const double bound = bound_at(spread, rounds, probed_element(spread, probe));
        if (bound == 0 || isinf(bound))
            continue;
        count++;
        for (int i = 0; i < spread->sample_count; i++) {
            const double share = spread->probes[HLO_SAMPLES * probe + i] / bound;
            squares[i] += share * share;
        }
    }
    if (spread->sample_count < 2 || !tested)
        return 1;
    double mean = 0, variance = 0;
    for (int i = 0; count && i < spread->sample_count; i++)
        mean += squares[i] / count / spread->sample_count;
    for (int i = 0; count && i < spread->sample_count; i++)
        variance +=
            (squares[i] / count - mean) * (squares[i] / count - mean) / (spread->sample_count - 1);
    /* Half of the estimate, since it comes from few samples. */
    const double freedom =
        hlo_larger(1, variance > 0 ? hlo_smaller(mean * mean / variance, count) : count);
    const double own_margin =
        hlo_element_is_narrow(spread->golden->element) ? narrow_margin : margin;
    const double factor = own_margin * (1 + 3.5 / sqrt(freedom) + 4.6 / freedom);
    /* A sample is nearer to bounds that it has helped to make than a backend is. Rare errors may
     * have missed all the samples, and an integer kernel may be a step off in one element of ten.
     */
    const double unseen = (spread->is_quantized ? 0.1 : 1e-3) + 2 / (double)tested;
    return hlo_smaller(1, hlo_larger(sqrt(1.2 * mean * factor * factor + unseen),
                                     own_margin * witnessed_rms(spread, rounds)));
}

static void store_bound(hlo_value *tensor, int64_t index, double bound)
{
    if (tensor->element == HLO_F64) {
        ((double *)tensor->data)[index] = bound;
        return;
    }
    const float single = (float)bound;
    ((float *)tensor->data)[index] = single < bound ? nextafterf(single, INFINITY) : single;
}

static hloref_error *create_like_golden(const hlo_spread *spread, hlo_element element,
                                        hlo_value **out_zeros)
{
    if (*out_zeros)
        return NULL;
    HLO_TRY(hlo_tensor_create(spread->context->heap, element, spread->golden->rank,
                              spread->golden->dims, out_zeros));
    memset((*out_zeros)->data, 0, hlo_tensor_bytes(*out_zeros));
    return NULL;
}

hloref_error *hlo_spread_finish(const hlo_spread *spread, bool rounds, hlo_bounds *out_bounds)
{
    const hlo_element element = hlo_bound_element(spread->golden->element);
    const double largest = element == HLO_F64 ? DBL_MAX : FLT_MAX;
    int64_t tested = 0;
    for (int64_t i = 0; (spread->sigmas || spread->is_quantized) && i < spread->golden->count;
         i++) {
        const double bound = bound_at(spread, rounds, i);
        if (bound > largest) {
            HLO_TRY(create_like_golden(spread, HLO_I1, &out_bounds->marks));
            out_bounds->marks->data[i] = true;
        } else if (bound > 0) {
            HLO_TRY(create_like_golden(spread, element, &out_bounds->bound));
            store_bound(out_bounds->bound, i, bound);
            tested++;
        }
    }
    out_bounds->rms_limit = find_rms_limit(spread, rounds, tested);
    return NULL;
}

void hlo_spread_free(hlo_spread *spread)
{
    hlo_heap_free(spread->sigmas);
    hlo_heap_free(spread->probes);
    hlo_heap_free(spread->witnessed);
}
