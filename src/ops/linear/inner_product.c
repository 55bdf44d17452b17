/* Each step takes only what the one before left in doubt: an f64 sum with the terms' magnitudes, a
 * sum in three parts, and the exact sum. */
#include "ops/linear/inner_product.h"

#include <math.h>
#include <string.h>

#include "numeric/exact_sum.h"
#include "ops/reduce/arrange.h"

bool hlo_lines_are_contiguous(const hlo_contraction *contraction, hlo_party party)
{
    const hlo_axes *depth = &contraction->depth;
    int64_t stride = 1;
    for (int d = depth->rank - 1; d >= 0; stride *= depth->items[d--].size)
        if (depth->items[d].strides[party] != stride)
            return false;
    return true;
}

const void *hlo_gather_line(const hlo_contraction *contraction, hlo_party party, const char *line,
                            int64_t first, int count, void *buffer)
{
    const hlo_axes *depth = &contraction->depth;
    const int64_t bytes = contraction->bytes[party];
    if (hlo_lines_are_contiguous(contraction, party))
        return line + first * bytes;
    int64_t offsets[HLO_PANEL_DEPTH];
    for (int done = 0; done < count; done += HLO_PANEL_DEPTH) {
        const int part = (int)hlo_lesser(HLO_PANEL_DEPTH, count - done);
        hlo_axes_offsets(depth, party, first + done, part, offsets);
        hlo_pick((char *)buffer + done * bytes, line, offsets, part, (size_t)bytes);
    }
    return buffer;
}

void hlo_widen_line(const hlo_contraction *contraction, hlo_party party, const char *line,
                    int64_t first, int count, double *to, double *squares)
{
    float buffer[HLO_LINE_CHUNK];
    for (int done = 0; done < count; done += HLO_LINE_CHUNK) {
        const int part = (int)hlo_lesser(HLO_LINE_CHUNK, count - done);
        contraction->kernels->widen(
            to + done, hlo_gather_line(contraction, party, line, first + done, part, buffer),
            contraction->storage[party], part, squares);
    }
}

/* Walks two lines, a chunk at a time. A lone chunk is read only once for all the steps. */
typedef struct {
    const hlo_contraction *contraction;
    const hlo_line_pair *pair;
    int64_t first;
    int count;
    const double *a;
    const void *b;
    hlo_storage storage; /* of b */
    alignas(64) double a_buffer[HLO_LINE_CHUNK];
    float b_buffer[HLO_LINE_CHUNK];
} chunk;

static void start_chunks(chunk *at, const hlo_contraction *contraction, const hlo_line_pair *pair)
{
    at->contraction = contraction;
    at->pair = pair;
    at->first = -1;
    at->storage = contraction->storage[!pair->first_party];
}

/* Returns false past the end, and after an interrupt. */
static bool read_chunk(chunk *at, int64_t first)
{
    const hlo_contraction *contraction = at->contraction;
    if (first >= contraction->depth.count ||
        (first && hlo_should_stop(contraction->pool, first / HLO_LINE_CHUNK)))
        return false;
    if (first == at->first)
        return true;
    at->first = first;
    at->count = (int)hlo_lesser(HLO_LINE_CHUNK, contraction->depth.count - first);
    const hlo_line_pair *pair = at->pair;
    const hlo_party party = pair->first_party;
    at->a = pair->widened ? pair->widened + first : at->a_buffer;
    if (!pair->widened)
        hlo_widen_line(contraction, party, pair->starts[party], first, at->count, at->a_buffer,
                       NULL);
    at->b = pair->gathered ? (const char *)pair->gathered + first * hlo_storage_bytes(at->storage)
                           : hlo_gather_line(contraction, !party, pair->starts[!party], first,
                                             at->count, at->b_buffer);
    return true;
}

static float round_to_f32(double value, bool to_odd)
{
    float nearest = isnan(value) ? NAN : (float)value;
    if (to_odd && islessgreater(nearest, value)) {
        uint32_t bits;
        memcpy(&bits, &nearest, sizeof bits);
        bits = (bits - (fabsf(nearest) > fabs(value))) | 1;
        memcpy(&nearest, &bits, sizeof bits);
    }
    return nearest;
}

static bool round_alike(double low, double high, bool to_odd, float *out_result)
{
    const float other = round_to_f32(low, to_odd);
    *out_result = round_to_f32(high, to_odd);
    return other == *out_result && !signbit(other) == !signbit(*out_result);
}

