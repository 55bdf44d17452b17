#include "judge/bounds/unspecified.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "exec/map.h"
#include "ir/roles.h"
#include "ir/schema.h"
#include "judge/bounds/operand_mapping.h"
#include "tensor/layout.h"

__extension__ typedef __int128 wide_integer;

/* One element of an element-wise op's result, and where it came from. */
typedef struct {
    hlo_element from, to;
    hlo_marking marking;
    const char *operands[2]; /* a unary op has its one twice */
    const char *result;
} sample;

typedef bool rule(const sample *at);

static wide_integer integer(const sample *at, int operand)
{
    return hlo_element_is(at->from, HLO_SIGNED)
               ? (wide_integer)hlo_load_integer(at->from, at->operands[operand])
               : (wide_integer)hlo_load_bits(at->from, at->operands[operand]);
}

static bool overflows(hlo_element to, wide_integer value)
{
    const wide_integer count = (wide_integer)1 << hlo_elements[to].bits;
    const wide_integer least = hlo_element_is(to, HLO_SIGNED) ? -count / 2 : 0;
    return value < least || value >= least + count;
}

static bool multiply_overflows(hlo_element to, wide_integer *product, wide_integer factor)
{
    return __builtin_mul_overflow(*product, factor, product) || overflows(to, *product);
}

static bool sum_overflows(const sample *at)
{
    return overflows(at->to, integer(at, 0) + integer(at, 1));
}

static bool difference_overflows(const sample *at)
{
    return overflows(at->to, integer(at, 0) - integer(at, 1));
}

static bool product_overflows(const sample *at)
{
    return multiply_overflows(at->to, &(wide_integer){integer(at, 0)}, integer(at, 1));
}

static bool negation_overflows(const sample *at)
{
    return overflows(at->to, -integer(at, 0));
}

static bool magnitude_overflows(const sample *at)
{
    return integer(at, 0) < 0 && negation_overflows(at);
}

static bool integer_does_not_fit(const sample *at)
{
    return overflows(at->to, integer(at, 0));
}

static bool has_no_quotient(const sample *at)
{
    return integer(at, 1) == 0 || (integer(at, 1) == -1 && negation_overflows(at));
}

static bool shifts_too_far(const sample *at)
{
    return integer(at, 1) < 0 || integer(at, 1) >= hlo_elements[at->to].bits;
}

/* JAX takes the upper half of a 32-bit seed by a shift of 32, and relies on the zero. */
static bool shifts_logically_too_far(const sample *at)
{
    return shifts_too_far(at) &&
           (at->marking == HLO_MARK_SPEC || integer(at, 1) != hlo_elements[at->to].bits);
}

static bool has_no_integer_power(const sample *at)
{
    const wide_integer base = integer(at, 0), exponent = integer(at, 1);
    if (exponent < 0)
        return base != 1 && base != -1;
    wide_integer power = 1;
    const bool grows = base < -1 || base > 1;
    for (wide_integer i = 0; grows && i < exponent; i++)
        if (multiply_overflows(at->to, &power, base))
            return true;
    return false;
}

/* The real part, as convert reads it. */
static double real_operand(const sample *at)
{
    return hlo_element_is(at->from, HLO_BOOL | HLO_INTEGER)
               ? (double)integer(at, 0)
               : hlo_load_float(hlo_element_part(at->from), at->operands[0]);
}

static bool truncation_does_not_fit(const sample *at)
{
    const double value = real_operand(at);
    return !(fabs(value) < 0x1p65) || overflows(at->to, (wide_integer)value);
}

/* Whether rounding, or what the format lacks, takes `value` out of the format. */
static bool is_beyond(hlo_element to, double value)
{
    const hlo_float_format *format = &hlo_elements[to].format;
    const double largest = hlo_largest_float(to);
    if (isnan(value))
        return format->specials == HLO_ONLY_FINITE;
    if (isinf(value))
        return format->specials != HLO_IEEE;
    if (format->specials == HLO_ONLY_EXPONENT && value < hlo_float_decode(format, 0))
        return true;
    return fabs(value) >= largest + ldexp(0.5, ilogb(largest) - format->mantissa_bits);
}

static bool number_does_not_fit(const sample *at)
{
    const hlo_element from = hlo_element_part(at->from), to = hlo_element_part(at->to);
    return is_beyond(to, real_operand(at)) ||
           (from != at->from && to != at->to &&
            is_beyond(to, hlo_load_float(from, at->operands[0] + hlo_element_bytes(from))));
}

