#include "judge/case/check_program.h"

#include <math.h>
#include <string.h>

#include "ir/emit.h"
#include "ir/schema.h"
#include "ir/type_text.h"

enum { MOST_READABLE_ELEMENTS = 100 };

/* The ops that take a tensor to a value of another kind, and back. */
static const struct {
    const char *from_tensor, *to_tensor;
} adapters[] = {
    [HLO_SCALAR] = {"tensor.extract", "tensor.from_elements"},
    [HLO_MEMREF] = {"bufferization.to_buffer", "bufferization.to_tensor"},
    [HLO_SHAPE] = {"shape.from_extent_tensor", "shape.to_extent_tensor"},
    [HLO_SIZE] = {"shape.index_to_size", "shape.size_to_index"},
};

static hloref_error *admit_all(hlo_types types)
{
    for (int i = 0; i < types.count; i++) {
        const hlo_type *type = types.items[i];
        if (type->kind == HLO_VECTOR || type->kind > HLO_SIZE)
            return hlo_unsupported("a case cannot have an argument or a result of the type %s",
                                   HLO_TYPE_TEXT(type));
        HLO_TRY(admit_all(type->members));
    }
    return NULL;
}

hloref_error *hlo_check_program_admits(const hlo_function *function)
{
    HLO_TRY(admit_all(function->arguments));
    return admit_all(function->results);
}

typedef struct {
    hlo_op *end; /* of main */
    hlo_arena *arena;
    const hloref_case *golden;
    int input_count, result_count;
} builder;

static hlo_type type_of(const hlo_value *tensor)
{
    return hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
}

static hlo_type with_element(hlo_type type, hlo_element element)
{
    type.element = element;
    return type;
}

static const hlo_type *keep(const builder *b, hlo_type type)
{
    return hlo_type_keep(hlo_op_module(b->end), &type);
}

static hlo_ssa *unary(const builder *b, const char *name, hlo_ssa *operand, hlo_type type)
{
    return hlo_emit(b->end, name, HLO_VALUES(operand), keep(b, type));
}

static hlo_ssa *binary(const builder *b, const char *name, hlo_ssa *lhs, hlo_ssa *rhs)
{
    return hlo_emit(b->end, name, HLO_VALUES(lhs, rhs), lhs->type);
}

/* Of the op that was made last. */
static void set_attribute(const builder *b, const char *name, const hlo_attr *value)
{
    hlo_set(b->arena, &b->end->previous->attrs, name, value);
    hlo_apply_schema(b->end->previous);
}

static hlo_ssa *convert(const builder *b, hlo_ssa *operand, hlo_element element)
{
    return operand->type->element == element
               ? operand
               : unary(b, "stablehlo.convert", operand, with_element(*operand->type, element));
}

static bool is_every_16_bit_pattern(const hlo_value *tensor)
{
    if (tensor->rank != 1 || tensor->count != 1 << 16 || hlo_elements[tensor->element].bits != 16)
        return false;
    for (int64_t i = 0; i < tensor->count; i++)
        if (hlo_load_bits(HLO_U16, tensor->data + 2 * i) != (uint64_t)i)
            return false;
    return true;
}

static hlo_ssa *constant(const builder *b, const hlo_value *tensor)
{
    const hlo_type type = type_of(tensor);
    if (is_every_16_bit_pattern(tensor)) {
        hlo_ssa *bits =
            hlo_emit(b->end, "stablehlo.iota", (hlo_ssas){0}, keep(b, with_element(type, HLO_U16)));
        set_attribute(b, "iota_dimension", hlo_attr_integer(b->arena, 0));
        return unary(b, "stablehlo.bitcast_convert", bits, type);
    }
    /* Versions of MLIR disagree on how booleans are packed in hexadecimal, so they go as bytes. */
    hlo_value *stored = hlo_arena_copy(b->arena, tensor, sizeof *tensor);
    if (tensor->count > MOST_READABLE_ELEMENTS && type.element == HLO_I1)
        stored->element = HLO_I8;
    return convert(b, hlo_emit_constant(b->end, HLO_STABLEHLO, keep(b, type_of(stored)), stored),
                   type.element);
}

