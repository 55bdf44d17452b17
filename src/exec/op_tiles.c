#include "exec/op_tiles.h"

#include "exec/tile_pairs.h"
#include "infer/elementwise/broadcast_rule.h"

const hlo_tile_program *hlo_tile_op(hlo_tiler *tiler, const hlo_op *op, bool flushes_denormals)
{
    int operands[HLO_MAX_TILE_PLACES];
    hlo_tiler_start(tiler, flushes_denormals);
    for (int i = 0; i < op->operands.count; i++)
        operands[i] = hlo_tiler_add_input(tiler, hlo_operand_type(op, i)->element);
    hlo_tiler_add_output(tiler, op->def->tile(tiler, op, operands),
                         hlo_result_type(op, 0)->element);
    const hlo_tile_program *program = hlo_tiler_finish(tiler);
    if (program && op->def == &hlo_fused_op)
        hlo_pair_steps(tiler);
    return program;
}

int hlo_tile_by_row(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const hlo_element result_element = hlo_result_type(op, 0)->element;
    const bool moves_bits = hlo_op_has(op, HLO_MOVES_BITS);
    int in[2] = {HLO_NO_REGISTER, HLO_NO_REGISTER};
    for (int i = 0; i < op->operands.count; i++)
        in[i] = (moves_bits ? hlo_tile_widen : hlo_tile_operand)(tiler, operands[i], element);

    const hlo_kernel kernel =
        element == HLO_I1 && op->def->bool_kernel ? op->def->bool_kernel : op->def->kernel;
    const int result = hlo_tile_kernel(tiler, kernel, element, in[0], in[1]);
    /* A predicate's kernel gives bools as they are stored. */
    if (result_element == HLO_I1 && element != HLO_I1)
        return result;
    return (moves_bits ? hlo_tile_narrow : hlo_tile_result)(tiler, result, result_element);
}

static int tile_look_up(hlo_tiler *tiler, const hlo_value *table, int key)
{
    return hlo_tile_step_add(
        tiler, (hlo_tile_step){.kernel = HLO_K_LOOK_UP,
                               .compute = hlo_elements[table->element].compute,
                               .args = {.element = table->element, .table = table->data},
                               .in = {key, HLO_NO_REGISTER, HLO_NO_REGISTER}});
}

static int tile_fused(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_attr *table = hlo_get(op->attrs, "table");
    if (table)
        return tile_look_up(tiler, table->tensor, operands[hlo_get_integer(op->attrs, "key", 0)]);
    const hlo_block *body = op->regions[0]->blocks[0];
    const hlo_ssa *values[HLO_MAX_TILE_PLACES];
    int registers[HLO_MAX_TILE_PLACES] = {0}, count = 0;
    for (; count < body->arguments.count; count++) {
        values[count] = body->arguments.items[count];
        registers[count] = operands[count];
    }
    for (const hlo_op *member = body->first; member; member = member->next, count++) {
        int inputs[HLO_MAX_ELEMENTWISE_OPERANDS];
        for (int i = 0; i < member->operands.count; i++)
            for (int known = 0; known < count; known++)
                if (values[known] == member->operands.items[i])
                    inputs[i] = registers[known];
        values[count] = member->results.items[0];
        registers[count] = member->def->tile(tiler, member, inputs);
    }
    return registers[count ? count - 1 : 0];
}

const hlo_op_def hlo_fused_op = {.name = "fused",
                                 .operands = HLO_AT_LEAST(1),
                                 .results = 1,
                                 .regions = 1,
                                 .traits = HLO_ANY_TYPES,
                                 .tile = tile_fused};

const int64_t *hlo_operand_mapping(const hlo_op *op, int index)
{
    if (op->def == &hlo_fused_op)
        return hlo_get_fields(op->attrs, "mappings").items[index].value->integers.items;
    return hlo_broadcast_mapping(op);
}
