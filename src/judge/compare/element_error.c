#include "judge/compare/element_error.h"

#include <float.h>

#include "numeric/ulp.h"

const hlo_difference_name hlo_difference_names[HLO_DIFFERENCE_KINDS] = {
    [HLO_NO_DIFFERENCE] = {"exact", "exact"},
    [HLO_SIGN_OF_ZERO] = {"sign_of_zero", "sign of zero"},
    [HLO_ROUNDING] = {"rounding", "rounding"},
    [HLO_FLUSHED_RESULT] = {"flushed_result", "flushed subnormal result"},
    [HLO_FLUSHED_INPUT] = {"flushed_input", "flushed subnormal input"},
    [HLO_GROSS_ERROR] = {"gross", "gross error"},
    [HLO_INFINITY_MISMATCH] = {"infinity", "infinity mismatch"},
    [HLO_NAN_MISMATCH] = {"nan", "NaN mismatch"},
};

/* A real number has one part, and a complex number two. */
typedef struct {
    hlo_decoded_float actual[2], golden[2];
    int parts;
} pair;

typedef struct {
    double error, golden;
} moduli;

bool hlo_is_subnormal(hlo_element element, uint64_t bits)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const uint64_t sign = UINT64_C(1) << (format->exponent_bits + format->mantissa_bits);
    const uint64_t magnitude = bits & (sign - 1);
    return magnitude && magnitude >> format->mantissa_bits == 0;
}

/* A part that is not finite is known to match, and is left out. */
static moduli measure_moduli(const pair *values, double scale)
{
    moduli size = {0};
    for (int i = 0; i < values->parts; i++) {
        const double wanted = scale * values->golden[i].value;
        if (!isfinite(wanted))
            continue;
        const double difference = scale * values->actual[i].value - wanted;
        size.error = i ? hypot(size.error, difference) : fabs(difference);
        size.golden = i ? hypot(size.golden, wanted) : fabs(wanted);
    }
    return size;
}

static double at_most_largest(double value)
{
    return value > DBL_MAX ? DBL_MAX : value;
}

static void measure_distance(const pair *values, const hlo_tolerance *tolerance,
                             hlo_element_error *error)
{
    double scale = 1;
    moduli size = measure_moduli(values, scale);
    /* An error that overflows would pass any bound that overflows too. */
    if (isinf(size.error) || isinf(size.golden)) {
        scale = 0.25;
        size = measure_moduli(values, scale);
    }
    error->absolute = at_most_largest(size.error / scale);
    error->relative = size.golden != 0 ? at_most_largest(size.error / size.golden) : NAN;
    error->passes = error->ulps <= tolerance->ulp ||
                    size.error <= scale * tolerance->atol + tolerance->rtol * size.golden;
}

/* Hardware may flush a tiny result before it would round up to the least normal number. In the
 * narrow formats, which no hardware flushes so, that number is not tiny. */
static bool may_be_flushed(hlo_element part, hlo_decoded_float golden)
{
    const hlo_float_format *format = &hlo_elements[part].format;
    return hlo_is_subnormal(part, golden.bits) ||
           (format->exponent_bits >= 8 && fabs(golden.value) == ldexp(1, 1 - format->bias));
}

static hlo_difference_kind kind_of_part(hlo_element part, hlo_decoded_float actual,
                                        hlo_decoded_float golden, uint64_t ulps,
                                        const hlo_element_error *whole)
{
    if (ulps == UINT64_MAX)
        return isnan(actual.value) || isnan(golden.value) ? HLO_NAN_MISMATCH
                                                          : HLO_INFINITY_MISMATCH;
    if (ulps == 0)
        return golden.value == 0 && actual.bits != golden.bits ? HLO_SIGN_OF_ZERO
                                                               : HLO_NO_DIFFERENCE;
    if (actual.value == 0 && may_be_flushed(part, golden))
        return HLO_FLUSHED_RESULT;
    const int mantissa_bits = hlo_elements[part].format.mantissa_bits;
    /* The relative error speaks for a complex number's part that is dwarfed by the other. */
    const bool is_small = ulps <= UINT64_C(1) << mantissa_bits / 2 ||
                          whole->relative * (double)(UINT64_C(2) << (mantissa_bits + 1) / 2) <= 1;
    return whole->passes || is_small ? HLO_ROUNDING : HLO_GROSS_ERROR;
}

static hlo_element_error measure_float(hlo_element element, const char *actual, const char *golden,
                                       const hlo_tolerance *tolerance)
{
    const hlo_element part = hlo_element_part(element);
    hlo_element_error error = {.absolute = NAN, .relative = NAN};
    pair values;
    values.parts = part == element ? 1 : 2;
    uint64_t ulps[2];
    for (int i = 0; i < values.parts; i++) {
        values.actual[i] = hlo_decode_float(part, actual + i * hlo_element_bytes(part));
        values.golden[i] = hlo_decode_float(part, golden + i * hlo_element_bytes(part));
        ulps[i] = hlo_ulps_between(part, values.actual[i], values.golden[i]);
        error.ulps = ulps[i] > error.ulps ? ulps[i] : error.ulps;
    }
    error.is_unmeasurable = error.ulps == UINT64_MAX;
    if (!error.is_unmeasurable)
        measure_distance(&values, tolerance, &error);
    for (int i = 0; i < values.parts; i++) {
        const hlo_difference_kind kind =
            kind_of_part(part, values.actual[i], values.golden[i], ulps[i], &error);
        error.has_wrong_zero |= kind == HLO_SIGN_OF_ZERO;
        error.kind = kind > error.kind ? kind : error.kind;
    }
    return error;
}

static hlo_element_error measure_integer(hlo_element element, const char *actual,
                                         const char *golden)
{
    const int64_t found = hlo_load_integer(element, actual);
    const int64_t wanted = hlo_load_integer(element, golden);
    const bool is_signed = hlo_element_is(element, HLO_SIGNED);
    const bool is_above = is_signed ? found > wanted : (uint64_t)found > (uint64_t)wanted;
    const uint64_t steps =
        is_above ? (uint64_t)found - (uint64_t)wanted : (uint64_t)wanted - (uint64_t)found;
    const double size = is_signed ? fabs((double)wanted) : (double)(uint64_t)wanted;
    return (hlo_element_error){.ulps = steps,
                               .absolute = (double)steps,
                               .relative = wanted ? (double)steps / size : NAN,
                               .passes = steps == 0,
                               .kind = steps ? HLO_GROSS_ERROR : HLO_NO_DIFFERENCE};
}

hlo_element_error hlo_measure_error(hlo_element element, const char *actual, const char *golden,
                                    const hlo_tolerance *tolerance)
{
    return hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX)
               ? measure_float(element, actual, golden, tolerance)
               : measure_integer(element, actual, golden);
}

hlo_element_error hlo_measure_against_bound(hlo_element element, const char *actual,
                                            const char *golden, double bound)
{
    hlo_element_error error =
        hlo_measure_error(element, actual, golden, &(hlo_tolerance){.atol = bound});
    if (error.is_unmeasurable || error.absolute == 0)
        return error;
    if (!error.passes && error.absolute <= bound) {
        error.passes = true;
        error.kind = HLO_ROUNDING;
    }
    error.over_bound = at_most_largest(error.absolute / bound);
    return error;
}
