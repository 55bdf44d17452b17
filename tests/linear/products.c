#include "tests/linear/products.h"

#include <check.h>
#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <string.h>

#include "ir/type_text.h"
#include "tests/movement/views.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"

/* Holds any sum of products of f32 without error. */
enum { EXACT_BITS = 640, EXACT_F64_BITS = 4300 };

void random_elements(uint64_t *seed, hlo_element *out_operand, hlo_element *out_result)
{
    static const hlo_element pairs[][2] = {
        {HLO_F32, HLO_F32},         {HLO_F32, HLO_F32},   {HLO_F32, HLO_F32}, {HLO_F32, HLO_F32},
        {HLO_BF16, HLO_F32},        {HLO_BF16, HLO_BF16}, {HLO_F16, HLO_F16}, {HLO_F32, HLO_BF16},
        {HLO_F8E4M3FN, HLO_F8E5M2}, {HLO_F64, HLO_F64},   {HLO_F32, HLO_F64}, {HLO_C64, HLO_C64},
        {HLO_C128, HLO_C128},       {HLO_I8, HLO_I32},    {HLO_I64, HLO_I64}, {HLO_U8, HLO_U8},
        {HLO_I4, HLO_I4},           {HLO_I1, HLO_I1},     {HLO_F64, HLO_F64}, {HLO_F64, HLO_F32},
    };
    const hlo_element *pair = pairs[random_below(seed, sizeof pairs / sizeof *pairs)];
    *out_operand = pair[0];
    *out_result = pair[1];
}

static double random_float(uint64_t *seed, filling style)
{
    static const double few[] = {1, 0x1p-24, 0x1.555556p0, 0x1.333334p-40, 0x1p-8, 0x1.99999ap45};
    static const double specials[] = {INFINITY, -INFINITY, NAN, 0, -0.0};
    const double ordinary = random_between(seed, -2, 2);
    switch (style) {
    case WIDE_RANGE:
        return ldexp(ordinary, random_below(seed, 160) - 96);
    case SMALL_INTEGERS:
        return random_below(seed, 7) - 3;
    case FEW_BITS:
        return ldexp(rint(ordinary * 64), -random_below(seed, 10));
    case FEW_VALUES:
        return copysign(few[random_below(seed, sizeof few / sizeof *few)], ordinary);
    case SPARSE:
        return random_below(seed, 6) ? copysign(0, ordinary) : ordinary;
    case SUBNORMAL:
        return ldexp(ordinary, random_below(seed, 3) ? -70 : random_below(seed, 2) ? -130 : 0);
    case NOT_FINITE:
        return random_below(seed, 25) ? ordinary : specials[random_below(seed, 5)];
    default:
        return ordinary;
    }
}

/* The same kinds, for the range and the precision of f64. */
static double random_double(uint64_t *seed, filling style)
{
    static const double few[] = {1, 0x1p-53, 4.0 / 3, 0x1p-90 / 5, 0x1p-27, 0x1p100 / 7, 0x1p-600};
    const double ordinary = random_between(seed, -2, 2);
    switch (style) {
    case WIDE_RANGE:
        return ldexp(ordinary, random_below(seed, 8) ? random_below(seed, 80)
                                                     : random_below(seed, 1200) - 660);
    case FEW_BITS:
        return ldexp(rint(ordinary * 0x1p25), -random_below(seed, 3));
    case FEW_VALUES:
        return copysign(few[random_below(seed, sizeof few / sizeof *few)], ordinary);
    case SUBNORMAL:
        return ldexp(ordinary, random_below(seed, 9) ? -535 : random_below(seed, 2) ? -1060 : -395);
    case NOT_FINITE:
        return random_float(seed, style) * (random_below(seed, 9) ? 1 : 0x1p1000);
    default:
        return random_float(seed, style);
    }
}

