#include "ops/reduce/fold_input.h"

#include "ops/reduce/arrange.h"

static void describe(hlo_fold_input *input, const hloref_context *context, hlo_element element,
                     int rank, const int64_t *dims)
{
    input->element = element;
    input->rank = rank;
    input->dims = dims;
    input->context = context;

    hlo_tiler *tiler = &input->tiler;
    hlo_tiler_start(tiler, context->flushes_denormals);
    const int stored = hlo_tiler_add_input(tiler, element);
    const int computed = hlo_tile_operand(tiler, stored, element);
    input->widening = NULL;
    if (computed == stored)
        return;
    hlo_tiler_add_output(tiler, computed, hlo_compute_element(hlo_elements[element].compute));
    input->widening = hlo_tiler_finish(tiler);
}

void hlo_fold_input_init(hlo_fold_input *out_input, const hloref_context *context,
                         const hlo_value *tensor)
{
    describe(out_input, context, tensor->element, tensor->rank, tensor->dims);
    out_input->cost = 1;
    out_input->tensor = tensor;
    hlo_reader_of(&out_input->reader, tensor);
}

void hlo_fold_input_produce(hlo_fold_input *out_input, const hloref_context *context,
                            const hlo_type *type, hlo_producer producer)
{
    describe(out_input, context, type->element, type->rank, type->dims);
    out_input->cost = 1 + producer.program->cost;
    out_input->tensor = NULL;
    out_input->producer = producer;
}

static const void *read_stored(const hlo_fold_input *input, int64_t first, int64_t count,
                               hlo_run_buffer *buffer)
{
    if (!input->tensor) {
        hlo_map_part(input->context, input->producer.program, input->producer.inputs, first, count,
                     buffer->bytes);
        return buffer->bytes;
    }
    const void *in_place = hlo_reader_find(&input->reader, first, count + HLO_KERNEL_PADDING);
    if (in_place)
        return in_place;
    hlo_reader_copy(&input->reader, first, count, buffer->bytes);
    return buffer->bytes;
}

const void *hlo_fold_input_read(const hlo_fold_input *input, int64_t first, int64_t count,
                                hlo_run_buffer buffers[2])
{
    const void *stored = read_stored(input, first, count, &buffers[0]);
    if (!input->widening)
        return stored;
    hlo_map_padded(input->context, input->widening, stored, buffers[1].bytes, count);
    return buffers[1].bytes;
}
