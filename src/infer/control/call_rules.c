#include "infer/control/call_rules.h"

#include <string.h>

#include "ir/roles.h"

/* The first symbol in its schema. */
const char *hlo_callee_attribute(const hlo_op *call)
{
    const hlo_attr_schema *entry = call->def->attrs;
    while (entry->kind != HLO_ATTR_SYMBOL)
        entry++;
    return entry->name;
}

const hlo_function *hlo_callee(const hlo_op *op)
{
    return hlo_role_of(op) == HLO_CALLS ? hlo_get(op->attrs, hlo_callee_attribute(op))->function
                                        : NULL;
}

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* A word that starts with a letter, then one or more words that each follow a dot. */
static bool is_namespaced(const char *name)
{
    const char *rest = name + strspn(name, LETTERS "0123456789_");
    if (!strspn(name, LETTERS) || !*rest)
        return false;
    for (size_t length; *rest == '.' && (length = strspn(rest + 1, LETTERS "0123456789_$"));)
        rest += 1 + length;
    return !*rest;
}

hloref_error *hlo_infer_call(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_function *callee = hlo_callee(op);
    HLO_REQUIRE(callee, "the function @%s is undefined",
                hlo_get_text(op->attrs, hlo_callee_attribute(op), ""));
    HLO_REQUIRE(op->dialect == HLO_FUNC || is_namespaced(hlo_get_text(op->attrs, "name", "")),
                "(C1) the name must be words with dots between, starting with a namespace");
    HLO_TRY(hlo_require_types("operands", op->operands, callee->arguments.items,
                              callee->arguments.count));
    return hlo_require_types("results", op->results, callee->results.items, callee->results.count);
}

hloref_error *hlo_infer_function_return(hlo_inference *in)
{
    const hlo_region *region = in->op->block->region;
    if (region->op)
        return NULL;
    return hlo_require_types("returned values", in->op->operands, region->function->results.items,
                             region->function->results.count);
}

hloref_error *hlo_infer_expectation(hlo_inference *in)
{
    const hlo_type *actual = in->operands[0];
    const hlo_type *expected =
        in->op->operands.count > 1 ? in->operands[1] : hlo_get(in->op->attrs, "value")->type;
    HLO_REQUIRE(hlo_type_is_shaped(actual) && hlo_type_is_shaped(expected) &&
                    actual->element == expected->element && hlo_shapes_compatible(actual, expected),
                "cannot compare %s with %s", HLO_TYPE_TEXT(actual), HLO_TYPE_TEXT(expected));
    HLO_REQUIRE(in->op->results.count <= 1, "a check has at most one result");
    if (in->op->results.count)
        in->results[0] = hlo_tensor_type(HLO_I1, 0, NULL);
    return NULL;
}

hloref_error *hlo_infer_truth_check(hlo_inference *in)
{
    HLO_REQUIRE(hlo_type_is_shaped(in->operands[0]), "cannot test %s",
                HLO_TYPE_TEXT(in->operands[0]));
    return hlo_require_class("the operand", in->operands[0], HLO_BOOL | HLO_INTEGER);
}