/* Of a + b, exactly (Knuth). */
static double error_of_sum(double a, double b)
{
    const double sum = a + b, b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

static double add_to_odd(double a, double b)
{
    double sum = a + b;
    const double error = error_of_sum(a, b);
    if (error != 0) {
        uint64_t bits;
        memcpy(&bits, &sum, sizeof bits);
        bits = (bits - ((error < 0) != (sum < 0))) | 1;
        memcpy(&sum, &bits, sizeof bits);
    }
    return sum;
}

/* As round_quickly does it in kernels/matmul/rounding.h. */
static bool sum_by_norms(const hlo_contraction *contraction, const hlo_line_pair *pair, bool to_odd,
                         float *out_result)
{
    const int depth = (int)contraction->depth.count;
    const double sum = contraction->kernels->inner(pair->widened, pair->gathered,
                                                   contraction->storage[!pair->first_party], depth);
    const double bound = pair->norms * hlo_error_ratio(depth / 4 + 10);
    const float ends[] = {(float)(sum - bound), (float)(sum + bound)};
    uint32_t bits[2];
    memcpy(bits, ends, sizeof bits);
    *out_result = ends[0];
    return bits[0] == bits[1] && !isnan(ends[0]) && (!to_odd || (bits[0] & 0xFFF));
}

static const float *plain_chunk(const hlo_axes *depth, hlo_party party, const char *line,
                                int64_t first, int count, float *buffer)
{
    const int64_t stride = depth->rank ? depth->items[0].strides[party] : 1;
    const float *start = (const float *)line + first * stride;
    for (int k = 0; stride != 1 && k < count; k++)
        buffer[k] = start[k * stride];
    return stride == 1 ? start : buffer;
}

/* The usual case, in which many short products cannot afford to widen a line first. */
static void sum_plain_lines(chunk *at, double sums[2])
{
    const hlo_contraction *contraction = at->contraction;
    const hlo_axes *depth = &contraction->depth;
    float buffer[HLO_LINE_CHUNK];
    for (int64_t k = 0; k < depth->count; k += HLO_LINE_CHUNK) {
        if (k && hlo_should_stop(contraction->pool, k / HLO_LINE_CHUNK))
            return;
        const int count = (int)hlo_lesser(HLO_LINE_CHUNK, depth->count - k);
        contraction->kernels->add_plain_inner(
            sums, plain_chunk(depth, HLO_LHS, at->pair->starts[HLO_LHS], k, count, buffer),
            plain_chunk(depth, HLO_RHS, at->pair->starts[HLO_RHS], k, count, at->b_buffer), count);
    }
}

static void sum_with_magnitudes(chunk *at, double out_sums[2])
{
    const hlo_contraction *contraction = at->contraction;
    out_sums[0] = out_sums[1] = 0;
    if (!at->pair->widened && contraction->depth.rank <= 1 &&
        contraction->storage[HLO_LHS] == HLO_STORED_PLAIN &&
        contraction->storage[HLO_RHS] == HLO_STORED_PLAIN) {
        sum_plain_lines(at, out_sums);
        return;
    }
    for (int64_t k = 0; read_chunk(at, k); k += HLO_LINE_CHUNK)
        contraction->kernels->add_inner(out_sums, at->a, at->b, at->storage, at->count);
}

/* Each error of the high part is at most 2^-53 of its origin, which gives the second origin. If
 * nothing reaches the low part the sum is exact, and that settles ties and zeros. */
static bool sum_in_three_parts(chunk *at, double magnitude, bool to_odd, float *out_result)
{
    const hlo_contraction *contraction = at->contraction;
    const int64_t depth = contraction->depth.count;
    hlo_long_inner sum = {.origins = {ldexp(8, ilogb(magnitude) + 1)}};
    sum.origins[1] = ldexp(sum.origins[0], ilogb((double)depth) + 3 - 53);
    for (int64_t k = 0; read_chunk(at, k); k += HLO_LINE_CHUNK)
        contraction->kernels->add_inner_long(&sum, at->a, at->b, at->storage, at->count);
    const double lead = sum.high + sum.middle, rest = error_of_sum(sum.high, sum.middle) + sum.low;
    const double bound =
        sum.spread == 0 ? 0 : sum.spread * hlo_error_ratio(depth) + fabs(rest) * 0x1p-51;
    return round_alike(add_to_odd(lead, rest - bound), add_to_odd(lead, rest + bound), to_odd,
                       out_result);
}

static float sum_exactly(chunk *at, bool to_odd)
{
    const hlo_contraction *contraction = at->contraction;
    hlo_exact_sum sum = {.has_plus = true};
    double b[HLO_LINE_CHUNK];
    for (int64_t first = 0; read_chunk(at, first); first += HLO_LINE_CHUNK) {
        contraction->kernels->widen(b, at->b, at->storage, at->count, NULL);
        for (int k = 0; k < at->count; k++)
            hlo_exact_sum_add(&sum, at->a[k] * b[k]);
    }
    return round_to_f32(hlo_exact_sum_round(&sum, true), to_odd);
}

double hlo_inner_magnitude(const hlo_contraction *contraction, const hlo_line_pair *pair)
{
    chunk at;
    start_chunks(&at, contraction, pair);
    double sums[2];
    sum_with_magnitudes(&at, sums);
    return sums[1];
}

static float inner_product_f32(const hlo_contraction *contraction, const hlo_line_pair *pair,
                               bool to_odd)
{
    const int64_t depth = contraction->depth.count;
    float result;
    if (pair->norms > 0 && sum_by_norms(contraction, pair, to_odd, &result))
        return result;
    chunk at;
    start_chunks(&at, contraction, pair);
    double sums[2];
    sum_with_magnitudes(&at, sums);
    if (!isfinite(sums[0]) || depth == 1)
        return round_to_f32(sums[0], to_odd);
    const double bound = sums[1] * hlo_error_ratio(hlo_lesser(depth, HLO_LINE_CHUNK / 4 + 10) +
                                                   depth / HLO_LINE_CHUNK);
    if (round_alike(sums[0] - bound, sums[0] + bound, to_odd, &result) ||
        sum_in_three_parts(&at, sums[1], to_odd, &result))
        return result;
    return sum_exactly(&at, to_odd);
}

void hlo_store_inner_product(const hlo_contraction *contraction, const hlo_line_pair *pair,
                             bool to_odd, void *to)
{
    if (contraction->bytes[HLO_RESULT] == sizeof(double))
        *(double *)to = hlo_inner_product_f64(contraction, pair, to_odd);
    else
        *(float *)to = inner_product_f32(contraction, pair, to_odd);
}