static hlo_ssa *splat(const builder *b, hlo_type type, double number)
{
    hlo_value *tensor = hlo_tensor_constant(b->arena, type.element, type.rank, type.dims, true);
    hlo_store_float(type.element, tensor->data,
                    fmin(number, type.element == HLO_F32 ? 3e38 : INFINITY));
    return hlo_emit_constant(b->end, HLO_STABLEHLO, keep(b, type), tensor);
}

/* Between two tensor types that differ only in what they know of the shape, or in quantisation. */
static hlo_ssa *cast(const builder *b, hlo_ssa *from, hlo_type to)
{
    if (hlo_types_equal(from->type, &to))
        return from;
    if (from->type->quantization || to.quantization)
        return unary(b, "stablehlo.bitcast_convert", from, to);
    const bool is_core = to.element != HLO_INDEX && to.rank >= 0 && from->type->rank >= 0;
    return unary(b, is_core ? "stablehlo.convert" : "tensor.cast", from, to);
}

/* The type that an adapter joins with `type`, whose value is `tensor`. */
static hlo_type adapted_type(const hlo_type *type, const hlo_value *tensor)
{
    hlo_type adapted = type->kind == HLO_MEMREF ? *type : type_of(tensor);
    adapted.kind = type->kind == HLO_SIZE ? HLO_SCALAR : HLO_TENSOR;
    return adapted;
}

static hlo_ssa *make_argument(builder *b, const hlo_type *type);

static hlo_ssas make_arguments(builder *b, hlo_types types)
{
    const hlo_ssas made = {HLO_NEW(b->arena, hlo_ssa *, types.count), types.count};
    for (int i = 0; i < types.count; i++)
        made.items[i] = make_argument(b, types.items[i]);
    return made;
}

static hlo_ssa *make_argument(builder *b, const hlo_type *type)
{
    if (type->kind == HLO_TOKEN) {
        const bool is_mhlo = strncmp(type->name, "!mhlo", strlen("!mhlo")) == 0;
        return hlo_emit(b->end, is_mhlo ? "mhlo.after_all" : "stablehlo.after_all", (hlo_ssas){0},
                        type);
    }
    if (type->kind == HLO_TUPLE)
        return hlo_emit(b->end, "stablehlo.tuple", make_arguments(b, type->members), type);
    const hlo_value *tensor = b->golden->inputs[b->input_count++];
    hlo_ssa *made = constant(b, tensor);
    if (type->kind == HLO_TENSOR)
        return cast(b, made, *type);
    const hlo_type adapted = adapted_type(type, tensor);
    made = type->kind == HLO_SIZE ? unary(b, adapters[HLO_SCALAR].from_tensor, made, adapted)
                                  : cast(b, made, adapted);
    return unary(b, adapters[type->kind].from_tensor, made, *type);
}

/* Whether |actual - expected| is within `bounds`, or without those within atol + rtol * |expected|.
 * It is false wherever either is not finite. */
