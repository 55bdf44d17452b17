/* Collectives, on the one process that a program has, and quantisation. */
#include "judge/generate/makers.h"
#include "judge/generate/steering.h"

/* Among one process, each of them gives its operand. */
static void make_collective(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *subject = hlo_any_subject(sketch, 1);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    const bool has_groups = hlo_kind_has(kind, "replica_groups");
    const hlo_type *table =
        hlo_sketch_type(sketch, HLO_I64, (hlo_list){2, {1, has_groups ? 1 : 2}});
    hlo_put_attribute(
        op, has_groups ? "replica_groups" : "source_target_pairs",
        hlo_attr_constant(hlo_sketch_arena(sketch), table, hlo_zero_data(sketch, table)));
    if (hlo_kind_has(kind, "split_count"))
        hlo_put_integer(op, "split_count", 1);
    if (kind->def->regions)
        hlo_add_combiner(sketch, op, subject->type->element);
    hlo_guess_attributes(sketch, op);
    hlo_op_add_result(op, subject->type);
    hlo_end_op_unrun(sketch, op);
    hlo_know_as(sketch, op->results.items[0], subject);
}

/* Both ways, since arguments and results are never quantised. A backend may be a step off, so
 * nothing builds on the result. */
static void make_quantized_round_trip(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    static const double scales[] = {0.0625, 0.1F, 0.25, 0.3F, 1};
    (void)kind;
    hlo_dice *dice = &sketch->dice;
    hlo_arena *arena = hlo_sketch_arena(sketch);
    hlo_ssa *subject = hlo_add_convert(sketch, hlo_subject(sketch, HLO_FLOAT, 0, 4), HLO_F32);
    if (!hlo_is_finite(hlo_known_of(sketch, subject)->value))
        hlo_give_up(sketch, "an operand is not finite");
    const bool is_signed = hlo_chance(dice, 70);
    hlo_quantization *quantization = HLO_NEW(arena, hlo_quantization, 1);
    *quantization = (hlo_quantization){.expressed = HLO_F32,
                                       .storage_min = is_signed ? INT8_MIN : 0,
                                       .storage_max = is_signed ? INT8_MAX : UINT8_MAX,
                                       .axis = -1,
                                       .count = 1,
                                       .scales = HLO_NEW(arena, double, 1),
                                       .zero_points = HLO_NEW(arena, int64_t, 1)};
    *quantization->scales = HLO_PICK_FROM(dice, scales);
    *quantization->zero_points = hlo_roll(dice, -4, 4) + (is_signed ? 0 : 128);
    hlo_type stored = *hlo_retyped(sketch, subject->type, is_signed ? HLO_I8 : HLO_U8);
    stored.quantization = quantization;

    hlo_op *there = hlo_begin_op(sketch, "stablehlo.uniform_quantize", HLO_VALUES(subject));
    hlo_op_add_result(there, hlo_type_keep(sketch->module, &stored));
    hlo_end_op_unrun(sketch, there);
    hlo_op *back = hlo_begin_op(sketch, "stablehlo.uniform_dequantize", there->results);
    hlo_op_add_result(back, subject->type);
    hlo_end_op_unrun(sketch, back);
}

const hlo_maker_row hlo_system_makers[] = {
    {HLO_REDUCES_ACROSS_PROCESSES, NULL, make_collective, 1},
    {HLO_NO_ROLE, "replica_groups", make_collective, 1},
    {HLO_NO_ROLE, "source_target_pairs", make_collective, 1},
    {HLO_QUANTIZES, NULL, make_quantized_round_trip, 0}, /* JAX's MLIR context lacks the types */
    {0},
};
