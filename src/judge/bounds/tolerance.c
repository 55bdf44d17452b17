#include "judge/bounds/tolerance.h"

#include <float.h>
#include <stdlib.h>

#include "judge/inputs/edges.h"
#include "numeric/ulp.h"

/* The errors of narrow types are large, and vary little from one implementation to the next. */
enum { HEADROOM = 8, NARROW_HEADROOM = 3 };
enum { FUNCTION_ULPS = 4, F32_DIGITS = FLT_MANT_DIG - 1 };
enum { LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG, EXPONENTS = DBL_MAX_EXP - LEAST_EXPONENT };

static bool is_inexact(hlo_element element)
{
    return hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX);
}

static int digits_of(hlo_element element)
{
    return hlo_elements[element].format.mantissa_bits;
}

/* Whether each value of `from` is one of the float `to`, leaving overflow aside. */
static bool converts_exactly(hlo_element from, hlo_element to)
{
    if (!is_inexact(from))
        return hlo_elements[from].bits - hlo_element_is(from, HLO_SIGNED) <= digits_of(to) + 1;
    return digits_of(from) <= digits_of(to) && hlo_elements[from].format.bias + digits_of(from) <=
                                                   hlo_elements[to].format.bias + digits_of(to);
}

static bool is_conversion(const hlo_op *op)
{
    return hlo_landmark_kernel(op->def) == HLO_K_NARROW && !hlo_get(op->attrs, "mantissa_bits");
}

/* Complex magnitudes and signs round, though real ones do not. */
static bool rounds_complex(const hlo_op *op)
{
    const int kernel = op->def->kernel;
    return op->def->tile && hlo_element_is(hlo_operand_type(op, 0)->element, HLO_COMPLEX) &&
           (kernel == HLO_K_ABS || kernel == HLO_K_SIGN ||
            (op->def->accuracy != HLO_EXACT && kernel && kernel != HLO_K_ADD &&
             kernel != HLO_K_SUBTRACT));
}

hlo_tolerance hlo_op_tolerance(const hlo_op *op)
{
    const hlo_element to = hlo_result_type(op, 0)->element;
    if (!is_inexact(to))
        return (hlo_tolerance){0};
    if (rounds_complex(op))
        return (hlo_tolerance){.ulp = FUNCTION_ULPS, .rtol = ldexp(FUNCTION_ULPS, -digits_of(to))};
    /* The specification does not say which way a conversion rounds. */
    if (is_conversion(op))
        return (hlo_tolerance){.ulp = !converts_exactly(hlo_operand_type(op, 0)->element, to)};
    if (op->def->accuracy != HLO_ROUNDED_OR_1_ULP)
        return (hlo_tolerance){0};
    /* A narrow function is computed in f32, and its rounding hides that error. */
    return (hlo_tolerance){.ulp = digits_of(to) < F32_DIGITS ? 1 : FUNCTION_ULPS};
}

/* The type of the first result that the op rounds, if any. */
static hlo_element rounded_element(const hlo_op *op)
{
    const hlo_op_def *def = op->target ? op->target : op->def;
    if (!def || (def->accuracy == HLO_EXACT && !rounds_complex(op)))
        return HLO_NO_ELEMENT;
    for (int i = 0; i < op->results.count; i++) {
        const hlo_element to = hlo_result_type(op, i)->element;
        if (is_inexact(to) &&
            !(is_conversion(op) && converts_exactly(hlo_operand_type(op, 0)->element, to)))
            return to;
    }
    return HLO_NO_ELEMENT;
}

static hloref_error *count_rounding(hlo_op *op, void *data)
{
    hlo_roundings *found = data;
    const hlo_element element = rounded_element(op);
    if (!element)
        return NULL;
    const int digits = digits_of(element);
    found->sole = found->count++ == 0 && op->def->tile && !op->block->region->op ? op : NULL;
    found->fewest_digits = digits < found->fewest_digits ? digits : found->fewest_digits;
    found->most_digits = digits > found->most_digits ? digits : found->most_digits;
    found->accumulates |= !op->def->tile;
    found->accumulates_narrow |= !op->def->tile && digits < F32_DIGITS;
    return NULL;
}

hlo_roundings hlo_find_roundings(const hlo_function *function)
{
    hlo_roundings found = {.fewest_digits = DBL_MANT_DIG};
    for (int i = 0; i < function->module->function_count; i++)
        hlo_walk(&function->module->functions[i]->body, count_rounding, &found);
    if (found.sole &&
        (found.sole->block->region != &function->body || function->body.block_count > 1))
        found.sole = NULL;
    return found;
}

