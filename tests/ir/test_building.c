/* The IR without text: modules are built, cloned, edited and run. */
#include <string.h>

#include "ir/clone.h"
#include "ir/emit.h"
#include "ir/upgrade.h"
#include "ops/registry.h"
#include "runtime/handles.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

static const hlo_type vector = {.kind = HLO_TENSOR, .element = HLO_I32, .rank = 1, .dims = {3}};
static const hlo_location argument_name = {.kind = HLO_NAME_LOCATION, .text = "x"};

/* As a reader makes an op: under an old name, and with attributes in any kind. */
static hlo_ssa *read_op(hlo_op *next, const char *written, hlo_ssas operands, const char *attribute,
                        const hlo_attr *value)
{
    hlo_module *module = hlo_op_module(next);
    const char *name = hlo_modern_name(&module->arena, module->table, hlo_span_of(written));
    hlo_ssa *result = hlo_emit(next, name, operands, &vector);
    if (attribute)
        hlo_set(&module->arena, &result->op->attrs, attribute, value);
    hlo_upgrade_op(result->op, hlo_span_of(written), (hlo_fields){0});
    return result;
}

/* main(x) = square(reverse(x) - [1, 2, 3]) */
static void build(void *data)
{
    hlo_module *module = data;
    hlo_arena *arena = &module->arena;
    hlo_op *exit = hlo_start_function(module, "square");
    hlo_ssa *x = hlo_block_add_argument(exit->block, &vector);
    hlo_op_add_operand(exit, read_op(exit, "xla_hlo.mul", HLO_VALUES(x, x), NULL, NULL));
    hlo_finish_function(exit);

    exit = hlo_start_function(module, "main");
    x = hlo_block_add_argument(exit->block, &vector);
    x->location = &argument_name;
    hlo_value *steps = hlo_tensor_constant(arena, HLO_I32, 1, vector.dims, false);
    memcpy(steps->data, (int32_t[]){1, 2, 3}, hlo_tensor_bytes(steps));
    hlo_ssa *constant = hlo_emit_constant(exit, HLO_STABLEHLO, &vector, steps);
    const hlo_attr *dense_zero =
        hlo_attr_constant(arena, NULL, hlo_tensor_constant(arena, HLO_I64, 0, NULL, true));
    x = read_op(exit, "stablehlo.reverse", HLO_VALUES(x), "dimensions", dense_zero);
    x = read_op(exit, "mhlo.sub", HLO_VALUES(x, constant), NULL, NULL);
    x = read_op(exit, "stablehlo.custom_call", HLO_VALUES(x), "call_target_name",
                hlo_attr_text(arena, HLO_ATTR_STRING, "Sharding"));
    hlo_op_add_operand(exit, read_op(exit, "std.call", HLO_VALUES(x), "callee",
                                     hlo_attr_symbol(arena, module->functions[0])));
    hlo_finish_function(exit);
}

static hlo_module *built(void)
{
    hlo_module *module;
    must(hlo_module_create(hlo_ops, &module));
    must(hlo_arena_run(&module->arena, build, module));
    return module;
}

static int count_uses(const hlo_ssa *value)
{
    int count = 0;
    for (const hlo_use *use = value->uses; use; use = use->next, count++)
        ck_assert_ptr_eq(use->op->operands.items[hlo_use_index(use)], value);
    return count;
}

/* Takes over the module, and runs it on [10, 20, 30]. */
static void expect_results(hlo_module *ir, const int32_t expected[3])
{
    hloref_module *module;
    const hloref_function *main;
    hloref_context *context = context_with("threads", "1", NULL);
    hlo_value *input, *result;
    must(hlo_module_adopt(ir, &module));
    must(hloref_module_find_function(module, NULL, &main));
    must(hlo_tensor_wrap(HLO_I32, 1, vector.dims, NULL, (int32_t[]){10, 20, 30}, &input));
    must(hloref_function_run(main, context, &input, 1, &result));
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(((const int32_t *)result->data)[i], expected[i]);
    hlo_value_release(result);
    hlo_value_release(input);
    hloref_module_free(module);
    hloref_context_free(context);
}

