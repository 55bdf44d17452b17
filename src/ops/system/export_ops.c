/* What exported programs hold beside their computation: assertions on shapes, and notes on where
 * and how values are stored, which change none of them. */
#include <stdlib.h>

#include "base/text_stream.h"
#include "exec/execute.h"
#include "infer/system/custom_call_rules.h"
#include "ops/registry.h"

static hloref_error *eval_shape_assertion(hlo_step *step)
{
    if (step->operands[0]->data[0])
        return NULL;
    hlo_text_stream message;
    HLO_TRY(hlo_text_stream_open(&message));
    const char *rest =
                   hlo_get_text(step->op->attrs, "error_message", "an assertion on shapes failed"),
               *start, *end;
    for (int index; (start = hlo_find_placeholder(rest, &index, &end)); rest = end) {
        const hlo_value *value = step->operands[index + 1];
        fwrite(rest, 1, (size_t)(start - rest), message.file);
        fprintf(message.file, "%" PRId64, hlo_load_integer(value->element, value->data));
    }
    fputs(rest, message.file);
    HLO_TRY(hlo_text_stream_close(&message, NULL));
    hloref_error *error = hlo_invalid("%s", message.text);
    free(message.text);
    return error;
}

/* With more than one shard, these cut a tensor up or put it together. */
static hloref_error *check_one_shard(const hlo_op *op)
{
    if (!hlo_types_equal(hlo_operand_type(op, 0), hlo_result_type(op, 0)))
        return hlo_unsupported("@%s is supported only where the shard is the whole tensor",
                               op->target->name);
    return NULL;
}

static hloref_error *eval_allocate_buffer(hlo_step *step)
{
    HLO_REQUIRE_MEANING(step->types[0]->kind == HLO_TENSOR, "@AllocateBuffer must give a tensor");
    return hlo_step_create_open_result(step, 0);
}

#define UNCHANGED                                                                              \
    .role = HLO_PASSES_ON, .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .eval = hlo_eval_identity, \
    .summary = "No effect"
#define ANNOTATION(target)                                                 \
    {                                                                      \
        HLO_OP(target, HLO_CALL_TARGET, HLO_AT_LEAST(1), HLO_AT_LEAST(0)), \
            .infer = hlo_infer_annotation, UNCHANGED                       \
    }
#define SHARD(target)                                                                      \
    {                                                                                      \
        HLO_OP(target, HLO_CALL_TARGET, 1, 1), .infer = hlo_infer_declared,                \
                                               .check_support = check_one_shard, UNCHANGED \
    }

const hlo_op_def hlo_export_ops[] = {
    {HLO_OP("shape_assertion", HLO_CALL_TARGET, HLO_AT_LEAST(1), 0), .role = HLO_ASSERTS,
     .traits = HLO_SIDE_EFFECT, .infer = hlo_infer_shape_assertion, .eval = eval_shape_assertion,
     .summary = "Stops the run with its message unless its operand is true"},
    {HLO_OP("AllocateBuffer", HLO_CALL_TARGET, 0, 1), .role = HLO_GENERATES,
     .traits = HLO_HAS_VARIANTS, .infer = hlo_infer_declared, .eval = eval_allocate_buffer,
     .summary = "A tensor with any contents, which here are zeros"},
    ANNOTATION("dce_sink"),
    ANNOTATION("Sharding"),
    ANNOTATION("LayoutConstraint"),
    ANNOTATION("annotate_device_placement"),
    ANNOTATION("MoveToHost"),
    ANNOTATION("MoveToDevice"),
    ANNOTATION("xla.sdy.FuncResultSharding"),
    ANNOTATION("xla.sdy.ShardingGroup"),
    ANNOTATION("xla.sdy.PropagationBarrier"),
    SHARD("SPMDFullToShardShape"),
    SHARD("SPMDShardToFullShape"),
    {0},
};
