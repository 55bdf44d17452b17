/* Ops that are private to XLA, with the meaning that XLA gives them. */
#include <math.h>

#include "exec/world.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/system/mhlo_rules.h"
#include "infer/system/token_rules.h"
#include "ops/registry.h"
#include "ops/system/enclosure.h"
#include "tensor/layout.h"

/* The magnitude rounds up if `random` is below its fraction, scaled to the range of `random`. */
static int64_t round_stochastically(double x, uint64_t random, int random_bits, int result_bits)
{
    const int64_t most = (int64_t)(UINT64_MAX >> (65 - result_bits));
    if (isnan(x))
        return 0;
    if (fabs(x) >= ldexp(1, result_bits - 1))
        return x < 0 ? -most - 1 : most;
    const double whole = floor(fabs(x));
    const bool rounds_up = random < (uint64_t)ldexp(fabs(x) - whole, random_bits);
    const int64_t magnitude = (int64_t)whole + rounds_up;
    return x < 0 ? -magnitude : magnitude < most ? magnitude : most;
}

static hloref_error *eval_stochastic_convert(hlo_step *step)
{
    for (int i = 0; i < 2; i++) {
        hlo_value *strided = step->operands[i];
        HLO_TRY(hlo_tensor_row_major(step->context->heap, strided, &step->operands[i]));
        hlo_value_release(strided);
    }
    HLO_TRY(hlo_step_create_result(step, 0));
    const hlo_value *operand = step->operands[0], *random = step->operands[1];
    const hlo_element_info *from = &hlo_elements[operand->element];
    const hlo_element to = step->types[0]->element;
    for (int64_t i = 0; i < operand->count; i++) {
        const int64_t rounded =
            round_stochastically(hlo_load_float(operand->element, operand->data + i * from->bytes),
                                 hlo_load_bits(random->element, random->data + i * from->bytes),
                                 from->bits, hlo_elements[to].bits);
        hlo_store_bits(to, step->results[0]->data + i * hlo_elements[to].bytes, (uint64_t)rounded);
    }
    return NULL;
}

static hloref_error *check_stochastic_convert(const hlo_op *op)
{
    if (!hlo_element_is(hlo_result_type(op, 0)->element, HLO_SIGNED))
        return hlo_unsupported("only a result of signed integers is supported");
    return NULL;
}

/* The dimension that is `position`-th from the outermost in memory. */
static int dimension_at(const hlo_op *op, const char *layout_name, int rank, int position)
{
    const hlo_attr *layout = hlo_get(op->attrs, layout_name);
    return layout ? (int)hlo_load_integer(layout->tensor->element,
                                          hlo_tensor_element(layout->tensor, rank - 1 - position))
                  : position;
}

/* Lays the operand out as source_layout says. */
static hloref_error *lay_out(hlo_step *step, hlo_value **out_memory)
{
    hlo_value *operand = step->operands[0], *ordered;
    int64_t dims[HLO_MAX_RANK], strides[HLO_MAX_RANK];
    for (int i = 0; i < operand->rank; i++) {
        const int d = dimension_at(step->op, "source_layout", operand->rank, i);
        dims[i] = operand->dims[d];
        strides[i] = operand->strides[d];
    }
    HLO_TRY(hlo_tensor_view(operand, 0, operand->rank, dims, strides, &ordered));
    hloref_error *error = hlo_tensor_row_major(step->context->heap, ordered, out_memory);
    hlo_value_release(ordered);
    return error;
}

static hloref_error *eval_bitcast(hlo_step *step)
{
    const hlo_type *type = step->types[0];
    int64_t strides[HLO_MAX_RANK], stride = 1;
    for (int i = type->rank - 1; i >= 0; i--) {
        const int d = dimension_at(step->op, "result_layout", type->rank, i);
        strides[d] = stride;
        stride *= type->dims[d];
    }
    hlo_value *memory, *view = NULL;
    HLO_TRY(lay_out(step, &memory));
    hloref_error *error = hlo_tensor_view(memory, 0, type->rank, type->dims, strides, &view);
    if (!error)
        error = hlo_tensor_retype(view, type->element, &step->results[0]);
    hlo_value_release(view);
    hlo_value_release(memory);
    return error;
}