static int64_t part_count(const hlo_value *tensor)
{
    return tensor->count * (hlo_element_is(tensor->element, HLO_COMPLEX) ? 2 : 1);
}

static double part_at(const hlo_value *tensor, int64_t index)
{
    const hlo_element part = hlo_element_part(tensor->element);
    return hlo_decode_float(part, tensor->data + (size_t)index * hlo_element_bytes(part)).value;
}

/* The median exponent, which a few huge elements do not move. Each result has the same weight. */
hlo_error_estimate hlo_estimate_start(const hlo_roundings *roundings, hlo_value *const golden[],
                                      int count)
{
    double weights[EXPONENTS] = {0}, total = 0;
    for (int i = 0; i < count; i++) {
        const int64_t parts = is_inexact(golden[i]->element) ? part_count(golden[i]) : 0;
        for (int64_t k = 0; k < parts; k++) {
            const double value = part_at(golden[i], k);
            if (!isfinite(value) || value == 0)
                continue;
            weights[ilogb(value) - LEAST_EXPONENT] += 1 / (double)parts;
            total += 1 / (double)parts;
        }
    }
    int median = 0;
    for (double below = weights[0]; below < total / 2 && median < EXPONENTS - 1;)
        below += weights[++median];
    return (hlo_error_estimate){.roundings = *roundings,
                                .scale = total > 0 ? ldexp(1, median + LEAST_EXPONENT) : 0};
}

/* Of one element; infinite if the two have nothing in common. */
static double error_at(double scale, const hlo_value *golden, const hlo_value *other, int64_t index)
{
    const size_t size = hlo_element_bytes(golden->element), offset = (size_t)index * size;
    if (memcmp(golden->data + offset, other->data + offset, size) == 0)
        return 0;
    if (!is_inexact(golden->element))
        return INFINITY;
    const int parts = hlo_element_is(golden->element, HLO_COMPLEX) ? 2 : 1;
    double difference = 0, magnitude = 0;
    for (int k = 0; k < parts; k++) {
        const double a = part_at(golden, index * parts + k), b = part_at(other, index * parts + k);
        if (isfinite(a) && isfinite(b)) {
            difference = fmax(difference, fabs(a - b));
            magnitude = fmax(magnitude, fabs(a));
        } else if (a != b && !(isnan(a) && isnan(b))) {
            return INFINITY;
        }
    }
    return difference == 0 ? 0 : difference / (scale + magnitude);
}

static bool have_one_shape(const hlo_value *a, const hlo_value *b)
{
    const hlo_type type = hlo_tensor_type(a->element, a->rank, a->dims);
    return hlo_type_admits(&type, b);
}

void hlo_estimate_add(hlo_error_estimate *estimate, hlo_value *const golden[],
                      hlo_value *const other[], hlo_value *const marks[], int count)
{
    /* One element that cancels or overflows must not excuse every other. */
    const double most = estimate->roundings.fewest_digits < F32_DIGITS ? 0x1p-4 : 0x1p-10;
    int64_t unstable = 0;
    for (int i = 0; i < count; i++) {
        const bool is_comparable = have_one_shape(golden[i], other[i]);
        for (int64_t k = 0; k < golden[i]->count; k++) {
            if (marks[i] && marks[i]->data[k])
                continue;
            const double error =
                is_comparable ? error_at(estimate->scale, golden[i], other[i], k) : INFINITY;
            if (error <= most)
                estimate->error = fmax(estimate->error, error);
            else
                unstable++;
        }
    }
    estimate->unstable = unstable > estimate->unstable ? unstable : estimate->unstable;
}

static double to_two_digits(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.1e", value);
    return strtod(text, NULL);
}

hlo_tolerance hlo_estimate_tolerance(const hlo_error_estimate *estimate)
{
    const hlo_roundings *roundings = &estimate->roundings;
    /* The runs may agree by luck. Nothing is wider than f64, so there errors are taken to add up as
     * in a random walk. */
    const int digits = roundings->fewest_digits;
    double least = ldexp(0.5, -digits);
    if (roundings->most_digits > F32_DIGITS)
        least = fmax(least, DBL_EPSILON * sqrt((double)roundings->count));
    const int headroom = digits < F32_DIGITS ? NARROW_HEADROOM : HEADROOM;
    const double rtol = fmin(headroom * fmax(estimate->error, least), 0.5);
    return (hlo_tolerance){
        .ulp = 1, .atol = to_two_digits(rtol * estimate->scale), .rtol = to_two_digits(rtol)};
}
