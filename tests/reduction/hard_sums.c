#include "tests/reduction/hard_sums.h"

#include <math.h>
#include <string.h>

hlo_element random_summed_element(uint64_t *seed)
{
    static const hlo_element elements[] = {HLO_F64,  HLO_F64,    HLO_F64,       HLO_F32,  HLO_F32,
                                           HLO_F32,  HLO_C64,    HLO_C128,      HLO_BF16, HLO_F16,
                                           HLO_TF32, HLO_F8E5M2, HLO_F8E4M3FNUZ};
    return CHOOSE(seed, elements);
}

int part_count(const hlo_value *tensor)
{
    return hlo_element_is(tensor->element, HLO_COMPLEX) ? 2 : 1;
}

static char *place_of(const hlo_value *tensor, int64_t position, int part)
{
    return hlo_tensor_element(tensor, position) +
           (size_t)part * hlo_element_bytes(tensor->element) / 2;
}

double part_at(const hlo_value *tensor, int64_t position, int part)
{
    return hlo_load_float(hlo_element_part(tensor->element), place_of(tensor, position, part));
}

void set_part(hlo_value *tensor, int64_t position, int part, double number)
{
    hlo_store_float(hlo_element_part(tensor->element), place_of(tensor, position, part), number);
}

/* With an exponent from `least` to `most`. */
static double random_term(uint64_t *seed, int least, int most)
{
    return ldexp(random_between(seed, -1, 1), least + random_below(seed, most - least + 1));
}

static double next_term(uint64_t *seed, int style, hlo_element real, int least, int most)
{
    const double sign = random_below(seed, 2) ? 1 : -1, specials[] = {INFINITY, -INFINITY, NAN};
    const int precision = hlo_elements[real].format.mantissa_bits + 1;
    switch (style) {
    case ORDINARY_TERMS:
        return random_between(seed, -1, 1);
    case FEW_TERMS:
        return sign *
               CHOOSE(seed, ((double[]){1, ldexp(1, -precision), ldexp(1, least), ldexp(1, most)}));
    case HUGE_TERMS:
        return sign * hlo_largest_float(real) / (1 + random_below(seed, 2));
    case ZERO_TERMS:
        return random_below(seed, 40) ? -0.0 : 0.0;
    case TERMS_NOT_FINITE:
        return random_below(seed, 30) ? random_term(seed, least, most) : CHOOSE(seed, specials);
    default:
        return random_term(seed, least, most);
    }
}

void make_terms(uint64_t *seed, int style, hlo_element element, double *out_terms, int64_t count)
{
    const hlo_element real = hlo_element_part(element);
    const hlo_float_format format = hlo_elements[real].format;
    const int bottom = 1 - format.bias - format.mantissa_bits, top = ilogb(hlo_largest_float(real));
    const int range = top - bottom;
    const int spread = random_below(seed, random_below(seed, 2) || range < 150 ? range : 150);
    const int least = style == TINY_TERMS ? bottom : bottom + random_below(seed, range - spread);
    const int most = least + (style == TINY_TERMS ? format.mantissa_bits + 2 : spread);
    for (int64_t i = 0; i < count; i++)
        out_terms[i] = next_term(seed, style, real, least, most);
    if (style != CANCELLING_TERMS && style != TERMS_NEAR_A_TIE && style != HUGE_TERMS)
        return;

    /* All but a few terms cancel. */
    const int64_t pairs = count > 3 ? (count - 3) / 2 : 0;
    double *left = out_terms + 2 * pairs;
    for (int64_t i = 0; i < pairs; i++)
        out_terms[pairs + i] = -out_terms[i];
    const int place = least + random_below(seed, spread + 1);
    const double tie[] = {ldexp(1 + ldexp(random_below(seed, 2), -format.mantissa_bits), place),
                          ldexp(1, place - format.mantissa_bits - 1),
                          ldexp(random_below(seed, 3) - 1, least), 0};
    if (style == TERMS_NEAR_A_TIE)
        memcpy(left, tie, (size_t)(count - 2 * pairs) * sizeof *tie);
    for (int64_t i = count - 1; i > 0; i--) {
        const int other = random_below(seed, (int)i + 1);
        const double term = out_terms[i];
        out_terms[i] = out_terms[other];
        out_terms[other] = term;
    }
}

void start_exact_sum(mpfr_t sum, double first)
{
    enum { EXACT_BITS = 2200 };
    mpfr_init2(sum, EXACT_BITS);
    mpfr_set_d(sum, first, MPFR_RNDN);
}

void set_exact_part(hlo_value *tensor, int64_t position, int part, const mpfr_t sum)
{
    /* A narrower type rounds a double that was rounded to odd as it would the sum. */
    const bool is_f64 = hlo_element_part(tensor->element) == HLO_F64;
    union {
        double value;
        uint64_t bits;
    } rounded = {mpfr_get_d(sum, is_f64 ? MPFR_RNDN : MPFR_RNDZ)};
    rounded.bits |= !is_f64 && mpfr_number_p(sum) && mpfr_cmp_d(sum, rounded.value) != 0;
    set_part(tensor, position, part, mpfr_nan_p(sum) ? NAN : rounded.value);
}