static hloref_error *check_bitcast(const hlo_op *op)
{
    const hlo_type *operand = hlo_operand_type(op, 0), *result = hlo_result_type(op, 0);
    if (!hlo_type_is_static(operand) || hlo_type_count(operand) != hlo_type_count(result) ||
        hlo_elements[operand->element].bits != hlo_elements[result->element].bits)
        return hlo_unsupported("only static types with as many elements, of as many bits, are "
                               "supported");
    return NULL;
}

/* The state is a 128-bit counter, with its low half first. */
static hloref_error *eval_rng_state(hlo_step *step)
{
    HLO_TRY(hlo_world_open(step->run));
    HLO_TRY(hlo_step_create_result(step, 0));
    uint64_t *state = step->run->world->rng_state;
    for (size_t i = 0; i < 2; i++)
        hlo_store_bits(HLO_U64, step->results[0]->data + i * sizeof *state, state[i]);
    const uint64_t delta = (uint64_t)hlo_get_integer(step->op->attrs, "delta", 0);
    state[1] += __builtin_add_overflow(state[0], delta, &state[0]);
    return NULL;
}

#define UNARY(op_name) HLO_OP(op_name, HLO_MHLO, 1, 1)

const hlo_op_def hlo_mhlo_ops[] = {
    {HLO_ENCLOSURE("fusion", HLO_MHLO),
     .attrs = HLO_SCHEMA({.name = "fusion_kind"}, {.name = "output_operand_aliases"})},
    {HLO_OP("stochastic_convert", HLO_MHLO, 2, 1), .role = HLO_COMPUTES, .traits = HLO_EXACT_TYPE,
     .infer = hlo_infer_stochastic_convert, .check_support = check_stochastic_convert,
     .eval = eval_stochastic_convert,
     .summary = "Rounds to an integer, up or down as random bits decide"},
    {UNARY("domain"),
     .attrs = HLO_SCHEMA({.name = "kind"}, {.name = "entry_metadata"}, {.name = "exit_metadata"}),
     .role = HLO_PASSES_ON, .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .infer = hlo_infer_unchanged,
     .eval = hlo_eval_identity, .summary = "No effect"},
    {UNARY("bitcast"), .attrs = HLO_SCHEMA({.name = "source_layout"}, {.name = "result_layout"}),
     .role = HLO_COMPUTES, .traits = HLO_EXACT_TYPE | HLO_QUANTIZED, .syntax = "% attrs :function",
     .infer = hlo_infer_bitcast, .check_support = check_bitcast, .eval = eval_bitcast,
     .summary = "The same memory in another shape or layout"},
    {HLO_OP("xla.rng_get_and_update_state", HLO_MHLO, 0, 1),
     .traits = HLO_SIDE_EFFECT | HLO_HAS_STATE,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("delta", HLO_ATTR_INTEGER)), .syntax = "attrs @",
     .hook = &hlo_gives_state_syntax, .infer = hlo_infer_rng_state, .eval = eval_rng_state,
     .summary = "Reads a counter, then advances it"},
    {UNARY("dequantize"), .role = HLO_COMPUTES,
     .attrs = HLO_SCHEMA({.name = "mode",
                          .kind = HLO_ATTR_ENUM,
                          .required = true,
                          .mnemonic = "dequantize_mode",
                          .choices = HLO_CHOICES("MIN_COMBINED")},
                         {.name = "min_range"}, {.name = "max_range"},
                         HLO_OPTIONAL("transpose_output", HLO_ATTR_BOOL),
                         HLO_OPTIONAL("is_16bits", HLO_ATTR_BOOL)),
     .infer = hlo_infer_packed_dequantize, .summary = "Verified, but not run"},
    {0},
};
