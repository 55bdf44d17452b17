/* Each step takes only what the one before left in doubt: a sum with three times the precision, the
 * terms that are not finite, and the exact sum. */
#include <math.h>

#include "numeric/exact_sum.h"
#include "ops/linear/inner_product.h"

typedef struct {
    const hlo_contraction *contraction;
    const hlo_line_pair *pair;
    int count;
    const double *a, *b;
    double buffers[2][HLO_LINE_CHUNK];
} chunk;

/* Returns false past the end, and after an interrupt. */
static bool read_chunk(chunk *at, int64_t first)
{
    const hlo_contraction *contraction = at->contraction;
    if (first >= contraction->depth.count ||
        (first && hlo_should_stop(contraction->pool, first / HLO_LINE_CHUNK)))
        return false;
    const hlo_line_pair *pair = at->pair;
    const hlo_party party = pair->first_party;
    at->count = (int)hlo_lesser(HLO_LINE_CHUNK, contraction->depth.count - first);
    at->a = pair->widened ? pair->widened + first
                          : hlo_gather_line(contraction, party, pair->starts[party], first,
                                            at->count, at->buffers[0]);
    at->b = pair->gathered ? (const double *)pair->gathered + first
                           : hlo_gather_line(contraction, !party, pair->starts[!party], first,
                                             at->count, at->buffers[1]);
    return true;
}

/* Of the products that have such a factor. One that merely overflows does not count. */
static double sum_not_finite(chunk *at)
{
    double sum = 0;
    for (int64_t first = 0; read_chunk(at, first); first += HLO_LINE_CHUNK) {
        for (int k = 0; k < at->count; k++) {
            if (isfinite(at->a[k]) && isfinite(at->b[k]))
                continue;
            sum += at->a[k] * at->b[k];
            if (isnan(sum))
                return NAN;
        }
    }
    return sum;
}

static double sum_exactly(chunk *at, bool to_odd)
{
    hlo_exact_sum sum = {.has_plus = true};
    for (int64_t first = 0; read_chunk(at, first); first += HLO_LINE_CHUNK)
        for (int k = 0; k < at->count; k++)
            hlo_exact_sum_add_product(&sum, at->a[k], at->b[k]);
    return hlo_exact_sum_round(&sum, to_odd);
}

double hlo_inner_product_f64(const hlo_contraction *contraction, const hlo_line_pair *pair,
                             bool to_odd)
{
    chunk at;
    at.contraction = contraction;
    at.pair = pair;
    double sum[4] = {0}, result;
    for (int64_t first = 0; read_chunk(&at, first) && isfinite(sum[0]); first += HLO_LINE_CHUNK)
        contraction->kernels->add_inner_f64(sum, at.a, at.b, at.count);
    if (contraction->kernels->round_inner_f64(sum, to_odd, &result))
        return result;
    const double not_finite = isfinite(sum[0]) ? 0 : sum_not_finite(&at);
    return not_finite != 0 ? not_finite : sum_exactly(&at, to_odd);
}
