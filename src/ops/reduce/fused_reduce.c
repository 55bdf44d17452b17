#include "ops/reduce/fused_reduce.h"

#include "exec/op_tiles.h"
#include "exec/region_program.h"
#include "infer/reduce/reduce_rules.h"
#include "ops/reduce/kernel_fold.h"
#include "ops/reduce/reducer.h"
#include "tensor/layout.h"

enum { REDUCER, PRODUCER };

static hloref_error *reduce_stored(hlo_step *step, uint32_t reduced)
{
    hlo_value *input = NULL;
    HLO_TRY(hlo_run_region(step, PRODUCER, NULL, &input));
    hloref_error *error = hlo_reduce(
        &(hlo_reducer){step, step->op->regions[REDUCER], 1, &input, step->operands, step->results},
        reduced);
    hlo_value_release(input);
    return error;
}

/* Returns false where the producer is quicker alone: it transposes such an operand in blocks. */
static bool open_operands(const hlo_step *step, const hlo_planned_op *producer,
                          hlo_reader out_readers[])
{
    const hlo_type *type = producer->result_types[0];
    for (int i = 0; i < producer->op->operands.count; i++) {
        const hlo_value *operand = step->slots[producer->op->operands.items[i]->slot];
        int64_t strides[HLO_MAX_RANK];
        hlo_broadcast_strides(operand, producer->mappings[i], type->rank, strides);
        hlo_reader_init(&out_readers[i], operand->data, hlo_element_bytes(operand->element),
                        type->rank, type->dims, strides);
        if (hlo_is_transposed_widely(&out_readers[i]))
            return false;
    }
    return true;
}

static hloref_error *eval_fused_reduce(hlo_step *step)
{
    const hlo_planned_op *producer = step->plan->regions[PRODUCER].blocks[0].ops;
    const hlo_type *type = producer->result_types[0];
    const hlo_kernel kernel = hlo_region_kernel(step->op->regions[REDUCER]);
    const uint32_t reduced = hlo_dimension_bits(hlo_get_integers(step->op->attrs, "dimensions"));
    HLO_TRY(hlo_check_work(step->context, (double)hlo_type_count(type), 0));
    HLO_TRY(hlo_step_create_result(step, 0));
    hlo_reader readers[HLO_MAX_ELEMENTWISE_OPERANDS];
    if (!hlo_can_fold(step->context, kernel, type->element) ||
        !open_operands(step, producer, readers))
        return reduce_stored(step, reduced);
    hlo_fold_input input;
    hlo_fold_input_produce(&input, step->context, type, (hlo_producer){producer->tiles, readers});
    if (hlo_fold_leaves_threads_idle(&input, kernel, reduced))
        return reduce_stored(step, reduced);
    return hlo_fold(&input, kernel, step->operands[0], reduced, step->results[0]);
}

const hlo_op_def hlo_fused_reduce_op = {
    .name = "fused_reduce", .operands = 1, .results = 1, .regions = 2, .eval = eval_fused_reduce};