/* Here the result is the f64 one. */
static bool result_does_not_fit(const sample *at)
{
    return is_beyond(at->to, hlo_load_float(HLO_F64, at->result));
}

static bool any_part(hlo_element element, const char *from, int kind)
{
    const hlo_element part = hlo_element_part(element);
    for (size_t at = 0; at < hlo_element_bytes(element); at += hlo_element_bytes(part))
        if (fpclassify(hlo_load_float(part, from + at)) == kind)
            return true;
    return false;
}

static bool any_operand(const sample *at, int kind)
{
    return any_part(at->from, at->operands[0], kind) || any_part(at->from, at->operands[1], kind);
}

static bool has_nan_operand(const sample *at)
{
    return any_operand(at, FP_NAN);
}

static bool raises_exception(const sample *at)
{
    return any_operand(at, FP_INFINITE) || any_part(at->to, at->result, FP_INFINITE) ||
           any_part(at->to, at->result, FP_NAN);
}

static bool raises_without_nan(const sample *at)
{
    return !has_nan_operand(at) && raises_exception(at);
}

static bool raises_complex_exception(const sample *at)
{
    return has_nan_operand(at) || raises_exception(at);
}

static const struct {
    rule *overflow; /* only for HLO_MARK_SPEC */
    rule *integers, *floats, *complexes;
} rules[HLO_KERNEL_COUNT] = {
    [HLO_K_ADD] = {.overflow = sum_overflows},
    [HLO_K_SUBTRACT] = {.overflow = difference_overflows},
    [HLO_K_MULTIPLY] = {.overflow = product_overflows, .complexes = raises_complex_exception},
    [HLO_K_SQUARE] = {.overflow = product_overflows, .complexes = raises_complex_exception},
    [HLO_K_NEGATE] = {.overflow = negation_overflows},
    [HLO_K_ABS] = {.overflow = magnitude_overflows, .complexes = raises_complex_exception},
    [HLO_K_DIVIDE] = {.integers = has_no_quotient, .complexes = raises_complex_exception},
    [HLO_K_REMAINDER] = {.integers = has_no_quotient},
    [HLO_K_POW] = {.integers = has_no_integer_power},
    [HLO_K_SHIFT_LEFT] = {.integers = shifts_too_far},
    [HLO_K_SHIFT_RIGHT_ARITHMETIC] = {.integers = shifts_too_far},
    [HLO_K_SHIFT_RIGHT_LOGICAL] = {.integers = shifts_logically_too_far},
    [HLO_K_MAXIMUM] = {.complexes = has_nan_operand},
    [HLO_K_MINIMUM] = {.complexes = has_nan_operand},
    [HLO_K_SIGN] = {.complexes = raises_without_nan},
    [HLO_K_SQRT] = {.complexes = raises_complex_exception},
    /* Neither IEEE 754 nor C says what these give at a pole or outside their domains. */
    [HLO_K_DIGAMMA] = {.floats = raises_without_nan},
    [HLO_K_POLYGAMMA] = {.floats = raises_without_nan},
    [HLO_K_ZETA] = {.floats = raises_without_nan},
};

static bool lacks_infinity(hlo_element element)
{
    return hlo_element_is(element, HLO_FLOAT) && hlo_elements[element].format.specials != HLO_IEEE;
}

static rule *conversion_rule(hlo_element from, hlo_element to, hlo_marking marking)
{
    if (to == HLO_I1 || from == to)
        return NULL;
    if (!hlo_element_is(to, HLO_INTEGER))
        return marking == HLO_MARK_SPEC || lacks_infinity(to) ? number_does_not_fit : NULL;
    if (hlo_element_is(from, HLO_FLOAT | HLO_COMPLEX))
        return truncation_does_not_fit;
    return marking == HLO_MARK_SPEC ? integer_does_not_fit : NULL;
}

static rule *elementwise_rule(const hlo_op *op, hlo_marking marking)
{
    const hlo_element from = hlo_operand_type(op, 0)->element;
    const hlo_element to = hlo_result_type(op, 0)->element;
    const int kernel = op->def->kernel;
    if (hlo_role_of(op) == HLO_CONVERTS)
        return conversion_rule(from, to, marking);
    if (hlo_element_is(from, HLO_INTEGER))
        return rules[kernel].overflow && marking == HLO_MARK_SPEC ? rules[kernel].overflow
                                                                  : rules[kernel].integers;
    if (hlo_element_is(from, HLO_COMPLEX))
        return op->def->accuracy == HLO_ROUNDED_FUNCTION ? raises_complex_exception
                                                         : rules[kernel].complexes;
    if (lacks_infinity(to) && op->operands.count <= 2 && !hlo_op_has(op, HLO_EXACT_TYPE))
        return result_does_not_fit;
    return hlo_element_is(from, HLO_FLOAT) ? rules[kernel].floats : NULL;
}