hlo_value *random_operand(uint64_t *seed, hlo_element element, int rank, const int64_t *dims,
                          filling style, bool is_plain)
{
    hloref_context *context = context_with("threads", "1", NULL);
    hlo_value *tensor;
    if (is_plain)
        must(hlo_tensor_create(context->heap, element, rank, dims, &tensor));
    else
        tensor = random_view(seed, context, element, rank, dims, !random_below(seed, 4));
    hloref_context_free(context);

    const hlo_element part = hlo_element_part(element);
    for (int64_t i = 0; i < tensor->count; i++) {
        char *to = hlo_tensor_element(tensor, i);
        if (hlo_element_is(element, HLO_BOOL | HLO_INTEGER))
            hlo_store_bits(element, to,
                           style == SPARSE && random_below(seed, 6)
                               ? 0
                               : random_bits(seed) >> (64 - hlo_elements[element].bits));
        else
            for (size_t at = 0; at < hlo_element_bytes(element); at += hlo_element_bytes(part))
                hlo_store_float(part, to + at,
                                (part == HLO_F64 ? random_double : random_float)(seed, style));
    }
    return tensor;
}

hlo_value *run_product(const product_case *test, hloref_context *context)
{
    const hlo_type type =
        hlo_tensor_type(test->result_element, test->result_rank, test->result_dims);
    const hlo_short_text lhs = hlo_value_type_text(test->operands[0]);
    const hlo_short_text rhs = hlo_value_type_text(test->operands[1]);
    const hlo_short_text result_type = hlo_type_text(&type);
    char text[2000];
    snprintf(text, sizeof text,
             "func.func @main(%%lhs: %s, %%rhs: %s) -> %s {\n"
             "  %%r = %s : (%s, %s) -> %s\n  return %%r : %s\n}",
             lhs.text, rhs.text, result_type.text, test->op, lhs.text, rhs.text, result_type.text,
             result_type.text);
    hlo_value *result;
    run_text(text, context, test->operands, 2, &result);
    return result;
}

typedef struct {
    hlo_element operand, result; /* of a part, if they are complex */
    int parts;
    bool is_exact, flushes;
    uint64_t integer;
    double folded[2];
    mpfr_t exact[2], product;
} oracle;

static double flush(const oracle *sum, hlo_element element, double x)
{
    const double least = element == HLO_F64 ? DBL_MIN : FLT_MIN;
    return sum->flushes && fabs(x) < least ? copysign(0, x) : x;
}

/* A double has over twice the bits of the narrower types, so rounding twice does no harm. */
static double rounded(const oracle *sum, double x)
{
    double stored;
    hlo_store_float(sum->result, &stored, x);
    return flush(sum, sum->result, hlo_load_float(sum->result, &stored));
}

static double load_part(const oracle *sum, const char *from, int part)
{
    if (!from)
        return 0;
    from += (size_t)part * hlo_element_bytes(sum->operand);
    return flush(sum, sum->operand, hlo_load_float(sum->operand, from));
}

static void add_integer(void *data, const char *lhs, const char *rhs)
{
    oracle *sum = data;
    const uint64_t product = (uint64_t)(lhs ? hlo_load_integer(sum->operand, lhs) : 0) *
                             (uint64_t)hlo_load_integer(sum->operand, rhs);
    sum->integer = sum->result == HLO_I1 ? sum->integer | (product & 1) : sum->integer + product;
}

static void add_float(void *data, const char *lhs, const char *rhs)
{
    oracle *sum = data;
    for (int i = 0; i < sum->parts; i++) {
        for (int j = 0; j < sum->parts; j++) {
            const double a = load_part(sum, lhs, i), b = load_part(sum, rhs, j) * (i && j ? -1 : 1);
            if (sum->is_exact) {
                mpfr_set_d(sum->product, a, MPFR_RNDN);
                mpfr_mul_d(sum->product, sum->product, b, MPFR_RNDN);
                mpfr_add(sum->exact[i ^ j], sum->exact[i ^ j], sum->product, MPFR_RNDN);
            } else {
                sum->folded[i ^ j] = rounded(
                    sum, sum->folded[i ^ j] + rounded(sum, rounded(sum, a) * rounded(sum, b)));
            }
        }
    }
}

static double to_odd(mpfr_t exact)
{
    double x = mpfr_get_d(exact, MPFR_RNDZ);
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits |= isfinite(x) && mpfr_cmp_d(exact, x) != 0;
    memcpy(&x, &bits, sizeof bits);
    return x;
}

