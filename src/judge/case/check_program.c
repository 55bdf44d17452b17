#include "judge/case/check_program.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "formats/mlir_text/literal_printer.h"

enum { MOST_READABLE_ELEMENTS = 64, HEX_CHUNK = 2048 };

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
    FILE *stream;
    hlo_arena arena;
    const hlo_function *function;
    const hlo_check_data *data;
    int value_count, input_count, result_count;
} writer;

/* A value of main: its number, and its type. */
typedef struct {
    int number;
    hlo_type type;
} value;

static hlo_type type_of(const hlo_value *tensor)
{
    return hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
}

static hlo_type with_element(hlo_type type, hlo_element element)
{
    type.element = element;
    return type;
}

static value begin(writer *w, hlo_type type)
{
    fprintf(w->stream, "    %%%d = ", w->value_count);
    return (value){w->value_count++, type};
}

static void write_type(writer *w, const char *before, const hlo_type *type, const char *after)
{
    fputs(before, w->stream);
    hlo_type_print(type, w->stream);
    fputs(after, w->stream);
}

/* In the generic form, which every version of MLIR reads. */
static value apply(writer *w, const char *name, const char *attributes, int count,
                   const value operands[], hlo_type type)
{
    const value result = begin(w, type);
    fprintf(w->stream, "\"%s\"(", name);
    for (int i = 0; i < count; i++)
        fprintf(w->stream, "%s%%%d", i ? ", " : "", operands[i].number);
    fprintf(w->stream, ")%s : (", attributes);
    for (int i = 0; i < count; i++)
        write_type(w, i ? ", " : "", &operands[i].type, "");
    write_type(w, ") -> ", &type, "\n");
    return result;
}

static value unary(writer *w, const char *name, value operand, hlo_type type)
{
    return apply(w, name, "", 1, &operand, type);
}

static value binary(writer *w, const char *name, value lhs, value rhs)
{
    return apply(w, name, "", 2, (value[]){lhs, rhs}, lhs.type);
}

static value convert(writer *w, value operand, hlo_element element)
{
    return operand.type.element == element
               ? operand
               : unary(w, "stablehlo.convert", operand, with_element(operand.type, element));
}

