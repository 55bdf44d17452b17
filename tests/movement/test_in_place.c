/* Updates must not copy a tensor that nothing else can see, or a loop of them is quadratic. Each
 * program runs with too little memory for a second copy, both optimised and, under `ordered`,
 * literal. */
#include <stdio.h>

#include "tests/runtime/running.h"
#include "tests/support/suite.h"

enum { LENGTH = 1000000, STEPS = 100 };

#define ADVANCE(to, from)                                                                  \
    "%old = stablehlo.dynamic_slice " from ", %i, sizes = [1] : (!x, !i) -> !e\n"          \
    "%unit = stablehlo.constant dense<1> : !e\n"                                           \
    "%new = stablehlo.add %old, %unit : !e\n" to " = stablehlo.dynamic_update_slice " from \
    ", %new, %j : (!x, !e, !i) -> !x\n"
#define READ_OLD_INTO_NEXT                                                     \
    "%set = stablehlo.dynamic_slice %y, %j, sizes = [1] : (!x, !i) -> !e\n"    \
    "%k = stablehlo.add %i, %one : !i\n"                                       \
    "%view = stablehlo.reshape %x : (!x) -> !x\n"                              \
    "%was = stablehlo.dynamic_slice %view, %k, sizes = [1] : (!x, !i) -> !e\n" \
    "%sum = stablehlo.add %set, %was : !e\n"                                   \
    "%next = stablehlo.dynamic_update_slice %y, %sum, %j : (!x, !e, !i) -> !x\n"

/* Each step makes %next from %x by setting element i + 1 to element i plus 1. */
static const char *const steps[] = {
    ADVANCE("%next", "%x"),

    /* The slice is still in use when the tensor is updated. */
    "%old = stablehlo.dynamic_slice %x, %i, sizes = [1] : (!x, !i) -> !e\n"
    "%moved = stablehlo.dynamic_update_slice %x, %old, %j : (!x, !e, !i) -> !x\n"
    "%next = \"stablehlo.scatter\"(%moved, %j, %ones) ({^body(%a: !i, %b: !i):\n"
    "  %sum = stablehlo.add %a, %b : !i\n"
    "  stablehlo.return %sum : !i\n"
    "}) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0],\n"
    "  scatter_dims_to_operand_dims = [0]>} : (!x, !i, !e) -> !x\n",

    /* Each branch captures the tensor, and they take turns. */
    "%odd = stablehlo.and %i, %one : !i\n"
    "%next = \"stablehlo.case\"(%odd) ({" ADVANCE(
        "%y", "%x") "stablehlo.return %y : !x\n"
                    "}, {%y = func.call @advance(%x, %i, %j) : (!x, !i, !i) -> !x\n"
                    "  stablehlo.return %y : !x\n"
                    "}) : (!i) -> !x\n",

    /* Only the branches that are not taken hold a view of the tensor. */
    "%yes = stablehlo.compare LT, %i, %j : (!i, !i) -> tensor<i1>\n"
    "%view = stablehlo.reverse %x, dims = [0] : !x\n"
    "%next = \"stablehlo.if\"(%yes) ({\n"
    "  %z = \"stablehlo.case\"(%one) ({stablehlo.return %view : !x}, {" ADVANCE(
        "%y", "%x") "stablehlo.return %y : !x}, {stablehlo.return %view : !x}) : (!i) -> !x\n"
                    "  stablehlo.return %z : !x\n"
                    "}, {stablehlo.return %view : !x}) : (tensor<i1>) -> !x\n",

    /* Element j of the old tensor, which is 0, is read after the update, through a view. */
    ADVANCE("%y", "%x") READ_OLD_INTO_NEXT,
    "%y = func.call @advance(%x, %i, %j) : (!x, !i, !i) -> !x\n" READ_OLD_INTO_NEXT,
    "%y = \"stablehlo.case\"(%i) ({" ADVANCE(
        "%z", "%x") "stablehlo.return %z : !x}) : (!i) -> !x\n" READ_OLD_INTO_NEXT,
};

/* The loop carries a tuple, whose last member is taken out only after the update. */
static const char program[] =
    "!x = tensor<%dxi32>\n!i = tensor<i32>\n!e = tensor<1xi32>\n!t = tuple<!x, !i, !i>\n"
    "func.func @advance(%%x: !x, %%i: !i, %%j: !i) -> !x { %s return %%next : !x }\n"
    "func.func @main() -> !x {\n"
    "%%zeros = stablehlo.constant dense<0> : !x\n"
    "%%zero = stablehlo.constant dense<0> : !i\n"
    "%%one = stablehlo.constant dense<1> : !i\n"
    "%%ones = stablehlo.constant dense<1> : !e\n"
    "%%steps = stablehlo.constant dense<%d> : !i\n"
    "%%start = stablehlo.tuple %%zeros, %%zero, %%steps : !t\n"
    "%%end = \"mhlo.while\"(%%start) ({^condition(%%t: !t):\n"
    "  %%i = stablehlo.get_tuple_element %%t[1] : (!t) -> !i\n"
    "  %%limit = stablehlo.get_tuple_element %%t[2] : (!t) -> !i\n"
    "  %%more = stablehlo.compare LT, %%i, %%limit : (!i, !i) -> tensor<i1>\n"
    "  mhlo.return %%more : tensor<i1>\n"
    "}, {^body(%%t: !t):\n"
    "  %%x = stablehlo.get_tuple_element %%t[0] : (!t) -> !x\n"
    "  %%i = stablehlo.get_tuple_element %%t[1] : (!t) -> !i\n"
    "  %%j = stablehlo.add %%i, %%one : !i\n"
    "  %s"
    "  %%limit = stablehlo.get_tuple_element %%t[2] : (!t) -> !i\n"
    "  %%packed = stablehlo.tuple %%next, %%j, %%limit : !t\n"
    "  mhlo.return %%packed : !t\n"
    "}) : (!t) -> !t\n"
    "%%r = stablehlo.get_tuple_element %%end[0] : (!t) -> !x\n"
    "return %%r : !x }";

START_TEST(a_loop_updates_one_buffer)
{
    hloref_context *context =
        context_with("max-memory", "6000000", "accumulate", _i % 2 ? "ordered" : "exact", NULL);
    char text[4000];
    snprintf(text, sizeof text, program, LENGTH, steps[0], STEPS, steps[_i / 2]);
    hlo_value *result;
    run_text(text, context, NULL, 0, &result);
    for (int i = 0; i < 2 * STEPS; i++)
        ck_assert_int_eq(hlo_load_integer(HLO_I32, hlo_tensor_element(result, i)),
                         i <= STEPS ? i : 0);
    hlo_value_release(result);
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_loop_updates_one_buffer, 0, 2 * sizeof steps / sizeof *steps);
}