static hlo_ssa *is_near(const builder *b, hlo_ssa *actual, hlo_ssa *expected,
                        const hlo_value *bounds)
{
    const hlo_element element = expected->type->element;
    const hlo_element wide = hlo_element_is(element, HLO_INTEGER)
                                 ? HLO_F64
                                 : hlo_compute_element(hlo_elements[element].compute);
    const hlo_type real = with_element(*expected->type, hlo_element_part(wide));
    const hlo_type boolean = with_element(real, HLO_I1);
    actual = convert(b, actual, wide);
    expected = convert(b, expected, wide);
    hlo_ssa *error =
        unary(b, "stablehlo.abs", binary(b, "stablehlo.subtract", actual, expected), real);
    hlo_ssa *size = unary(b, "stablehlo.abs", expected, real);
    const hlo_tolerance tolerance = b->golden->tolerance;
    hlo_ssa *share =
        bounds ? NULL : binary(b, "stablehlo.multiply", size, splat(b, real, tolerance.rtol));
    hlo_ssa *bound = bounds ? convert(b, constant(b, bounds), real.element)
                            : binary(b, "stablehlo.add", share, splat(b, real, tolerance.atol));
    hlo_ssa *is_within =
        hlo_emit(b->end, "stablehlo.compare", HLO_VALUES(error, bound), keep(b, boolean));
    set_attribute(b, "comparison_direction", hlo_attr_text(b->arena, HLO_ATTR_ENUM, "LE"));
    hlo_ssa *is_sound =
        unary(b, "stablehlo.is_finite", binary(b, "stablehlo.maximum", error, size), boolean);
    return binary(b, "stablehlo.and", is_within, is_sound);
}

static hlo_ssa *excuse(const builder *b, hlo_ssa *is_excused, hlo_ssa *actual, hlo_ssa *expected)
{
    return hlo_emit(b->end, "stablehlo.select", HLO_VALUES(is_excused, expected, actual),
                    expected->type);
}

/* No check op has a relative bound or skips elements. So an element that passes on those grounds is
 * replaced with its expected value first. */
static void check_tensor(builder *b, hlo_ssa *actual)
{
    const int index = b->result_count++;
    const hlo_tolerance *tolerance = &b->golden->tolerance;
    hlo_ssa *expected = constant(b, b->golden->expected[index]);
    actual = cast(b, actual, *expected->type);
    if (expected->type->element == HLO_INDEX) {
        const hlo_type type = with_element(*expected->type, HLO_I64);
        actual = unary(b, "arith.index_cast", actual, type);
        expected = unary(b, "arith.index_cast", expected, type);
    }
    if (b->golden->marks[index])
        actual = excuse(b, constant(b, b->golden->marks[index]), actual, expected);
    if (b->golden->bounds[index])
        actual =
            excuse(b, is_near(b, actual, expected, b->golden->bounds[index]), actual, expected);
    if (!hlo_element_is(expected->type->element, HLO_FLOAT | HLO_COMPLEX)) {
        hlo_emit(b->end, "check.expect_eq", HLO_VALUES(actual, expected), NULL);
        return;
    }
    if (tolerance->atol > 0 || tolerance->rtol > 0)
        actual = excuse(b, is_near(b, actual, expected, NULL), actual, expected);
    hlo_emit(b->end, "check.expect_close", HLO_VALUES(actual, expected), NULL);
    set_attribute(b, "max_ulp_difference", hlo_attr_integer(b->arena, (int64_t)tolerance->ulp));
}

static void check_result(builder *b, hlo_ssa *result)
{
    const hlo_type *type = result->type;
    if (type->kind == HLO_TUPLE) {
        for (int i = 0; i < type->members.count; i++) {
            hlo_ssa *member =
                unary(b, "stablehlo.get_tuple_element", result, *type->members.items[i]);
            set_attribute(b, "index", hlo_attr_integer(b->arena, i));
            check_result(b, member);
        }
    } else if (type->kind == HLO_TENSOR) {
        check_tensor(b, result);
    } else if (type->kind != HLO_TOKEN) {
        const hlo_value *expected = b->golden->expected[b->result_count];
        check_result(
            b, unary(b, adapters[type->kind].to_tensor, result, adapted_type(type, expected)));
    }
}

void hlo_add_check_main(const hlo_function *model, const hloref_case *golden)
{
    builder b = {hlo_start_function(model->module, "main"), &model->module->arena,
                 .golden = golden};
    hlo_emit(b.end, "func.call", make_arguments(&b, model->arguments), NULL);
    set_attribute(&b, "callee", hlo_attr_symbol(b.arena, model));
    hlo_op *call = b.end->previous;
    for (int i = 0; i < model->results.count; i++)
        check_result(&b, hlo_op_add_result(call, model->results.items[i]));
}
