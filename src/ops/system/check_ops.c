/* The check dialect and its custom-call forms, with the tolerances that upstream gives them. */
#include "ops/system/check_ops.h"

#include <math.h>

#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/control/call_rules.h"
#include "ir/tensor_text.h"
#include "numeric/ulp.h"
#include "ops/registry.h"

typedef struct {
    enum { EQUAL, IDENTICAL, WITHIN_TOLERANCE, WITHIN_ULPS } kind;
    double tolerance, relative_tolerance;
    uint64_t least_ulps, most_ulps;
} criterion;

static bool are_close(const criterion *rule, hlo_element part, const char *a, const char *b)
{
    const double x = hlo_load_float(part, a), y = hlo_load_float(part, b);
    if (isnan(x) && isnan(y))
        return rule->kind != EQUAL;
    if (x == y)
        return rule->kind != IDENTICAL || !signbit(x) == !signbit(y);
    return rule->kind == WITHIN_TOLERANCE && isfinite(y) &&
           fabs(x - y) <= rule->tolerance + rule->relative_tolerance * fabs(y);
}

static bool passes(const criterion *rule, hlo_element element, const char *a, const char *b)
{
    if (!hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX))
        return hlo_load_bits(element, a) == hlo_load_bits(element, b);
    const hlo_element part = hlo_element_part(element);
    const size_t last = hlo_element_bytes(element) - hlo_element_bytes(part);
    if (rule->kind != WITHIN_ULPS)
        return are_close(rule, part, a, b) && are_close(rule, part, a + last, b + last);
    const uint64_t first_ulps = hlo_ulp_distance(part, a, b);
    const uint64_t last_ulps = hlo_ulp_distance(part, a + last, b + last);
    const uint64_t ulps = first_ulps > last_ulps ? first_ulps : last_ulps;
    return ulps >= rule->least_ulps && ulps <= rule->most_ulps;
}

hloref_error *hlo_report_differences(const hlo_value *actual, const hlo_value *expected,
                                     int64_t first, int64_t failures)
{
    int64_t position[HLO_MAX_RANK], rest = first;
    for (int d = actual->rank - 1; d >= 0; rest /= actual->dims[d--])
        position[d] = rest % actual->dims[d];
    return hlo_error(HLOREF_CHECK_FAILED,
                     "%" PRId64 " of %" PRId64
                     " elements differ; at %s, %s was expected but %s found",
                     failures, actual->count, HLO_INTEGERS_TEXT(position, actual->rank),
                     hlo_element_text(expected->element, hlo_tensor_element(expected, first)).text,
                     hlo_element_text(actual->element, hlo_tensor_element(actual, first)).text);
}

static hloref_error *expect(const hloref_context *context, const hlo_value *actual,
                            const hlo_value *expected, criterion rule)
{
    HLO_TRY(hlo_check_work(context, (double)actual->count, 0));
    int64_t first = 0, failures = 0;
    for (int64_t i = 0; i < actual->count && !hlo_should_stop(context->pool, i); i++)
        if (!passes(&rule, actual->element, hlo_tensor_element(actual, i),
                    hlo_tensor_element(expected, i)) &&
            failures++ == 0)
            first = i;
    return failures ? hlo_report_differences(actual, expected, first, failures) : NULL;
}

hloref_error *hlo_expect_equal(const hloref_context *context, const hlo_value *actual,
                               const hlo_value *expected)
{
    return expect(context, actual, expected, (criterion){.kind = EQUAL});
}

static hloref_error *check(hlo_step *step, criterion rule)
{
    const hlo_op *op = step->op;
    HLO_TRY(expect(step->context, step->operands[0],
                   op->operands.count > 1 ? step->operands[1] : hlo_get(op->attrs, "value")->tensor,
                   rule));
    if (op->results.count) {
        HLO_TRY(hlo_step_create_result(step, 0));
        step->results[0]->data[0] = true;
    }
    return NULL;
}

/* IREE compares bits. No op specifies those of a NaN. */
static hloref_error *eval_expect_eq(hlo_step *step)
{
    return check(step, (criterion){.kind = hlo_get(step->op->attrs, "iree") ? IDENTICAL : EQUAL});
}

static hloref_error *eval_expect_almost_eq(hlo_step *step)
{
    const hlo_fields attrs = step->op->attrs;
    const double tolerance = hlo_get_float(attrs, "atol", hlo_get_float(attrs, "tolerance", 1e-4));
    return check(step, (criterion){.kind = WITHIN_TOLERANCE,
                                   .tolerance = tolerance,
                                   .relative_tolerance = hlo_get_float(attrs, "rtol", 0)});
}

static hloref_error *expect_truth(const hlo_value *actual, bool truth)
{
    int64_t failures = 0;
    for (int64_t i = 0; i < actual->count; i++)
        failures += (hlo_load_bits(actual->element, hlo_tensor_element(actual, i)) != 0) != truth;
    if (!failures)
        return NULL;
    return hlo_error(HLOREF_CHECK_FAILED, "%" PRId64 " of %" PRId64 " elements are %s", failures,
                     actual->count, truth ? "false" : "true");
}

