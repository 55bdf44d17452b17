/* Ops that change the element type, or take complex numbers apart and put them together. */
#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/movement/shape_change_rules.h"
#include "ops/elementwise/elementwise_rows.h"
#include "tensor/layout.h"

static int tile_convert(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return hlo_tile_convert(tiler, operands[0], hlo_operand_type(op, 0)->element,
                            hlo_result_type(op, 0)->element);
}

static int tile_reduce_precision(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element element = hlo_result_type(op, 0)->element;
    const hlo_tile_step step = {
        .kernel = HLO_K_REDUCE_PRECISION,
        .compute = hlo_elements[element].compute,
        .args = {.element = element,
                 .exponent_bits = (int)hlo_get_integer(op->attrs, "exponent_bits", 0),
                 .mantissa_bits = (int)hlo_get_integer(op->attrs, "mantissa_bits", 0)},
        .in = {hlo_tile_widen(tiler, operands[0], element), HLO_NO_REGISTER, HLO_NO_REGISTER},
    };
    return hlo_tile_narrow(tiler, hlo_tile_step_add(tiler, step), element);
}

static int tile_complex(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return hlo_tile_kernel(tiler, HLO_K_COMPLEX, hlo_result_type(op, 0)->element, operands[0],
                           operands[1]);
}

/* A real number is its own real part and conjugate, and its imaginary part has no bit set. */
static int tile_part(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element element = hlo_operand_type(op, 0)->element;
    if (hlo_element_is(element, HLO_COMPLEX))
        return hlo_tile_by_row(tiler, op, operands);
    if (op->def->kernel != HLO_K_IMAG)
        return operands[0];
    return hlo_tile_kernel(tiler, HLO_K_XOR, hlo_element_of_same_size(element), operands[0],
                           operands[0]);
}

/* For elements that do not fill their storage. Lower indices hold lower bits. */
static void repack_bits(const hlo_value *from, hlo_value *to)
{
    const bool splits = from->count <= to->count;
    const hlo_value *wide = splits ? from : to, *narrow = splits ? to : from;
    const int bits = hlo_elements[narrow->element].bits;
    const int ratio = hlo_elements[wide->element].bits / bits;
    for (int64_t i = 0; i < wide->count; i++) {
        char *whole = hlo_tensor_element(wide, i);
        uint64_t word = splits ? hlo_load_bits(wide->element, whole) : 0;
        for (int k = 0; k < ratio; k++) {
            char *part = hlo_tensor_element(narrow, i * ratio + k);
            if (splits)
                hlo_store_bits(narrow->element, part, word >> k * bits);
            else
                word |= hlo_load_bits(narrow->element, part) << k * bits;
        }
        if (!splits)
            hlo_store_bits(wide->element, whole, word);
    }
}

static bool fills_storage(hlo_element element)
{
    return hlo_elements[element].bits == 8 * hlo_elements[element].bytes;
}

static hloref_error *eval_bitcast_convert(hlo_step *step)
{
    hlo_value *operand = step->operands[0];
    const hlo_element element = step->types[0]->element;
    if (hlo_elements[element].bits == hlo_elements[operand->element].bits)
        return hlo_tensor_retype(operand, element, &step->results[0]);
    HLO_TRY(hlo_step_create_result(step, 0));
    if (fills_storage(operand->element) && fills_storage(element))
        hlo_tensor_read(operand, step->results[0]->data);
    else
        repack_bits(operand, step->results[0]);
    return NULL;
}

#define PART(name, dialects, id)                                                           \
    HLO_ELEMENTWISE(name, dialects, 1, HLO_FLOAT | HLO_COMPLEX), .traits = HLO_MOVES_BITS, \
                                                                 .tile = tile_part, .kernel = (id)

const hlo_op_def hlo_conversion_ops[] = {
    {HLO_ELEMENTWISE("convert", HLO_CORE, 1, HLO_ANY_CLASS), .role = HLO_CONVERTS,
     .infer = hlo_infer_convert, .tile = tile_convert, .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "The same value in another type, rounded once"},
    {HLO_OP("bitcast_convert", HLO_CORE, 1, 1), .role = HLO_REINTERPRETS,
     .traits = HLO_EXACT_TYPE | HLO_QUANTIZED | HLO_PER_AXIS, .syntax = "% attrs :function",
     .infer = hlo_infer_bitcast_convert, .eval = eval_bitcast_convert,
     .summary = "The same bits in another type"},
    {HLO_OP("reduce_precision", HLO_CORE, 1, 1), .role = HLO_REDUCES_PRECISION, .types = HLO_FLOAT,
     .attrs = HLO_SCHEMA(
         {.name = "exponent_bits", .kind = HLO_ATTR_INTEGER, .required = true, .element = HLO_I32},
         {.name = "mantissa_bits", .kind = HLO_ATTR_INTEGER, .required = true, .element = HLO_I32}),
     .syntax = "% , format = @ attrs :same", .hook = &hlo_float_format_syntax,
     .infer = hlo_infer_reduce_precision, .tile = tile_reduce_precision,
     .accuracy = HLO_CORRECTLY_ROUNDED, .summary = "Rounds to fewer exponent and mantissa bits"},
    {.name = "complex",
     HLO_BROADCASTS("complex"),
     .dialects = HLO_CORE,
     .operands = 2,
     .results = 1,
     .types = HLO_FLOAT,
     .syntax = "%* attrs :complex",
     .infer = hlo_infer_complex,
     .tile = tile_complex,
     .summary = "A complex number from its parts"},
    {PART("real", HLO_CORE, HLO_K_REAL), .infer = hlo_infer_part, .summary = "Real part"},
    {PART("imag", HLO_CORE, HLO_K_IMAG), .infer = hlo_infer_part, .summary = "Imaginary part"},
    {PART("conj", HLO_CHLO, HLO_K_CONJ), .infer = hlo_infer_elementwise,
     .summary = "Complex conjugate"},
    {0},
};