static void expect(const product_case *test, const int64_t *index, oracle *sum, char *out_stored)
{
    if (hlo_element_is(sum->result, HLO_BOOL | HLO_INTEGER)) {
        sum->integer = 0;
        test->terms(test, index, add_integer, sum);
        hlo_store_bits(sum->result, out_stored,
                       sum->integer & UINT64_MAX >> (64 - hlo_elements[sum->result].bits));
        return;
    }
    for (int i = 0; i < 2; i++) {
        sum->folded[i] = 0;
        mpfr_set_zero(sum->exact[i], 1);
    }
    test->terms(test, index, add_float, sum);
    for (int i = 0; i < sum->parts; i++) {
        const double exact =
            sum->result == HLO_F64 ? mpfr_get_d(sum->exact[i], MPFR_RNDN) : to_odd(sum->exact[i]);
        const double x = rounded(sum, sum->is_exact ? exact : sum->folded[i]);
        hlo_store_float(sum->result, out_stored + (size_t)i * hlo_element_bytes(sum->result),
                        isnan(x) ? NAN : x);
    }
}

void must_match_oracle(const product_case *test, const hloref_context *context,
                       const hlo_value *result, int64_t step)
{
    oracle sum = {.operand = hlo_element_part(test->operands[0]->element),
                  .result = hlo_element_part(result->element),
                  .parts = hlo_element_is(result->element, HLO_COMPLEX) ? 2 : 1,
                  .flushes = context->flushes_denormals};
    sum.is_exact = context->accumulate != HLO_ACCUMULATE_ORDERED;
    mpfr_init2(sum.product, 2 * (mpfr_prec_t)DBL_MANT_DIG);
    mpfr_inits2(sum.operand == HLO_F64 ? EXACT_F64_BITS : EXACT_BITS, sum.exact[0], sum.exact[1],
                NULL);
    for (int64_t i = 0; i < result->count; i += step) {
        int64_t index[HLO_MAX_RANK];
        index_at(result, i, index);
        char expected[16];
        expect(test, index, &sum, expected);
        const char *actual = element_at(result, index);
        if (memcmp(actual, expected, hlo_element_bytes(result->element)) != 0)
            ck_abort_msg("%s on %s and %s, accumulation %d: element %d of %s starts with %llx, "
                         "not %llx",
                         test->op, HLO_VALUE_TYPE_TEXT(test->operands[0]),
                         HLO_VALUE_TYPE_TEXT(test->operands[1]), context->accumulate, (int)i,
                         HLO_VALUE_TYPE_TEXT(result),
                         (unsigned long long)hlo_load_bits(sum.result, actual),
                         (unsigned long long)hlo_load_bits(sum.result, expected));
    }
    mpfr_clears(sum.product, sum.exact[0], sum.exact[1], NULL);
}

void check_product(const product_case *test, const char *accumulate, const char *denormals,
                   int64_t step)
{
    static const char *const thread_counts[HLO_ISA_COUNT] = {"1", "3", "2", "2"};
    hlo_value *first = NULL;
    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++) {
        if (!hlo_isa_is_available(isa))
            continue;
        hloref_context *context =
            context_with("isa", hlo_isa_name(isa), "threads", thread_counts[isa], "accumulate",
                         accumulate, "denormals", denormals, NULL);
        hlo_value *result = run_product(test, context);
        if (first) {
            must_be_identical(result, first, test->op);
            hlo_value_release(result);
        } else {
            must_match_oracle(test, context, result, step);
            first = result;
        }
        hloref_context_free(context);
    }
    hlo_value_release(first);
}

void check_random_options(uint64_t *seed, const product_case *test, filling style)
{
    const hlo_element result = test->result_element;
    const bool flushes = hlo_element_part(result) != HLO_F64 && !random_below(seed, 5);
    check_product(test, "exact", flushes ? "flush" : "keep", 1);
    /* A complex multiplication rounds in its own way, unless nothing rounds. */
    if (style == SMALL_INTEGERS || !hlo_element_is(result, HLO_COMPLEX))
        check_product(test, "ordered", flushes ? "flush" : "keep", 1);
    if (style == SMALL_INTEGERS)
        check_product(test, "blas", "keep", 1);
}

void release_operands(product_case *test)
{
    hlo_values_release(test->operands, 2);
}