/* Makes square(x) = x + x + x, and leaves main's reverse out. */
static void edit(void *data)
{
    hlo_module *module = data;
    hlo_op *product = module->functions[0]->body.blocks[0]->first;
    hlo_ssa *x = product->operands.items[0];
    hlo_ssa *sum = hlo_emit(product, "stablehlo.add", HLO_VALUES(x, x), &vector);
    sum = hlo_emit(product, "stablehlo.add", HLO_VALUES(sum, x), &vector);
    ck_assert_int_eq(count_uses(x), 5);
    hlo_replace_uses(product->results.items[0], sum);
    hlo_op_remove(product);
    ck_assert_int_eq(count_uses(x), 3);
    ck_assert_int_eq(count_uses(sum), 1);
    hlo_function_set_name(module->functions[0], "triple");

    x = hlo_region_arguments(&module->functions[1]->body).items[0];
    hlo_op *reverse = x->uses->op;
    hlo_replace_uses(reverse->results.items[0], x);
    hlo_op_remove(reverse);
    ck_assert_int_eq(count_uses(x), 1);
}

START_TEST(a_clone_is_edited_and_the_original_stays)
{
    hlo_module *original = built(), *copy;
    must(hlo_module_clone(original, &copy));
    must(hlo_arena_run(&copy->arena, edit, copy));
    expect_results(original, (int32_t[]){29 * 29, 18 * 18, 7 * 7});
    expect_results(copy, (int32_t[]){3 * 9, 3 * 18, 3 * 27});
}
END_TEST

START_TEST(a_clone_shares_constants_and_locations)
{
    hlo_module *original = built(), *copy;
    must(hlo_module_clone(original, &copy));
    const hlo_block *from = original->functions[1]->body.blocks[0];
    const hlo_block *to = copy->functions[1]->body.blocks[0];
    ck_assert_ptr_ne(from->first, to->first);
    ck_assert_ptr_eq(hlo_ssa_constant(from->first->results.items[0])->data,
                     hlo_ssa_constant(to->first->results.items[0])->data);
    ck_assert_str_eq(hlo_location_name(to->arguments.items[0]->location), "x");
    hlo_module_free(original);
    hlo_module_free(copy);
}
END_TEST

static void copy_main(void *data)
{
    hlo_module *module = data;
    hlo_clone_function(module->origin->functions[1], module);
    hlo_clone_callees(module);
}

START_TEST(a_part_brings_its_callees)
{
    hlo_module *original = built(), *part;
    must(hlo_module_derive(original, &part));
    must(hlo_arena_run(&part->arena, copy_main, part));
    hlo_module_free(original);
    ck_assert_int_eq(part->function_count, 2);
    expect_results(part, (int32_t[]){29 * 29, 18 * 18, 7 * 7});
}
END_TEST

static void resize_operands(void *data)
{
    hlo_op *exit = ((hlo_module *)data)->functions[0]->body.blocks[0]->last;
    hlo_ssa *x = exit->block->arguments.items[0], *square = exit->operands.items[0];
    for (int i = 1; i <= 100; i++) {
        hlo_op_add_operand(exit, x);
        ck_assert_int_eq(count_uses(x), 2 + i);
    }
    hlo_op_set_operands(exit, (hlo_ssas){exit->operands.items + 1, 3});
    ck_assert_int_eq(count_uses(x), 2 + 3);
    ck_assert_int_eq(count_uses(square), 0);
}

START_TEST(uses_follow_the_operands_and_the_verifier_needs_no_text)
{
    hlo_module *ir = built();
    must(hlo_arena_run(&ir->arena, resize_operands, ir));
    hloref_error *error = hlo_module_adopt(ir, &(hloref_module *){NULL});
    ck_assert_int_eq(hloref_error_status(error), HLOREF_INVALID);
    ck_assert_ptr_nonnull(strstr(hloref_error_message(error), "func.return: "));
    ck_assert_int_eq(hloref_error_line(error), 0);
    hloref_error_free(error);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_clone_is_edited_and_the_original_stays);
    tcase_add_test(tests, a_clone_shares_constants_and_locations);
    tcase_add_test(tests, a_part_brings_its_callees);
    tcase_add_test(tests, uses_follow_the_operands_and_the_verifier_needs_no_text);
}