static hloref_error *eval_expect_true(hlo_step *step)
{
    return expect_truth(step->operands[0], true);
}

static hloref_error *eval_expect_false(hlo_step *step)
{
    return expect_truth(step->operands[0], false);
}

static hloref_error *eval_expect_close(hlo_step *step)
{
    const hlo_fields attrs = step->op->attrs;
    return check(
        step, (criterion){.kind = WITHIN_ULPS,
                          .least_ulps = (uint64_t)hlo_get_integer(attrs, "min_ulp_difference", 0),
                          .most_ulps = (uint64_t)hlo_get_integer(attrs, "max_ulp_difference", 1)});
}

static hloref_error *eval_call_eq(hlo_step *step)
{
    return check(step, (criterion){.kind = WITHIN_TOLERANCE, .tolerance = 1e-4});
}

static hloref_error *eval_call_almost_eq(hlo_step *step)
{
    return check(step, (criterion){.kind = WITHIN_TOLERANCE, .tolerance = 1e-3});
}

static hloref_error *eval_call_close(hlo_step *step)
{
    return check(step, (criterion){.kind = WITHIN_ULPS, .most_ulps = 3});
}

#define VALUE_ATTR HLO_REQUIRED("value", HLO_ATTR_CONSTANT)
#define IREE_ATTR HLO_OPTIONAL("iree", HLO_ATTR_UNIT)
#define TOLERANCE_ATTRS                                                              \
    HLO_OPTIONAL("tolerance", HLO_ATTR_FLOAT), HLO_OPTIONAL("atol", HLO_ATTR_FLOAT), \
        HLO_OPTIONAL("rtol", HLO_ATTR_FLOAT), IREE_ATTR
#define EXPECTATION(op_name, operand_count)                                     \
    .name = (op_name), .operands = (operand_count),                             \
    .traits = HLO_SIDE_EFFECT | HLO_EXACT_TYPE | HLO_QUANTIZED | HLO_ANY_TYPES, \
    .infer = hlo_infer_expectation
#define CHECK(name, operands) EXPECTATION(name, operands), .dialects = HLO_CHECK
#define EITHER_FORM(op_name, operands, ...)                                    \
    CHECK(op_name, operands), .attrs = HLO_SCHEMA(__VA_ARGS__), .syntax = "@", \
                              .hook = &hlo_expectation_syntax
#define TRUTH(op_name)                                                          \
    .name = (op_name), .dialects = HLO_CHECK, .operands = 1,                    \
    .traits = HLO_SIDE_EFFECT | HLO_ANY_TYPES, .syntax = "( % ) attrs :shared", \
    .infer = hlo_infer_truth_check
#define TARGET(name) EXPECTATION(name, 2), .dialects = HLO_CALL_TARGET, .results = HLO_AT_LEAST(0)

const hlo_op_def hlo_check_ops[] = {
    {EITHER_FORM("expect_eq", 2, IREE_ATTR), .eval = eval_expect_eq,
     .summary = "Equal by IEEE 754's ==, or in IREE's form identical"},
    {EITHER_FORM("expect_eq_const", 1, VALUE_ATTR, IREE_ATTR), .eval = eval_expect_eq,
     .summary = "Equal to a literal"},
    {EITHER_FORM("expect_almost_eq", 2, TOLERANCE_ATTRS), .eval = eval_expect_almost_eq,
     .summary = "Within a tolerance, 1e-4 by default"},
    {EITHER_FORM("expect_almost_eq_const", 1, VALUE_ATTR, TOLERANCE_ATTRS),
     .eval = eval_expect_almost_eq, .summary = "Within a tolerance of a literal"},
    {TRUTH("expect_true"), .eval = eval_expect_true, .summary = "Not 0"},
    {TRUTH("expect_all_true"), .eval = eval_expect_true, .summary = "No element is 0"},
    {TRUTH("expect_false"), .eval = eval_expect_false, .summary = "0"},
    {CHECK("expect_close", 2),
     .attrs =
         HLO_SCHEMA({.name = "max_ulp_difference", .kind = HLO_ATTR_INTEGER, .element = HLO_U64},
                    {.name = "min_ulp_difference", .kind = HLO_ATTR_INTEGER, .element = HLO_U64}),
     .syntax = "% , % [? , max_ulp_difference = $max_ulp_difference ?] "
               "[? , min_ulp_difference = $min_ulp_difference ?] attrs :operands",
     .eval = eval_expect_close, .summary = "Within a range of ULPs"},
    {TARGET("check.eq"), .eval = eval_call_eq, .summary = "Within 1e-4"},
    {TARGET("check.expect_eq"), .eval = eval_expect_eq, .summary = "Equal by IEEE 754's =="},
    {TARGET("check.expect_almost_eq"), .eval = eval_call_almost_eq, .summary = "Within 1e-3"},
    {TARGET("check.expect_close"), .eval = eval_call_close, .summary = "Within 3 ULPs"},
    {0},
};