static bool is_random(const hlo_op *op, hlo_marking marking)
{
    return hlo_role_of(op) == HLO_DRAWS_NUMBERS ||
           (hlo_role_of(op) == HLO_DRAWS_BITS &&
            (marking == HLO_MARK_SPEC ||
             strcmp(hlo_get_text(op->attrs, "rng_algorithm", "DEFAULT"), "DEFAULT") == 0));
}

static bool fills_one_triangle(const hlo_op *op)
{
    return hlo_role_of(op) == HLO_FACTORIZES &&
           hlo_schema_entry(hlo_row_of(op)->attrs, hlo_span_of("lower"));
}

bool hlo_may_be_unspecified(const hlo_op *op, hlo_marking marking)
{
    if (marking == HLO_MARK_NONE || !op->def || !(op->dialect & HLO_ANY_HLO))
        return false;
    return op->def->tile ? elementwise_rule(op, marking) != NULL
                         : is_random(op, marking) || fills_one_triangle(op);
}

/* Evaluates an op of one or two float operands in f64. */
static hloref_error *evaluate_wide(const hloref_context *context, const hlo_op *op,
                                   hlo_value *const operands[], hlo_value **out_result)
{
    const hlo_type type = hlo_tensor_type(HLO_F64, HLO_UNRANKED, NULL);
    hlo_ssa value = {.type = &type}, *values[] = {&value, &value};
    hlo_op wide = *op;
    wide.operands.items = wide.results.items = values;
    hlo_value *wide_operands[2] = {0};
    hloref_error *error = NULL;
    for (int i = 0; i < op->operands.count && !error; i++)
        error = hlo_tensor_convert(context, operands[i], HLO_F64, &wide_operands[i]);
    if (!error)
        error = hlo_evaluate_alone(context, &wide, wide_operands, out_result);
    hlo_values_release(wide_operands, 2);
    return error;
}

static hloref_error *find_elementwise(const hloref_context *context, const hlo_op *op,
                                      hlo_marking marking, hlo_value *const operands[],
                                      const hlo_value *result, char *marks)
{
    rule *const applies = elementwise_rule(op, marking);
    assert(applies);
    /* What the format lacks adds to what the function leaves open. */
    rule *const also = applies == result_does_not_fit ? rules[op->def->kernel].floats : NULL;
    const int last = op->operands.count - 1;
    hlo_value *views[2] = {0}, *wide = NULL;
    hloref_error *error =
        applies == result_does_not_fit ? evaluate_wide(context, op, operands, &wide) : NULL;
    for (int i = 0; i <= last && !error; i++)
        error = hlo_tensor_broadcast(operands[i], hlo_mapping_of(op, operands[i], result),
                                     result->rank, result->dims, &views[i]);
    for (int64_t i = 0; i < result->count && !error; i++) {
        sample at = {operands[0]->element,
                     result->element,
                     marking,
                     {hlo_tensor_element(views[0], i), hlo_tensor_element(views[last], i)},
                     hlo_tensor_element(result, i)};
        const bool is_open = also && also(&at);
        at.result = wide ? hlo_tensor_element(wide, i) : at.result;
        marks[i] = (char)(is_open || applies(&at));
    }
    hlo_values_release(views, 2);
    hlo_value_release(wide);
    return error;
}

hloref_error *hlo_find_unspecified(const hloref_context *context, const hlo_op *op,
                                   hlo_marking marking, hlo_value *const operands[],
                                   const hlo_value *result, char *marks)
{
    if (op->def->tile)
        return find_elementwise(context, op, marking, operands, result, marks);
    if (is_random(op, marking)) {
        memset(marks, true, (size_t)result->count);
        return NULL;
    }
    /* The triangle that a Cholesky factor does not use. */
    const bool is_lower = hlo_get_integer(op->attrs, "lower", false);
    const int64_t order = result->dims[result->rank - 1];
    for (int64_t i = 0; i < result->count; i++) {
        const int64_t row = i / order % order, column = i % order;
        marks[i] = (char)(is_lower ? column > row : column < row);
    }
    return NULL;
}