static void write_hexadecimal(writer *w, const hlo_value *tensor)
{
    const unsigned char *bytes = (const unsigned char *)tensor->data;
    char text[2 * HEX_CHUNK];
    fputs("dense<\"0x", w->stream);
    for (size_t left = hlo_tensor_bytes(tensor), count; left; left -= count, bytes += count) {
        count = left < HEX_CHUNK ? left : HEX_CHUNK;
        for (size_t i = 0; i < count; i++) {
            text[2 * i] = "0123456789ABCDEF"[bytes[i] >> 4];
            text[2 * i + 1] = "0123456789ABCDEF"[bytes[i] & 15];
        }
        fwrite(text, 2, count, w->stream);
    }
    fputs("\">", w->stream);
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

static value constant(writer *w, const hlo_value *tensor)
{
    const hlo_type type = type_of(tensor);
    if (is_every_16_bit_pattern(tensor)) {
        const value bits = apply(w, "stablehlo.iota", " {iota_dimension = 0 : i64}", 0, NULL,
                                 with_element(type, HLO_U16));
        return unary(w, "stablehlo.bitcast_convert", bits, type);
    }
    /* Versions of MLIR disagree on how booleans are packed in hexadecimal, so they go as bytes. */
    const bool is_long = tensor->count > MOST_READABLE_ELEMENTS;
    const hlo_element stored = is_long && type.element == HLO_I1 ? HLO_I8 : type.element;
    const value result = begin(w, with_element(type, stored));
    fputs(stored == HLO_INDEX ? "arith.constant " : "stablehlo.constant ", w->stream);
    if (is_long && hlo_elements[stored].bits == 8 * hlo_elements[stored].bytes)
        write_hexadecimal(w, tensor);
    else
        hlo_print_dense(tensor, w->stream);
    write_type(w, " : ", &result.type, "\n");
    return convert(w, result, type.element);
}

static value splat(writer *w, hlo_type type, double number)
{
    char stored[sizeof(double)];
    hlo_store_float(type.element, stored, fmin(number, type.element == HLO_F32 ? 3e38 : INFINITY));
    const value result = begin(w, type);
    fprintf(w->stream, "stablehlo.constant dense<%s>", hlo_element_text(type.element, stored).text);
    write_type(w, " : ", &type, "\n");
    return result;
}

/* Between two tensor types that differ only in what they know of the shape, or in quantisation. */
static value cast(writer *w, value from, hlo_type to)
{
    if (hlo_types_equal(&from.type, &to))
        return from;
    if (from.type.quantization || to.quantization)
        return unary(w, "stablehlo.bitcast_convert", from, to);
    const bool is_core = to.element != HLO_INDEX && to.rank >= 0 && from.type.rank >= 0;
    return unary(w, is_core ? "stablehlo.convert" : "tensor.cast", from, to);
}

/* The type that an adapter joins with `type`, whose value is `tensor`. */
static hlo_type adapted_type(const hlo_type *type, const hlo_value *tensor)
{
    hlo_type adapted = type->kind == HLO_MEMREF ? *type : type_of(tensor);
    adapted.kind = type->kind == HLO_SIZE ? HLO_SCALAR : HLO_TENSOR;
    return adapted;
}

static value make_argument(writer *w, const hlo_type *type)
{
    if (type->kind == HLO_TOKEN) {
        const bool is_mhlo = strncmp(type->spelling.text, "!mhlo", strlen("!mhlo")) == 0;
        return apply(w, is_mhlo ? "mhlo.after_all" : "stablehlo.after_all", "", 0, NULL, *type);
    }
    if (type->kind == HLO_TUPLE) {
        value *members = HLO_NEW(&w->arena, value, type->members.count);
        for (int i = 0; i < type->members.count; i++)
            members[i] = make_argument(w, type->members.items[i]);
        return apply(w, "stablehlo.tuple", "", type->members.count, members, *type);
    }
    const hlo_value *tensor = w->data->inputs[w->input_count++];
    value made = constant(w, tensor);
    if (type->kind == HLO_TENSOR)
        return cast(w, made, *type);
    const hlo_type adapted = adapted_type(type, tensor);
    made = type->kind == HLO_SIZE ? unary(w, adapters[HLO_SCALAR].from_tensor, made, adapted)
                                  : cast(w, made, adapted);
    return unary(w, adapters[type->kind].from_tensor, made, *type);
}

/* |actual - expected| <= atol + rtol * |expected|, and false wherever either is not finite. */
static value is_near(writer *w, value actual, value expected)
{
    const hlo_element wide = hlo_compute_element(hlo_elements[expected.type.element].compute);
    const hlo_type real = with_element(expected.type, hlo_element_part(wide));
    const hlo_type boolean = with_element(real, HLO_I1);
    actual = convert(w, actual, wide);
    expected = convert(w, expected, wide);
    const value error =
        unary(w, "stablehlo.abs", binary(w, "stablehlo.subtract", actual, expected), real);
    const value size = unary(w, "stablehlo.abs", expected, real);
    const value share =
        binary(w, "stablehlo.multiply", size, splat(w, real, w->data->tolerance.rtol));
    const value bound = binary(w, "stablehlo.add", share, splat(w, real, w->data->tolerance.atol));
    const value is_within = apply(w, "stablehlo.compare",
                                  " {comparison_direction = #stablehlo<comparison_direction LE>}",
                                  2, (value[]){error, bound}, boolean);
    const value is_sound =
        unary(w, "stablehlo.is_finite", binary(w, "stablehlo.maximum", error, size), boolean);
    return binary(w, "stablehlo.and", is_within, is_sound);
}

static value excuse(writer *w, value is_excused, value actual, value expected)
{
    return apply(w, "stablehlo.select", "", 3, (value[]){is_excused, expected, actual},
                 expected.type);
}

/* No check op has a relative bound or skips elements. So an element that passes on those grounds is
 * replaced with its expected value first. */
static void check_tensor(writer *w, value actual)
{
    const int index = w->result_count++;
    const hlo_tolerance *tolerance = &w->data->tolerance;
    value expected = constant(w, w->data->expected[index]);
    actual = cast(w, actual, expected.type);
    if (expected.type.element == HLO_INDEX) {
        const hlo_type type = with_element(expected.type, HLO_I64);
        actual = unary(w, "arith.index_cast", actual, type);
        expected = unary(w, "arith.index_cast", expected, type);
    }
    if (w->data->marks[index])
        actual = excuse(w, constant(w, w->data->marks[index]), actual, expected);
    if (!hlo_element_is(expected.type.element, HLO_FLOAT | HLO_COMPLEX)) {
        fprintf(w->stream, "    check.expect_eq %%%d, %%%d", actual.number, expected.number);
        write_type(w, " : ", &expected.type, "\n");
        return;
    }
    if (tolerance->atol > 0 || tolerance->rtol > 0)
        actual = excuse(w, is_near(w, actual, expected), actual, expected);
    fprintf(w->stream, "    check.expect_close %%%d, %%%d, max_ulp_difference = %" PRIu64,
            actual.number, expected.number, tolerance->ulp);
    write_type(w, " : ", &expected.type, "");
    write_type(w, ", ", &expected.type, "\n");
}

static void check_result(writer *w, value result)
{
    const hlo_type *type = &result.type;
    if (type->kind == HLO_TUPLE) {
        for (int i = 0; i < type->members.count; i++)
            check_result(w, apply(w, "stablehlo.get_tuple_element",
                                  hlo_arena_format(&w->arena, " {index = %d : i32}", i), 1, &result,
                                  *type->members.items[i]));
    } else if (type->kind == HLO_TENSOR) {
        check_tensor(w, result);
    } else if (type->kind != HLO_TOKEN) {
        const hlo_value *expected = w->data->expected[w->result_count];
        const value adapted =
            unary(w, adapters[type->kind].to_tensor, result, adapted_type(type, expected));
        check_result(w, adapted);
    }
}

static void write_main(void *data)
{
    writer *w = data;
    const hlo_types arguments = w->function->arguments, results = w->function->results;
    fputs("  func.func @main() {\n", w->stream);
    int *numbers = HLO_NEW(&w->arena, int, arguments.count);
    for (int i = 0; i < arguments.count; i++)
        numbers[i] = make_argument(w, arguments.items[i]).number;

    const int first_result = w->value_count;
    fputs("    ", w->stream);
    for (int i = 0; i < results.count; i++)
        fprintf(w->stream, "%%%d%s", w->value_count++, i + 1 < results.count ? ", " : " = ");
    fputs("func.call @model(", w->stream);
    for (int i = 0; i < arguments.count; i++)
        fprintf(w->stream, "%s%%%d", i ? ", " : "", numbers[i]);
    write_type(w,
               ") : ", &(hlo_type){.kind = HLO_FUNCTION, .members = arguments, .results = results},
               "\n");

    for (int i = 0; i < results.count; i++)
        check_result(w, (value){first_result + i, *results.items[i]});
    fputs("    func.return\n  }\n", w->stream);
}

hloref_error *hlo_write_check_main(const hlo_function *function, const hlo_check_data *data,
                                   FILE *stream)
{
    writer w = {.stream = stream, .function = function, .data = data};
    hloref_error *error = hlo_arena_run(&w.arena, write_main, &w);
    hlo_arena_free(&w.arena);
    return error;
}
