/* Conversions to and from quantised types. Each step rounds to the expressed type, in the order
 * that the specification gives. */
#include "exec/map.h"
#include "infer/system/quantized_rules.h"
#include "ops/registry.h"
#include "tensor/layout.h"

/* The inputs of both tile programs. Dequantising reads no bounds. */
enum { VALUES, SCALES, ZERO_POINTS, LEAST, MOST, INPUT_COUNT };

/* An element that holds the difference of any two stored integers. */
static hlo_element difference_element(hlo_element storage)
{
    return hlo_elements[storage].bits < 32 ? HLO_I32 : HLO_I64;
}

static int tile_float(hlo_tiler *tiler, hlo_kernel kernel, hlo_element element, int a, int b)
{
    const int lhs = hlo_tile_operand(tiler, a, element);
    const int rhs = b == HLO_NO_REGISTER ? b : hlo_tile_operand(tiler, b, element);
    return hlo_tile_result(tiler, hlo_tile_kernel(tiler, kernel, element, lhs, rhs), element);
}

static void tile_dequantize(hlo_tiler *tiler, hlo_element storage, hlo_element expressed)
{
    const hlo_element wide = difference_element(storage);
    const int stored = hlo_tiler_add_input(tiler, storage);
    const int scale = hlo_tiler_add_input(tiler, expressed);
    const int zero_point = hlo_tiler_add_input(tiler, wide);
    int x = hlo_tile_convert(tiler, stored, storage, wide);
    x = hlo_tile_kernel(tiler, HLO_K_SUBTRACT, wide, x, zero_point);
    x = hlo_tile_convert(tiler, x, wide, expressed);
    hlo_tiler_add_output(tiler, tile_float(tiler, HLO_K_MULTIPLY, expressed, x, scale), expressed);
}

static void tile_quantize(hlo_tiler *tiler, hlo_element storage, hlo_element expressed)
{
    int in[INPUT_COUNT];
    for (int i = 0; i < INPUT_COUNT; i++)
        in[i] = hlo_tiler_add_input(tiler, expressed);
    int x = tile_float(tiler, HLO_K_DIVIDE, expressed, in[VALUES], in[SCALES]);
    x = tile_float(tiler, HLO_K_ADD, expressed, x, in[ZERO_POINTS]);
    x = tile_float(tiler, HLO_K_MAXIMUM, expressed, x, in[LEAST]);
    x = tile_float(tiler, HLO_K_MINIMUM, expressed, x, in[MOST]);
    x = tile_float(tiler, HLO_K_ROUND_NEAREST_EVEN, expressed, x, HLO_NO_REGISTER);
    hlo_tiler_add_output(tiler, hlo_tile_convert(tiler, x, expressed, storage), storage);
}

static void store_integer(hlo_element element, void *to, int64_t value)
{
    if (hlo_element_is(element, HLO_FLOAT))
        hlo_store_float(element, to, (double)value);
    else
        hlo_store_bits(element, to, (uint64_t)value);
}

/* Each parameter has a slot of 8 bytes, whatever its type: the scales, the zero points, the two
 * bounds. */
static void fill_parameters(const hlo_quantization *quantization, hlo_element zero_point_element,
                            uint64_t slots[])
{
    const size_t count = (size_t)quantization->count;
    for (size_t i = 0; i < count; i++) {
        hlo_store_float(quantization->expressed, &slots[i], quantization->scales[i]);
        store_integer(zero_point_element, &slots[count + i], quantization->zero_points[i]);
    }
    store_integer(quantization->expressed, &slots[2 * count], quantization->storage_min);
    store_integer(quantization->expressed, &slots[2 * count + 1], quantization->storage_max);
}

/* Reads slots as a tensor of the shape of `like`, in which they vary along `axis` or not at all. */
static void read_slots(hlo_reader *out_reader, const uint64_t *slots, size_t element_bytes,
                       const hlo_value *like, int axis)
{
    int64_t strides[HLO_MAX_RANK] = {0};
    if (axis >= 0)
        strides[axis] = (int64_t)(sizeof *slots / element_bytes);
    hlo_reader_init(out_reader, slots, element_bytes, like->rank, like->dims, strides);
}

static hloref_error *convert(const hloref_context *context, const hlo_value *tensor,
                             const hlo_type *type, bool quantizes, hlo_value **out_tensor)
{
    const hlo_quantization *quantization = type->quantization;
    const hlo_element expressed = quantization->expressed;
    const hlo_element zero_point = quantizes ? expressed : difference_element(type->element);
    const size_t count = (size_t)quantization->count, bytes = hlo_element_bytes(expressed);
    HLO_TRY(hlo_tensor_create(context->heap, quantizes ? type->element : expressed, tensor->rank,
                              tensor->dims, out_tensor));
    uint64_t *slots;
    HLO_TRY(hlo_heap_alloc(context->heap, 2 * count + 2, sizeof *slots, (void **)&slots));
    fill_parameters(quantization, zero_point, slots);

    hlo_reader inputs[INPUT_COUNT];
    hlo_reader_of(&inputs[VALUES], tensor);
    read_slots(&inputs[SCALES], slots, bytes, tensor, quantization->axis);
    read_slots(&inputs[ZERO_POINTS], slots + count, hlo_element_bytes(zero_point), tensor,
               quantization->axis);
    read_slots(&inputs[LEAST], slots + 2 * count, bytes, tensor, -1);
    read_slots(&inputs[MOST], slots + 2 * count + 1, bytes, tensor, -1);

    hlo_tiler tiler;
    hlo_tiler_start(&tiler, context->flushes_denormals);
    (quantizes ? tile_quantize : tile_dequantize)(&tiler, type->element, expressed);
    hlo_map(context, hlo_tiler_finish(&tiler), inputs, (void *[]){(*out_tensor)->data},
            tensor->count);
    hlo_heap_free(slots);
    return NULL;
}

static hloref_error *eval_uniform_dequantize(hlo_step *step)
{
    return convert(step->context, step->operands[0], hlo_operand_type(step->op, 0), false,
                   &step->results[0]);
}

static hloref_error *eval_uniform_quantize(hlo_step *step)
{
    if (hlo_operand_type(step->op, 0)->quantization) {
        HLO_TRY(eval_uniform_dequantize(step));
        hlo_value_release(step->operands[0]);
        step->operands[0] = step->results[0];
        step->results[0] = NULL;
    }
    return convert(step->context, step->operands[0], step->types[0], true, &step->results[0]);
}

#define CONVERSION(op_name)                                                                   \
    HLO_OP(op_name, HLO_CORE, 1, 1), .role = HLO_QUANTIZES,                                   \
                                     .traits = HLO_QUANTIZED | HLO_PER_AXIS | HLO_EXACT_TYPE, \
                                     .syntax = "% attrs :same", .accuracy = HLO_REPRODUCIBLE

const hlo_op_def hlo_quantized_ops[] = {
    {CONVERSION("uniform_quantize"), .infer = hlo_infer_uniform_quantize,
     .eval = eval_uniform_quantize, .summary = "The nearest value of a quantised type"},
    {CONVERSION("uniform_dequantize"), .infer = hlo_infer_uniform_dequantize,
     .eval = eval_uniform_dequantize, .summary = "(operand - zero_point) * scale"},
    {0},
};
